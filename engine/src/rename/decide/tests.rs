//! Planning, from hand-made snapshots.

use gix::ObjectId;

use crate::name::Remote;
use crate::rename::observe::snapshot::{
    Authors, Candidate, NewName, Protection, Publication, RequestRefs, SelectedBy, Snapshot,
};
use crate::rename::observe::stack_tools::StackTool;
use crate::rename::observe::successor::Successor;
use crate::rename::plan::Proof;
use crate::rename::plan::batch::{Route, Tip};
use crate::rename::plan::request::Published::{self, Both, Leave, Local};
use crate::rename::plan::request::{BranchChoice, RenameRequest};
use crate::repo::Operation;
use crate::rule::Rule;
use crate::suggest::{Basis, Evidence, Topic};

/// One fact that sets a branch apart from an idle, unpublished one.
type Fact = fn(&mut Candidate);

const TIP: Tip = Tip(ObjectId::null(gix::hash::Kind::Sha1));
const FINISHED: Option<(Tip, Proof)> = Some((TIP, Proof::Content));

const NAMED: Fact = |it| it.selected_by = SelectedBy::Name;
const BY_GLOB: Fact = |it| it.selected_by = SelectedBy::FolderGlob;
const LONG_LIVED: Fact = |it| it.looks_long_lived = true;
const NO_FOLDER: Fact = |it| it.name = "login".into();
const REF_ON_IT: Fact = |it| it.request_refs = RequestRefs::OnTheBranch;
const REFS_ELSEWHERE: Fact = |it| it.request_refs = RequestRefs::Elsewhere;
const PUBLISHED: Fact = |it| it.publication = on_origin(Protection::None);
const IN_REVIEW: Fact = |it| it.publication = on_origin(Protection::OpenRequest);
const NO_ANSWER: Fact = |it| it.publication = on_origin(Protection::NoAnswer("why".into()));
const NOT_LOCAL: Fact = |it| it.is_local = false;
const MINE: Fact = |it| it.authors = Authors::OnlyTheUser;
const THEIRS: Fact = |it| it.authors = Authors::OnlyOthers;
const DONE_HERE: Fact = |it| it.finished_here = FINISHED;
const DONE_THERE: Fact = |it| it.finished_there = FINISHED;
const CHECKED_OUT: Fact = |it| it.is_checked_out = true;
const WELL_NAMED: Fact = |it| it.breaks_the_rule = false;
const TO_THEIR_NAME: Fact = |it| give(it, "fix/theirs");
const FOLLOWS: Fact = |it| {
    it.successor = Some(Successor::Follows {
        remote: origin(),
        name: "fix/theirs".into(),
    });
};
const MAY_FOLLOW: Fact = |it| {
    it.successor = Some(Successor::Possible {
        remote: origin(),
        candidates: vec!["fix/theirs".into()],
    });
};

fn give(branch: &mut Candidate, name: &str) {
    branch.selected_by = SelectedBy::Name;
    branch.new_name = NewName::Given(name.into());
}

fn origin() -> Remote {
    Remote::new("origin")
}

fn on_origin(protection: Protection) -> Publication {
    Publication::On(origin(), protection)
}

fn branch(name: &str, facts: &[Fact]) -> Candidate {
    let mut branch = Candidate::new(name.into(), SelectedBy::Default);
    let evidence = Evidence {
        text: name,
        ..Evidence::default()
    };
    branch.topic = Some((
        Topic::without_files(&Rule::default(), &evidence),
        Basis::Default,
    ));
    for fact in facts {
        fact(&mut branch);
    }
    branch.tip_here = branch.is_local.then_some(TIP);
    branch.tip_there = (branch.publication != Publication::Unpublished).then_some(TIP);
    branch
}

