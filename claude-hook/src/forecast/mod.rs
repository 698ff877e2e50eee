//! The repositories as the earlier steps of a command would leave them, and a verdict on each new name.

mod push;
mod site;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use branchrule_engine::args::{Action, Invocation};
use branchrule_engine::files;
use branchrule_engine::name::{self, UNKNOWN};
use branchrule_engine::repo::{Repo, Scope};
use branchrule_engine::verdict::{Facts, Gate, Verdict, decide, judge};

use self::site::{Model, Site};

/// A denial spells out this many names, which keeps it within what an agent is shown.
pub(crate) const MOST_NAMED: usize = 150;

/// A branch that a command would create or publish.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// Its name, which may have [`UNKNOWN`] parts.
    pub name: String,
    /// The worktree in which the command would run.
    pub repository: PathBuf,
    /// Whether the name would appear on a remote.
    pub is_push: bool,
    /// Whether a local branch already has the name.
    pub exists: bool,
    /// The engine's answer.
    pub verdict: Verdict,
    /// That repository's rule, in a sentence.
    pub rule: String,
}

#[derive(Default)]
pub(crate) struct Forecast {
    start: PathBuf,
    scope: Scope,
    /// By folder; `None` where there is no repository, or the rule does not apply.
    sites: HashMap<PathBuf, Option<Site>>,
    /// Worktrees and repositories that the command would make.
    future: HashMap<PathBuf, Site>,
    /// By common git folder.
    models: HashMap<PathBuf, Rc<Model>>,
    /// Steps whose effect is worked out only if a later one asks, so that a plain commit opens no repository.
    deferred: Vec<(PathBuf, Action)>,
    /// The current branch of each worktree where that has changed; `None` if detached or unknown.
    heads: HashMap<PathBuf, Option<String>>,
    heads_are_stale: bool,
    disk_is_touched: bool,
    sightings: Vec<Sighting>,
}

impl Forecast {
    pub(crate) fn new(start: &Path, scope: Scope) -> Self {
        Self { start: start.into(), scope, ..Self::default() }
    }

    pub(crate) fn into_sightings(self) -> Vec<Sighting> {
        self.sightings
    }

    /// Notes that a program has run, which may have made any folder.
    pub(crate) fn touch_disk(&mut self) {
        self.disk_is_touched = true;
    }

    /// Whether a folder that is not there now may be when the command gets to it.
    pub(crate) fn may_appear(&self, dir: &Path) -> bool {
        self.disk_is_touched || is_unknown(dir)
    }

    /// Notes that a program has run that may have switched or renamed branches.
    pub(crate) fn forget_heads(&mut self) {
        if self.deferred.iter().any(|(_, action)| !action.chosen_names().is_empty()) {
            self.catch_up();
        }
        self.deferred.retain(|(_, action)| !matches!(action, Action::Switch { .. }));
        self.heads.clear();
        self.heads_are_stale = true;
    }

    /// The top of the worktree that holds a folder.
    pub(crate) fn top(&mut self, dir: &Path) -> PathBuf {
        self.site(dir).map_or_else(|| dir.into(), |site| site.top)
    }

    /// A config value as this run of git would see it.
    pub(crate) fn config(&mut self, dir: &Path, git: &Invocation, key: &str) -> Option<String> {
        self.catch_up();
        self.site(dir)?.config(git, key)
    }

    /// A branch made through a forge's API appears on the remote at once.
    pub(crate) fn create_on_forge(&mut self, dir: &Path, name: &str) {
        self.catch_up();
        let site = self
            .site(dir)
            .or_else(|| (self.scope == Scope::Repository && Repo::holding(dir).is_none()).then(|| Site::fresh(dir)));
        site.inspect(|site| self.sight(site, name, Gate::TypedPush));
    }

    /// Follows one action. `dir` finds the repository, and relative paths start at `cwd`.
    pub(crate) fn apply(&mut self, dir: &Path, cwd: &Path, git: &Invocation, action: Action) {
        let action = match action {
            Action::Init { path } => return self.init(&cwd.join(path)),
            // `git checkout FILE` stays on its branch.
            Action::Switch { target: Some(target) } if git.subcommand == "checkout" && cwd.join(&target).is_file() => {
                return;
            }
            Action::AddWorktree { path, branch, creates } => {
                Action::AddWorktree { path: files::resolve(&cwd.join(path)).to_string_lossy().into(), branch, creates }
            }
            action => action,
        };
        if action.chosen_names().is_empty() && !matches!(action, Action::Push { .. } | Action::AddWorktree { .. }) {
            return self.deferred.push((dir.into(), action));
        }
        self.catch_up();
        let Some(site) = self.site(dir) else { return };
        if let Action::Push { remote, what } = &action {
            for name in push::names(&site, git, remote.as_deref(), what, self.head(&site).as_deref()) {
                self.sight(&site, &name, Gate::TypedPush);
                site.changes().pushed.insert(name);
            }
        } else if self.could_succeed(&site, &action) {
            // A `*` in a refspec stands for the remote's branches.
            let is_fetch = matches!(action, Action::Fetch { .. });
            let spelt = |name: &str| if is_fetch { name.replace('*', &UNKNOWN.to_string()) } else { name.into() };
            action.chosen_names().into_iter().for_each(|name| self.sight(&site, &spelt(name), Gate::Typed));
            if let Action::AddWorktree { .. } = action {
                self.record(&site, action)
            } else {
                self.deferred.push((dir.into(), action))
            }
        }
    }

