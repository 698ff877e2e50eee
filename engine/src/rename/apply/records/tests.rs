use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::name::Remote;
use crate::rename::plan::batch::{Deletion, Move, Route, Tip};

#[derive(Clone, Copy)]
enum Side {
    Local,
    Origin,
    Both,
}

use Side::{Both, Local, Origin};

fn file(format: RecordFormat) -> RecordFile {
    RecordFile {
        path: "file".into(),
        name: StoredBytes("config".into()),
        format,
    }
}

fn renaming(side: Side, from: &str, to: &str) -> NameChanges {
    let route = match side {
        Local => Route::Local,
        Origin => Route::RemoteOnly(Remote::new("origin")),
        Both => Route::Both(Remote::new("origin")),
    };
    let (from, to) = (from.into(), to.into());
    let mut batch = Batch::default();
    batch.moves.push(Move { from, to, route });
    NameChanges::of(&batch)
}

fn deletion(branch: BranchName, records: Vec<Record>) -> Deletion {
    let tip = Tip(gix::hash::Kind::Sha1.null());
    Deletion {
        branch,
        local: Some(tip),
        remote: Some((Remote::new("origin"), tip)),
        records,
    }
}

fn deleting(branches: &[&str]) -> NameChanges {
    let mut batch = Batch::default();
    for &branch in branches {
        batch.deletions.push(deletion(branch.into(), Vec::new()));
    }
    NameChanges::of(&batch)
}

/// The new content. A run that resumes a killed one must find nothing left to do.
#[track_caller]
fn rewritten(format: RecordFormat, content: &str, changes: &NameChanges) -> String {
    let (new, _) = file(format).edit(content.as_bytes(), changes).unwrap();
    assert_eq!(file(format).rewrite(&new, changes).unwrap(), None);
    String::from_utf8(new).unwrap()
}

/// The changes that bring back what `changes` takes out, by way of JSON as in the journal.
fn undoing(format: RecordFormat, content: &str, changes: &NameChanges) -> NameChanges {
    let (_, parts) = file(format).edit(content.as_bytes(), changes).unwrap();
    let mut undo = Batch::default();
    for (branch, part) in parts {
        let file = file(format).name;
        let stored = serde_json::to_string(&Record { file, part }).unwrap();
        let records = vec![serde_json::from_str(&stored).unwrap()];
        undo.restorations.push(deletion(branch, records));
    }
    NameChanges::of(&undo)
}

