//! A throwaway home folder, and running scripts in it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::programs::PROGRAMS;

/// Makes a script stop at its first failure, and name it. It is one line, so that line numbers hold.
const STRICT: &str = r#"set -eE; trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR; "#;

/// `app` has two commits on `main`. It shares `feat/shared` and `sam/old-way` with `hub.git`,
/// which also has a teammate's `Kim/Spike`.
const REPOSITORIES: &str = "
    printf '[user]\nname = Sam\nemail = sam@example.com\n[init]\ndefaultBranch = main\ntemplateDir =\n' > .gitconfig
    printf '[maintenance]\nauto = false\n[gc]\nauto = 0\n[protocol \"file\"]\nallow = always\n' >> .gitconfig
    git init -q --bare hub.git
    git init -q app
    cd app
    mkdir lib .git/hooks
    echo one > notes.txt; git add -A; git commit -qm one
    echo two >> notes.txt; echo code > lib/code.rs; git add -A; git commit -qm two
    git remote add origin ../hub.git
    git branch feat/shared; git branch sam/old-way
    git push -q -u origin main feat/shared sam/old-way
    git push -q origin HEAD:refs/heads/Kim/Spike
";

/// What a script did.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    /// Its exit status.
    pub code: i32,
    /// Its stdout.
    pub out: String,
    /// Its stderr.
    pub err: String,
}

/// A home folder that is removed when this is dropped. Scripts start in its `app`.
pub struct Home {
    _root: TempDir,
    /// The folder.
    pub dir: PathBuf,
    env: Vec<(String, String)>,
    /// Whether `PATH` ends with a git that says it is older than 2.54.
    has_older_git: bool,
}

/// A part of the usual home folder, by its path from there.
enum FixtureEntry {
    Folder(PathBuf),
    File(PathBuf, Vec<u8>),
}

impl FixtureEntry {
    /// Each folder comes before what is in it.
    fn all_below(home: &Path, folder: &Path) -> Vec<Self> {
        let mut all = Vec::new();
        for entry in fs::read_dir(home.join(folder)).unwrap() {
            let entry = entry.unwrap();
            let path = folder.join(entry.file_name());
            if entry.path().is_dir() {
                all.push(Self::Folder(path.clone()));
                all.extend(Self::all_below(home, &path));
            } else {
                all.push(Self::File(path, fs::read(entry.path()).unwrap()));
            }
        }
        all
    }
}

impl Default for Home {
    fn default() -> Self {
        // Running git for each test would take a fifth of the tests' time.
        static FIXTURE: LazyLock<Vec<FixtureEntry>> = LazyLock::new(|| {
            let home = Home::with_env(&[]);
            FixtureEntry::all_below(&home.dir, Path::new(""))
        });
        let home = Self::empty(&[]);
        for entry in FIXTURE.iter() {
            match entry {
                FixtureEntry::Folder(path) => fs::create_dir(home.dir.join(path)).unwrap(),
                FixtureEntry::File(path, content) => {
                    fs::write(home.dir.join(path), content).unwrap()
                }
            }
        }
        home.ok("git update-index --refresh");
        home
    }
}

impl Home {
    /// The repositories, made and used under these further variables.
    pub fn with_env(env: &[(&str, &str)]) -> Self {
        let home = Self::empty(env);
        fs::create_dir(home.dir.join("app")).unwrap();
        home.ok(&format!("cd ..\n{REPOSITORIES}"));
        home
    }

    /// The repositories, after `branchrule install`.
    pub fn installed() -> Self {
        Self::after("branchrule install")
    }

    /// The repositories, after a script.
    pub fn after(script: &str) -> Self {
        let home = Self::default();
        home.ok(script);
        home
    }

    /// As [`Self::after`], on a machine where `install` writes scripts, whichever git does the work.
    /// Any other home gets the form that the gits on `PATH` call for.
    pub fn with_older_git(script: &str) -> Self {
        let home = Self {
            has_older_git: true,
            ..Self::default()
        };
        home.ok(script);
        home
    }

    /// As [`Self::after`], if `install` writes nothing but config on this machine. A script can then
    /// add `$OLDER_GIT` to `PATH`.
    pub fn with_current_git(script: &str) -> Option<Self> {
        Self::default()
            .has_only_current_gits()
            .then(|| Self::after(script))
    }

