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
fn the_line_for_teammates_does_what_the_batch_did_and_no_more() {
    // In `app`, `sam/own` is finished too, and the forge has deleted it.
    let home = Home::after(&format!(
        "{PUBLISH}; for name in done more busy open own; do publish sam/$name; done; publish 'sam/$(id)'
         git branch sam/idea; git worktree add -q ../busy sam/busy
         git switch -q sam/more; echo more > more.txt; git add -A; git commit -qm unpushed; git switch -q main
         git clone -q ../hub.git ../lead; cd ../lead
         for name in done more busy own '$(id)'; do git merge -q --squash origin/sam/$name; git commit -qm squash; done
         git push -q origin main :sam/own
         branchrule rename --remote --prune sam/done sam/more sam/busy sam/open 'sam/$(id)' > ../said"
    ));
    let said = home.read("../said");
    let (_, line) = said.trim_end().split_once("teammates: ").unwrap();
    let hub = home.branches("hub.git");
    home.run(&format!("{{ {line} --yes; }} 2> /dev/null"))
        .shows(str![[r#"
status 1
--- stdout
Renamed:
  sam/open  →  feat/open  as on origin

Deleted, since the default branch has the work:
  sam/$(id)  here, squashed or rebased
  sam/done   here, squashed or rebased

1 branch stays because it has work that the default branch lacks:
  sam/more

1 branch stays because it is checked out:
  sam/busy
To delete it, leave it first

Renamed 1 branch and deleted 2 branches; 2 stay.
To take it back: branchrule rename --undo

"#]]);
    let expected = "main feat/shared feat/open sam/old-way sam/more sam/busy sam/own sam/idea";
    assert_eq!(home.branches("app"), names(expected));
    assert_eq!(home.branches("hub.git"), hub);
}

#[test]
fn a_clone_of_one_branch_follows_by_asking_the_remote() {
    let home = after_the_leads_rename("sam/login");
    home.ok("git remote set-branches origin sam/login; branchrule rename --follow --remote --yes");
    assert_follows(&home, "feat/login");
    assert!(home.branches("hub.git").contains("sam/old-way"));
}

#[test]
fn the_line_needs_no_upstream_and_lifts_no_mark() {
    let home = Home::after(&format!(
        "{PUBLISH}; for name in login done kept; do publish sam/$name; git branch -q --unset-upstream sam/$name; done
         git merge -q --no-ff --no-edit sam/done sam/kept; git push -q
         git config branch.sam/kept.gh-poi-locked true; git branch sam/idea; git clone -q ../hub.git ../lead
         branchrule -C ../lead rename --remote --prune sam/login sam/done sam/kept > ../said"
    ));
    let said = home.read("../said");
    let (_, line) = said.split_once("teammates: ").unwrap();
    home.run(&format!("{} --yes", line.trim_end()));
    assert_eq!(
        home.branches("app"),
        names("main feat/login feat/shared sam/idea sam/kept sam/old-way")
    );
}
