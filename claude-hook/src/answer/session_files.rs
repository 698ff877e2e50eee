//! What the hook remembers of a session: a few small files, each named after it.

use std::fs::{self, DirEntry};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use branchrule_engine::files;
use branchrule_engine::name::BranchName;
use branchrule_engine::repo::{Repo, misnamed_branches};

use crate::agent::SESSIONS_FOLDER;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Lists the bad names that the session found, or has been reminded of.
const KNOWN_NAMES: &str = "txt";

/// Shows that the agent was asked for its workspace's name.
const ASKED: &str = "asked";

pub(super) struct SessionFiles<'a> {
    repo: &'a Repo,
    folder: PathBuf,
    id: String,
}

impl<'a> SessionFiles<'a> {
    pub(super) fn new(repo: &'a Repo, session_id: &str) -> Self {
        let id = session_id.chars().filter(char::is_ascii_alphanumeric);
        Self {
            repo,
            folder: repo.state_dir().join(SESSIONS_FOLDER),
            id: id.take(100).collect(),
        }
    }

    /// Notes where a session starts, and the bad names that it finds. One that resumes keeps its list.
    pub(super) fn record_start(&self) -> Result<()> {
        if self.repo.is_linked_worktree() {
            self.write(&self.started_here(), "")?;
        }
        if self.path(KNOWN_NAMES).try_exists()? {
            return Ok(());
        }
        let names = misnamed_branches(self.repo)?;
        let list: String = names.iter().map(|name| format!("{name}\n")).collect();
        self.write(KNOWN_NAMES, &list)?;
        for entry in files::entries(&self.folder)? {
            let entry = entry?;
            if age(&entry)? > KEPT_FOR {
                files::remove(&entry.path())?;
            }
        }
        Ok(())
    }

    /// Whether some other session has started in this worktree in so long.
    pub(super) fn another_started_within(&self, time: Duration) -> Result<bool> {
        let ending = self.started_here();
        for entry in files::entries(&self.folder)? {
            let entry = entry?;
            if let Some((id, rest)) = entry.file_name().to_string_lossy().split_once('.')
                && id != self.id
                && rest == ending
                && age(&entry)? < time
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds a name to the list, and says whether it is new there. To a session whose start the hook
    /// did not see, none is new.
    pub(super) fn add_known_name(&self, name: &BranchName) -> Result<bool> {
        let name = name.to_string();
        match files::read_text(&self.path(KNOWN_NAMES))? {
            Some(known) if !known.lines().any(|line| line == name) => {
                self.write(KNOWN_NAMES, &format!("{known}{name}\n"))?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub(super) fn was_asked(&self) -> bool {
        self.path(ASKED).exists()
    }

    pub(super) fn record_asking(&self) -> Result<()> {
        self.write(ASKED, "")
    }

    /// The ending of the file whose time is the session's last start in this worktree.
    fn started_here(&self) -> String {
        let worktree = self.repo.git_dir().file_name().unwrap_or_default();
        format!("started-in-{}", worktree.display())
    }

    /// None of this is worth the wait for the disk that `files::write` makes.
    fn write(&self, ending: &str, text: &str) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        Ok(fs::write(self.path(ending), text)?)
    }

    fn path(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}.{ending}", self.id))
    }
}

fn age(file: &DirEntry) -> Result<Duration> {
    Ok(file.metadata()?.modified()?.elapsed().unwrap_or_default())
}