/// In a row, `OLD` is a name that stays `me/x`, and `NEW` one that becomes `feat/x`.
#[test]
fn config_follows_the_side_that_moves_and_moves_back() {
    #[rustfmt::skip]
    let rows = [
        (Local, "[branch \"NEW\"]\n\tremote = origin\n\tmerge = refs/heads/OLD\n"),
        (Origin, "[branch \"OLD\"]\n\tremote = origin\n\tmerge = refs/heads/NEW\n"),
        (Both, "[Branch \"NEW\"] # note\r\n  Merge=refs/heads/NEW ; why\r\n\r\n  remote=origin"),
        (Both, "\u{feff}[branch \"a\"]\n\tremote = fork\n\tmerge = refs/heads/OLD\n"),
        (Local, "[branch \"a\"]\n\tremote = .\n[branch \"a\"]\n\tmerge = \"refs/heads/NEW\"\n"),
        (Both, "[branch \"OLD-2\"]\n\tdescription = OLD\\\n and more\n\tflag\n"),
        (Local, "[branch \"a\"]\n\tbase = refs/heads/NEW\n\tvscode-merge-base = origin/OLD\n"),
        (Origin, "[branch \"a\"]\n\tbase = refs/remotes/origin/NEW\n\tvscode-merge-base = OLD\n"),
        (Local, "[branch \"a\"]\n\tgh-merge-base = NEW\n"),
        (Origin, "[branch \"a\"]\n\tgh-merge-base = NEW\n"),
        (Local, "[includeIf \"onbranch:NEW\"]\n\tpath = OLD\n[includeIf \"onbranch:me/\"]\n"),
        (Origin, "[includeIf \"onbranch:OLD\"]\n\tpath = extra\n"),
        (Local, "[git-town-branch \"NEW\"]\n\tparent = main\n[git-town-branch \"a\"]\n\tparent = NEW\n"),
        (Local, "[git-town]\n\tperennial-branches = qa NEW  OLD-2\n"),
        (Local, "[machete \"overrideForkPoint.NEW\"]\n\tto = 1234\n"),
        (Both, "[submodule \"OLD\"]\n\tbranch = OLD\n"),
        (Origin, "[remote \"origin\"]\n\tfetch = +refs/heads/NEW:refs/remotes/origin/NEW\n"),
        (Local, "[remote \"origin\"]\n\tfetch = +refs/heads/OLD:refs/remotes/origin/OLD\n"),
        (Both, "[remote \"fork\"]\n\tfetch = +refs/heads/OLD:refs/remotes/fork/OLD\n"),
        (Local, "[remote \"origin\"]\n\tfetch = OLD:NEW\n\tpush = NEW:refs/for/main\n"),
        (Both, "[remote \"origin\"]\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n\tfetch = ^refs/heads/NEW\n"),
        (Both, "[remote \"origin\"]\n\tpush = refs/heads/NEW\n\tpush = +NEW:NEW\n\tpush = HEAD:heads/NEW\n\tpush = :\n"),
    ];
    for (side, row) in rows {
        let old = row.replace("OLD", "me/x").replace("NEW", "me/x");
        let new = row.replace("OLD", "me/x").replace("NEW", "feat/x");
        let (forth, back) = (
            renaming(side, "me/x", "feat/x"),
            renaming(side, "feat/x", "me/x"),
        );
        assert_eq!(rewritten(RecordFormat::GitConfig, &old, &forth), new);
        assert_eq!(rewritten(RecordFormat::GitConfig, &new, &back), old);
    }
}

#[test]
fn a_refspec_changes_shape_to_keep_its_meaning() {
    let fetch_mine = "fetch = +refs/heads/me/*:refs/remotes/origin/me/*";
    let fetch_more = format!(
        "{fetch_mine}\n\tfetch = +refs/heads/feat/x*:refs/remotes/origin/feat/x* \
         # added by branchrule rename"
    );
    for (side, old, new) in [
        (Local, "push = me/x", "push = feat/x:me/x"),
        (Origin, "push = me/x", "push = me/x:feat/x"),
        (Both, fetch_mine, &fetch_more),
        (Local, fetch_mine, fetch_mine),
    ] {
        let [old, new] = [old, new].map(|lines| format!("[remote \"origin\"]\n\t{lines}\n"));
        let forth = renaming(side, "me/x", "feat/x");
        assert_eq!(rewritten(RecordFormat::GitConfig, &old, &forth), new);
        let back = renaming(side, "feat/x", "me/x");
        assert_eq!(rewritten(RecordFormat::GitConfig, &new, &back), old);
    }
}

#[test]
fn a_branch_gets_an_upstream_only_if_it_has_none() {
    let mut changes = NameChanges::default();
    changes
        .following
        .insert("feat/x".into(), Remote::new("origin"));
    assert_eq!(
        rewritten(RecordFormat::GitConfig, "[core] # no line break", &changes),
        "[core] # no line break\n[branch \"feat/x\"]\n\tremote = origin\n\tmerge = refs/heads/feat/x\n"
    );
}

#[test]
fn a_name_with_characters_that_config_reserves_is_quoted() {
    let old = "[branch \"x\"]\n\tremote = .\n\tmerge = refs/heads/\\\nx\n";
    assert_eq!(
        rewritten(RecordFormat::GitConfig, old, &renaming(Local, "x", "a\"#1")),
        "[branch \"a\\\"#1\"]\n\tremote = .\n\tmerge = \"refs/heads/a\\\"#1\"\n"
    );
}

