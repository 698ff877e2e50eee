//! What the remotes have: by their own word where they were asked, and by the tracking refs elsewhere.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use gix::ObjectId;

use super::push_url::{Listing, PushUrl};
use super::snapshot::{Protection, Publication};
use super::tips::{RemoteTips, Tips, tracking_tips};
use super::tracking;
use crate::name::{BranchName, Remote};
use crate::rename::plan::batch::Tip;
use crate::rename::plan::progress::Progress;
use crate::repo::{Repo, default_branch};

pub(super) struct Remotes<'a> {
    repo: &'a Repo,
    /// Each remote's branches, where a push would find them.
    branches: RemoteTips,
    answers: BTreeMap<Remote, RemoteAnswer>,
}

/// What a remote's push URLs say, taken together.
#[derive(Default)]
struct RemoteAnswer {
    listings: Vec<(PushUrl, Listing)>,
    /// The tracking refs, if they came from a URL that was not asked.
    only_fetched: Option<Tips>,
    open_requests: HashSet<BranchName>,
    /// For each listing whose forge did not say which requests are open, its index and the reason.
    unanswered: Vec<(usize, String)>,
}

impl<'a> Remotes<'a> {
    pub(super) fn read(repo: &'a Repo) -> Result<Self> {
        Ok(Self {
            repo,
            branches: tracking_tips(repo)?,
            answers: BTreeMap::new(),
        })
    }

    /// Asks a remote for its branches, and its forge for the open requests. A bare URL is not asked.
    pub(super) fn ask(&mut self, remote: &Remote, progress: &dyn Progress) -> Result<()> {
        let Some(branches) = self.branches.get_mut(remote) else {
            return Ok(());
        };
        let mut answer = RemoteAnswer {
            only_fetched: Some(std::mem::take(branches)),
            ..RemoteAnswer::default()
        };
        for (index, url) in PushUrl::all_of(self.repo, remote)?.into_iter().enumerate() {
            progress.doing(&format!("Asking {url}"));
            let listing = url.list(self.repo)?;
            for (branch, tip) in &listing.branches {
                branches.entry(branch.clone()).or_insert(*tip);
            }
            match url.open_requests(self.repo, &listing) {
                Ok(open) => answer.open_requests.extend(open),
                Err(why) => answer.unanswered.push((index, why.to_string())),
            }
            if url.is_fetch_url {
                answer.only_fetched = None;
            }
            answer.listings.push((url, listing));
        }
        self.answers.insert(remote.clone(), answer);
        Ok(())
    }

    /// Downloads the commits that we lack of the wanted branches of the remotes that were asked.
    pub(super) fn download(&self, is_wanted: impl Fn(&BranchName) -> bool) -> Result<()> {
        for (url, listing) in self.answers.values().flat_map(|answer| &answer.listings) {
            let wanted = listing.branches.iter().filter(|(name, _)| is_wanted(name));
            url.download(self.repo, wanted)?;
        }
        Ok(())
    }

    /// Each remote's branches, where a push would find them.
    pub(super) fn all(&self) -> &RemoteTips {
        &self.branches
    }

    /// Each remote's branches, where a fetch would find them.
    pub(super) fn as_fetched(&self) -> RemoteTips {
        let mut all = RemoteTips::new();
        for (remote, tips) in &self.branches {
            all.insert(
                remote.clone(),
                self.only_fetched(remote).unwrap_or(tips).clone(),
            );
        }
        all
    }

    /// The names in use on each remote, at any of its URLs.
    pub(super) fn names(&self) -> BTreeMap<Remote, BTreeSet<BranchName>> {
        let mut names = BTreeMap::new();
        for (remote, tips) in &self.branches {
            let fetched = self.only_fetched(remote).into_iter().flat_map(Tips::keys);
            let in_use = tips.keys().chain(fetched).cloned();
            names.insert(remote.clone(), in_use.collect());
        }
        names
    }

    /// The default branch on each remote that counts, by the remote's own word if it was asked.
    pub(super) fn default_branches(&self) -> Result<Vec<(Remote, BranchName)>> {
        let mut defaults = Vec::new();
        for remote in default_branch::remotes(self.repo)? {
            let names = match self
                .at_fetch_url(&remote)
                .and_then(|it| it.default.as_ref())
            {
                Some(name) => std::slice::from_ref(name),
                None => default_branch::names(self.repo)?,
            };
            defaults.extend(names.iter().map(|name| (remote.clone(), name.clone())));
        }
        Ok(defaults)
    }

    /// The commit at which a fetch would find a branch, if we have it.
    pub(super) fn fetched_tip(&self, remote: &Remote, name: &BranchName) -> Option<ObjectId> {
        let tips = match self.at_fetch_url(remote) {
            Some(listing) => &listing.branches,
            None => self.only_fetched(remote).or(self.branches.get(remote))?,
        };
        tips.get(name)
            .copied()
            .filter(|tip| self.repo.objects().has_object(tip))
    }

    /// A branch's tip on a remote, unless its push URLs disagree.
    pub(super) fn tip(&self, remote: &Remote, branch: &BranchName) -> Option<ObjectId> {
        match self.tips_at_each_url(remote, branch)[..] {
            [tip] => Some(tip.0),
            _ => None,
        }
    }

