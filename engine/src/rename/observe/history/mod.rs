//! What a branch's own commits say about it.
//!
//! A batch reads all branches' commits in one run of git. A hook names one branch, and reads a
//! bounded number of objects in-process.

mod batch;
mod changed_files;
mod commit;
mod one_branch;

pub(in crate::rename) use self::batch::History;
pub use self::one_branch::name_for;
pub use crate::suggest::Basis;
