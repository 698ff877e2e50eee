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
        "git switch -q sam/done; git commit -q --amend -m amended; git switch -q main; {facts}"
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
They build on commits that the default branch has lost. Fetch those, or remove ~/app/.git/branchrule/rename-done/1 to give up the branches that need them.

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
fn what_release_0_2_0_pruned_comes_back_from_its_refs() {
    let home = with_a_squashed_branch();
    let before = names_and_config(&home);
    home.ok(&format!(
        "'{}/branchrule' rename --prune --remote --yes; git reflog expire --expire=now HEAD
         git gc -q --prune=now; git -C ../hub.git gc -q --prune=now",
        released("0.2.0").display()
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