/// These branches, beside `feat/here` in this repository and `fix/theirs` on its remote.
fn snapshot(candidates: Vec<Candidate>) -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot.local_names.insert("feat/here".into());
    let on_remote = snapshot.remote_names.entry(origin()).or_default();
    on_remote.insert("fix/theirs".into());
    for branch in &candidates {
        if branch.is_local {
            snapshot.local_names.insert(branch.name.clone());
        }
        if branch.publication != Publication::Unpublished {
            on_remote.insert(branch.name.clone());
        }
    }
    snapshot.candidates = candidates;
    snapshot
}

/// The plan in a few words for each branch, or the error.
fn outcome(snapshot: &Snapshot, published: Published, flags: &str) -> String {
    let request = RenameRequest {
        selection: BranchChoice::Matching(Vec::new()),
        published,
        prune: flags.contains("--prune"),
        without_forge: flags.contains("--without-forge"),
        with_last_commits: false,
    };
    let plan = match super::plan(snapshot, &request, &Rule::default()) {
        Ok(plan) => plan,
        Err(error) => return error.to_string(),
    };
    let mut words = Vec::new();
    for rename in &plan.renames {
        let route = match rename.step.route {
            Route::Local => "here",
            Route::Both(_) => "on both",
            Route::RemoteOnly(_) => "there",
            Route::Follow(_) => "following",
        };
        words.push(format!("{} {route}", rename.step.to));
    }
    for pruned in &plan.pruned {
        words.push(match (pruned.deletion.local, &pruned.deletion.remote) {
            (Some(_), Some(_)) => "deleted on both".into(),
            (Some(_), None) => "deleted here".into(),
            (None, _) => "deleted there".into(),
        });
    }
    words.extend(plan.skipped.iter().map(|it| it.reason.code().into()));
    words.join(", ")
}

#[track_caller]
fn assert_rows(flags: &str, rows: &[(&[Fact], Published, &str)]) {
    for (row, &(facts, published, expected)) in rows.iter().enumerate() {
        let snapshot = snapshot(vec![branch("sam/login", facts)]);
        assert_eq!(outcome(&snapshot, published, flags), expected, "row {row}");
    }
}

#[test]
fn a_published_branch_moves_only_where_that_harms_nobody() {
    let default: Fact = |it| it.publication = on_origin(Protection::DefaultBranch);
    let unclear: Fact = |it| it.publication = Publication::Unclear;
    let fetched: Fact = |it| it.publication = Publication::NotAtPushUrl(origin());
    assert_rows(
        "",
        &[
            (&[], Both, "feat/login here"),
            (&[PUBLISHED], Leave, "published"),
            (&[PUBLISHED], Local, "feat/login here"),
            (&[PUBLISHED], Both, "feat/login on both"),
            (&[PUBLISHED, THEIRS], Both, "other-authors"),
            (&[PUBLISHED, THEIRS, NAMED], Both, "feat/login on both"),
            (&[IN_REVIEW, NAMED], Both, "pull-request"),
            (&[NO_ANSWER], Both, "forge-unanswered"),
            (&[NO_ANSWER, NAMED], Both, "forge-unanswered"),
            (&[NO_ANSWER, BY_GLOB], Both, "forge-unanswered"),
            (&[default, NAMED], Both, "remote-default"),
            (&[unclear], Both, "unclear-remote"),
            (&[fetched], Both, "not-at-push-url"),
        ],
    );
}

#[test]
fn a_folder_glob_vouches_for_less_than_an_exact_name() {
    assert_rows(
        "",
        &[
            (&[LONG_LIVED, BY_GLOB], Leave, "long-lived"),
            (&[LONG_LIVED, NAMED], Leave, "feat/login here"),
            (&[NO_FOLDER], Leave, "feat/login here"),
            (&[NO_FOLDER, PUBLISHED], Local, "no-folder"),
            (&[NO_FOLDER, PUBLISHED, NOT_LOCAL, MINE], Both, "no-folder"),
            (&[NO_FOLDER, PUBLISHED, NAMED], Both, "feat/login on both"),
            (&[PUBLISHED, THEIRS, BY_GLOB], Both, "feat/login on both"),
            (&[PUBLISHED, NOT_LOCAL, BY_GLOB], Both, "feat/login there"),
        ],
    );
}

