//! Following a branch's commits to those of the default branch that made the same changes.

use std::collections::{HashMap, HashSet};
use std::thread;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};

use super::mainline::{Commit, Mainline};
use super::replay::Replayer;
use crate::rename::observe::trees::{self, Change, Changes, Extent};
use crate::rename::observe::unmerged::Unmerged;

/// A longer branch is not judged, which keeps a whole batch linear.
const MOST_COMMITS: usize = 100;

/// With more landings to choose from than this, most are ruled out before a replay.
const FEW: usize = 4;

/// Fewer commits than this are not worth a thread.
const COMMITS_PER_THREAD: usize = 128;

/// What one commit changes: against its parent, or against the default branch if it merges that.
struct Step {
    time: i64,
    /// The position of the last commit of the default branch that it reaches.
    position: usize,
    changes: Changes,
}

/// A commit of the default branch.
struct Landing {
    time: i64,
    position: usize,
    /// In the order of their paths. There can be very many landings, and a map would take ten times the room.
    changes: Box<[Change]>,
}

/// The default branch's commits in order, by the paths that they change.
type Landings = HashMap<Vec<BString>, Vec<Landing>>;

/// Those of the unmerged `tips` whose commits have all landed.
pub(super) fn landed(
    objects: &gix::Repository,
    unmerged: &Unmerged,
    tips: &[ObjectId],
    default_tips: &[ObjectId],
    long_lived_tips: &[ObjectId],
) -> Result<Vec<ObjectId>> {
    let lines = Vec::from_iter(tips.iter().filter_map(|&tip| line_of(unmerged, tip)));
    let mut commits = HashMap::new();
    for id in HashSet::<&ObjectId>::from_iter(lines.iter().flatten()) {
        commits.extend(Commit::read(objects, *id)?.map(|commit| (*id, commit)));
    }
    let Some(since) = commits.values().map(|commit| commit.time).min() else {
        return Ok(Vec::new());
    };
    let mainline = Mainline::read(objects, default_tips, since)?;
    let mut steps = HashMap::new();
    for line in &lines {
        add_steps(&mainline, &commits, line, &mut steps)?;
    }
    let landings = index(&mainline, &steps)?;

    let mut backport_forks = HashSet::new();
    for &tip in long_lived_tips {
        backport_forks.extend(mainline.fork_of(tip)?);
    }
    let mut replayer = Replayer::new(objects);
    let mut landed = Vec::new();
    for line in &lines {
        let tip = line[line.len() - 1];
        if let Some(last) = steps.get(&tip)
            && !backport_forks.contains(&last.position)
            && has_landed(
                line[1..].iter().map(|id| &steps[id]),
                &landings,
                &mut replayer,
            )?
        {
            landed.push(tip);
        }
    }
    Ok(landed)
}

/// Goes from a branch's oldest commit to its tip, and gathers their changes until those land.
fn has_landed<'a>(
    steps: impl Iterator<Item = &'a Step>,
    landings: &Landings,
    replayer: &mut Replayer<'_>,
) -> Result<bool> {
    let mut fork = None;
    // The positions of the last landing, and of the first commit that may be the next.
    let (mut last, mut next) = (0, 0);
    let mut waiting = Changes::new();
    let mut has_landed = false;
    for step in steps {
        if fork != Some(step.position) {
            fork = Some(step.position);
            // After a merge all changes are listed anew, and may be those that landed last.
            next = last.max(step.position + 1);
            has_landed &= last <= step.position;
            waiting.clear();
        }
        for (path, change) in &step.changes {
            waiting.entry(path.clone()).or_insert(*change).after = change.after;
        }
        waiting.retain(|_, change| change.before != change.after);
        // Changes that cancel out prove nothing: the default branch may have taken only the first.
        if waiting.is_empty() {
            continue;
        }
        let alike = landings
            .get(&paths_of(&waiting))
            .map_or(&[][..], Vec::as_slice);
        let later = &alike[alike.partition_point(|it| it.position < next)..];
        has_landed = false;
        for landing in later.iter().filter(|landing| landing.time >= step.time) {
            if replayer.gives(&waiting, &landing.changes, later.len() > FEW)? {
                has_landed = true;
                (last, next) = (landing.position, landing.position + 1);
                waiting.clear();
                break;
            }
        }
    }
    Ok(has_landed)
}

