//! Tools that know branches by name, in records that only they can change.

use std::collections::HashMap;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use gix::bstr::{BString, ByteSlice};
use serde::Deserialize;

use crate::name::{BranchName, RefName};
use crate::rename::plan::command::rename_command;
use crate::repo::{Repo, spelling, worktrees};
use crate::text::command_line;
use crate::{files, platform};

const GRAPHITE_DATABASE: &str = ".graphite_metadata.db";
const GH_STACK_FILE: &str = "gh-stack";

/// The kinds of branch that git-flow finds by a prefix.
const GIT_FLOW_KINDS: &[&str] = &["feature", "bugfix", "release", "hotfix", "support"];

/// A tool that would lose track of a branch that was renamed behind its back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StackTool {
    Graphite,
    /// Its early versions are called `gs`, and its late ones `git-spice`.
    GitSpice {
        program: &'static str,
    },
    StGit,
    GhStack,
    GitFlow,
    /// A tool that may track any branch, since its records cannot be read.
    Unreadable {
        problem: &'static str,
    },
}

impl StackTool {
    /// Whether a branch moves all the same if the user gives its exact name. git-flow has no
    /// command that could take a branch out of its prefixes.
    pub(crate) fn yields_to_a_name(self) -> bool {
        matches!(self, Self::GitFlow | Self::Unreadable { .. })
    }

    /// Why a branch stays, and how to give it its new name.
    pub(crate) fn advice(self, old: &BranchName, new: &BranchName) -> String {
        let anyway = format!("to rename it anyway, run: {}", rename_command(old, &[]));
        let (old, new) = (old.to_string(), new.to_string());
        let (tool, command) = match self {
            Self::Unreadable { problem } => return format!("{problem}; {anyway}"),
            Self::GitFlow => return format!("git-flow tracks it; {anyway}"),
            // These two rename only where the branch is checked out.
            Self::Graphite => {
                let steps = [["gt", "checkout", &old], ["gt", "rename", &new]];
                ("Graphite", steps.map(command_line).join(" && "))
            }
            Self::GhStack => {
                let switch = command_line(["git", "switch", &old]);
                ("gh stack", format!("{switch} && gh stack modify"))
            }
            Self::GitSpice { program } => {
                let words = [program, "branch", "rename", &old, &new];
                ("git-spice", command_line(words))
            }
            Self::StGit => {
                let words = ["stg", "branch", "--rename", &old, &new];
                ("StGit", command_line(words))
            }
        };
        format!("{tool} tracks it; run: {command}")
    }
}

/// Which tool tracks each branch of a repository.
#[derive(Debug, Default)]
pub(crate) struct StackTools {
    tracked: HashMap<BranchName, StackTool>,
    git_flow_prefixes: Vec<BString>,
    unreadable: Option<StackTool>,
}

impl StackTools {
    /// Reads the records of all the tools.
    pub(crate) fn read(repo: &Repo) -> Result<Self> {
        let mut tools = Self::default();
        tools.read_git_flow(repo)?;
        tools.add(StackTool::StGit, names_in(repo, "refs/stacks/")?);
        let spiced = git_spice_branches(repo)?;
        if !spiced.is_empty() {
            let program = platform::find_program("git-spice").map_or("gs", |_| "git-spice");
            tools.add(StackTool::GitSpice { program }, spiced);
        }
        // Graphite's early versions keep a ref for each branch, and its later ones a database.
        tools.add(
            StackTool::Graphite,
            names_in(repo, "refs/branch-metadata/")?,
        );
        tools.add_if_readable(
            StackTool::Graphite,
            graphite_branches(&repo.common_dir().join(GRAPHITE_DATABASE)),
            "Graphite may track it: `sqlite3` is missing, or cannot read Graphite's database",
        );
        for worktree in worktrees::all(repo)? {
            tools.add_if_readable(
                StackTool::GhStack,
                gh_stack_branches(&worktree.git_dir.join(GH_STACK_FILE)),
                "gh stack may track it: its file `gh-stack` in the git folder cannot be read",
            );
        }
        Ok(tools)
    }

