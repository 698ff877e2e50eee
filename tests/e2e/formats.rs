//! The whole job in every kind of repository.

use branchrule_tests::{Home, names, orca_workspace};

use crate::rename::{ATTACHED, assert_attached_moved};

fn whole_job(home: &Home) {
    home.ok(&format!(
        "{ATTACHED}; git symbolic-ref -d refs/heads/feat/alias; branchrule install; branchrule doctor || true"
    ));
    home.refused("git switch -c Nope");
    home.ok(&format!(
        "git switch -qc Moved HEAD~; git switch -q main; git branch -qD Moved
         {}
         cd ~/otter; git branch -m sam/seal; git commit -q --allow-empty -m 'fix: it'
         git push -q origin HEAD || git rev-parse fix/seal",
        orca_workspace("sam/otter", "otter")
    ));
    home.refused("git push origin sam/readme");
    assert_eq!(
        home.run("git branch -f sam/readme HEAD && git switch -q Kim/Spike && git switch -q main && git gc -q").err,
        ""
    );
    assert_eq!(
        home.blocked("Bash", "git branch -f sam/readme; git branch Nope"),
        names("Nope")
    );
    home.ok("git branch -qD Kim/Spike; branchrule rename --remote --yes '*' sam/busy-bee; branchrule check --all");
    assert_attached_moved(home);
    home.ok("branchrule rename --undo --yes '*' sam/busy-bee; git rev-parse docs sam/readme origin/sam/old-way");
    home.ok(
        "git switch -q docs; echo x > x; git add x; git commit -qm x; git switch -q main
         git merge -q --squash docs; git commit -qm squash; git push -q; branchrule rename --prune docs
         git reflog expire --expire=now --all; git gc -q --prune=now; branchrule rename --undo --yes; git show docs:x",
    );
}

#[test]
fn sha256() {
    whole_job(&Home::with_env(&[("GIT_DEFAULT_HASH", "sha256")]));
}

#[test]
fn reftable_where_git_has_it() {
    let home = Home::with_env(&[("GIT_DEFAULT_REF_FORMAT", "reftable")]);
    assert_eq!(
        home.dir.join("app/.git/reftable").exists(),
        home.git_is_at_least(45)
    );
    whole_job(&home);
}

#[test]
fn a_separate_git_folder() {
    whole_job(&Home::after(
        "git init -q --separate-git-dir ~/'kept élsewhere'",
    ));
}

#[test]
fn clones_of_every_depth_and_a_submodule() {
    let home = Home::after(
        "git -C ../hub.git config uploadpack.allowFilter true; git submodule -q add ~/hub.git sub",
    );
    for make in [
        "git clone -q --depth 1 file://$HOME/hub.git ~/1; cd ~/1",
        "git clone -q --filter=blob:none file://$HOME/hub.git ~/2; cd ~/2",
        "git clone -q --filter=tree:0 file://$HOME/hub.git ~/3; cd ~/3",
        "git clone -q --bare ~/hub.git ~/4.git; git -C ~/4.git worktree add -q ~/4 main; cd ~/4",
        "cd sub",
    ] {
        let dir = home.ok(&format!(
            "{make}; git branch Before; branchrule install > /dev/null; pwd"
        ));
        home.refused(&format!("cd {dir}; git switch -c Nope"));
        home.ok(&format!(
            "cd {dir}; git switch -q Before; git commit -q --allow-empty -m x; branchrule rename Before; git fsck"
        ));
        assert_eq!(
            home.ok(&format!("cd {dir}; git branch --show-current")),
            "feat/before"
        );
    }
}

#[test]
fn a_single_branch_clone_knows_what_it_has_pushed() {
    let home = Home::after(
        "git clone -q --depth 1 file://$HOME/hub.git ~/thin; cd ~/thin; git switch -qc Pushed; git push -qu origin HEAD",
    );
    home.ok("cd ~/thin; branchrule rename --yes");
    assert_eq!(home.branches("thin"), names("main Pushed"));
}

#[test]
fn git_dir_picks_the_repository() {
    let home = Home::after("git branch Here");
    home.ok("cd /; export GIT_DIR=~/app/.git GIT_WORK_TREE=~/app; branchrule install; branchrule rename Here; git rev-parse feat/here");
    home.refused("git branch Nope");
    let relative = Home::after(
        "git branch Here; git commit -q --allow-empty -m 'fix: it'; git branch -f Here; git reset -q HEAD~",
    );
    relative.ok(
        "cd lib; GIT_DIR=../.git GIT_WORK_TREE=.. branchrule rename Here; git rev-parse fix/here",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_judged_renamed_and_restored() {
    let home = Home::after(
        r"git switch -qc $'sam/caf\xe9'; git config $'branch.sam/caf\xe9.base' main; branchrule install",
    );
    home.refused(r"git branch $'Nop\xe9'");
    home.ok("git commit -q --allow-empty -m x; git checkout -qB \"$(git branch --show-current)\"");
    home.ok(branchrule_tests::offered(
        &home.refused("git push origin HEAD"),
    ));
    assert_eq!(
        home.ok("git branch --show-current; git config branch.feat/caf.base"),
        "feat/caf\nmain"
    );
    home.ok(
        r#"branchrule rename --undo --yes; test "$(git branch --show-current)" = $'sam/caf\xe9'"#,
    );
}

#[test]
fn a_repository_that_cannot_be_opened_is_never_taken_for_the_one_around_it() {
    let home = Home::after(
        "git branch Outer; git clone -q ../hub.git inner; cd inner
         git -c core.preferSymlinkRefs=true switch -qc Inner; git pack-refs --all",
    );
    // git 3.0 makes no such links.
    if !home.dir.join("app/inner/.git/HEAD").is_symlink() {
        return;
    }
    let message = home
        .unchanged_by("cd inner/lib; branchrule rename --yes")
        .err;
    let (_, command) = message.split_once("run: ").unwrap();
    home.ok(&format!(
        "cd inner; {command} branchrule rename --yes; git rev-parse feat/inner"
    ));
}