#[test]
fn a_branch_that_may_be_new_is_neither_deleted_on_a_remote_nor_renamed() {
    let empty: Fact = |it| {
        it.publication = on_origin(Protection::None);
        it.finished_here = FINISHED.map(|(tip, _)| (tip, Proof::NoCommits));
        it.finished_there = it.finished_here;
    };
    assert_rows(
        "--prune",
        &[
            (&[empty], Both, "no-commits"),
            (&[empty], Local, "deleted here"),
            (&[empty, BY_GLOB], Both, "deleted on both"),
            (&[empty, CHECKED_OUT], Both, "feat/login on both"),
        ],
    );
}

#[test]
fn without_the_forge_only_a_requests_ref_keeps_a_branch() {
    assert_rows(
        "--without-forge",
        &[
            (&[NO_ANSWER], Both, "feat/login on both"),
            (&[NO_ANSWER, REF_ON_IT, NAMED], Both, "request-ref"),
            (
                &[NO_ANSWER, REF_ON_IT, DONE_THERE],
                Both,
                "feat/login on both",
            ),
            (&[IN_REVIEW, NAMED], Both, "pull-request"),
        ],
    );
}

#[test]
fn a_branch_that_git_or_a_tool_is_using_stays_even_if_named() {
    let rebasing: Fact = |it| it.busy = Some(Operation::Rebase);
    let stacked: Fact = |it| it.stack_tool = Some(StackTool::StGit);
    assert_rows(
        "",
        &[
            (&[rebasing, NAMED], Leave, "busy"),
            (&[rebasing, FOLLOWS], Leave, "busy"),
            (&[stacked, NAMED], Leave, "stack-tool"),
            (&[WELL_NAMED, NAMED], Leave, "fine"),
        ],
    );
}

#[test]
fn a_branch_that_only_the_remote_has_moves_if_it_is_all_the_users_or_named() {
    let unasked: Fact = |it| it.publication = on_origin(Protection::Unknown);
    assert_rows(
        "",
        &[
            (&[NOT_LOCAL, PUBLISHED, MINE], Leave, "remote-only"),
            (&[NOT_LOCAL, PUBLISHED, MINE], Local, "remote-only"),
            (&[NOT_LOCAL, PUBLISHED, MINE], Both, "feat/login there"),
            (&[NOT_LOCAL, PUBLISHED], Both, "not-only-yours"),
            (&[NOT_LOCAL, PUBLISHED, NAMED], Both, "feat/login there"),
            (&[NOT_LOCAL, IN_REVIEW, MINE], Both, "pull-request"),
            (&[NOT_LOCAL, unasked, MINE], Both, "other-remote"),
        ],
    );
}

#[test]
fn a_teammates_rename_is_followed_unasked_only_where_it_is_certain() {
    let refusal = "'sam/login' cannot move: another branch is in the way of 'fix/theirs'";
    let to_another: Fact = |it| give(it, "fix/mine");
    let pushed_as: Fact = |it| it.upstream = Some((origin(), "fix/theirs".into()));
    assert_rows(
        "",
        &[
            (&[FOLLOWS], Leave, "fix/theirs following"),
            (&[FOLLOWS, WELL_NAMED], Both, "fix/theirs following"),
            (&[FOLLOWS, pushed_as], Leave, "fix/theirs here"),
            (&[MAY_FOLLOW, NAMED], Leave, "maybe-renamed"),
            (&[MAY_FOLLOW, DONE_HERE], Leave, "maybe-renamed"),
            (&[MAY_FOLLOW, TO_THEIR_NAME], Leave, "fix/theirs following"),
            (&[MAY_FOLLOW, to_another], Leave, "fix/mine here"),
            (&[TO_THEIR_NAME], Leave, refusal),
        ],
    );
}

