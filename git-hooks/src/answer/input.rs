//! The lines that git writes to a hook's stdin.

use branchrule_engine::bstr::{BStr, ByteSlice};
use branchrule_engine::name::BranchName;
use gix::ObjectId;

/// A branch that may be new. git also sends a null old id for `branch -f`, `update-ref` and `gc`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Creation {
    pub(super) name: BranchName,
    pub(super) tip: ObjectId,
}

/// A branch that a push creates or moves.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct BranchPush<'a> {
    /// What is sent, as the user wrote it: a full ref name, `HEAD` or any revision.
    pub(super) source: &'a BStr,
    /// Its name on the remote.
    pub(super) name: BranchName,
    /// Where the remote has it, unless it is new there.
    pub(super) remote_tip: Option<ObjectId>,
}

/// The creations among lines of `OLD NEW REF`. Symbolic updates are left out, since refusing one
/// strands HEAD.
pub(super) fn creations(input: &[u8]) -> impl Iterator<Item = Creation> {
    branch_updates(input).filter_map(|(old, new, name)| {
        // A symbolic update has `ref:NAME` in place of an id.
        let tip = ObjectId::from_hex(new).ok()?;
        (is_null(old) && !tip.is_null()).then_some(Creation { name, tip })
    })
}

/// The branches that lines of `OLD NEW REF` delete.
pub(super) fn deletions(input: &[u8]) -> impl Iterator<Item = BranchName> {
    branch_updates(input).filter_map(|(_, new, name)| is_null(new).then_some(name))
}

fn branch_updates(input: &[u8]) -> impl Iterator<Item = (&[u8], &[u8], BranchName)> {
    input.lines().filter_map(|line| {
        let mut fields = line.splitn_str(3, " ");
        let (old, new, name) = (fields.next()?, fields.next()?, fields.next()?);
        Some((old, new, BranchName::from_ref(name)?))
    })
}

/// Reads lines of `LOCAL_REF LOCAL_ID REMOTE_REF REMOTE_ID`, of which the first may hold spaces.
pub(super) fn branch_pushes(input: &[u8]) -> impl Iterator<Item = BranchPush<'_>> {
    input.lines().filter_map(|line| {
        let mut fields = line.rsplitn_str(4, " ");
        let (old, name, new, source) = (
            fields.next()?,
            fields.next()?,
            fields.next()?,
            fields.next()?,
        );
        if is_null(new) {
            return None;
        }
        Some(BranchPush {
            source: source.as_bstr(),
            name: BranchName::from_ref(name)?,
            remote_tip: ObjectId::from_hex(old).ok().filter(|id| !id.is_null()),
        })
    })
}

fn is_null(id: &[u8]) -> bool {
    id.iter().all(|&digit| digit == b'0')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_ids(lines: &str) -> String {
        lines
            .replace("NULL", &"0".repeat(40))
            .replace("ID", &"a".repeat(40))
    }

    #[test]
    fn only_a_new_branch_with_an_id_is_a_creation() {
        let input = with_ids(
            "NULL ID refs/heads/new\nID ID refs/heads/moved\nID NULL refs/heads/deleted\n\
             NULL NULL refs/heads/deleted\nNULL ref:refs/heads/main refs/heads/link\n\
             NULL ID refs/tags/v1\nNULL ID HEAD\n\ngarbage",
        );
        let names: Vec<_> = creations(input.as_bytes())
            .map(|creation| creation.name)
            .collect();
        assert_eq!(names, ["new"]);
        assert_eq!(Vec::from_iter(deletions(input.as_bytes())), ["deleted"; 2]);
    }

    #[test]
    fn a_push_of_a_branch_is_read_with_the_remotes_tip() {
        let input = with_ids(
            "HEAD@{2 days ago} ID refs/heads/new NULL\nHEAD ID refs/heads/old ID\n\
             (delete) NULL refs/heads/gone NULL\nrefs/tags/v1 ID refs/tags/v1 NULL\n",
        );
        let [new, old] = &Vec::from_iter(branch_pushes(input.as_bytes()))[..] else {
            panic!("a deletion or a tag was read");
        };
        assert!(new.source == "HEAD@{2 days ago}" && new.name == "new" && new.remote_tip.is_none());
        assert!(old.name == "old" && old.remote_tip.is_some());
    }
}
