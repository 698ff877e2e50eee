//! The repository of the manual's examples, and the manual's rehearsal.

use branchrule_tests::{Home, blocks};

/// Orca's branches in every state, and in `../kim` a teammate who works on one of them.
pub(crate) fn manual_example() -> Home {
    Home::after(
        "git config github.user github-user; git branch -qD sam/old-way; git push -q origin :sam/old-way :Kim/Spike
         start() { git switch -qc github-user/$1 main; echo text > $2; git add -A; git commit -qm \"$3\"; }
         start add-hooks lib/hooks.rs 'Add hooks'; start bump-serde Cargo.lock 'Update'
         start login-timeout lib/login.rs 'fix: wait longer'; start setup-guide SETUP.md 'Explain the set-up'
         start rate-limits lib/limits.rs 'feat: limit requests'; git push -qu origin HEAD
         start csv-export lib/csv.rs 'feat: export CSV'; git push -q origin HEAD
         start search-box lib/search.rs 'feat: search'
         git switch -q main; git branch -qD github-user/csv-export
         git merge -q --squash github-user/search-box; git commit -qm 'Search (#12)'; git push -q; git branch develop
         git worktree add -q ../hooks github-user/add-hooks
         git clone -qb github-user/rate-limits ../hub.git ../kim; git -C ../kim commit -q --allow-empty -m More",
    )
}

#[test]
fn the_rehearsal_renames_and_undoes_and_touches_nothing_real() {
    let home = manual_example();
    let before = home.state();
    let [rehearsal] = &blocks("docs/rename.md", "sh")[..] else {
        panic!("the page has one script");
    };
    let screen = home.on_terminal(&format!("set -e\n{rehearsal}"), "y\ny\n");
    for outcome in [
        "Renamed 6 branches and deleted 1 branch",
        "Renamed 6 branches and brought back 1 branch",
        "All is as it was.",
    ] {
        assert!(screen.contains(outcome), "{screen}");
    }
    assert_eq!(home.state(), before);
}
