//! The batch rename: a [`Request`] becomes a [`Plan`], which a [`Renamer`] carries out.

pub mod advice;
mod apply;
mod decide;
mod observe;
mod plan;
pub mod workspace;

pub use self::apply::journal::is_unfinished;
pub use self::apply::renamer::{Renamer, Resumed};
pub use self::decide::plan;
pub use self::observe::history;
pub use self::observe::history::Basis;
pub use self::plan::batch::{Deletion, Move, Route, Tip};
pub use self::plan::file as plan_file;
pub use self::plan::progress::Progress;
pub use self::plan::proof::Proof;
pub use self::plan::request::{Pattern, Published, Request, Selection};
pub use self::plan::skip::Skip;
pub use self::plan::{Plan, Pruned, Rename, Skipped};
