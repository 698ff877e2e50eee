//! The commands that judge and suggest names.

mod check;
mod export;
mod formats;
mod output;
mod recipes;
mod suggest;
mod types;
