//! What `rename` shows.

use branchrule_tests::{Home, assert_snapshot, str};

use super::support::{PUBLISH, plan};

#[test]
fn the_preview_ends_with_what_will_happen_and_changes_nothing() {
    let home = Home::after(&format!(
        "{PUBLISH}; publish sam/merged; publish sam/forwarded; publish sam/open
         git merge -q sam/forwarded; git merge -q --no-ff --no-edit sam/merged; git push -q
         git branch develop; git branch claude/tool; git branch sam/idea sam/merged
         git switch -qc sam/tokens; echo x > lib/tokens.rs; git add -A; git commit -qm 'fix: expire'"
    ));
    home.unchanged_by("branchrule rename").shows(str![[r#"
status 2
--- stdout
To rename:
  sam/idea    →  feat/idea   guessed type, finished (no commits of its own)
  sam/tokens  →  fix/tokens  checked out

1 branch stays because it has commits by others, or none of its own:
  Kim/Spike    only on origin
To take it anyway, give its name or a glob like 'FOLDER/*'

4 branches stay, each because it is published:
  sam/forwarded  →  feat/forwarded  finished (merged)
  sam/merged     →  feat/merged     finished (merged)
  sam/old-way    →  feat/old-way    finished (no commits of its own)
  sam/open       →  feat/open
Add --remote to change it on the remote too

1 branch stays because it looks long-lived:
  develop
Add it to `allow` in .branchrule.toml, or give its exact name to rename it

Would rename 2 branches; 6 stay.
--- stderr
branchrule: there is no terminal to ask on, so nothing was renamed
Add --yes, or give the branches' exact names.

"#]]);
}

#[test]
fn only_other_peoples_branches_are_folded() {
    let home = Home::default();
    home.add_branches("pushed/task-", 20);
    home.add_branches("lee/task-", 20);
    home.ok("git push -q --all origin; git branch -qD $(git branch --list 'lee/*')");
    home.add_branches("release/", 20);
    let preview = home.ok("branchrule rename --dry-run");
    let shown = ["pushed/", "release/", "lee/"].map(|folder| preview.matches(folder).count());
    assert_eq!(shown, [20, 20, 4], "{preview}");
    assert_eq!(plan(&home, "").len(), 62);
}

#[test]
fn json_has_a_code_for_each_skip() {
    let home = Home::after("git branch Idea");
    home.run("branchrule rename --dry-run --json Idea sam/old-way")
        .shows(str![[r#"
status 0
--- stdout
{
  "renames": [
    {
      "from": "Idea",
      "to": "feat/idea",
      "remote": null,
      "route": "local",
      "basis": "default",
      "guessed": true,
      "checked_out": false,
      "published": false,
      "merged": false,
      "finished": "no-commits",
      "age_days": 0,
      "subject": "two"
    }
  ],
  "pruned": [],
  "restored": [],
  "skipped": [
    {
      "branch": "sam/old-way",
      "code": "published",
      "reason": "it is published; add --remote to change it on the remote too",
      "to": "feat/old-way",
      "guessed": true,
      "finished": "no-commits",
      "age_days": 0,
      "subject": "two"
    }
  ]
}

"#]]);
}

#[test]
fn a_workspace_whose_base_moves_is_pointed_out() {
    let home = Home::after(
        "git branch sam/api; git worktree add -q --no-track -b feat/ui ../ui sam/api
         git config branch.feat/ui.base refs/heads/sam/api",
    );
    home.run("branchrule rename sam/api").shows(str![[r#"
status 0
--- stdout
Renamed:
  sam/api  →  feat/api  guessed type, finished (no commits of its own)

The workspace on 'feat/ui' has 'sam/api' as its base: pick its base again in Orca.
Renamed 1 branch.
To take it back: branchrule rename --undo

"#]]);
}

#[test]
#[ignore = "waits for seconds"]
fn slow_work_shows_progress_on_a_terminal() {
    let home = Home::after("git config remote.origin.uploadpack 'sleep 1.5; git-upload-pack'");
    let screen = home.on_terminal("branchrule rename --remote --dry-run", "");
    assert_snapshot(screen, str!["...\n[..]Asking 'origin'[..]\n..."]);
}