    /// Whether every git on `PATH` is 2.54 or later.
    pub fn has_only_current_gits(&self) -> bool {
        let versions = self.ok(r#"type -ap git | while read -r git; do "$git" version; done"#);
        versions.lines().all(|line| minor_version(line) >= 54)
    }

    /// A copy of everything in this home folder.
    pub fn copy(&self) -> Self {
        let copy = Self {
            env: self.env.clone(),
            has_older_git: self.has_older_git,
            ..Self::empty(&[])
        };
        assert!(
            Command::new("cp")
                .arg("-a")
                .arg(self.dir.join("."))
                .arg(&copy.dir)
                .status()
                .unwrap()
                .success()
        );
        // Linked worktrees and their repository know each other by absolute paths.
        for file in files_below(&copy.dir, &["objects"]) {
            if file.ends_with(".git") || file.ends_with("gitdir") {
                let text = fs::read_to_string(&file).unwrap();
                fs::write(
                    file,
                    text.replace(self.dir.to_str().unwrap(), copy.dir.to_str().unwrap()),
                )
                .unwrap();
            }
        }
        copy
    }

    fn empty(env: &[(&str, &str)]) -> Self {
        let root = tempfile::Builder::new()
            .prefix("branchrule-")
            .tempdir()
            .unwrap();
        let dir = dunce::canonicalize(root.path()).unwrap().join("home");
        fs::create_dir(&dir).unwrap();
        Self {
            _root: root,
            dir,
            env: env
                .iter()
                .map(|&(key, value)| (key.into(), value.into()))
                .collect(),
            has_older_git: false,
        }
    }

    /// A program that starts in `app` and sees nothing of the real environment but `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut path = vec![self.dir.join("bin"), PROGRAMS.clone()];
        path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        let older_git = PROGRAMS.join("older");
        path.extend(self.has_older_git.then(|| older_git.clone()));
        let mut command = Command::new(program);
        command.current_dir(self.dir.join("app")).env_clear();
        command
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("OLDER_GIT", older_git)
            .env("HOME", &self.dir);
        if cfg!(windows) {
            command.env("SYSTEMROOT", std::env::var_os("SYSTEMROOT").unwrap());
            command
                .env("USERPROFILE", &self.dir)
                .env("APPDATA", self.dir.join(".config"));
            command.env("MSYS", "winsymlinks:nativestrict");
        }
        command.envs([
            (
                "LC_ALL",
                if cfg!(target_os = "macos") {
                    "en_US.UTF-8"
                } else {
                    "C.UTF-8"
                },
            ),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_EDITOR", "true"),
            ("GIT_ALLOW_PROTOCOL", "file"),
            // These tools would otherwise call their makers.
            ("GH_NO_UPDATE_NOTIFIER", "1"),
            ("GLAB_CHECK_UPDATE", "false"),
            ("GLAB_SEND_TELEMETRY", "false"),
            ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
            ("POWERSHELL_UPDATECHECK", "Off"),
        ]);
        command.envs(self.env.clone());
        command
    }

    /// Runs a bash script with this input.
    pub fn feed(&self, script: &str, input: impl AsRef<[u8]>) -> Run {
        self.finish(self.command("bash").args(["-c", script]), input.as_ref())
    }

    fn finish(&self, command: &mut Command, input: &[u8]) -> Run {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // A script need not read its input.
        _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let text =
            |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(self.dir.to_str().unwrap(), "~");
        Run {
            code: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }

    /// Runs a bash script.
    pub fn run(&self, script: &str) -> Run {
        self.feed(script, "")
    }

    /// Runs a script of which every command must succeed, and returns its stdout, trimmed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let run = self.run(&format!("{STRICT}{script}"));
        assert_eq!(run.code, 0, "{script}\n{}{}", run.out, run.err);
        run.out.trim().into()
    }

    /// Runs a bash script on a terminal, where these keys are typed, and returns all that it shows.
    pub fn on_terminal(&self, script: &str, keys: &str) -> String {
        self.write("../on-terminal", script);
        let command = if cfg!(target_os = "macos") {
            // This `script` ends the input at once, unless its own stays open.
            "{ cat; sleep 2; } | script -q /dev/null bash ~/on-terminal"
        } else {
            "script -qec 'bash ~/on-terminal' /dev/null"
        };
        self.feed(command, keys).out.replace("\r\n", "\n")
    }

    /// The branches of `app`, or of another repository in the home folder.
    pub fn branches(&self, repo: &str) -> BTreeSet<String> {
        self.ok(&format!(
            "git -C ~/{repo} for-each-ref --format='%(refname:lstrip=2)' refs/heads"
        ))
        .lines()
        .map(String::from)
        .collect()
    }

    /// Writes a file, by its path from `app`. A script is made executable.
    pub fn write(&self, path: &str, content: &str) {
        // Another process writes it. If this one did, a fork in another test's thread could hold
        // the file open, and the system would refuse to run it.
        let script = r#"mkdir -p "$(dirname "$0")" && cat > "$0" && chmod "$1" "$0""#;
        let mode = if content.starts_with("#!") {
            "+x"
        } else {
            "a-x"
        };
        let run = self.finish(
            self.command("sh").args(["-c", script, path, mode]),
            content.as_bytes(),
        );
        assert_eq!(run.code, 0, "{run:?}");
    }

    /// Replaces text in a file, by its path from `app`.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let content = self.read(path);
        assert!(content.contains(old), "no `{old}` in {path}");
        self.write(path, &content.replace(old, new));
    }

    /// The content of a file, by its path from `app`.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir.join("app").join(path)).unwrap()
    }

    /// Creates `PREFIX1` to `PREFIXcount` at HEAD, past any hook.
    pub fn add_branches(&self, prefix: &str, count: usize) {
        let script: String = (1..=count)
            .map(|number| format!("create refs/heads/{prefix}{number} HEAD\n"))
            .collect();
        assert_eq!(
            self.feed("git -c core.hooksPath=/dev/null update-ref --stdin", script)
                .code,
            0
        );
    }

    /// Whether the git on `PATH` is 2.`minor` or later.
    pub fn git_is_at_least(&self, minor: u32) -> bool {
        minor_version(&self.ok("git --version")) >= minor
    }
}

fn minor_version(line: &str) -> u32 {
    line.split('.').nth(1).unwrap().parse().unwrap()
}

/// The files and links below a folder, sorted. Folders with one of these names are left out.
pub(crate) fn files_below(folder: &Path, left_out: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        if !entry.file_type().unwrap().is_dir() {
            files.push(entry.path());
        } else if !left_out.iter().any(|name| entry.file_name() == *name) {
            files.extend(files_below(&entry.path(), left_out));
        }
    }
    files.sort();
    files
}
