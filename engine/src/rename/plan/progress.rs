//! How slow work says what it is doing.

/// Hears what a rename is busy with.
pub trait Progress {
    /// Work of unknown length has begun.
    fn doing(&self, what: &str);
    /// So many of so many steps are done.
    fn count(&self, what: &str, done: usize, total: usize);
}
