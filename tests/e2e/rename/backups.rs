//! What is kept of a pruned branch, and what is not.

use branchrule_tests::{Home, names, released, str};

use super::manual_example;
use super::prune::with_a_squashed_branch;
use super::support::{PUBLISH, names_and_config, plan};

const COLLECT_GARBAGE: &str = "git reflog expire --expire=now --all; git gc -q --prune=now";

#[test]
fn no_ref_keeps_it_and_undo_brings_back_even_what_only_its_reflog_had() {
    let home = with_a_squashed_branch();
    let facts = "git rev-parse sam/done; git log -g --format=%s sam/done | uniq; git fsck --no-dangling 2>&1";
    let before = home.ok(&format!(
        "git switch -q sam/done; GIT_COMMITTER_DATE=$(git log -1 --format=%cI) git commit -q --amend -m amended
         git switch -q main; {facts}"
    ));
    home.ok(&format!(
        "tip=$(git rev-parse sam/done); branchrule rename --prune --remote --yes sam/done
         {COLLECT_GARBAGE}; if git cat-file -e $tip; then exit 1; fi"
    ));
    assert_eq!(
        home.ok("git for-each-ref | grep -v -e refs/heads/ -e refs/remotes/ || true"),
        ""
    );
    home.ok("branchrule rename --undo --yes");
    assert_eq!(home.ok(facts), before);
    assert_eq!(home.ok("ls .git/branchrule/rename-done"), "");
}

#[test]
fn a_merge_that_is_reset_before_its_push_takes_nothing_with_it() {
    let home = Home::after(&format!(
        "git switch -qc me/x; git commit -q --allow-empty -m kept; git switch -q main
         git merge -q --no-ff --no-edit me/x; branchrule rename --prune me/x
         git reset -q --hard origin/main; {COLLECT_GARBAGE}; branchrule rename --undo --yes"
    ));
    assert_eq!(home.ok("git log -1 --format=%s me/x"), "kept");
}

