//! Installing, fixing and uninstalling in one repository.

use branchrule_tests::{Home, str};

use super::support::{
    LOGGING_HOOK, WAYS, assert_changes_nothing, assert_guarded, copy_program, files, take_log,
};

#[test]
fn install_says_what_it_changed_and_what_comes_next() {
    let home = Home::default();
    let before = files(&home);
    let preview = home.ok("branchrule install --dry-run");
    assert_eq!(files(&home), before);
    let output = home.ok("branchrule install");
    assert_eq!(preview, output.replace("Installed", "Would install"));
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    let home = Home::after("git push -q origin :Kim/Spike");
    copy_program(&home, ".local/bin/branchrule");
    home.replay("docs/install.md");
}

#[test]
fn an_install_takes_two_hooks_or_one() {
    let home = Home::with_older_git("");
    home.run("branchrule install --no-agents; ls -A . .git/hooks")
        .shows(str![[r#"
status 0
--- stdout
Installed:
  write  .git/hooks/reference-transaction
  write  .git/hooks/pre-push

Next:
  - Rename the 1 branch that the rule rejects. To preview: branchrule rename --dry-run
.:
.git
lib
notes.txt

.git/hooks:
branchrule
pre-push
reference-transaction

"#]]);
    home.run("branchrule install --no-agents --push-only; ls .git/hooks")
        .shows(str![[r#"
status 0
--- stdout
Installed:
  remove  .git/hooks/reference-transaction
  write   .git/hooks/pre-push

Next:
  - Rename the 1 branch that the rule rejects. To preview: branchrule rename --dry-run
branchrule
pre-push

"#]]);
    home.ok("branchrule doctor; git branch Nope");
    home.refused("git push origin Nope");
}

#[test]
fn uninstall_has_a_dry_run_and_keeps_only_tracked_entries_and_what_undo_needs() {
    let home = Home::with_older_git("branchrule install; git add -A; git commit -qm entries; git branch -m sam/old-way sam/new-way
                            git branch --unset-upstream sam/new-way; branchrule rename --yes");
    assert_changes_nothing(&home, "branchrule uninstall --dry-run --agent claude");
    let preview = home.ok("branchrule uninstall --dry-run");
    let run = home.run("branchrule uninstall");
    assert_eq!(
        preview.replace("Would uninstall", "Uninstalled"),
        run.out.trim()
    );
    run.shows(str![[r#"
status 0
--- stdout
Uninstalled:
  remove  .claude/settings.local.json
  remove  .git/hooks/reference-transaction
  remove  .git/hooks/pre-push

Kept:
  - The entries in .claude/settings.json stay, because git tracks them. To remove them for everyone: branchrule uninstall --agent claude

"#]]);
    home.run("git status --short; find .git -ipath '*branchrule*' -type f; ! grep -r branchrule .git/config .git/info").shows(str![[r#"
status 0
--- stdout
.git/branchrule/rename-done/1.json

"#]]);
    home.ok("branchrule rename --undo --yes; git rev-parse sam/new-way");
    home.run("branchrule uninstall --agent claude; git status --short")
        .shows(str![[r#"
status 0
--- stdout
Uninstalled:
  remove  .claude/settings.json
 D .claude/settings.json

"#]]);
}

#[test]
fn installing_twice_changes_nothing_and_uninstalling_restores_all() {
    let template = Home::default();
    template.write(".git/hooks/pre-push", "#!/bin/sh\n");
    template.write(".git/hooks/helper", "text");
    let own_path = "git config core.hooksPath .githooks";
    for (prepare, way) in [
        ("true", WAYS[0]),
        ("true", WAYS[1]),
        (own_path, WAYS[0]),
        (own_path, WAYS[2]),
        ("git config --global core.hooksPath '~/hooks'", WAYS[0]),
    ] {
        let home = template.copy();
        home.ok(prepare);
        let before = files(&home);
        home.ok(way);
        let installed = files(&home);
        home.ok(way);
        assert_eq!(files(&home), installed, "{prepare}; {way}");
        assert_guarded(&home, "app");
        home.ok("branchrule uninstall");
        assert_eq!(files(&home), before, "{prepare}; {way}");
    }
}

#[test]
fn hooks_fire_in_any_worktree() {
    for way in WAYS {
        let home = Home::after(&format!("{way}; git worktree add -q --detach ../tree"));
        home.write(".git/hooks/pre-commit", LOGGING_HOOK);
        home.refused("git -C ../tree branch Nope");
        home.ok("git -C ../tree commit -q --allow-empty -m x");
        assert_eq!(take_log(&home), "pre-commit");
    }
}

#[test]
fn the_plain_install_moves_with_the_repository() {
    let home = Home::after("branchrule install; mv ~/app ~/'déjà vu'; mkdir ~/app");
    assert_guarded(&home, "déjà vu");
}

#[test]
fn a_new_git_guards_pushes_even_after_a_tool_displaces_us() {
    for flags in ["", "--global"] {
        let home = Home::with_older_git(&format!("branchrule install {flags}"));
        assert_guarded(&home, "app");
        let push = home.run("git config core.hooksPath elsewhere; git push origin main:Nope");
        assert_eq!(push.code != 0, home.git_is_at_least(54), "{push:#?}");
    }
}

#[test]
#[ignore = "takes seconds"]
fn commands_work_inside_the_git_folder_and_where_bare_repositories_must_be_named() {
    let home = Home::after("git config --global safe.bareRepository explicit");
    let before = files(&home);
    for flags in ["", "--hooks-path"] {
        home.ok(&format!("for dir in app/.git/refs hub.git; do cd ~/$dir; branchrule install {flags}; branchrule doctor; done"));
        home.refused("git branch Nope");
        home.refused("git push --no-verify origin main:Nope");
        home.ok("for dir in app/.git/refs hub.git; do cd ~/$dir; branchrule uninstall; done");
        assert_eq!(files(&home), before, "{flags}");
    }
}
