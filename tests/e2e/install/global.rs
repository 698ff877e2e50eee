//! `install --global`.

use branchrule_tests::{Home, assert_snapshot, str};
use serde_json::json;

use super::support::{
    LOGGING_HOOK, assert_changes_nothing, assert_guarded, diagnosis, files, take_log,
};

fn agent_is_stopped(home: &Home, dir: &str) -> bool {
    let call = json!({"cwd": home.dir.join(dir), "tool_name": "Bash", "tool_input": {"command": "git branch Typed"}});
    let event = home.event("PreToolUse", call);
    !home
        .answer("branchrule claude-hook --global", &event)
        .is_null()
}

#[test]
fn it_covers_old_and_later_repositories_each_with_hooks_of_its_own() {
    let home = Home::with_older_git(
        "cd ..; for dir in deep/er/old custom; do git clone -q hub.git $dir; done
         git -C custom config core.hooksPath .husky/_; git -C app worktree add -q --detach ~/.orca/tree
         git -C app submodule -q add ~/hub.git sub; git -C app remote set-url origin ~/hub.git",
    );
    let before = files(&home);
    home.ok("branchrule install --global --dry-run");
    assert_eq!(files(&home), before);
    home.run("cd ..; branchrule install --global").shows(str![[r#"
status 0
--- stdout
Installed:
  run    git config --global --add includeIf.gitdir:~/.path ~/.local/share/branchrule/global/scope.gitconfig
  write  .local/share/branchrule/global/template.gitconfig
  run    git config --global --add include.path ~/.local/share/branchrule/global/template.gitconfig
  write  .claude/settings.json
  hooks  app
  hooks  app/sub
  hooks  custom
  hooks  deep/er/old

Notes:
  - custom: The hooks go through core.hooksPath, and pass each call on to yours, because that setting already hides .git/hooks.

"#]]);
    home.run("branchrule install --global").shows(str![[r#"
status 0
--- stdout
Already installed; nothing changed.

"#]]);

    home.ok("git clone -q ../hub.git ../later; ! git config core.hooksPath || exit; test ! -e ../hub.git/hooks");
    assert_eq!(home.ok("git -C ../custom status --porcelain"), "");
    for dir in [
        "app",
        "app/sub",
        ".orca/tree",
        "deep/er/old",
        "custom",
        "later",
    ] {
        assert_guarded(&home, dir);
        assert!(agent_is_stopped(&home, dir), "{dir}");
    }
    assert_changes_nothing(&home, "branchrule uninstall --global --dry-run");
    home.ok("branchrule uninstall --global; ! grep -rq branchrule ../later/.git/hooks* || exit; rm -rf ../later");
    assert_eq!(files(&home), before);
}

#[test]
fn the_worktrees_of_a_bare_clone_are_covered_and_pushes_to_it_are_not() {
    let home = Home::after(
        "cd ..; git clone -q --bare hub.git project/.bare; git -C project/.bare worktree add -q ../main main
         git -C project/main remote set-url origin ~/hub.git; branchrule install --global",
    );
    assert_guarded(&home, "project/main");
    home.ok("git push -q --no-verify ../project/.bare main:Free");
}

#[test]
fn a_later_clone_that_uses_husky_stays_guarded_when_husky_runs() {
    let home = Home::default();
    home.write(".husky/pre-commit", LOGGING_HOOK);
    home.ok("git add -A; git commit -qm husky; git push -q; branchrule install --global
             git clone -q ../hub.git ../later; cd ../later; git config core.hooksPath .husky; git commit -q --allow-empty -m x");
    assert_eq!(take_log(&home), "pre-commit");
    assert_guarded(&home, "later");
}

#[test]
fn the_template_keeps_what_the_users_or_gits_own_holds() {
    let home =
        Home::with_older_git("git config --global --unset init.templateDir; git init -q ../before");
    home.ok("branchrule install --global; git init -q ../after");
    let listing = "ls .git .git/info .git/hooks/*.sample; cat .git/description";
    assert_eq!(
        home.ok(&format!("cd ../after; {listing}")),
        home.ok(&format!("cd ../before; {listing}"))
    );

    home.write(
        "../mine/hooks/post-checkout",
        "#!/bin/sh\n. \"${0%/*}/lib\"",
    );
    home.write("../mine/hooks/lib", "echo mine >> ~/log");
    home.write("../mine/info/exclude", "*.mine\n");
    home.ok("git config --global include.path none; printf '[init]\\n\\ttemplateDir = ~/mine\\n' >> ~/.gitconfig");
    assert_snapshot(
        diagnosis(&home, "."),
        str![[r#"
status 1
fault global install its config or its template for new clones is out of date
fix: branchrule install --global
note app branches: the rule rejects 1 branch
fix: branchrule -C ~/app rename --dry-run
note app branches: the rule rejects 1 branch that only a remote has: origin/Kim/Spike
fix: branchrule -C ~/app rename --remote --dry-run

"#]],
    );
    home.ok("branchrule install --global; git clone -q ../hub.git ../later; git -C ../later check-ignore a.mine");
    assert_eq!(take_log(&home), "mine");
    assert_guarded(&home, "later");
    home.ok("branchrule uninstall --global; cmp ../later/.git/hooks/post-checkout ../mine/hooks/post-checkout");
    assert_eq!(
        home.ok("git config init.templateDir; ls ../mine/hooks"),
        "~/mine\nlib\npost-checkout"
    );
}

#[test]
fn a_template_that_the_user_sets_later_wins_until_the_next_install() {
    let home = Home::with_older_git(
        "git config --global --unset init.templateDir; branchrule install --global",
    );
    home.write(
        "../mine/hooks/post-checkout",
        "#!/bin/sh\necho mine >> ~/log",
    );
    home.ok(
        "git config --global init.templateDir ~/mine; git clone -q ../hub.git ../first
             branchrule install --global; git clone -q ../hub.git ../second",
    );
    assert_eq!(take_log(&home), "mine\nmine");
    assert_guarded(&home, "second");
    home.ok("branchrule uninstall --global; ! grep 'branchrule[ /]' ~/.gitconfig || exit");
}

#[test]
fn it_leaves_alone_what_tools_own_unless_that_has_a_rule_file() {
    let home = Home::after(
        "cd ..; git clone -q hub.git .old/cache; git clone -q hub.git .dotfiles; touch .dotfiles/.branchrule.toml
         branchrule install --global; test ! -e .old/cache/.git/hooks
         for dir in .tool/cache flow annex lonely; do git clone -q hub.git $dir; done
         git -C flow config gitflow.branch.develop develop; git -C annex config annex.uuid 1; git -C lonely remote remove origin",
    );
    assert_guarded(&home, ".dotfiles");
    for dir in [".tool/cache", "flow", "annex", "lonely"] {
        home.ok(&format!("git -C ~/{dir} branch Theirs"));
        assert!(!agent_is_stopped(&home, dir), "{dir}");
        home.ok(&format!("touch ~/{dir}/.branchrule.toml"));
        home.refused_in(dir, "git branch Nope");
    }
}

#[test]
fn hooks_outside_its_folder_or_left_after_it_do_nothing() {
    let home = Home::with_older_git(
        "cd ..; git clone -q hub.git 'my [work]/inner'; branchrule install --global --under 'my [work]'
         branchrule install --global; test ! -e app/.git/hooks/pre-push; git clone -q hub.git outer",
    );
    assert_guarded(&home, "my [work]/inner");
    assert!(!agent_is_stopped(&home, "outer") && agent_is_stopped(&home, "my [work]/inner"));
    let run = home.run(
        "set -e; cd ..; git -C outer branch Outside; branchrule uninstall --global >/dev/null
         mv outer 'my [work]'; cd my*/outer; test -e .git/hooks/pre-push; git branch Left; git push -q origin Left",
    );
    assert_eq!((run.code, run.err.as_str()), (0, ""));
}

#[test]
fn it_hinders_no_plumbing() {
    let run = Home::default().run(
        "set -e; branchrule install --global > /dev/null; cd ..
         git clone -q -b Kim/Spike hub.git spike; git clone -q --mirror hub.git mirror.git; git -C mirror.git fetch -q
         git init -q --bare new.git; git init -q -b Odd new; git -C new commit -q --allow-empty -m first; git -C new push -q ../new.git Odd
         cd app; git submodule -q add -b Kim/Spike ~/hub.git sub; git commit -qm sub; git clone -q --recurse-submodules . ../deep",
    );
    assert_eq!((run.code, run.err.as_str()), (0, ""));
}

#[test]
fn the_users_own_hooks_path_keeps_running_and_its_cost_is_named() {
    let home = Home::with_older_git("git config --global core.hooksPath '~/mine'");
    home.write("../mine/pre-commit", LOGGING_HOOK);
    home.run("cd ..; branchrule install --global --no-agents")
        .shows(str![[r#"
status 0
--- stdout
Installed:
  run    git config --global --add includeIf.gitdir:~/.path ~/.local/share/branchrule/global/scope.gitconfig
  write  .local/share/branchrule/global/template.gitconfig
  run    git config --global --add include.path ~/.local/share/branchrule/global/template.gitconfig
  hooks  app

Notes:
  - app: The hooks go through core.hooksPath, and pass each call on to yours, because that setting already hides .git/hooks.
  - global install: a new clone has no hooks, because your git config sets core.hooksPath. To fix that, after each clone, run: branchrule install --global

"#]]);
    home.ok("git commit -q --allow-empty -m x");
    assert_eq!(
        (take_log(&home), home.ok("ls ~/mine")),
        ("pre-commit".into(), "pre-commit".into())
    );
    assert_guarded(&home, "app");
}

#[test]
fn a_repository_that_does_not_open_stops_no_other() {
    let home = Home::with_older_git(
        "git clone -q ../hub.git ../abandoned; echo '[' >> ../abandoned/.git/config",
    );
    home.run("branchrule install --global --no-agents")
        .shows(str![[r#"
status 0
--- stdout
Installed:
...
Passed over:
  - ~/abandoned: cannot open the repository[..]
': Validation

"#]]);
    assert_guarded(&home, "app");
}

#[test]
fn a_repositorys_own_install_has_the_say_and_gives_it_back() {
    for order in [
        "install; branchrule install --global",
        "install --global; branchrule install",
    ] {
        let home = Home::with_older_git(&format!("branchrule {order}"));
        let scope = "grep -o 'br_global=[a-z]*' .git/hooks/pre-push";
        assert_eq!(home.ok(scope), "br_global=");
        let copy = home.copy();
        copy.ok("branchrule uninstall --global");
        assert_guarded(&copy, "app");
        home.run("branchrule uninstall | tail -2").shows(str![[r#"
status 0
--- stdout
Kept:
  - The global install still covers this repository. To turn it off here: git config branchrule.enabled false

"#]]);
        assert_eq!(home.ok(scope), "br_global=yes");
        assert_guarded(&home, "app");
    }
}

#[test]
fn a_clone_in_a_cache_is_passed_over_whether_it_came_before_or_after() {
    let home = Home::with_older_git(
        "touch .branchrule.toml; git add -A; git commit -qm rule; git push -q; mkdir ~/build; touch ~/build/CACHEDIR.TAG",
    );
    let clone = |name: &str| {
        format!(
            "for dir in web/node_modules build/deps; do git clone -q ~/hub.git ~/$dir/{name}; done"
        )
    };
    home.ok(&format!(
        "{}; branchrule install --global; {}",
        clone("before"),
        clone("after")
    ));
    home.ok("git clone -qn ~/hub.git ~/build/unfinished");
    for dir in [
        "web/node_modules/before",
        "web/node_modules/after",
        "build/deps/before",
        "build/deps/after",
    ] {
        home.ok(&format!(
            "cd ~/{dir}; git branch Theirs; test ! -e .git/hooks/pre-push"
        ));
        assert!(!agent_is_stopped(&home, dir), "{dir}");
    }
    home.ok("cd ~/build/unfinished; test -e .git/hooks/pre-push; git branch Theirs");
}

#[test]
fn a_later_clone_keeps_two_hooks_and_uninstall_finds_every_copy_of_the_template() {
    let home = Home::with_older_git(
        "branchrule install --global; cd ..; git clone -q hub.git later; git clone -q hub.git .tool
         git clone -q --bare hub.git bare.git; git init -q node_modules/new",
    );
    for dir in ["later", ".tool"] {
        let hooks = home.ok(&format!("ls ~/{dir}/.git/hooks | xargs"));
        assert_eq!(hooks, "branchrule pre-push reference-transaction");
    }
    home.ok("branchrule uninstall --global");
    assert_eq!(
        home.ok("find ~ -name '*branchrule*' -o -name pre-push -o -name post-checkout"),
        ""
    );
}

#[test]
fn uninstall_reaches_a_submodule_that_is_not_checked_out() {
    let home = Home::with_older_git(
        "branchrule install --global --no-agents; git clone -q . ../lib
         for name in out in; do git -c protocol.file.allow=always submodule -q add ~/lib $name; done
         git commit -qm 'Add two'; git submodule -q deinit out
         branchrule uninstall --global",
    );
    assert_eq!(
        home.ok("find .git/modules -path '*/hooks/*' ! -name '*.sample'"),
        ""
    );
}

#[test]
fn the_include_is_found_in_either_of_the_users_config_files() {
    let home = Home::after(
        "mkdir -p ~/.config/git; mv ~/.gitconfig ~/.config/git/config; branchrule install --global
         touch ~/.gitconfig; branchrule uninstall --global",
    );
    assert!(!home.read("../.config/git/config").contains("includeIf"));
}
