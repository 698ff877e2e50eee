//! Changing several refs in one run of `git update-ref`.

use anyhow::Result;
use gix::ObjectId;

use crate::name::RefName;
use crate::repo::{Repo, SKIP_VARIABLE};

#[derive(Default)]
pub(super) struct RefTransaction {
    script: Vec<u8>,
}

impl RefTransaction {
    /// Deletes those of some refs that exist, wherever they point.
    pub(super) fn delete_existing(
        repo: &Repo,
        names: impl IntoIterator<Item = RefName>,
    ) -> Result<()> {
        let mut transaction = Self::default();
        for name in names {
            if repo.has(&name)? {
                transaction.delete(&name, None);
            }
        }
        transaction.commit(repo)
    }

    pub(super) fn create(&mut self, name: &RefName, tip: ObjectId) {
        self.add("create", name, Some(tip));
    }

    /// Deletes a ref. If it is not at `expected`, the whole transaction fails.
    pub(super) fn delete(&mut self, name: &RefName, expected: Option<ObjectId>) {
        self.add("delete", name, expected);
    }

    pub(super) fn commit(self, repo: &Repo) -> Result<()> {
        if self.script.is_empty() {
            return Ok(());
        }
        let git = repo.git(["update-ref", "--no-deref", "--stdin"]);
        git.env(SKIP_VARIABLE, "1").input(self.script).bytes()?;
        repo.refresh()
    }

    fn add(&mut self, command: &str, name: &RefName, id: Option<ObjectId>) {
        let id = id.map(|id| format!(" {id}")).unwrap_or_default();
        let line = [
            command.as_bytes(),
            b" ",
            name.as_ref(),
            id.as_bytes(),
            b"\n",
        ];
        self.script.extend(line.concat());
    }
}
