//! The install that is git's config and nothing else, where every git is 2.54 or later.

use branchrule_tests::{Home, assert_snapshot, str};
use serde_json::json;

use super::scripts::{CALLS, with_ids};
use super::support::{
    LOGGING_HOOK, assert_changes_nothing, assert_guarded, copy_program, diagnosis, files, take_log,
};

#[test]
fn no_hook_is_written_moved_or_hidden_and_the_config_comes_back() {
    let Some(home) = Home::with_current_git("") else {
        return;
    };
    home.write(".git/hooks/pre-push", LOGGING_HOOK);
    let before = files(&home);
    home.ok("branchrule install; branchrule doctor; git push -q origin main:feat/new; git push -q origin :feat/new");
    assert_eq!(take_log(&home), "pre-push origin\npre-push origin");
    assert_eq!(
        home.ok("ls -d .git/*hooks* .git/hooks/*; ! git config core.hooksPath"),
        ".git/hooks\n.git/hooks/pre-push"
    );
    assert_guarded(&home, "app");
    assert_changes_nothing(&home, "branchrule install");
    home.ok("branchrule uninstall");
    assert_eq!(files(&home), before);
}

#[test]
fn it_outlives_other_tools_a_move_a_copy_and_another_home() {
    let script = "branchrule install; git config core.hooksPath .vite-hooks/_; rm -r .git/hooks; mkdir -p .vite-hooks/_
                  cp -R . ../copy; mv ~/app ~/moved; mkdir ~/app; git -C ~/moved worktree add -q --detach ~/tree";
    let Some(home) = Home::with_current_git(script) else {
        return;
    };
    for dir in ["copy", "moved", "tree"] {
        assert_guarded(&home, dir);
        assert_eq!(diagnosis(&home, dir), "status 0\n");
    }
    home.refused_in("copy", "HOME=/nowhere git branch Nope");
}

