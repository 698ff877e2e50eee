//! Tools for stacked branches whose records only they can change.

use std::collections::HashMap;
use std::fmt;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use gix::bstr::ByteSlice;

use crate::name::{BranchName, RefName};
use crate::platform;
use crate::repo::Repo;
use crate::text::command_line;

/// A tool that would lose track of a branch that was renamed behind its back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rename) enum StackTool {
    /// `gt`.
    Graphite,
    /// `git-spice`, or `gs`.
    GitSpice,
    /// `stg`.
    StGit,
}

impl StackTool {
    /// The tool's own command for a rename.
    pub(in crate::rename) fn rename_command(self, old: &BranchName, new: &BranchName) -> String {
        let (old, new) = (old.to_string(), new.to_string());
        match self {
            // Graphite renames only the branch that is checked out.
            Self::Graphite => format!(
                "{} && {}",
                command_line(["gt", "checkout", &old]),
                command_line(["gt", "rename", &new])
            ),
            Self::GitSpice => {
                // Its early versions have only the short name, and its late ones only the long.
                let program = platform::find_program("git-spice").map_or("gs", |_| "git-spice");
                command_line([program, "branch", "rename", &old, &new])
            }
            Self::StGit => command_line(["stg", "branch", "--rename", &old, &new]),
        }
    }
}

impl fmt::Display for StackTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Graphite => "Graphite",
            Self::GitSpice => "git-spice",
            Self::StGit => "StGit",
        })
    }
}

/// Which tool tracks each branch of a repository.
#[derive(Debug, Default)]
pub(in crate::rename) struct StackTools(HashMap<BranchName, StackTool>);

impl StackTools {
    /// Reads the records of all three tools.
    pub(in crate::rename) fn read(repo: &Repo) -> Result<Self> {
        let mut tools = HashMap::new();
        for branch in graphite_branches(repo)? {
            tools.insert(branch, StackTool::Graphite);
        }
        for branch in git_spice_branches(repo)? {
            tools.insert(branch, StackTool::GitSpice);
        }
        for branch in names_in(repo, "refs/stacks/")? {
            tools.insert(branch, StackTool::StGit);
        }
        Ok(Self(tools))
    }

    /// The tool that tracks a branch.
    pub(in crate::rename) fn of(&self, branch: &BranchName) -> Option<StackTool> {
        self.0.get(branch).copied()
    }
}

fn names_in(repo: &Repo, folder: &str) -> Result<Vec<BranchName>> {
    let refs = repo.list(&RefName::new(folder))?;
    Ok(refs.into_iter().map(|(name, _)| name).collect())
}

/// Graphite's early versions keep a ref for each branch, and its later ones a SQLite database.
fn graphite_branches(repo: &Repo) -> Result<Vec<BranchName>> {
    const QUERY: &str = "SELECT branch_name FROM branch_metadata WHERE parent_branch_name <> ''";
    let mut branches = names_in(repo, "refs/branch-metadata/")?;
    let database = repo.common_dir().join(".graphite_metadata.db");
    if !database.exists() {
        return Ok(branches);
    }
    let problem = format!("cannot read Graphite's branches in {}", database.display());
    let output = Command::new("sqlite3")
        .args(["-readonly", "-batch", "-list", "-noheader"])
        .arg(&database)
        .arg(QUERY)
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("{problem}: install `sqlite3`"))?;
    ensure!(
        output.status.success(),
        "{problem}: {}",
        output.stderr.trim().as_bstr()
    );
    branches.extend(output.stdout.lines().map(BranchName::new));
    Ok(branches)
}

/// git-spice keeps a commit with the file `branches/NAME` for each branch.
fn git_spice_branches(repo: &Repo) -> Result<Vec<BranchName>> {
    let Some(data) = repo.tip(&RefName::new("refs/spice/data"))? else {
        return Ok(Vec::new());
    };
    let git = repo.git(["ls-tree", "-r", "-z", "--name-only", "--full-tree"]);
    let listing = git.args([data.to_string()]).offline().bytes();
    let mut branches = Vec::new();
    for path in listing
        .context("cannot read git-spice's branches")?
        .split_str("\0")
    {
        branches.extend(path.strip_prefix(b"branches/").map(BranchName::new));
    }
    Ok(branches)
}
