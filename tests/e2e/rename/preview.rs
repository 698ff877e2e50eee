//! What `rename` shows.

use branchrule_tests::{Home, assert_snapshot, names, str};

use super::support::{PUBLISH, plan};

#[test]
fn the_preview_says_what_changes_and_why_the_rest_stays() {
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

4 branches stay, each because it is published:
  sam/forwarded  →  feat/forwarded  finished (merged)
  sam/merged     →  feat/merged     finished (merged)
  sam/old-way    →  feat/old-way    finished (no commits of its own)
  sam/open       →  feat/open
Add --remote to change it on the remote too

1 branch stays because it looks long-lived:
  develop
Add it to `allow` in .branchrule.toml, or give its exact name to rename it

1 branch on a remote stays because it has commits by others, or none of its own:
  Kim/Spike
To take it anyway, give its name or a glob like 'FOLDER/*'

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
fn the_command_that_a_preview_offers_does_what_it_showed() {
    let home = Home::after("git branch sam/one; git branch kim/two");
    let offered = |arguments: &str| {
        let preview = home.ok(&format!("cd ~; branchrule -C app rename {arguments}"));
        preview.rsplit_once("run: ").unwrap().1.to_owned()
    };
    home.ok(&format!("cd ~; {}", offered("-n 'sam/*'")));
    let expected = names("main feat/shared feat/one kim/two sam/old-way");
    assert_eq!(home.branches("app"), expected);
    assert_eq!(
        offered("'sam/*' --dry-run"),
        "branchrule -C app rename 'sam/*' --remote --dry-run"
    );
}

#[test]
fn the_allow_line_accepts_the_branches_that_are_in_review() {
    let home = Home::after(&format!(
        "{PUBLISH}; publish sam/one; publish sam/two; git push -q origin sam/one:refs/pull/1/head sam/two:refs/pull/2/head"
    ));
    home.write(".branchrule.toml", "allow = ['sam/old-way']");
    let preview = home.ok("branchrule rename --remote --without-forge --dry-run");
    let line = preview.lines().find(|line| line.contains("allow = "));
    home.write(".branchrule.toml", line.unwrap());
    home.ok("branchrule check --all; ! branchrule check sam/three");
}

#[test]
fn only_a_type_that_nobody_has_named_is_a_guess() {
    let home = Home::after(
        "start() { git switch -qc sam/$1 main; git commit -q --allow-empty -m \"$2\"; }
         start fix-menu Work; start named 'fix: it'; start worded 'Fix the total'; start blank Work",
    );
    let preview = home.ok("branchrule rename --dry-run | grep 'guessed type' | awk '{ print $1 }'");
    assert_eq!(preview, "sam/blank\nsam/worded");
}

#[test]
#[ignore = "waits for seconds"]
fn slow_work_shows_progress_on_a_terminal() {
    let home = Home::after("git config remote.origin.uploadpack 'sleep 1.5; git-upload-pack'");
    let screen = home.on_terminal("branchrule rename --remote --dry-run", "");
    assert_snapshot(screen, str!["...\n[..]Asking 'origin'[..]\n..."]);
}
