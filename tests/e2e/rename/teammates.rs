//! A clone catches up with a rename that someone else made on the remote.

use branchrule_tests::{Home, names, str};

use super::support::{PUBLISH, plan};

/// `app` is on `sam/login` with an unpushed commit, and `lead` has renamed it with these arguments.
pub(super) fn after_the_leads_rename(arguments: &str) -> Home {
    Home::after(&format!(
        "{PUBLISH}; publish sam/login; git clone -qb sam/login ../hub.git ../lead
         git switch -q sam/login; git commit -q --allow-empty -m unpushed
         cd ../lead; branchrule rename --remote {arguments} > ../said"
    ))
}

pub(super) fn assert_follows(home: &Home, name: &str) {
    assert_eq!(
        home.ok("git status -sb; git log -1 --format=%s"),
        format!("## {name}...origin/{name} [ahead 1]\nunpushed")
    );
}

#[test]
fn the_line_for_teammates_brings_their_branch_along_and_is_undone_here_only() {
    let home = after_the_leads_rename("sam/login");
    let said = home.read("../said");
    let (_, line) = said.split_once("teammates: ").unwrap();
    home.on_terminal(line, "y\n");
    assert_follows(&home, "feat/login");

    let hub = home.branches("hub.git");
    home.ok("branchrule rename --undo --yes");
    assert_eq!(
        home.ok("git config branch.sam/login.merge"),
        "refs/heads/sam/login"
    );
    assert_eq!(home.branches("hub.git"), hub);
}

#[test]
fn a_clone_that_has_not_pruned_or_not_even_fetched_follows_with_remote() {
    for fetch in ["git fetch -q", "true"] {
        let home = after_the_leads_rename("sam/login");
        home.ok(&format!("{fetch}; branchrule rename --remote --yes"));
        assert_follows(&home, "feat/login");
        assert!(!home.ok("git branch -r").contains("sam/login"));
    }
}

#[test]
fn a_good_name_follows_a_change_of_type() {
    let home = after_the_leads_rename("sam/login");
    home.ok(
        "git fetch -qp; branchrule rename --yes; branchrule -C ../lead rename --remote --to fix/login
         git fetch -qp; branchrule rename --yes",
    );
    assert_follows(&home, "fix/login");
}

#[test]
fn where_only_the_history_fits_nothing_changes_until_the_printed_command_is_run() {
    let home = after_the_leads_rename("--to fix/sign-in");
    home.ok("git fetch -qp");
    assert_eq!(plan(&home, "")["sam/login"], "maybe-renamed");
    home.unchanged_by("branchrule rename sam/login")
        .shows(str![[r#"
status 1
--- stdout
1 branch stays because it may have been renamed on origin:
  sam/login
To follow, run: branchrule rename sam/login --to fix/sign-in

Nothing to rename; 1 stays.

"#]]);
    home.ok("branchrule rename sam/login --to fix/sign-in");
    assert_follows(&home, "fix/sign-in");
}

#[test]
fn a_successor_that_is_already_a_local_branch_is_not_numbered() {
    let home = after_the_leads_rename("sam/login");
    home.ok("git fetch -qp; git branch -q feat/login origin/feat/login");
    assert_eq!(plan(&home, "")["sam/login"], "taken");
}

#[test]
fn the_line_for_teammates_clears_their_finished_branches() {
    {
        let home = Home::after(&format!(
            "{PUBLISH}; publish sam/done; git clone -q ../hub.git ../lead; cd ../lead
             git merge -q --squash origin/sam/done; git commit -qm squash; git push -q
             branchrule rename --remote --prune sam/done > ../said"
        ));
        let said = home.read("../said");
        let (_, line) = said.trim_end().split_once("teammates: ").unwrap();
        home.ok(&format!("{line} --yes"));
        assert_eq!(home.branches("app"), names("main feat/shared sam/old-way"));
    }
}
