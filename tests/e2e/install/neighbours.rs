//! Beside the real husky, lefthook and pre-commit, each installed before us, after us, and again.

use branchrule_tests::{Home, assert_snapshot, str, workspace};

use super::support::{LOGGING_HOOK, assert_guarded, diagnosis, take_log};

const HOOKS: [&str; 4] = ["post-checkout", "pre-commit", "post-commit", "pre-push"];

/// A tool, and its files. Each of its hooks adds its name to `~/log`.
struct Tool {
    files: Vec<(String, String)>,
    install: &'static str,
}

impl Tool {
    fn husky() -> Self {
        let file = |hook| (format!(".husky/{hook}"), format!("echo {hook} >> ~/log"));
        Self {
            files: HOOKS.map(file).into(),
            install: "husky",
        }
    }

    fn lefthook() -> Self {
        let section =
            |hook| format!("{hook}:\n  commands:\n    log:\n      run: echo {hook} >> ~/log\n");
        Self {
            files: vec![("lefthook.yml".into(), HOOKS.map(section).concat())],
            install: "lefthook install",
        }
    }

    fn pre_commit() -> Self {
        let entry = |hook| {
            format!(
                "  - {{id: {hook}, name: log, language: system, always_run: true, stages: [{hook}], entry: \"sh -c 'echo {hook} >> ~/log'\"}}\n"
            )
        };
        let config = format!(
            "repos:\n- repo: local\n  hooks:\n{}",
            HOOKS.map(entry).concat()
        );
        Self {
            files: vec![(".pre-commit-config.yaml".into(), config)],
            install: "pre-commit install -t pre-commit -t pre-push -t post-checkout -t post-commit",
        }
    }

    fn home(&self) -> Home {
        let home = Home::default();
        for (path, content) in &self.files {
            home.write(path, content);
        }
        home.ok("git add -A; git commit -qm tool; git push -q");
        home
    }

    fn works_beside(&self, ours: &str) {
        let theirs = self.install;
        for order in [format!("{theirs}; {ours}"), format!("{ours}; {theirs}")] {
            let home = self.home();
            for (round, step) in [order.as_str(), theirs].into_iter().enumerate() {
                home.ok(step);
                assert_its_hooks_run_once(&home, &format!("feat/n{round}"));
                home.refused("git push origin HEAD:Nope 1>&2");
                home.ok("branchrule doctor; git diff --exit-code");
            }
            home.ok(theirs);
            home.ok("branchrule uninstall --global; branchrule uninstall; ! grep -rl branchrule .git/hooks* .git/config || exit");
            assert_its_hooks_run_once(&home, "Free_Again");
        }
    }
}

#[track_caller]
fn assert_its_hooks_run_once(home: &Home, branch: &str) {
    home.ok(&format!(
        "rm -f ~/log; git switch -qc {branch}; echo {branch} > change; git add change; git commit -qm change; git push -q origin HEAD"
    ));
    assert_eq!(take_log(home), HOOKS.join("\n"));
}

#[test]
#[ignore = "needs husky"]
fn husky() {
    Tool::husky().works_beside("branchrule install");
    Tool::husky().works_beside("branchrule install --global");
}

#[test]
#[ignore = "needs husky"]
fn husky_adopted_later_is_noticed_and_then_survived() {
    let home = Home::with_older_git("branchrule install; husky");
    assert_snapshot(
        diagnosis(&home, "app"),
        str![[r#"
status 1
fault reference-transaction core.hooksPath sends git to ~/app/.husky/_, which lacks branchrule's script
fix: branchrule install
fault pre-push core.hooksPath sends git to ~/app/.husky/_, which lacks branchrule's script
fix: branchrule install

"#]],
    );
    home.ok("branchrule install; husky; branchrule doctor");
    assert_guarded(&home, "app");
}

#[test]
#[ignore = "needs lefthook"]
fn lefthook() {
    for flags in ["", "--push-only", "--hooks-path", "--global"] {
        Tool::lefthook().works_beside(&format!("branchrule install {flags}"));
    }
}

#[test]
#[ignore = "needs lefthook"]
fn lefthook_can_reinstall_itself_although_it_once_set_a_hook_aside() {
    for order in [
        "lefthook install; branchrule install",
        "branchrule install; lefthook install",
    ] {
        let home = Tool::lefthook().home();
        home.write(".git/hooks/pre-push", LOGGING_HOOK);
        home.ok(&format!(
            "{order}; git commit -q --allow-empty -m x; lefthook install"
        ));
        // It also does so by itself, during the first commit after a change to its config.
        home.ok("echo 'commit-msg: {}' >> lefthook.yml; touch -t 203001010000 lefthook.yml; git commit -qam x");
        assert_guarded(&home, "app");
        home.ok("branchrule uninstall; lefthook uninstall");
        assert_eq!(home.read(".git/hooks/pre-push"), LOGGING_HOOK, "{order}");
    }
}

#[test]
#[ignore = "needs lefthook"]
fn lefthook_installed_among_the_forwarders_still_runs_after_a_move() {
    let home = Home::default();
    home.write(
        "lefthook.yml",
        "pre-commit:\n  commands:\n    log:\n      run: echo ran >> ~/log\n",
    );
    home.ok("branchrule install --hooks-path; lefthook install; git add -A; git commit -qm one
             mv ~/app ~/moved; mkdir ~/app; cd ~/moved; echo more >> notes.txt; git commit -qam two");
    assert_eq!(take_log(&home), "ran\nran");
}

#[test]
#[ignore = "needs pre-commit"]
fn pre_commit() {
    Tool::pre_commit().works_beside("branchrule install");
    Tool::pre_commit().works_beside("branchrule install --global");
}

#[test]
#[ignore = "needs pre-commit"]
fn the_pre_commit_manifest_guards_a_push() {
    let home = Home::default();
    home.ok(&format!(
        "git init -q ../tool; cp {}/.pre-commit-hooks.yaml ../tool; git -C ../tool add -A; git -C ../tool commit -qm manifest
         echo \"repos: [{{repo: $HOME/tool, rev: $(git -C ../tool rev-parse HEAD), hooks: [{{id: branchrule}}]}}]\" > .pre-commit-config.yaml
         git add -A; git commit -qm config; pre-commit install -t pre-push",
        workspace().display()
    ));
    home.refused("git push origin HEAD:Nope 1>&2");
    home.ok("git push origin HEAD:sam/old-way; git commit -q --allow-empty -m more; git push origin HEAD:feat/new");
}