#[test]
fn a_branch_whose_history_the_default_branch_has_lost_is_not_restored_in_pieces() {
    let home = with_a_squashed_branch();
    home.ok(&format!(
        "git commit -q --allow-empty -m base; {PUBLISH}; publish sam/late
         git merge -q --squash sam/late; git commit -qm squash; git push -q
         branchrule rename --prune --remote sam/late
         git reset -q --hard HEAD~2; git push -qf; {COLLECT_GARBAGE}"
    ));
    home.unchanged_by("branchrule rename --undo --yes")
        .shows(str![[r#"
status 2
--- stderr
branchrule: cannot bring the deleted branches back: git failed: [..]
...
If git lacks a commit, this clone has lost one that they build on: fetch it, and try again.
Their own commits are safe in ~/app/.git/branchrule/rename-done/1. Removing that gives them up for good.

"#]]);
    home.ok("rm -rf .git/branchrule/rename-done/1");
    assert_eq!(plan(&home, "--undo")["sam/late"], "gone");
}

#[test]
fn a_partial_clone_keeps_its_own_commits_and_fetches_nothing() {
    let home = Home::after(&format!(
        "git -C ../hub.git config uploadpack.allowFilter true
         git clone -q --filter=tree:0 file://$HOME/hub.git ../part; cd ../part
         git switch -qc me/x; echo x > x; git add x; git commit -qm kept; git switch -q main
         git merge -q --squash me/x; git commit -qm squash; git push -q; mv ../hub.git ../away.git
         branchrule rename --prune me/x; {COLLECT_GARBAGE}; branchrule rename --undo --yes"
    ));
    assert_eq!(home.ok("git -C ../part log -1 --format=%s me/x"), "kept");
}

/// `sam/drafts` is finished, and has a version of a file that nothing else has.
fn with_drafts_on_the_hub() -> Home {
    Home::after(
        "git -C ../hub.git config uploadpack.allowFilter true; git switch -qc sam/drafts
         for text in draft final; do echo $text > lib/x; git add -A; git commit -qm $text; done
         git push -q origin HEAD; git switch -q main; git merge -q --squash sam/drafts; git commit -qm squash; git push -q",
    )
}

const DELETE_DRAFTS: &str = "echo 'sam/drafts :delete' | branchrule rename --prune --yes --plan -";

#[test]
fn a_partial_clone_fetches_what_the_remote_is_about_to_lose() {
    for (filter, delete) in [
        ("blob:none", "branchrule rename --prune sam/drafts"),
        ("blob:none", DELETE_DRAFTS),
        ("tree:0", DELETE_DRAFTS),
    ] {
        let home = with_drafts_on_the_hub();
        home.ok(&format!(
            "git clone -q --filter={filter} file://$HOME/hub.git ../part; cd ../part; {delete} --remote
             if git ls-remote origin | grep drafts; then exit 1; fi
             git -C ../hub.git gc -q --prune=now; {COLLECT_GARBAGE}; branchrule rename --undo --yes"
        ));
        let draft = home.ok("cd ../hub.git; git fsck; git show sam/drafts~:lib/x");
        assert_eq!(draft, "draft");
    }
}

#[test]
fn what_cannot_be_saved_whole_is_not_deleted() {
    let forget = "git branch -q sam/drafts origin/sam/drafts; git push -q origin :sam/drafts";
    for (clone, then) in [
        ("--filter=blob:none", forget),
        ("--filter=tree:0", forget),
        ("--depth 1 --no-single-branch", forget),
        ("--depth 2 --no-single-branch", ":"),
    ] {
        let home = with_drafts_on_the_hub();
        let run = home.run(&format!(
            "git clone -q {clone} file://$HOME/hub.git ../part; cd ../part; {then}
             {DELETE_DRAFTS} --remote --json"
        ));
        assert!(run.out.contains(r#""incomplete""#), "{clone}: {run}");
        home.ok("git -C ../part branch -a | grep drafts");
    }
}

/// A copy of a partial clone's objects has such marks, without the config that goes with them.
#[test]
fn a_pack_that_is_marked_as_a_promisors_is_saved_like_any_other() {
    let home = with_drafts_on_the_hub();
    home.ok(&format!(
        "git gc -q; for pack in .git/objects/pack/*.pack; do touch ${{pack%pack}}promisor; done
         {DELETE_DRAFTS} --remote; rm .git/objects/pack/*.promisor; {COLLECT_GARBAGE}
         branchrule rename --undo --yes; git show sam/drafts~:lib/x"
    ));
}

#[test]
fn the_preview_of_an_undo_writes_nothing_and_an_error_gives_up_nothing() {
    let home = with_drafts_on_the_hub();
    let listing = "find .git -type f | sort";
    let before = home.ok(&format!(
        "{DELETE_DRAFTS} --remote > /dev/null; {COLLECT_GARBAGE}; {listing}"
    ));
    home.ok("branchrule rename --undo --dry-run | grep sam/drafts");
    assert_eq!(home.ok(listing), before);

    // A branch that was merged needs no backup.
    let home = Home::after(
        "branchrule rename --prune --local sam/old-way; rm -r .git/branchrule/rename-done/1",
    );
    home.ok("git rev-parse main | tr 0-9a-f 1-9a-f0 > .git/refs/tags/damaged");
    assert_eq!(home.run("branchrule rename --undo --yes").code, 2);
    home.ok("rm .git/refs/tags/damaged; branchrule rename --undo --yes; git rev-parse sam/old-way");
}

#[test]
fn the_only_copy_of_a_remotes_commits_outlives_an_undo_that_leaves_them_out() {
    let template = with_drafts_on_the_hub();
    template.ok(&format!(
        "git branch -f sam/drafts sam/drafts~; {DELETE_DRAFTS} --remote"
    ));
    for (undo, holder) in [
        ("branchrule rename --undo --local --yes", "hub.git"),
        (
            "git remote rename origin hub; branchrule rename --undo --yes; git branch -qD sam/drafts",
            "app",
        ),
    ] {
        let home = template.copy();
        home.ok(&format!(
            "{undo}; git -C ../hub.git gc -q --prune=now; {COLLECT_GARBAGE}; branchrule rename --undo --yes"
        ));
        assert_eq!(
            home.ok(&format!("git -C ../{holder} show sam/drafts:lib/x")),
            "final"
        );
    }
}

#[test]
fn a_branch_that_tracked_it_loses_its_upstream_until_the_undo() {
    let home = with_a_squashed_branch();
    let config = home.ok(
        "git branch -q --track feat/here sam/done; git branch -q --track feat/there origin/sam/done
         cat .git/config",
    );
    let upstreams =
        "git for-each-ref --format='%(refname:short) %(upstream:short)' refs/heads/feat/*here";
    home.ok("branchrule rename --prune --local sam/done");
    assert_eq!(home.ok(upstreams), "feat/here \nfeat/there origin/sam/done");
    home.ok("branchrule rename --undo --yes; branchrule rename --prune --remote sam/done");
    assert_eq!(home.ok(upstreams), "feat/here \nfeat/there");
    home.ok("branchrule rename --undo --yes");
    assert_eq!(home.ok("cat .git/config"), config);
}

#[test]
#[ignore = "needs the released build"]
fn what_a_released_program_pruned_comes_back() {
    for version in ["0.2.0", "0.3.0"] {
        assert_pruning_is_undone(version);
    }
}

fn assert_pruning_is_undone(version: &str) {
    let home = with_a_squashed_branch();
    let before = names_and_config(&home);
    home.ok(&format!(
        "'{}/branchrule' rename --prune --remote --yes sam/done sam/old-way; git reflog expire --expire=now HEAD
         git gc -q --prune=now; git -C ../hub.git gc -q --prune=now",
        released(version).display()
    ));
    assert_eq!(home.branches("app"), names("main feat/shared"));
    home.ok("branchrule rename --undo sam/old-way; branchrule rename --undo --yes; git fsck");
    assert_eq!(names_and_config(&home), before);
    assert_eq!(home.ok("git reflog sam/done | grep -c 'commit: feat'"), "1");
}

#[test]
fn the_reference_shows_what_the_program_does() {
    manual_example().replay("docs/rename-reference.md");
}
