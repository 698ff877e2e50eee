//! Where a repository's rule and its default branch come from, also when it is damaged.

use branchrule_tests::{Home, names, str};
use serde_json::json;

/// The rule is only on `main`, and the checkout is older.
const COMMITTED_RULE: &str = "
    echo \"types = ['story']\" > .branchrule.toml; git add .; git commit -qm rule; git push -q
    git branch -qD feat/shared sam/old-way; git switch -q --detach HEAD~; git branch story/a
    file_of() { id=$(git rev-parse $1); echo .git/objects/${id:0:2}/${id:2}; }";

#[test]
fn a_rule_that_cannot_be_read_is_not_the_default_rule() {
    for damage in [
        "file=$(file_of main:.branchrule.toml); rm -f $file; echo junk > $file",
        "rm -f $(file_of main:.branchrule.toml)",
        "rm -f $(file_of 'main^{tree}')",
        "echo junk > .git/refs/heads/main",
        "ln -s nowhere .branchrule.toml",
        "mkfifo .branchrule.toml",
    ] {
        let home = Home::after(&format!("{COMMITTED_RULE}\n{damage}"));
        for command in ["rename --yes", "check feat/a", "new fix login"] {
            let run = home.run(&format!("branchrule {command}"));
            assert_eq!(run.code, 2, "{damage}: {command}\n{run}");
        }
        assert!(home.branches("app").is_subset(&names("main story/a")));
        home.ok("git rev-parse story/a");
    }
}

#[test]
fn a_partial_clone_says_how_to_fetch_its_rule() {
    let home = Home::after(&format!(
        "{COMMITTED_RULE}; git -C ../hub.git config uploadpack.allowFilter true
         git clone -q --no-checkout --filter=blob:none file://$HOME/hub.git ../thin"
    ));
    home.run("branchrule -C ../thin check story/b")
        .shows(str![[r#"
status 2
--- stderr
branchrule: refs/heads/main:.branchrule.toml: this partial clone lacks the file, until `git show` fetches it

"#]]);
    home.ok("cd ../thin; git show main:.branchrule.toml; branchrule check story/b");
}

#[test]
fn only_a_main_remote_names_the_default_branch() {
    let home = Home::after(
        "git remote set-head origin main; git remote add deploy ../hub.git; git fetch -q deploy
         git remote set-head deploy Kim/Spike; git branch -q --track Kim/Spike deploy/Kim/Spike",
    );
    assert_eq!(home.run("branchrule check Kim/Spike").code, 1);
    home.ok("git remote rename deploy upstream; branchrule check Kim/Spike");

    home.ok("git -C ../hub.git symbolic-ref HEAD refs/heads/Kim/Spike
         git clone -q --origin forge ../hub.git ../other; cd ../other; git remote add mate ../app
         branchrule check Kim/Spike");
}

#[test]
fn a_git_folder_among_the_projects_files_is_never_opened() {
    let home = Home::after(
        r#"git clone -q --bare . inner; cd inner; mkdir keys; touch keys/a.pem
           git config core.bare false; git config core.worktree .; git config core.fsmonitor 'touch ~/ran'
           echo "protect = ['*.pem']" > .branchrule.toml; git read-tree HEAD; rm -f ~/ran
           git clone -q --bare . ~/kept/.bare; echo 'gitdir: .bare' > ~/kept/.git"#,
    );
    let decision = |command| home.decide("Bash", json!({"command": command})).0;
    for command in [
        "cd inner; git branch Bad",
        "git --git-dir inner branch Bad",
        "rm -r inner/keys",
    ] {
        assert_eq!(decision(command), "", "{command}");
    }
    assert!(!home.dir.join("ran").exists());
    for folder in ["~/kept/.bare", "~/hub.git", ".git"] {
        assert_eq!(
            home.decide(
                "Bash",
                json!({"command": format!("cd {folder}; git branch Bad")})
            )
            .0,
            "deny"
        );
    }
}
