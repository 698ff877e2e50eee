//! Reading git's config, as it was when the repository was opened.

use std::path::PathBuf;

use anyhow::Result;
use gix::bstr::{BString, ByteSlice};
use gix::config::Source;

use super::repository::Repo;
use crate::name::{BranchName, RefName, Remote};

impl Repo {
    /// The value of a key.
    pub fn config(&self, key: &str) -> Option<BString> {
        self.gix.config_snapshot().string(key)
    }

    /// The value of a boolean key.
    pub fn config_flag(&self, key: &str) -> Option<bool> {
        self.gix.config_snapshot().boolean(key)
    }

    /// The value of `branch.NAME.KEY`.
    pub fn branch_config(&self, branch: &BranchName, key: &str) -> Option<BString> {
        let config = self.gix.config_snapshot();
        config
            .plumbing()
            .string_by("branch", Some(branch.as_bstr()), key)
    }

    /// Every value of `remote.NAME.KEY`.
    pub fn remote_config(&self, remote: &Remote, key: &str) -> Vec<BString> {
        let config = self.gix.config_snapshot();
        config
            .plumbing()
            .strings_by("remote", Some(remote.as_bstr()), key)
            .unwrap_or_default()
    }

    /// Whether there is a section of this name, with any subsection or none.
    pub fn has_config_section(&self, name: &str) -> bool {
        let config = self.gix.config_snapshot();
        config.plumbing().sections().any(|section| {
            section
                .header()
                .name()
                .eq_ignore_ascii_case(name.as_bytes())
        })
    }

    /// The remotes that have names.
    pub fn remotes(&self) -> &[Remote] {
        self.remotes.get_or_init(|| {
            self.gix
                .remote_names()
                .into_iter()
                .map(Remote::new)
                .collect()
        })
    }

    /// The remote and the branch there that a branch is set up to follow.
    pub fn upstream(&self, branch: &BranchName) -> Option<(Remote, BranchName)> {
        let remote = Remote::new(self.branch_config(branch, "remote")?);
        if remote.is_this_repository() {
            return None;
        }
        Some((
            remote,
            BranchName::from_ref(self.branch_config(branch, "merge")?)?,
        ))
    }

    /// The remote on which a branch follows one of its own name.
    pub fn upstream_remote(&self, branch: &BranchName) -> Option<Remote> {
        let (remote, followed) = self.upstream(branch)?;
        (followed == *branch).then_some(remote)
    }

    /// The ref from which Orca made a branch's workspace. Other apps write a short name in that key.
    pub(crate) fn workspace_base(&self, branch: &BranchName) -> Option<RefName> {
        let base = self.branch_config(branch, "base")?;
        base.starts_with(b"refs/").then(|| RefName::new(base))
    }

    /// Whether Orca made a branch for a workspace, and it follows no other.
    pub(crate) fn is_workspace_without_upstream(&self, branch: &BranchName) -> bool {
        self.workspace_base(branch).is_some() && self.branch_config(branch, "merge").is_none()
    }

    /// The remote that a plain `git push` goes to, from this branch or from a new one.
    pub fn push_remote(&self, branch: Option<&BranchName>) -> Remote {
        let of_branch = |key| self.branch_config(branch?, key);
        let configured = of_branch("pushRemote")
            .or_else(|| self.config("remote.pushDefault"))
            .or_else(|| of_branch("remote"));
        match (configured, self.remotes()) {
            (Some(name), _) => Remote::new(name),
            (None, [only]) => only.clone(),
            (None, _) => Remote::new("origin"),
        }
    }

    /// Whether git may have left objects on a remote, to fetch them when they are needed.
    pub(crate) fn is_partial_clone(&self) -> bool {
        let is_promisor = |remote| !self.remote_config(remote, "promisor").is_empty();
        self.config("extensions.partialClone").is_some() || self.remotes().iter().any(is_promisor)
    }

    /// The files that git reads its config from here, and those that it would if they existed.
    pub fn config_files(&self) -> Vec<PathBuf> {
        let mut files = vec![
            self.common_dir().join("config"),
            self.git_dir().join("config.worktree"),
        ];
        files.extend(user_config_files());
        for section in self.gix.config_snapshot().plumbing().sections() {
            if let Some(path) = &section.meta().path
                && !files.contains(path)
            {
                files.push(path.clone());
            }
        }
        files
    }

    /// The folder that `core.hooksPath` names, if it is set.
    pub fn hooks_path(&self) -> Result<Option<PathBuf>> {
        let top = self.work_dir().unwrap_or(self.git_dir());
        let path = self.config("core.hooksPath").map(expand_path).transpose()?;
        Ok(path.map(|path| top.join(path)))
    }

    /// The user's email address, as git would write it in a commit.
    pub fn email(&self) -> Option<BString> {
        Some(self.gix.author()?.ok()?.email.into())
    }

    /// Who is changing refs and when, as a reflog spells it.
    pub(crate) fn signature(&self) -> String {
        let (name, email) = match self.gix.committer() {
            Some(Ok(who)) => (who.name.to_string(), who.email.to_string()),
            _ => ("branchrule".into(), String::new()),
        };
        let clean = |text: String| text.replace(['<', '>', '\n'], "");
        format!(
            "{} <{}> {}",
            clean(name),
            clean(email),
            gix::date::Time::now_utc()
        )
    }
}

/// The user's own config files, whether or not they exist.
pub fn user_config_files() -> Vec<PathBuf> {
    // To git, an empty `XDG_CONFIG_HOME` is none.
    let mut variable = |name: &str| {
        gix::path::env::var(name).filter(|value| name != "XDG_CONFIG_HOME" || !value.is_empty())
    };
    let mut files = Vec::new();
    for source in [Source::Git, Source::User] {
        files.extend(source.storage_location(&mut variable));
    }
    files.dedup();
    files
}

/// A path from the config, with a leading `~` expanded.
pub fn expand_path(value: impl Into<BString>) -> Result<PathBuf> {
    let home = std::env::home_dir();
    let context = gix::config::path::interpolate::Context {
        home_dir: home.as_deref(),
        ..Default::default()
    };
    Ok(gix::config::Path::from(value.into()).interpolate(context)?)
}

/// A value or a subsection as the text of a config file has it.
pub fn config_quoted(text: &[u8]) -> Vec<u8> {
    let escaped = text.replace("\\", r"\\").replace("\"", "\\\"");
    [b"\"", &*escaped.replace("\n", r"\n"), b"\""].concat()
}

/// Each key that the text of a config file sets, in lower case, with its values.
pub fn settings_in(text: &str) -> Result<Vec<(String, Vec<BString>)>> {
    let file: gix::config::File = text.parse()?;
    let mut settings = Vec::new();
    for section in file.sections() {
        let header = section.header();
        let prefix = match header.subsection_name() {
            Some(subsection) => format!("{}.{subsection}", header.name()),
            None => header.name().to_string(),
        };
        for name in section.value_names() {
            let key = format!("{prefix}.{name}").to_lowercase();
            settings.push((key, section.values(&name)));
        }
    }
    Ok(settings)
}
