use std::fs;
use std::path::{Path, PathBuf};

use branchrule_engine::platform::with_slashes;
use branchrule_engine::word::Word;
use tempfile::TempDir;

use crate::shell::{self, CommandStatus, Dialect, Input, Limit, Location, Process, System};

const FILES: &[&str] = &[
    ".env",
    ".env.local",
    "a.txt",
    "b.txt",
    "lib/a.txt",
    "lib/c.rs",
    "out/old",
];

/// What a reader told its system. Paths are given from the folder in which the command starts.
#[derive(Default)]
pub(super) struct Recorder {
    start: PathBuf,
    /// The arguments of each run of the program `run`, after `FOLDER:` if it is in another.
    pub(super) runs: Vec<String>,
    pub(super) writes: Vec<String>,
    pub(super) limit: Option<Limit>,
}

impl System for Recorder {
    fn run(&mut self, argv: &[Word], process: &Process<'_>) -> CommandStatus {
        if argv[0] == "run" {
            let mut words: Vec<String> = argv[1..].iter().map(Word::spelling).collect();
            match process.cwd.known().map(|cwd| self.relative(cwd)) {
                Some(cwd) if cwd.is_empty() => {}
                Some(cwd) => words.insert(0, format!("{cwd}:")),
                None => words.insert(0, format!("{}:", process.cwd.to_word())),
            }
            self.runs.push(words.join(" "));
        }
        CommandStatus::Unknown
    }

    fn write(&mut self, path: PathBuf) {
        self.writes.push(self.relative(&path));
    }

    fn may_have_folder(&self, folder: &Location) -> bool {
        folder.known().is_none_or(Path::is_dir)
    }
}

impl Recorder {
    fn relative(&self, path: &Path) -> String {
        let path: PathBuf = path.components().collect();
        with_slashes(path.strip_prefix(&self.start).unwrap_or(&path))
    }
}

pub(super) fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in FILES {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    folder
}

pub(super) fn record(dialect: Dialect, command: &str, start: &Path) -> Recorder {
    let (script, start) = (Word::from(command), start.to_owned());
    let outcome = shell::within_limits(command.len(), move |budget| {
        let mut recorder = Recorder {
            start: start.clone(),
            ..Recorder::default()
        };
        let process = Process {
            cwd: &Location::new(&start),
            env: &|name| match name {
                "HOME" => Some(start.join("lib").as_os_str().into()),
                _ => None,
            },
            stdin: &Input::unknown(),
        };
        shell::follow(dialect, &script, &[], &process, &mut recorder, budget);
        recorder.limit = budget.exceeded();
        recorder
    });
    outcome.unwrap().unwrap_or_else(|limit| Recorder {
        limit: Some(limit),
        ..Recorder::default()
    })
}

/// Each case is a command, and its runs with `, ` between them.
#[track_caller]
pub(super) fn assert_runs(dialect: Dialect, cases: &[(&str, &str)]) {
    assert_all(dialect, cases, |recorder| recorder.runs.join(", "));
}

/// Each case is a command, and the paths that it writes.
#[track_caller]
pub(super) fn assert_writes(dialect: Dialect, cases: &[(&str, &str)]) {
    assert_all(dialect, cases, |mut recorder| {
        recorder.writes.sort();
        recorder.writes.join(" ")
    });
}

#[track_caller]
fn assert_all(dialect: Dialect, cases: &[(&str, &str)], show: fn(Recorder) -> String) {
    let folder = folder();
    let mut wrong = Vec::new();
    for &(command, expected) in cases {
        let found = show(record(dialect, command, folder.path()));
        if found != expected {
            wrong.push(format!("{command}\n    gave `{found}`, not `{expected}`"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
