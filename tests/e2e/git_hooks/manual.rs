//! The transcripts of the manual's pages on the git hooks.

use branchrule_tests::{Home, orca_workspace};

#[test]
fn the_page_on_the_gates() {
    Home::after(
        "git branch Old_Idea; git worktree add -q -b sam/tidy-menu ../tree; branchrule install",
    )
    .replay("docs/gates.md");
}

#[test]
fn the_page_on_orca() {
    let create = orca_workspace("github-user/fix-login-timeout", "nautilus");
    Home::after(&format!("branchrule install; {create}")).replay("docs/orca.md");
}