/// The line of first parents to an unmerged tip, from the commit at which the branch began.
fn line_of(unmerged: &Unmerged, tip: ObjectId) -> Option<Vec<ObjectId>> {
    let mut line = vec![tip];
    while let Some(&parent) = unmerged.parents(line[line.len() - 1]).first()
        && line.len() <= MOST_COMMITS
    {
        line.push(parent);
    }
    line.reverse();
    (line.len() > 1 && !unmerged.contains(line[0])).then_some(line)
}

/// Adds a line's commits from the oldest on, for as long as the repository has their trees.
fn add_steps(
    mainline: &Mainline<'_>,
    commits: &HashMap<ObjectId, Commit>,
    line: &[ObjectId],
    steps: &mut HashMap<ObjectId, Step>,
) -> Result<()> {
    // Nothing can have landed if the default branch has not moved since.
    let fork = mainline.fork_of(line[0])?;
    let Some(mut position) = fork.filter(|fork| fork + 1 < mainline.commits.len()) else {
        return Ok(());
    };
    for [parent, id] in line.array_windows() {
        if let Some(shared) = steps.get(id) {
            position = shared.position;
            continue;
        }
        let (commit, mut before) = (&commits[id], commits[parent].tree);
        if commit.parents.len() > 1
            && let Some(merged) = mainline.fork_of(*id)?.filter(|&it| it > position)
        {
            (position, before) = (merged, mainline.commits[merged].tree);
        }
        let Some(changes) = trees::changes(mainline.objects, before, commit.tree, Extent::All)?
        else {
            break;
        };
        let time = commit.time;
        steps.insert(
            *id,
            Step {
                time,
                position,
                changes,
            },
        );
    }
    Ok(())
}

/// This is where the time goes, so it takes all cores, and it passes over a commit as soon as that
/// shows a change to a file which no branch changes.
fn index(mainline: &Mainline<'_>, steps: &HashMap<ObjectId, Step>) -> Result<Landings> {
    let (mut paths, mut oldest) = (HashSet::new(), i64::MAX);
    for step in steps.values() {
        oldest = oldest.min(step.time);
        for path in step.changes.keys() {
            paths.insert(path.as_bstr());
            paths.extend(path.find_iter("/").map(|end| path[..end].as_bstr()));
        }
    }
    let mut recent = Vec::new();
    for (position, commit) in mainline.commits.iter().enumerate() {
        if let Some(parent) = mainline
            .first_parent_of(commit)
            .filter(|_| commit.time >= oldest)
        {
            recent.push((position, parent, commit));
        }
    }
    let git_dir = mainline.objects.git_dir();
    let read = |part: &[(usize, &Commit, &Commit)]| {
        let objects = trees::with_cache(gix::open(git_dir)?);
        let mut found = Vec::new();
        // A pack stores older trees as changes to newer ones, so those are read first.
        for &(position, parent, commit) in part.iter().rev() {
            let extent = Extent::Within(&paths);
            if let Some(changes) = trees::changes(&objects, parent.tree, commit.tree, extent)? {
                let landing = Landing {
                    time: commit.time,
                    position,
                    changes: changes.values().copied().collect(),
                };
                found.push((paths_of(&changes), landing));
            }
        }
        anyhow::Ok(found)
    };
    let size = recent
        .len()
        .div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        let parts = recent.chunks(size.max(COMMITS_PER_THREAD));
        let mut landings = Landings::new();
        for thread in Vec::from_iter(parts.map(|part| scope.spawn(|| read(part)))) {
            let found = thread.join().expect("reading does not panic")?;
            for (paths, landing) in found.into_iter().rev() {
                landings.entry(paths).or_default().push(landing);
            }
        }
        Ok(landings)
    })
}

fn paths_of(changes: &Changes) -> Vec<BString> {
    changes.keys().cloned().collect()
}
