//! Giving each branch of a plan a name that collides with no other.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::branch::BranchDecision;
use crate::name::{Availability, BranchName, Namespace, Remote};
use crate::rename::observe::snapshot::{Candidate, NewName, Snapshot};
use crate::rename::observe::successor::slug_of;
use crate::rename::plan::batch::{Deletion, Route};
use crate::rename::plan::skip::Skip;
use crate::rule::Rule;
use crate::suggest::{Basis, Namer, Suggestion, Topic};

/// A branch's new name and what told its type, or why it has none.
pub(super) type Naming = Result<(BranchName, Basis), Skip>;

/// The names that will be in use after the rename, and those that it has handed out so far.
pub(super) struct NamePool<'a> {
    snapshot: &'a Snapshot,
    rule: &'a Rule,
    namer: Namer<'a>,
    /// All that stay anywhere, for a name that is new to everyone.
    everywhere: Namespace,
    /// Those that stay here, as the disk sees them, for a name that some branch has or had.
    here: Namespace,
    /// Likewise on each remote.
    there: HashMap<&'a Remote, Namespace>,
}

impl<'a> NamePool<'a> {
    pub(super) fn new(
        snapshot: &'a Snapshot,
        decisions: &[(&Candidate, BranchDecision)],
        rule: &'a Rule,
    ) -> Self {
        let (mut leave_here, mut leave_there) = (HashSet::new(), HashSet::new());
        for (branch, decision) in decisions {
            let (is_here, remote) = match decision {
                BranchDecision::Move(route) | BranchDecision::Follow(route, _) => {
                    (route.moves_here(), route.pushes_to())
                }
                BranchDecision::Delete(Deletion { local, remote, .. }, _) => {
                    (local.is_some(), remote.as_ref().map(|(remote, _)| remote))
                }
                BranchDecision::Wait(_) | BranchDecision::LeaveTo(_) | BranchDecision::Skip(_) => {
                    continue;
                }
            };
            if is_here {
                leave_here.insert(&branch.name);
            }
            // A remote cannot delete `docs` and create `docs/x` in one push.
            if branch.name.is_in_a_folder() {
                leave_there.extend(remote.map(|remote| (remote, &branch.name)));
            }
        }

        let local = snapshot.local_names.iter();
        let local: Vec<_> = local.filter(|name| !leave_here.contains(name)).collect();
        let mut everywhere = Namespace::new(local.iter().copied());
        let mut there = HashMap::new();
        for (remote, names) in &snapshot.remote_names {
            let mut staying = Namespace::exact([]);
            for name in names {
                if !leave_there.contains(&(remote, name)) {
                    staying.add(name);
                    everywhere.add(name);
                }
            }
            there.insert(remote, staying);
        }
        let here = if snapshot.ignores_case {
            Namespace::new(local)
        } else {
            Namespace::exact(local)
        };
        Self {
            snapshot,
            rule,
            namer: Namer::new(rule),
            everywhere,
            here,
            there,
        }
    }

    /// Takes a name that the user chose, or that the branch had before.
    pub(super) fn given(&mut self, branch: &Candidate, name: &BranchName, route: &Route) -> Naming {
        if matches!(branch.new_name, NewName::Former(..)) || branch.followers.contains(name) {
            return self.known(name, route);
        }
        let is_free = self.is_unclaimed(name)
            && availability(self.snapshot, &self.everywhere, branch, name) == Availability::Free;
        if !is_free || exists_exactly(self.snapshot, name) {
            return Err(Skip::Taken(name.clone()));
        }
        self.hand_out(name, Basis::Given)
    }

    /// Takes a name that is or was in use elsewhere, and so need only be free along the route.
    pub(super) fn known(&mut self, name: &BranchName, route: &Route) -> Naming {
        if !self.is_free_on(route.moves_here(), route.pushes_to(), name) {
            return Err(Skip::Taken(name.clone()));
        }
        self.hand_out(name, Basis::Given)
    }

    /// Takes the first free name for what a branch is about.
    pub(super) fn suggested(
        &mut self,
        branch: &Candidate,
        (topic, basis): &(Topic, Basis),
    ) -> Result<Naming> {
        if let Some(name) = self.name_of_its_follower(branch, topic) {
            return Ok(self.hand_out(name, Basis::Given));
        }
        let availability =
            |name: &_| Ok(availability(self.snapshot, &self.everywhere, branch, name));
        Ok(match self.namer.hand_out(topic, availability)? {
            Suggestion::Name(name) => self.hand_out(&name, *basis),
            Suggestion::Incomplete(name) => Err(Skip::NeedsAName(name)),
            Suggestion::NoneFree => Err(Skip::NoFreeName),
        })
    }

    /// Whether a name is free here, if that is asked, and on a remote, if one is given.
    pub(super) fn is_free_on(
        &self,
        here: bool,
        remote: Option<&Remote>,
        name: &BranchName,
    ) -> bool {
        let is_free = |names: &Namespace| names.availability(name) == Availability::Free;
        let is_free_here = is_free(&self.here) && !self.snapshot.local_names.contains(name);
        let there = remote.and_then(|remote| self.there.get(remote));
        (is_free_here || !here) && there.is_none_or(is_free)
    }

    /// After `--local`, the remote's branch is to get the name that the local one has now.
    fn name_of_its_follower<'b>(
        &self,
        branch: &'b Candidate,
        topic: &Topic,
    ) -> Option<&'b BranchName> {
        let slug = |name: &BranchName| slug_of(self.rule, &name.to_str_lossy()).to_owned();
        // Others may follow it only because they were started from it.
        branch.followers.iter().find(|follower| {
            Namer::plain(self.rule, topic).name().map(slug) == Some(slug(follower))
                && self.is_unclaimed(follower)
        })
    }

    fn is_unclaimed(&self, name: &BranchName) -> bool {
        self.namer.handed_out.availability(name) == Availability::Free
    }

    fn hand_out(&mut self, name: &BranchName, basis: Basis) -> Naming {
        self.namer.handed_out.add(name);
        self.here.add(name);
        Ok((name.clone(), basis))
    }
}

/// A branch is not in the way of itself under another spelling, even where it stays for now.
fn availability(
    snapshot: &Snapshot,
    staying: &Namespace,
    branch: &Candidate,
    name: &BranchName,
) -> Availability {
    if name.folded() == branch.name.folded() && !exists_exactly(snapshot, name) {
        return Availability::Free;
    }
    staying.availability(name)
}

fn exists_exactly(snapshot: &Snapshot, name: &BranchName) -> bool {
    let mut remotes = snapshot.remote_names.values();
    snapshot.local_names.contains(name) || remotes.any(|names| names.contains(name))
}
