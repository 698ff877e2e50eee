//! Other tools that write hooks, and what each needs of an install.

pub(super) mod companions;
pub(super) mod lefthook;
pub(super) mod node;
