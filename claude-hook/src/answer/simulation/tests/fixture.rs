use std::path::PathBuf;
use std::process::Command;

use branchrule_engine::files;
use branchrule_engine::repo::Scope;
use branchrule_engine::word::Word;
use tempfile::TempDir;

use crate::answer::simulation::{Simulation, WrittenFiles};
use crate::shell::{Budget, Dialect, Location};

/// `app` is on `main`, has the unpushed `Local`, and knows of `origin/Theirs`. `epics` has a rule of
/// its own, and `other` has nothing to do with branchrule.
///
/// The simulation runs in this process and so reads the real user's config, which `app` overrides.
const REPOSITORIES: &str = r#"
    git init -q --bare hub.git
    for repo in other epics app; do
        git init -q -b main $repo
        git -C $repo -c user.name=Sam -c user.email=sam@example.com commit -q --allow-empty -m one
    done
    echo 'types = ["epic"]' > epics/.branchrule.toml
    cd app
    mkdir lib
    touch .branchrule.toml .env
    git config push.default simple
    git config push.autoSetupRemote false
    git config alias.start 'switch -c'
    git config alias.script '!git branch'
    git remote add origin ../hub.git
    git push -q -u origin main main:Theirs
    git branch Local
    git tag v1
"#;

pub(super) struct Fixture {
    _root: TempDir,
    app: PathBuf,
}

impl Fixture {
    /// The repositories, after a further script in `app`.
    pub(super) fn after(script: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let status = Command::new("sh")
            .args(["-ec", &format!("{REPOSITORIES}{script}")])
            .current_dir(root.path())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", root.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .status();
        assert!(status.unwrap().success(), "{script}");
        Self {
            app: files::resolve(root.path()).join("app"),
            _root: root,
        }
    }

    /// Each case is a command, and the names that fail in it.
    #[track_caller]
    pub(super) fn assert_blocks(&self, cases: &[(&str, &str)]) {
        self.assert_all(cases, |simulation| {
            let failed = simulation.branches.iter().filter(|it| !it.verdict.passes());
            let names: Vec<String> = failed.map(|it| it.name.to_string()).collect();
            names.join(" ")
        });
    }

    #[track_caller]
    pub(super) fn assert_all(&self, cases: &[(&str, &str)], show: fn(Simulation<'_>) -> String) {
        let mut wrong = Vec::new();
        for &(command, expected) in cases {
            let budget = Budget::default();
            let written = WrittenFiles::new(command);
            let (app, scope) = (&self.app, Scope::Repository);
            let mut simulation =
                Simulation::new(app, scope, environment, |_| Ok(false), written, &budget);
            simulation.follow(command, Dialect::Bash, &Location::new(&self.app));
            let found = show(simulation);
            if found != expected {
                wrong.push(format!("{command}\n    gave `{found}`, not `{expected}`"));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

fn environment(name: &str) -> Option<Word> {
    match name {
        "HOME" => Some("/home/sam".into()),
        _ => None,
    }
}
