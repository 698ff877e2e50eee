//! What `doctor` says of the git hooks and the branches.

use branchrule_tests::{Home, assert_snapshot, str};

use super::support::{LOGGING_HOOK, copy_program, diagnosis, files, take_log};

#[test]
fn it_finds_each_fault_and_changes_nothing() {
    let template = Home::with_older_git("branchrule install --no-agents; branchrule doctor");
    let mut found = String::new();
    for damage in [
        "git config core.hooksPath gone",
        "chmod -x .git/hooks/pre-push",
        "rm .git/hooks/reference-transaction",
        "rm -r .git/hooks",
        "echo typs = 1 > .branchrule.toml",
        "git config branchrule.enabled false",
    ] {
        let home = template.copy();
        home.ok(damage);
        let before = files(&home);
        found += &format!("$ {damage}\n{}", diagnosis(&home, "app"));
        assert_eq!(files(&home), before, "{damage}");
    }
    assert_snapshot(
        found,
        str![[r#"
$ git config core.hooksPath gone
status 1
fault reference-transaction core.hooksPath sends git to ~/app/gone, which lacks branchrule's script
fix: branchrule install
fault pre-push core.hooksPath sends git to ~/app/gone, which lacks branchrule's script
fix: branchrule install
$ chmod -x .git/hooks/pre-push
status 1
fault pre-push ~/app/.git/hooks/pre-push was replaced, removed or made non-executable
fix: branchrule install
$ rm .git/hooks/reference-transaction
status 1
fault reference-transaction ~/app/.git/hooks/reference-transaction was replaced, removed or made non-executable
fix: branchrule install
$ rm -r .git/hooks
status 1
fault reference-transaction it is not installed
fix: branchrule install
fault pre-push it is not installed
fix: branchrule install
$ echo typs = 1 > .branchrule.toml
status 1
fault rule ~/app/.branchrule.toml, line 1: unknown key `typs`; the nearest is `types`
fix: correct that file; until then, no branch can be created
$ git config branchrule.enabled false
status 1
fault rule it is off here: branchrule.enabled is false
fix: git config branchrule.enabled true

"#]],
    );
}

#[test]
fn it_runs_no_program_that_a_script_from_the_clone_names() {
    let home = Home::with_older_git("");
    home.ok(r#"branchrule install --no-agents; cp -R .git/hooks tracked; git config core.hooksPath tracked
               perl -pi -e "s,^br_program=\S*,br_program=$PWD/tool," tracked/*-*"#);
    home.write("tool", LOGGING_HOOK);
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 1
fault git hooks they start ~/app/tool, which another branch could replace
fix: branchrule install

"#]],
    );
    assert_eq!(take_log(&home), "");
}

#[test]
fn it_runs_nobody_elses_hook() {
    let home = Home::with_older_git("");
    home.write(".git/hooks/pre-push", LOGGING_HOOK);
    home.ok("branchrule install; echo 'echo added >> ~/log' >> .git/hooks/reference-transaction
             git config hook.mine.command 'echo configured >> ~/log'; git config hook.mine.event pre-push
             branchrule doctor");
    home.write(
        ".git/hooks/pre-push",
        &format!("{LOGGING_HOOK}branchrule git-hook pre-push \"$@\""),
    );
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 0
note pre-push your own hook calls branchrule, and doctor does not run it
fix: to test it, try a bad name

"#]],
    );
    assert_eq!(take_log(&home), "");
}

#[test]
fn it_looks_for_the_program_as_a_desktop_app_would() {
    let home = Home::default();
    copy_program(&home, "gone/branchrule");
    home.ok("~/gone/branchrule install; rm -r ~/gone");
    home.refused("git branch Nope");
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 1
fault git hooks they do not find branchrule when a desktop app starts git, and so check nothing
fix: branchrule install

"#]],
    );
    home.ok("branchrule install; branchrule doctor");
}

#[test]
fn it_lists_bad_names_that_only_a_remote_has() {
    let home = Home::after(
        "git remote set-head origin main; git push -q origin main:dependabot/npm/X; branchrule install",
    );
    home.run("branchrule doctor | grep -A1 branches | tr -s ' '")
        .shows(str![[r#"
status 0
--- stdout
 note branches the rule rejects 1 branch
 fix: branchrule rename --dry-run
 note branches the rule rejects 1 branch that only a remote has: origin/Kim/Spike
 fix: branchrule rename --remote --dry-run

"#]]);
}

#[test]
fn a_rule_that_refuses_workspaces_brings_up_orcas_setting() {
    let home = Home::with_older_git("");
    home.write(".branchrule.toml", "on-create = \"refuse\"");
    home.run("branchrule install --no-agents").shows(str![[r#"
status 0
--- stdout
Installed:
  write  .git/hooks/reference-transaction
  write  .git/hooks/pre-push

Next:
  - Rename the 1 branch that the rule rejects. To preview: branchrule rename --dry-run
  - If you use Orca, its workspaces are refused until you set Settings → Git → Branch Prefix → Custom → feat

"#]]);
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 0
note rule on-create is "refuse", so Orca's own names for workspaces are refused too
fix: if you use Orca, set Settings → Git → Branch Prefix → Custom → feat

"#]],
    );
}

#[test]
fn outside_a_repository_it_lists_each_that_needs_a_command() {
    let home = Home::with_older_git("");
    home.run("cd ..; branchrule doctor").shows(str![[r#"
status 1
--- stdout
  fault  global install  there is none, and no git repository here
                         fix: run doctor in a repository, or: branchrule install --global

"#]]);

    copy_program(&home, ".local/bin/branchrule");
    home.ok(
        "cd ..; git -C app push -q origin :Kim/Spike :sam/old-way; branchrule install --global
             for dir in fine 'lost one' .tool; do git clone -q hub.git \"$dir\"; done
             git -C 'lost one' config core.hooksPath elsewhere; rm -r .tool/.git/hooks",
    );
    home.run("cd ..; branchrule doctor").shows(str![[r#"
status 1
--- stdout
  ok     global install  it covers ~
  ok     Claude Code     its entry fires
  note   app             branches: the rule rejects 1 branch
                         fix: branchrule -C ~/app rename --dry-run
  fault  lost one        reference-transaction: core.hooksPath sends git to ~/lost one/elsewhere, which lacks branchrule's script
                         fix: branchrule -C '~/lost one' install
  ok     repositories    1 with working hooks and no bad name

"#]]);
    home.ok("cd ..; eval \"$(branchrule doctor | sed -n 's/.*fix: \\(.*install\\)$/\\1/p')\"; branchrule doctor");

    home.ok("rm -r ~/.local/share/branchrule/global");
    assert_snapshot(
        diagnosis(&home, "."),
        str![[r#"
status 1
fault global install its config or its template for new clones is out of date
fix: branchrule install --global
fault app rule: it is off here: it is outside the folder of the global install
fix: branchrule -C ~/app install
note app branches: the rule rejects 1 branch
fix: branchrule -C ~/app rename --dry-run
fault fine rule: it is off here: it is outside the folder of the global install
fix: branchrule -C ~/fine install

"#]],
    );
}
