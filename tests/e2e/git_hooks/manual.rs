//! The transcripts of the manual's pages on the git hooks.

use branchrule_tests::Home;

#[test]
fn the_page_on_the_gates() {
    Home::after(
        "git branch Old_Idea; git worktree add -q -b sam/tidy-menu ../tree; branchrule install",
    )
    .replay("docs/gates.md");
}

#[test]
fn the_page_on_orca() {
    Home::after(
        "branchrule install; git worktree add -q --no-track -b github-user/fix-login-timeout ../nautilus
         git config branch.github-user/fix-login-timeout.base refs/remotes/origin/main",
    )
    .replay("docs/orca.md");
}
