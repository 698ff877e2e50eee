//! Orca's own git commands, replayed, and the worktrees of other apps.

use branchrule_tests::{
    Home, assert_snapshot, names, offered, orca_workspace, orca_workspace_on, str,
};

use super::refusal;

/// What Orca runs to push the workspace in `~/tree`.
const PUSH: &str = "git -C ~/tree push -q --set-upstream origin HEAD";

fn workspace_after(script: &str) -> Home {
    Home::after(&format!(
        "{script}; {}",
        orca_workspace("sam/otter", "tree")
    ))
}

fn with_workspace() -> Home {
    workspace_after("branchrule install")
}

fn branch(home: &Home) -> String {
    home.ok("git -C ~/tree branch --show-current")
}

#[test]
fn a_workspace_keeps_its_name_until_its_first_push_under_every_install() {
    for flags in ["", "--push-only", "--hooks-path", "--global"] {
        let home = workspace_after(&format!("branchrule install {flags}"));
        home.ok("cd ~/tree; git branch -m sam/otter sam/login-crash
             git commit -q --allow-empty -m 'fix: expire tokens'; git checkout -q sam/login-crash");
        assert_eq!(home.run(PUSH).code, 1, "{flags}");
        assert_eq!(branch(&home), "fix/login-crash", "{flags}");
        home.run(PUSH).shows(str![[r#"
status 0

"#]]);
        assert_eq!(
            home.ok("git config --get-regexp '\\.base$'"),
            "branch.fix/login-crash.base refs/remotes/origin/main"
        );
    }
}

#[test]
fn the_push_that_renames_says_so_and_names_the_workspaces_stacked_on_it() {
    let home = with_workspace();
    home.ok(&orca_workspace_on(
        "refs/heads/sam/otter",
        "sam/child",
        "child",
    ));
    home.run(PUSH).shows(str![[r#"
status 1
--- stderr
branchrule: branch 'sam/otter' is refused: 'sam' is not a type.
Renamed the branch 'sam/otter' to feat/otter.
For another name, run `git branch -m NAME` before it is pushed.
The workspace on 'sam/child' has 'sam/otter' as its base: pick its base again in Orca.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The push was stopped in git's pre-push hook. Run:
  git push -u origin HEAD
error: failed to push some refs to '../hub.git'

"#]]);
}

#[test]
fn each_of_orcas_forms_finishes_with_a_warning() {
    let template = Home::installed();
    for create in [
        "git worktree add -q --no-track -b Otter ~/tree main~",
        "git worktree add -q --no-track --no-checkout -b Otter ~/tree main",
        "git worktree add -q --detach ~/tree; git -C ~/tree checkout -q --no-track -b Otter main",
    ] {
        let home = template.copy();
        home.run(create).shows(str![[r#"
status 0
--- stderr
branchrule: warning: branch 'Otter' cannot be pushed under that name: it has no type. Use feat/otter.
To rename it, run:
  branchrule rename Otter

"#]]);
        assert_eq!(branch(&home), "Otter", "{create}");
    }
}

#[test]
fn a_branch_that_something_else_knows_by_name_is_not_renamed() {
    let template = with_workspace();
    for change in [
        "git branch -q --set-upstream-to origin/main",
        "git update-ref refs/remotes/origin/sam/otter HEAD",
        "git update-ref refs/stacks/sam/otter HEAD",
        "git config git-town-branch.sam/otter.parent main",
        "printf 'main\\n  sam/otter PR 1\\n' > ~/app/.git/machete",
        "git reset -q --hard $(git commit-tree -m root HEAD^{tree})",
        "git branch -m develop",
        "git branch -m claude/otter",
        "git config branch.sam/otter.base $(git rev-parse main)",
    ] {
        let home = template.copy();
        home.ok(&format!("cd ~/tree; {change}"));
        home.refused(PUSH);
    }
    template.refused("git push origin sam/otter");
}

#[test]
fn a_config_that_cannot_be_written_leaves_nothing_half_done() {
    let home = with_workspace();
    home.ok("touch .git/config.lock");
    let message = refusal(&home, PUSH);
    assert_snapshot(
        &message,
        str![[r#"
branchrule: branch 'sam/otter' is refused: 'sam' is not a type.
branchrule: cannot rename 'sam/otter': ~/app/.git/config.lock is in the way
If no git command is running, remove that file.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The push was stopped in git's pre-push hook. Run:
  branchrule rename sam/otter --to feat/otter
error: failed to push some refs to '../hub.git'
"#]],
    );
    home.ok(&format!(
        "rm .git/config.lock; {}; {PUSH}",
        offered(&message)
    ));
}

#[test]
fn a_ticket_is_never_made_up_and_a_workspace_waits_for_one() {
    let home = with_workspace();
    home.write(".branchrule.toml", "formats = ['{type}/{ticket}-{slug}']");
    assert_snapshot(
        refusal(&home, "git switch -c fix/login-crash"),
        str![[r#"
branchrule: branch 'fix/login-crash' is refused: it has no ticket after 'fix/'.
Fill in the missing <ticket> before you run the command below.
Branch names are
  {type}/{ticket}-{slug}, such as feat/ABC-123-add-login
where
  {type} is feat, fix, chore or docs
  {slug} is kebab-case
The command was stopped in git's reference-transaction hook. Run:
  git switch -c 'fix/<ticket>-login-crash'
"#]],
    );
    assert_snapshot(
        refusal(&home, PUSH),
        str![[r#"
branchrule: branch 'sam/otter' is refused: 'sam' is not a type.
Fill in the missing <ticket> before you run the command below.
Branch names are
  {type}/{ticket}-{slug}, such as feat/ABC-123-add-login
where
  {type} is feat, fix, chore or docs
  {slug} is kebab-case
The push was stopped in git's pre-push hook. Run:
  branchrule rename sam/otter --to 'feat/<ticket>-otter'
error: failed to push some refs to '../hub.git'
"#]],
    );
    home.ok("git -C ~/tree commit -q --allow-empty -m 'fix: expire tokens (ENG-12)'");
    home.run(PUSH);
    assert_eq!(branch(&home), "fix/ENG-12-otter");
}

#[test]
fn a_command_whose_ticket_is_not_filled_in_makes_nothing() {
    let home = Home::after("git branch Crash; git branch claude/crash; branchrule install");
    home.write(".branchrule.toml", "formats = ['{type}/{ticket}-{slug}']");
    for (push, ticket) in [
        ("Crash", "A1-1"),
        ("claude/crash", "A1-2"),
        ("main:Crash", "A1-3"),
    ] {
        let message = home.refused(&format!("git push origin {push}"));
        let branches = (home.branches("app"), home.branches("hub.git"));
        assert_ne!(home.run(offered(&message)).code, 0, "{message}");
        assert_eq!((home.branches("app"), home.branches("hub.git")), branches);
        home.ok(&offered(&message).replace("<ticket>", ticket));
    }
    home.run("git switch -qc Login_Crash HEAD~").shows(str![[r#"
status 0
--- stderr
branchrule: warning: branch 'Login_Crash' cannot be pushed under that name: it has no type.
Fill in the missing <ticket> before you run the command below.
To rename it, run:
  branchrule rename Login_Crash --to 'fix/<ticket>-login-crash'

"#]]);
}

#[test]
fn files_that_are_not_yet_committed_tell_the_type() {
    let home = with_workspace();
    home.ok("mkdir ~/tree/docs; echo steps > ~/tree/docs/setup.md");
    let dry_run = home.refused(&format!("{PUSH} --dry-run"));
    assert_eq!(
        offered(&dry_run),
        "branchrule rename sam/otter --to docs/otter"
    );
    home.run(PUSH);
    assert_eq!(branch(&home), "docs/otter");
}

#[test]
fn a_name_that_comes_back_is_renamed_again_and_is_no_batch_to_undo() {
    let home = workspace_after("git branch Older; branchrule install");
    home.ok("branchrule rename Older");
    home.run(PUSH);
    home.ok("git -C ~/tree branch -m sam/dark-mode");
    home.run(PUSH);
    home.ok("branchrule rename --undo --yes");
    assert_eq!(
        home.branches("app"),
        names("main feat/shared sam/old-way Older feat/dark-mode")
    );
}

#[test]
fn workspaces_that_are_pushed_at_once_get_different_names() {
    let home = Home::installed();
    for n in 1..=4 {
        home.ok(&orca_workspace(&format!("user{n}/otter"), &format!("w{n}")));
    }
    home.ok("for n in 1 2 3 4; do { git -C ~/w$n push origin HEAD || true; } & done; wait");
    assert_eq!(
        home.branches("app"),
        names("main feat/shared sam/old-way feat/otter feat/otter-2 feat/otter-3 feat/otter-4")
    );
}

#[test]
fn another_apps_worktree_keeps_its_name_and_is_offered_both_commands() {
    let home = Home::after(
        "branchrule install; git worktree add -q -b sam/otter ~/tree; git config branch.sam/otter.base main",
    );
    let message = refusal(&home, PUSH);
    assert_snapshot(
        &message,
        str![[r#"
branchrule: branch 'sam/otter' is refused: 'sam' is not a type.
A pull request will need the name that was pushed: `gh pr create --head feat/otter`.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The push was stopped in git's pre-push hook. Run:
  git push -u origin HEAD:feat/otter
Or, if no app knows the branch by its name, rename it:
  branchrule rename sam/otter
error: failed to push some refs to '../hub.git'
"#]],
    );
    home.ok(&format!("cd ~/tree; {}", offered(&message)));
    assert_eq!(branch(&home), "sam/otter");
}

#[test]
fn people_and_editors_are_refused_and_hear_nothing_of_orca() {
    let home = Home::after("branchrule install; git worktree add -q --detach ~/editor");
    for command in [
        "git -C ~/editor checkout -b sam/idea --no-track",
        "git checkout --no-track -b sam/idea",
    ] {
        assert!(!home.refused(command).contains("Orca"), "{command}");
    }
    assert_snapshot(
        home.on_terminal("git worktree add -q --no-track -b sam/idea ../tree", ""),
        str![[r#"
branchrule: branch 'sam/idea' is refused: 'sam' is not a type.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The command was stopped in git's reference-transaction hook. Run:
  git worktree add -q --no-track -b feat/idea ../tree
To use the name anyway, set BRANCHRULE_SKIP=1 for one command, or list it under `allow` or `local-only` in .branchrule.toml.
fatal: [..]

"#]],
    );
}

#[test]
fn a_team_can_have_orcas_names_refused_but_not_a_pull_requests() {
    let home = Home::after("git push -q origin main~:refs/pull/7/head; branchrule install");
    home.write(".branchrule.toml", "on-create = 'refuse'");
    home.ok(
        "git fetch -q origin +refs/pull/7/head:refs/orca/pull/origin-1/7; git fetch -q origin main",
    );
    assert_snapshot(
        refusal(
            &home,
            "git worktree add -q --no-track -b sam/otter ~/tree origin/main",
        ),
        str![[r#"
branchrule: branch 'sam/otter' is refused: 'sam' is not a type.
In Orca, set Settings → Git → Branch Prefix → Custom → feat.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
The command was stopped in git's reference-transaction hook. Run:
  git worktree add -q --no-track -b feat/otter ~/tree origin/main
"#]],
    );
    home.run("git worktree add -q --no-track -b Their_Patch ~/tree $(git rev-parse main~)")
        .shows(str![[r#"
status 0

"#]]);
}