#[test]
fn only_what_would_be_renamed_and_is_finished_on_every_side_is_pruned() {
    assert_rows(
        "--prune",
        &[
            (&[], Leave, "feat/login here"),
            (&[DONE_HERE], Leave, "deleted here"),
            (&[DONE_HERE, MAY_FOLLOW], Leave, "deleted here"),
            (&[DONE_HERE, CHECKED_OUT], Leave, "feat/login here"),
            (&[DONE_HERE, WELL_NAMED, NAMED], Leave, "fine"),
            (&[DONE_HERE, DONE_THERE, PUBLISHED], Leave, "published"),
            (&[DONE_HERE, DONE_THERE, PUBLISHED], Both, "deleted on both"),
            (&[DONE_HERE, PUBLISHED], Both, "feat/login on both"),
            (&[DONE_THERE, PUBLISHED], Both, "feat/login on both"),
            (&[DONE_HERE, PUBLISHED], Local, "deleted here"),
            (&[DONE_HERE, DONE_THERE, IN_REVIEW], Both, "pull-request"),
            (&[DONE_HERE, IN_REVIEW], Local, "feat/login here"),
            (&[DONE_HERE, NO_ANSWER], Local, "feat/login here"),
            (
                &[DONE_THERE, PUBLISHED, NOT_LOCAL, MINE],
                Both,
                "deleted there",
            ),
        ],
    );
}

#[test]
fn an_undo_takes_the_route_by_which_the_branch_came() {
    fn back(branch: &mut Candidate, route: Route) {
        branch.new_name = NewName::Former("Old".into(), route);
    }
    let local: Fact = |it| back(it, Route::Local);
    let both: Fact = |it| back(it, Route::Both(origin()));
    let there: Fact = |it| back(it, Route::RemoteOnly(origin()));
    let followed: Fact = |it| back(it, Route::Follow(origin()));
    assert_rows(
        "",
        &[
            (&[local], Leave, "Old here"),
            (&[local, NOT_LOCAL], Leave, "gone"),
            (&[local, PUBLISHED], Leave, "published"),
            (&[both, PUBLISHED], Leave, "Old on both"),
            (&[both, PUBLISHED], Local, "Old here"),
            (&[both, IN_REVIEW], Leave, "pull-request"),
            (&[both, NO_ANSWER], Leave, "forge-unanswered"),
            (&[both, NO_ANSWER, REFS_ELSEWHERE], Leave, "Old on both"),
            (&[both, NO_ANSWER, REF_ON_IT], Leave, "request-ref"),
            (&[there, PUBLISHED, NOT_LOCAL], Leave, "Old there"),
            (&[there, NOT_LOCAL], Leave, "gone"),
            (&[followed, PUBLISHED], Both, "Old following"),
        ],
    );
}

#[test]
fn no_two_names_collide() {
    let renamed_here: Fact = |it| it.followers = vec!["feat/here".into()];
    for (branches, expected) in [
        (
            vec![branch("a/same", &[]), branch("b/Same", &[])],
            "feat/same here, feat/same-2 here",
        ),
        (vec![branch("sam/here", &[])], "feat/here-2 here"),
        (vec![branch("Fix/Theirs", &[])], "fix/theirs-2 here"),
        (
            vec![branch("feat/Cased", &[PUBLISHED])],
            "feat/cased on both",
        ),
        (
            vec![branch("a/twin", &[DONE_HERE]), branch("b/twin", &[])],
            "feat/twin here, deleted here",
        ),
        (
            vec![branch("a/one", &[FOLLOWS]), branch("b/two", &[FOLLOWS])],
            "fix/theirs following, taken",
        ),
        (
            vec![branch(
                "sam/here",
                &[NOT_LOCAL, PUBLISHED, MINE, renamed_here],
            )],
            "feat/here there",
        ),
    ] {
        assert_eq!(outcome(&snapshot(branches), Both, "--prune"), expected);
    }
}