    fn could_succeed(&self, site: &Site, action: &Action) -> bool {
        match action {
            Action::Rename { from: Some(from), .. } => {
                from.contains([UNKNOWN, '@'])
                    || self.heads_are_stale
                    || site.has(from)
                    || self.head(site).as_ref() == Some(from)
            }
            _ => true,
        }
    }

    fn catch_up(&mut self) {
        for (dir, action) in std::mem::take(&mut self.deferred) {
            self.site(&dir).inspect(|site| self.record(site, action));
        }
    }

    fn record(&mut self, site: &Site, action: Action) {
        let current = self.head(site);
        let mut head = current.clone();
        match action {
            Action::Create { name } => site.create(&name),
            Action::Start { name, .. } if name::is_valid(&name) => {
                // On an unborn branch, this only changes the name that the first commit will get.
                if site.has_branches().unwrap_or(true) {
                    site.create(&name);
                }
                head = Some(name);
            }
            Action::Switch { target } => {
                head = target.filter(|target| site.has(target) || site.is_on_remote(target, None).unwrap_or(false));
                head.iter().for_each(|name| site.create(name));
            }
            Action::Rename { from, to, copy } if name::is_valid(&to) => {
                let from = from.or(current);
                if site.has_branches().unwrap_or(true) {
                    site.rename(from.as_deref(), &to, copy);
                }
                head = if !copy && from == head { Some(to) } else { head };
            }
            Action::Delete { names } => names.iter().for_each(|name| site.delete(name)),
            Action::AddWorktree { path, branch, creates } => {
                branch.iter().filter(|_| creates).for_each(|name| site.create(name));
                self.heads.insert(path.clone().into(), branch.filter(|name| site.has(name)));
                self.future.insert(path.clone().into(), Site { top: path.into(), ..site.clone() });
            }
            Action::Fetch { refspecs } => {
                site.changes().fetched.extend(refspecs.iter().map(|refspec| refspec.source_branch().into()));
                refspecs.iter().filter_map(|refspec| refspec.fetched_into()).for_each(|name| site.create(name));
            }
            Action::Tag { name } => _ = site.changes().tags.insert(name),
            Action::Commit => {
                site.changes().has_commits = true;
                current.iter().for_each(|name| site.create(name));
            }
            Action::Configure { key, value } => _ = site.changes().config.insert(key.to_lowercase(), value),
            Action::Start { .. } | Action::Rename { .. } | Action::Push { .. } | Action::Init { .. } => {}
        }
        self.heads.insert(site.top.clone(), head);
    }

    fn sight(&mut self, site: &Site, name: &str, gate: Gate<'_>) {
        let is_push = gate == Gate::TypedPush;
        // git rejects an invalid name by itself. A repository that cannot be read is for git to complain about.
        let is_news = name::is_valid(name) && !site.changes().refused.contains(name);
        let decide = if site.changes().refused.len() < MOST_NAMED { judge } else { decide };
        if is_news && let Ok(verdict) = decide(name, gate, site) {
            if let Verdict::Fail(finding) = &verdict {
                site.changes().offered.extend(finding.suggestion.clone());
                site.changes().refused.insert(name.into());
            }
            let rule = if matches!(verdict, Verdict::Fail(_)) {
                site.rule().map(ToString::to_string).unwrap_or_default()
            } else {
                String::new()
            };
            self.sightings.push(Sighting {
                name: name.into(),
                repository: site.top.clone(),
                is_push,
                exists: site.has(name),
                verdict,
                rule,
            });
        }
    }

    fn head(&self, site: &Site) -> Option<String> {
        self.heads
            .get(&site.top)
            .cloned()
            .unwrap_or_else(|| site.repo.as_ref().filter(|_| !self.heads_are_stale)?.current_branch().ok()?)
    }

    fn init(&mut self, dir: &Path) {
        self.catch_up();
        let top = files::resolve(dir);
        if !top.join(".git").exists() {
            self.future.entry(top.clone()).or_insert_with(|| Site::fresh(&top));
        }
    }

    fn site(&mut self, dir: &Path) -> Option<Site> {
        if !self.future.is_empty() {
            let real = files::resolve(dir);
            if let Some(site) = real.ancestors().find_map(|top| self.future.get(top)) {
                // A global install leaves alone a repository with no remote.
                return Some(site.clone()).filter(|site| site.repo.is_some() || self.scope == Scope::Repository);
            }
        }
        if let Some(known) = self.sites.get(dir) {
            return known.clone();
        }
        if !dir.is_dir() {
            let start = self.start.clone();
            let site = (self.may_appear(dir) && dir != start).then(|| self.site(&start))??;
            // A folder that is yet to be made is likely a clone, on a branch of its own.
            self.heads.entry(dir.into()).or_default();
            return Some(if is_unknown(dir) { site } else { Site { top: dir.into(), ..site } });
        }
        let site = Repo::holding(dir).filter(|repo| repo.exemption(self.scope).is_none()).map(|repo| {
            let model = self.models.entry(files::resolve(repo.common_dir())).or_default().clone();
            Site { top: files::resolve(repo.work_dir().unwrap_or(repo.git_dir())), repo: Some(Rc::new(repo)), model }
        });
        self.sites.insert(dir.into(), site.clone());
        site
    }
}

fn is_unknown(dir: &Path) -> bool {
    dir.to_string_lossy().contains(UNKNOWN)
}