    /// The tool that tracks a branch, or may.
    pub(crate) fn of(&self, branch: &BranchName) -> Option<StackTool> {
        if let Some(&tool) = self.tracked.get(branch) {
            return Some(tool);
        }
        let mut prefixes = self.git_flow_prefixes.iter();
        if prefixes.any(|prefix| branch.as_bstr().starts_with(prefix)) {
            return Some(StackTool::GitFlow);
        }
        self.unreadable
    }

    fn add(&mut self, tool: StackTool, branches: impl IntoIterator<Item = BranchName>) {
        for branch in branches {
            self.tracked.insert(branch, tool);
        }
    }

    fn add_if_readable(
        &mut self,
        tool: StackTool,
        branches: Result<Vec<BranchName>>,
        problem: &'static str,
    ) {
        match branches {
            Ok(branches) => self.add(tool, branches),
            Err(error) => {
                log::debug!("{error:#}");
                self.unreadable = Some(StackTool::Unreadable { problem });
            }
        }
    }

    fn read_git_flow(&mut self, repo: &Repo) -> Result<()> {
        if !repo.has_config_section("gitflow") {
            return Ok(());
        }
        for kind in GIT_FLOW_KINDS {
            // The second key is that of git-flow-next.
            let keys = [format!("prefix.{kind}"), format!("branch.{kind}.prefix")];
            let prefixes = keys.map(|key| repo.config(&format!("gitflow.{key}")));
            let prefixes = prefixes.into_iter().flatten();
            self.git_flow_prefixes
                .extend(prefixes.filter(|prefix| !prefix.is_empty()));
        }
        let trunks = ["gitflow.branch.master", "gitflow.branch.develop"];
        let trunks = trunks.iter().filter_map(|key| repo.config(key));
        self.add(StackTool::GitFlow, trunks.map(BranchName::new));
        let mut started = spelling::branch_names(repo)?;
        started.retain(|name| {
            repo.config(&format!("gitflow.branch.{name}.base"))
                .is_some()
        });
        self.add(StackTool::GitFlow, started);
        Ok(())
    }
}

fn names_in(repo: &Repo, folder: &str) -> Result<Vec<BranchName>> {
    let refs = repo.list(&RefName::new(folder))?;
    Ok(refs.into_iter().map(|(name, _)| name).collect())
}

fn graphite_branches(database: &Path) -> Result<Vec<BranchName>> {
    const QUERY: &str = "SELECT branch_name FROM branch_metadata WHERE parent_branch_name <> ''";
    if !database.try_exists()? || database.metadata()?.len() == 0 {
        return Ok(Vec::new());
    }
    let output = Command::new("sqlite3")
        .args(["-readonly", "-batch", "-list", "-noheader"])
        .arg(database)
        .arg(QUERY)
        .stdin(Stdio::null())
        .output()
        .context("cannot run sqlite3")?;
    ensure!(
        output.status.success() || output.stderr.contains_str("no such table"),
        "cannot read {}: {}",
        database.display(),
        output.stderr.trim().as_bstr()
    );
    Ok(output.stdout.lines().map(BranchName::new).collect())
}

fn gh_stack_branches(path: &Path) -> Result<Vec<BranchName>> {
    // Go writes an empty list as `null`.
    #[derive(Deserialize)]
    struct GhStackFile {
        stacks: Option<Vec<GhStack>>,
    }
    #[derive(Deserialize)]
    struct GhStack {
        trunk: Option<GhStackBranch>,
        branches: Option<Vec<GhStackBranch>>,
    }
    #[derive(Deserialize)]
    struct GhStackBranch {
        branch: BranchName,
    }

    let content = files::read(path)?.unwrap_or_default();
    if content.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let file: GhStackFile = serde_json::from_slice(&content)?;
    let mut branches = Vec::new();
    for stack in file.stacks.unwrap_or_default() {
        let members = stack.branches.into_iter().flatten().chain(stack.trunk);
        branches.extend(members.map(|member| member.branch));
    }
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
