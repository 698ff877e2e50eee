//! What git's commands do to a simulated worktree.

use anyhow::Result;
use branchrule_engine::args::{Action, ConfigFile, Refspec};
use branchrule_engine::name::{BranchName, TypedName};
use branchrule_engine::verdict::Facts;
use branchrule_engine::word::Word;

use super::worktree::{Head, SimulatedWorktree};

impl SimulatedWorktree {
    /// Whether git would carry an action out, as far as that depends on the branches.
    pub(super) fn could_succeed(&self, action: &Action) -> Result<bool> {
        let Action::Rename { from, .. } = action else {
            return Ok(true);
        };
        Ok(match (from, self.head()?) {
            (None, head) => head != Head::Detached,
            (Some(TypedName::Partial(_)), _) | (Some(_), Head::Unknown) => true,
            (Some(TypedName::Known(from)), head) => {
                // `@{-1}` is the previous branch, and the current one may have no commit yet.
                from.as_bstr().contains(&b'@')
                    || head == Head::Branch(from.clone())
                    || self.is_local(from)?
            }
        })
    }

    /// Records what an action changes in this worktree and its repository.
    pub(super) fn apply(&self, action: &Action) -> Result<()> {
        match action {
            Action::Create { name } => self.create(name),
            Action::CreateAndSwitch { name, .. } if name.could_be_valid() => {
                // On an unborn branch, this only changes the name that the first commit will get.
                if self.has_branches()? {
                    self.create(name);
                }
                self.set_head(head_on(name));
            }
            Action::Switch { target: None } => self.set_head(Head::Detached),
            Action::Switch {
                target: Some(target),
            } => self.set_head(self.check_out(&target.clone().into())?),
            Action::Rename { from, to, copy }
                if to.could_be_valid() && self.could_succeed(action)? =>
            {
                let from = match from {
                    Some(name) => head_on(name),
                    None => self.head()?,
                };
                self.copy_branch(&from, to)?;
                if !copy {
                    self.replace_branch(&from, to)?;
                }
            }
            Action::Delete { names } => {
                for name in names.iter().filter_map(TypedName::known) {
                    self.repo_mut().branches.insert(name.clone(), false);
                }
            }
            Action::Fetch { refspecs } => self.fetch(refspecs),
            Action::Tag { name } => {
                self.repo_mut().tags.insert(name.clone());
            }
            Action::Configure { file, key, value } if !matches!(file, ConfigFile::Named(_)) => {
                self.configure(&key.to_string(), value.clone());
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn create(&self, name: &TypedName) {
        if let Some(name) = name.known().filter(|name| name.is_valid()) {
            self.repo_mut().branches.insert(name.clone(), true);
        }
    }

    /// Where checking a revision out leaves HEAD. A remote's branch gets a local one on the way.
    pub(super) fn check_out(&self, revision: &TypedName) -> Result<Head> {
        let TypedName::Known(name) = revision else {
            return Ok(Head::Unknown);
        };
        if self.is_local(name)? || self.is_on_remote(name, None)? {
            self.create(revision);
            return Ok(Head::Branch(name.clone()));
        }
        let revision = Word::from(name.as_ref());
        if revision.contains("~") || revision.contains("^") || self.has_tag(&revision)? {
            return Ok(Head::Detached);
        }
        Ok(Head::Unknown)
    }

    /// The copy follows the same upstream, which keeps its name.
    fn copy_branch(&self, from: &Head, to: &TypedName) -> Result<()> {
        if !self.has_branches()? {
            return Ok(());
        }
        if let Head::Branch(from) = from {
            for key in ["remote", "merge"] {
                let value = self.config(&format!("branch.{from}.{key}"));
                self.configure(&format!("branch.{to}.{key}"), value);
            }
        }
        self.create(to);
        Ok(())
    }

    fn replace_branch(&self, from: &Head, to: &TypedName) -> Result<()> {
        if *from == self.head()? {
            self.set_head(head_on(to));
        } else if *from == Head::Unknown {
            // A computed name is mostly that of the current branch.
            self.set_head(Head::Unknown);
        }
        if let Head::Branch(from) = from
            && Some(from) != to.known()
        {
            self.repo_mut().branches.insert(from.clone(), false);
        }
        Ok(())
    }

    fn fetch(&self, refspecs: &[Refspec]) {
        for refspec in refspecs {
            let source = refspec.source_branch();
            self.repo_mut()
                .fetched
                .extend(source.known().map(BranchName::new));
            if let Some(target) = refspec.fetched_into() {
                self.create(&target.into());
            }
        }
    }

    pub(super) fn commit(&self, message: Option<String>) -> Result<()> {
        self.repo_mut().has_new_commits = true;
        self.new_messages.borrow_mut().extend(message);
        if let Head::Branch(branch) = self.head()? {
            self.create(&TypedName::Known(branch));
        }
        Ok(())
    }

    fn configure(&self, key: &str, value: Option<Word>) {
        self.repo_mut().config.insert(key.to_lowercase(), value);
    }
}

fn head_on(name: &TypedName) -> Head {
    match name {
        TypedName::Known(name) => Head::Branch(name.clone()),
        TypedName::Partial(_) => Head::Unknown,
    }
}