    /// A remote's branches at each of its push URLs if it was asked, or else as last fetched.
    pub(super) fn at_each_url(&self, remote: &Remote) -> Vec<&Tips> {
        if !self.answers.contains_key(remote) {
            return Vec::from_iter(self.branches.get(remote));
        }
        self.listings(remote).map(|(_, it)| &it.branches).collect()
    }

    /// The commits that a branch is at on a remote, each once.
    pub(super) fn tips_at_each_url(&self, remote: &Remote, branch: &BranchName) -> Vec<Tip> {
        let all = self.at_each_url(remote).into_iter();
        let tips: BTreeSet<_> = all.filter_map(|tips| tips.get(branch).copied()).collect();
        tips.into_iter().map(Tip).collect()
    }

    /// The push URLs of a remote whose forge did not say which requests are open.
    pub(super) fn unanswered(&self, remote: &Remote) -> Vec<&(PushUrl, Listing)> {
        let Some(answer) = self.answers.get(remote) else {
            return Vec::new();
        };
        answer
            .unanswered
            .iter()
            .map(|(index, _)| &answer.listings[*index])
            .collect()
    }

    /// The number of the newest request on each remote that was asked and has any.
    pub(super) fn newest_requests(&self) -> BTreeMap<Remote, u64> {
        let mut newest = BTreeMap::new();
        for remote in self.answers.keys() {
            let numbers = self
                .listings(remote)
                .filter_map(|(_, it)| it.newest_request());
            newest.extend(numbers.max().map(|number| (remote.clone(), number)));
        }
        newest
    }

    /// The remotes, or the URL, that have a branch of this name.
    pub(super) fn holders(&self, branch: &BranchName) -> Vec<Remote> {
        let mut holders = Vec::new();
        for (remote, tips) in &self.branches {
            if tips.contains_key(branch) {
                holders.push(remote.clone());
            }
        }
        // A clone of one branch keeps no tracking ref for the others that it pushes, and a pruning
        // fetch removes that of a branch which is only at the push URL.
        if let Some(remote) = self.repo.upstream_remote(branch)
            && !holders.contains(&remote)
            && !self.answers.contains_key(&remote)
            && (!tracking::is_tracked(self.repo, &remote, branch)
                || !self.repo.remote_config(&remote, "pushurl").is_empty())
        {
            holders.push(remote);
        }
        holders
    }

    /// Where a branch is published: on the remote that it is pushed to, or the only one that has it.
    pub(super) fn publication(&self, branch: &BranchName) -> Publication {
        let holders = self.holders(branch);
        let pushed_to = self.repo.push_remote(Some(branch));
        let followed = self.repo.branch_config(branch, "remote").map(Remote::new);
        let mut preferred = [pushed_to].into_iter().chain(followed);
        match (preferred.find(|it| holders.contains(it)), &holders[..]) {
            (Some(remote), _) => self.publication_on(&remote, branch),
            (None, [only]) => self.publication_on(only, branch),
            (None, []) => self.publication_at_a_fetch_url(branch),
            (None, _) => Publication::Unclear,
        }
    }

    /// Whether this remote has a branch, and what protects it there.
    pub(super) fn publication_on(&self, remote: &Remote, branch: &BranchName) -> Publication {
        if !self.branches.contains_key(remote) {
            return Publication::Unclear;
        }
        let Some(answer) = self.answers.get(remote) else {
            return Publication::On(remote.clone(), Protection::Unknown);
        };
        if !self.branches[remote].contains_key(branch) {
            return Publication::Unpublished;
        }
        let mut listings = answer.listings.iter();
        let protection = if listings.any(|(_, it)| it.default.as_ref() == Some(branch)) {
            Protection::DefaultBranch
        } else if answer.open_requests.contains(branch) {
            Protection::OpenRequest
        } else if let Some((_, why)) = answer.unanswered.first() {
            Protection::NoAnswer(why.clone())
        } else {
            Protection::None
        };
        Publication::On(remote.clone(), protection)
    }

    fn publication_at_a_fetch_url(&self, branch: &BranchName) -> Publication {
        for remote in self.answers.keys() {
            if self
                .only_fetched(remote)
                .is_some_and(|tips| tips.contains_key(branch))
            {
                return Publication::NotAtPushUrl(remote.clone());
            }
        }
        Publication::Unpublished
    }

    /// The tracking refs of a remote that was asked, but at another URL than they came from.
    fn only_fetched(&self, remote: &Remote) -> Option<&Tips> {
        self.answers.get(remote)?.only_fetched.as_ref()
    }

    fn at_fetch_url(&self, remote: &Remote) -> Option<&Listing> {
        let (_, listing) = self.listings(remote).find(|(url, _)| url.is_fetch_url)?;
        Some(listing)
    }

    fn listings(&self, remote: &Remote) -> impl Iterator<Item = &(PushUrl, Listing)> {
        self.answers
            .get(remote)
            .into_iter()
            .flat_map(|answer| &answer.listings)
    }
}
