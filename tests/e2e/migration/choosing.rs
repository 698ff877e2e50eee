//! Which branches a batch takes unasked, and which need a glob or their exact name.

use branchrule_tests::{Home, assert_snapshot, names, str};

use super::COMMITS;
use crate::rename::{PUBLISH, plan};

/// A published branch of each kind that is left, and two that are plainly the user's.
fn crowded() -> Home {
    Home::after(&format!(
        "{PUBLISH}; git branch -qD sam/old-way; git push -q origin :sam/old-way
         for name in sam/mine sam/far sam/1.x env/eu hotfix; do publish $name; done
         git branch sam/badges $(git commit-tree -m badges $(git mktree < /dev/null)); git push -qu origin sam/badges
         export GIT_AUTHOR_EMAIL=lee@example.com; publish lee/review; publish lee/far; publish lee/in-qa
         git push -q origin lee/in-qa:qa; git branch -qD sam/far lee/far lee/in-qa; git branch -q lee/in-qa origin/lee/in-qa
         git branch claude/tool"
    ))
}

#[test]
fn each_kind_of_branch_is_taken_only_as_firmly_as_it_is_asked_for() {
    let home = crowded();
    home.run("branchrule rename --remote --dry-run")
        .shows(str![[r#"
status 0
--- stdout
To rename:
  sam/mine  →  feat/mine  here and on origin
  sam/far   →  feat/far   only on origin

1 branch stays because it is published and has no / in its name, so others may rely on it:
  hotfix
To take it anyway, give its exact name

2 branches stay, each because it is published, and its commits are all by others:
  lee/in-qa
  lee/review
To take it anyway, give its name or a glob like 'FOLDER/*'

3 branches stay, each because it looks long-lived:
  env/eu
  sam/1.x
  sam/badges
Add it to `allow` in .branchrule.toml, or give its exact name to rename it

2 branches on a remote stay, each because it has commits by others, or none of its own:
  Kim/Spike
  lee/far
To take it anyway, give its name or a glob like 'FOLDER/*'

1 branch on a remote stays because it looks long-lived:
  qa
Add it to `allow` in .branchrule.toml, or give its exact name to rename it

Would rename 2 branches; 9 stay.
To go ahead, run: branchrule rename --remote --yes

"#]]);
    let taken = |arguments: &str| {
        let mut plan = plan(&home, &format!("--remote {arguments}"));
        plan.retain(|_, outcome| outcome.contains('/'));
        plan.into_keys().collect::<std::collections::BTreeSet<_>>()
    };
    for (arguments, expected) in [
        ("'*'", "sam/mine sam/far"),
        ("'*/far' 'k*'", "sam/far"),
        ("'sam/*' 'env/*' 'claude/*' 'hot*'", "sam/mine sam/far"),
        (
            "'lee/*' 'Kim/S????'",
            "lee/review lee/far lee/in-qa Kim/Spike",
        ),
        (
            "'sam/m*' sam/1.x sam/badges env/eu hotfix",
            "sam/mine sam/1.x sam/badges env/eu hotfix",
        ),
    ] {
        assert_eq!(taken(arguments), names(expected), "{arguments}");
    }
}

#[test]
fn the_users_commits_below_a_branch_do_not_make_it_theirs() {
    let home = Home::after(&format!(
        "{PUBLISH}; {COMMITS} publish sam/base; publish sam/old-name; git branch -m sam/old-name feat/new-name
         as_lee() {{ (export GIT_AUTHOR_EMAIL=lee@example.com GIT_COMMITTER_EMAIL=lee@example.com; \"$@\"); }}
         git push -q origin sam/base:lee/fresh
         git switch -q --detach main; as_lee git cherry-pick sam/base; git push -q origin HEAD:refs/heads/lee/picked
         git switch -q --detach sam/base; as_lee add top; git push -q origin HEAD:refs/heads/lee/top
         git branch -q lee/top origin/lee/top; git switch -q sam/base; add more; git push -q
         git switch -qc lee/merged main; as_lee add merged; git push -qu origin HEAD
         git switch -q --detach main; as_lee add behind; git merge -q --no-edit lee/merged
         git push -q origin HEAD:refs/heads/lee/caught-up; git branch -q lee/caught-up origin/lee/caught-up
         git switch -q main; git merge -q --no-ff --no-edit lee/caught-up; git push -q"
    ));
    let plan = plan(&home, "--remote --prune");
    for (branch, outcome) in [
        ("sam/base", "feat/base"),
        ("sam/old-name", "feat/old-name"),
        ("lee/fresh", "not-only-yours"),
        ("lee/picked", "not-only-yours"),
        ("lee/top", "other-authors"),
        ("lee/merged", "other-authors"),
        ("lee/caught-up", "other-authors"),
    ] {
        assert_eq!(plan[branch], outcome, "{branch}");
    }
}

#[test]
fn a_glob_needs_consent_and_chooses_for_an_undo_too() {
    let home = Home::after(
        "git branch old/one; git branch old/two; git branch old/2.0; git branch sam/three",
    );
    home.unchanged_by("branchrule rename 'old/*' 'typo/*'")
        .shows(str![[r#"
status 2
--- stdout
To rename:
  old/one  →  feat/one  guessed type, finished (no commits of its own)
  old/two  →  feat/two  guessed type, finished (no commits of its own)

1 branch stays because it looks long-lived:
  old/2.0
Add it to `allow` in .branchrule.toml, or give its exact name to rename it

Would rename 2 branches; 1 stays.
--- stderr
No branch matches 'typo/*'.
branchrule: there is no terminal to ask on, so nothing was renamed
Add --yes, or give the branches' exact names.

"#]]);
    home.ok("branchrule rename --yes 'old/*' sam/three; branchrule rename --undo --yes 'old/*'");
    let expected = names("main feat/shared sam/old-way old/one old/two old/2.0 feat/three");
    assert_eq!(home.branches("app"), expected);
}

#[test]
fn a_folder_glob_does_not_reach_a_remote_that_the_user_does_not_push_to() {
    let home = Home::after(
        "git init -q --bare ../other.git; git remote add other ../other.git; git push -q other main:refs/heads/old/one sam/old-way",
    );
    for globs in ["'old/*'", "'old/*' 'sam/*'"] {
        assert_eq!(
            plan(&home, &format!("--remote {globs}"))["old/one"],
            "other-remote"
        );
    }
    assert_eq!(plan(&home, "--remote old/one")["old/one"], "feat/one");
}

#[test]
fn the_name_that_a_refusal_offers_is_the_name_that_is_given() {
    let template = Home::after(
        "commit() { git commit -q --allow-empty -m \"$1\"; }
         git switch -qc feat/base; commit 'feat: base'; git switch -qc sam/top; commit 'docs: top'; commit 'fix: top'
         git switch -q feat/base; commit 'feat: more'; git switch -q sam/top; git rebase -q feat/base; branchrule install",
    );
    for history in [
        "true",
        "git rebase -q -f HEAD~1; git branch -q backup HEAD~1",
        "git switch -q feat/base; git commit -q --allow-empty -m 'feat: later'; git switch -q -",
        "git reflog expire --expire=all --all",
    ] {
        let home = template.copy();
        home.ok(history);
        let refusal = home.refused("git push origin HEAD");
        assert_eq!(plan(&home, "")["sam/top"], "fix/top", "{history}");
        assert_snapshot(
            refusal,
            str![[r#"
branchrule: branch 'sam/top' is refused: 'sam' is not a type. Use fix/top.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The push was stopped in git's pre-push hook. Run:
  branchrule rename sam/top
error: failed to push some refs to '../hub.git'

"#]],
        );
    }
}

#[test]
fn a_commit_with_a_malformed_author_is_nobodys() {
    let home = Home::after(
        r"odd=$(printf 'tree %s\nparent %s\nauthor Sam\ncommitter Sam\n\nfix: it\n' $(git rev-parse HEAD^{tree} HEAD) |
              git hash-object -t commit -w --stdin --literally)
          git update-ref refs/heads/sam/odd $odd; git update-ref refs/remotes/origin/sam/far $odd",
    );
    let plan = plan(&home, "");
    assert_eq!(
        [&plan["sam/odd"], &plan["sam/far"]],
        ["fix/odd", "not-only-yours"]
    );
}