#[test]
fn a_deleted_branch_leaves_the_config_and_comes_back_in_its_place() {
    let old = "[remote \"origin\"]\n\
               \tfetch = +refs/heads/a:refs/remotes/origin/a # caf\u{e9}\n\
               \tfetch = +refs/heads/c:refs/remotes/origin/c\n\
               \tpush = b\n\
               [branch \"a\"]\n\tdescription = \"one\\ntwo\"\n\
               [branch \"c\"]\n\tgh-merge-base = b\n\tremote = origin\n\
               [git-town-branch \"a\"]\n\tparent = main\n\
               [git-town-branch \"c\"]\n\tparent = b\n\
               [git-town-branch \"b\"]\n\tparent = a";
    let new = "[remote \"origin\"]\n\
               \tfetch = +refs/heads/c:refs/remotes/origin/c\n\
               [branch \"c\"]\n\tremote = origin\n\
               [git-town-branch \"c\"]\n\tparent = main\n";
    let changes = deleting(&["a", "b"]);
    assert_eq!(rewritten(RecordFormat::GitConfig, old, &changes), new);
    let undo = undoing(RecordFormat::GitConfig, old, &changes);
    assert_eq!(rewritten(RecordFormat::GitConfig, new, &undo), old);
}

#[test]
fn what_was_set_since_a_deletion_is_kept() {
    let old = "[branch \"a\"]\n\tremote = old\n[branch \"c\"]\n\tgh-merge-base = a\n";
    let since = "[branch \"c\"]\n\tgh-merge-base = main\n[branch \"a\"]\n\tremote = new\n";
    let undo = undoing(RecordFormat::GitConfig, old, &deleting(&["a"]));
    assert_eq!(rewritten(RecordFormat::GitConfig, since, &undo), since);
}

#[test]
fn a_layout_keeps_its_annotations_and_lists_no_branch_twice() {
    for (old, new) in [
        (
            "main\r\n\tme/x PR #2 me/x\r\n\r\n# me/x\r\n\t\tme/x-2",
            "main\r\n\tfeat/x PR #2 me/x\r\n\r\n# me/x\r\n\t\tme/x-2",
        ),
        ("\u{feff}me/x\r\n", "\u{feff}feat/x\r\n"),
        (
            "main\n  feat/x\n    top\n  me/x\n",
            "main\n  top\n  feat/x\n",
        ),
    ] {
        let changes = renaming(Local, "me/x", "feat/x");
        assert_eq!(rewritten(RecordFormat::Machete, old, &changes), new);
    }
}

#[test]
fn a_deleted_branch_hands_its_children_to_its_parent() {
    let old = "main\n  a PR #1\n    b\n      c\n  d\n";
    let changes = deleting(&["a"]);
    assert_eq!(
        rewritten(RecordFormat::Machete, old, &changes),
        "main\n  b\n    c\n  d\n"
    );
    let undo = undoing(RecordFormat::Machete, old, &changes);
    assert_eq!(
        rewritten(RecordFormat::Machete, "qa\n  e\nmain\n  b\n  d\n", &undo),
        "qa\n  e\nmain\n  a PR #1\n    b\n  d\n"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_layout_comes_back_whole(rows in prop::collection::vec((0..4usize, any::<bool>()), 1..9)) {
        let (mut layout, mut batch) = (String::new(), Batch::default());
        let mut deepest_allowed = 0;
        for (number, (depth, is_deleted)) in rows.into_iter().enumerate() {
            let depth = depth.min(deepest_allowed);
            deepest_allowed = depth + 1;
            layout += &format!("{}b{number} note\n", "  ".repeat(depth));
            if is_deleted {
                batch.deletions.push(deletion(BranchName::new(format!("b{number}")), Vec::new()));
            }
        }
        let changes = NameChanges::of(&batch);
        let pruned = rewritten(RecordFormat::Machete, &layout, &changes);
        let undo = undoing(RecordFormat::Machete, &layout, &changes);
        prop_assert_eq!(rewritten(RecordFormat::Machete, &pruned, &undo), layout);
    }
}