#[test]
fn an_app_that_turns_hooks_off_is_not_stopped_at_creation() {
    let home = Home::installed();
    home.ok("git -c core.hooksPath=/dev/null switch -qc Tool_Branch
             GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null git branch Other");
    home.refused("git push origin HEAD");
}

#[test]
fn a_global_install_touches_no_repository_and_no_template() {
    let Some(home) = Home::with_current_git("") else {
        return;
    };
    let before = files(&home);
    home.run("cd; branchrule install --global").shows(str![[r#"
status 0
--- stdout
Installed:
  write  .local/share/branchrule/global/scope.gitconfig
  run    git config --global --add includeIf.gitdir:~/.path ~/.local/share/branchrule/global/scope.gitconfig
  write  .claude/settings.json

"#]]);
    home.ok("! grep -r branchrule .git/config .git/hooks || exit; test -z \"$(git config init.templateDir)\"; cd; branchrule doctor
             for dir in later node_modules/theirs ../outside; do git clone -q hub.git $dir; done
             git -C node_modules/theirs branch Theirs; git -C ../outside branch Theirs");
    assert_guarded(&home, "app");
    assert_guarded(&home, "later");
    home.ok("branchrule install --push-only; git branch Local_Name; git branch -qD Local_Name; branchrule uninstall");
    assert_guarded(&home, "app");
    home.ok("rm -rf ~/later ~/node_modules; branchrule uninstall --global");
    assert_eq!(files(&home), before);
}

#[test]
fn doctor_finds_each_fault_of_a_section_and_its_fix_mends_it() {
    let Some(template) = Home::with_current_git("branchrule install --no-agents") else {
        return;
    };
    let mut found = String::new();
    for damage in [
        "git config hook.branchrule.enabled false",
        "git config --remove-section hook.branchrule-create",
        "git config --add hook.branchrule.event ''",
        "git config hook.branchrule-create.command true",
        "git config --unset hook.branchrule-create.command",
    ] {
        let home = template.copy();
        home.ok(damage);
        let faults = diagnosis(&home, "app");
        home.ok(faults.rsplit("fix: ").next().unwrap());
        assert_guarded(&home, "app");
        found += &format!("$ {damage}\n{faults}");
    }
    assert_snapshot(
        found,
        str![[r#"
$ git config hook.branchrule.enabled false
status 1
fault pre-push git's hook.branchrule.enabled is false
fix: git config hook.branchrule.enabled true
$ git config --remove-section hook.branchrule-create
status 1
fault reference-transaction it is not installed
fix: branchrule install
$ git config --add hook.branchrule.event ''
status 1
fault pre-push it is not installed
fix: branchrule install
$ git config hook.branchrule-create.command true
status 1
fault reference-transaction git's hook.branchrule-create.command was edited or cut short
fix: branchrule install
$ git config --unset hook.branchrule-create.command
status 1
fault reference-transaction git's hook.branchrule-create.command was edited or cut short
fix: branchrule install

"#]],
    );
}

#[test]
fn git_works_wherever_an_install_or_uninstall_is_killed() {
    let Some(template) = Home::with_current_git("") else {
        return;
    };
    let killer = r#"#!/bin/sh
        case $* in *--replace-all* | *--remove-section*)
            echo >> ~/writes; [ $(wc -l < ~/writes) -ne $LAST ] || { kill -9 $PPID; exit; } ;;
        esac; PATH=${PATH#*:} exec git "$@""#;
    template.write("../bin/git", killer);
    for last in 1..=6 {
        let home = template.copy();
        home.ok(&format!("export LAST={last}; ! (branchrule install && branchrule uninstall) || exit; rm ~/bin/git
             git status; git commit --allow-empty -m x; git push; branchrule install; branchrule doctor"));
        assert_guarded(&home, "app");
    }
}

#[test]
fn an_agent_must_ask_before_it_turns_a_section_off() {
    for flags in ["", "--global"] {
        let Some(home) = Home::with_current_git(&format!(
            "branchrule install {flags}; git clone -q ~/hub.git ~/other"
        )) else {
            return;
        };
        for command in [
            "git config hook.branchrule.enabled false",
            "git config --remove-section hook.branchrule-create",
            "git -c hook.branchrule.enabled=false push origin main:feat/new",
            "printf '[hook \"pre-push\"]\\nenabled = no' >> .git/config",
        ] {
            assert_eq!(
                home.decide("Bash", json!({"command": command})).0,
                "ask",
                "{command}"
            );
        }
        let include =
            json!({"command": "git config --global --unset \"includeIf.gitdir:$HOME/.path\""});
        assert_eq!(home.decide("Bash", include).0 == "ask", flags == "--global");
        let elsewhere = json!({"command": "git -C ../other config hook.branchrule.enabled false"});
        assert_eq!(
            home.decide("Bash", elsewhere).0 == "ask",
            flags == "--global"
        );
    }
}

/// The program must get the input from the first line that matters on.
fn check_in(shell: &str) {
    let Some(home) = Home::with_current_git("") else {
        return;
    };
    copy_program(&home, "a; $(spy)/branchrule");
    home.ok("~/*spy?/branchrule install; rm ~/*spy?/branchrule");
    home.write(
        "../a; $(spy)/branchrule",
        "#!/bin/sh\n{ printf '%s\\n' \"$3\"; cat; } > ~/log; exit 93\n",
    );
    let more = (
        "reference-transaction prepared",
        "1 1 HEAD\n0 1 refs/heads/$(a)\n0 1 refs/heads/b\n",
        true,
    );
    for (number, (call, lines, matters)) in CALLS.into_iter().chain([more]).enumerate() {
        let input = with_ids(lines, [40, 64][number % 2]);
        let (hook, args) = call.split_once(' ').unwrap();
        let name = if hook == "pre-push" {
            "branchrule"
        } else {
            "branchrule-create"
        };
        let script = format!(r#"{shell} -c "$(git config hook.{name}.command) \"\$@\"" sh {args}"#);
        let run = home.feed(&script, &input);
        assert_eq!(
            (run.code, run.err.as_str()),
            (i32::from(matters), ""),
            "{shell}: {call}: {lines}"
        );
        let seen = take_log(&home);
        assert!(input.trim().ends_with(&seen), "{shell}: {seen}");
        assert_eq!(
            seen.matches(" refs/heads/").count() == lines.matches(" refs/heads/").count()
                && !seen.is_empty(),
            matters
        );
    }
}

#[test]
fn the_program_is_started_only_when_a_name_may_be_at_stake() {
    check_in("sh");
}

#[test]
#[ignore = "needs dash, busybox and zsh"]
fn every_shell_reads_the_commands_alike() {
    for shell in [
        "dash",
        "busybox sh",
        "zsh --emulate sh",
        "bash --posix",
        "bash --posix -aeuf -o pipefail",
    ] {
        check_in(shell);
    }
}
