//! Whether a branch's commits carry on some earlier work, with more on top or in a rewritten form.

use std::collections::HashSet;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};

use super::tips::Tips;
use super::unmerged::{Unmerged, range};
use super::whole::lasting_tips;
use crate::name::BranchName;
use crate::rename::plan::batch::Tip;
use crate::repo::{Repo, default_branch};

/// Whether the branch `name` carries on the work that was at `known`. `branches` are all those of
/// the repository that has it, be that this one or a remote.
pub(crate) fn continues(
    repo: &Repo,
    name: &BranchName,
    branches: &Tips,
    known: &[Tip],
) -> Result<bool> {
    let known: Vec<ObjectId> = known.iter().map(|tip| tip.0).collect();
    let Some(&tip) = branches.get(name).filter(|tip| !known.contains(tip)) else {
        return Ok(true);
    };
    let mut bases = lasting_tips(repo)?;
    bases.extend(
        default_branch::names(repo)?
            .iter()
            .filter_map(|it| branches.get(it)),
    );
    let then = commits(repo, &known, &bases)?;
    // The work may have been merged into any branch, from which a stranger has started since.
    let above = Unmerged::read(repo, branches.values().copied(), &bases)?.descendants(tip);
    bases.extend(branches.values().filter(|other| !above.contains(other)));
    let now = commits(repo, &[tip], &bases)?;

    let traces: HashSet<_> = then.iter().flat_map(|commit| &commit.traces).collect();
    // Anyone's new branch may start at a commit that the default branch has.
    let email = repo.email();
    let may_build_on = !then.is_empty() || now.iter().all(|it| Some(&it.author) == email.as_ref());
    let is_known = |id| known.is_empty() || known.contains(id);
    Ok(now.iter().any(|commit| {
        commit.traces.iter().any(|trace| traces.contains(trace))
            || (may_build_on && commit.parents.iter().any(is_known))
    }))
}

struct Commit {
    parents: Vec<ObjectId>,
    author: BString,
    /// Its author and date, with its subject or with one of its paths. An amend or a rebase keeps some.
    traces: Vec<BString>,
}

/// The commits that `tips` reach and `bases` do not.
fn commits(repo: &Repo, tips: &[ObjectId], bases: &[ObjectId]) -> Result<Vec<Commit>> {
    let git = repo.git(["rev-list", "--ignore-missing", "--stdin"]);
    let ids = git.offline().input(range(tips, bases)).bytes()?;
    let git = repo.git([
        "diff-tree",
        "--stdin",
        "--always",
        "--root",
        "-r",
        "--name-only",
    ]);
    let git = git.args(["--format=%x00%P%n%ae%n%at%n%s"]);
    let mut commits = Vec::new();
    for text in git.input(ids).bytes()?.split_str("\0") {
        let lines: Vec<&[u8]> = text.lines().collect();
        let [parents, author, date, details @ ..] = &lines[..] else {
            continue;
        };
        let mut details = details.to_vec();
        details.retain(|line| !line.is_empty());
        if details.len() == 1 {
            details.push(b"no paths");
        }
        commits.push(Commit {
            parents: parents.fields().flat_map(ObjectId::from_hex).collect(),
            author: (*author).into(),
            traces: Vec::from_iter(
                details
                    .iter()
                    .map(|it| [*author, date, it].join(&b' ').into()),
            ),
        });
    }
    Ok(commits)
}
