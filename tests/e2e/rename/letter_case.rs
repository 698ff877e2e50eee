//! Names that differ only in letter case. These hold on any file system, and are about a Mac's.

use branchrule_tests::{Home, names};

use super::support::plan;

/// Whether the temporary folder is on such a file system.
fn ignores_case(home: &Home) -> bool {
    home.dir.join("APP").exists()
}

#[test]
fn a_good_name_in_a_folder_of_another_case_is_not_at_fault_and_keeps_its_head() {
    let home = Home::after(
        "git branch Fix/Old; git branch fix/idle; git switch -qc fix/good; git commit -q --allow-empty -m work",
    );
    let mut at_fault = plan(&home, "").into_keys().collect::<Vec<_>>();
    at_fault.retain(|name| name.to_lowercase().starts_with("fix/"));
    assert_eq!(at_fault, ["Fix/Old"]);
    home.ok("branchrule rename --yes");
    assert_eq!(
        home.branches("app"),
        names("main feat/shared sam/old-way fix/old fix/idle fix/good")
    );
    home.ok("branchrule rename --undo --yes; git rev-parse Fix/Old fix/idle");
    assert_eq!(
        home.ok("git branch --show-current; git log -1 --format=%s"),
        "fix/good\nwork"
    );
}

#[test]
fn a_name_that_is_wrong_only_in_case_is_renamed_with_all_that_it_has() {
    for set_up in ["", "git config core.sharedRepository group"] {
        let home = Home::after(&format!(
            "{set_up}\ngit branch Fix/idle; git switch -qc Fix/thing; git config branch.Fix/thing.base main
             git commit -q --allow-empty -m work"
        ));
        home.ok("branchrule rename Fix/thing; git commit -q --allow-empty -m more");
        assert_eq!(
            home.ok("git branch --show-current; git config branch.fix/thing.base; git reflog fix/thing | grep -c commit:"),
            "fix/thing\nmain\n2"
        );
    }
}

#[test]
fn a_head_that_spells_its_branch_in_another_way_is_not_stranded() {
    let home = Home::after("git branch sam/topic; git branch SAM/Other");
    let typed = if ignores_case(&home) {
        "Sam/TOPIC"
    } else {
        "sam/topic"
    };
    home.ok(&format!(
        "git config branch.sam/topic.base main; git switch -q {typed}; git worktree add -q ../tree SAM/Other
         branchrule rename --yes"
    ));
    assert_eq!(
        home.ok("git rev-parse --abbrev-ref HEAD; git -C ../tree rev-parse --abbrev-ref HEAD"),
        "feat/topic\nfeat/other"
    );
}

#[test]
fn a_packed_branch_whose_new_commit_went_into_another_folder_moves_with_that_commit() {
    let home = Home::after(
        "git switch -qc kim/topic; git pack-refs --all; git branch KIM/Other
         git commit -q --allow-empty -m latest; git switch -q main",
    );
    home.ok("branchrule rename --yes");
    assert_eq!(
        home.branches("app"),
        names("main feat/shared sam/old-way feat/topic feat/other")
    );
    assert_eq!(home.ok("git log -1 --format=%s feat/topic"), "latest");
}

#[test]
fn a_change_of_case_is_made_on_the_remote_too_or_not_at_all() {
    let home = Home::after("git switch -qc feat/Cased; git push -qu origin HEAD");
    // A remote on such a file system cannot lock both names in one push.
    if ignores_case(&home) {
        assert_eq!(
            home.unchanged_by("branchrule rename --remote feat/Cased")
                .code,
            2
        );
        return;
    }
    home.ok("branchrule rename --remote feat/Cased");
    assert_eq!(
        home.ok("git status -sb"),
        "## feat/cased...origin/feat/cased"
    );
}

#[test]
fn a_branch_whose_tracking_ref_is_in_a_folder_of_another_case_is_still_published() {
    let home = Home::after("git branch lee/topic; git push -q origin main:refs/heads/LEE/Other");
    home.ok("git push -q origin lee/topic");
    assert_eq!(plan(&home, "")["lee/topic"], "published");
}
