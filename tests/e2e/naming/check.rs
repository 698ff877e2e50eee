//! `check`, by hand and in CI.

use branchrule_tests::{Home, str};

#[test]
fn check_looks_at_the_name_itself() {
    let home = Home::after("git branch claude/tool");
    home.run("branchrule check --all").shows(str![[r#"
status 1
--- stdout
bad  sam/old-way: 'sam' is not a type. Use feat/old-way.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
Checked 3 branches: 1 at fault.

"#]]);
    home.run("branchrule check --json main claude/tool")
        .shows(str![[r#"
status 1
--- stdout
{
  "names": [
    {
      "name": "main",
      "ok": true
    },
    {
      "name": "claude/tool",
      "ok": false,
      "fault": {
        "part": "local-only"
      },
      "suggestion": "feat/tool"
    }
  ]
}

"#]]);
}

#[test]
fn all_branches_are_offered_the_names_that_rename_gives() {
    let home = Home::after(
        "for user in kim sam; do
             git switch -qc $user/otter main; git commit -q --allow-empty -m \"docs: by $user\"
         done
         git switch -q main; git reflog expire --expire=all --all",
    );
    home.run("branchrule check --all; branchrule rename --dry-run | grep otter")
        .shows(str![[r#"
status 0
--- stdout
bad  kim/otter: 'kim' is not a type. Use docs/otter.
bad  sam/old-way: 'sam' is not a type. Use feat/old-way.
bad  sam/otter: 'sam' is not a type. Use docs/otter-2.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
Checked 5 branches: 3 at fault.
  kim/otter  →  docs/otter
  sam/otter  →  docs/otter-2

"#]]);
}

#[test]
fn a_detached_head_passes_unless_a_job_would_check_nothing() {
    let home = Home::after("git switch -q --detach");
    home.run("branchrule check; CI=false branchrule check")
        .shows(str![[r#"
status 0
--- stdout
HEAD is detached, so there is nothing to check.
HEAD is detached, so there is nothing to check.

"#]]);
    home.run("CI=true branchrule check").shows(str![[r#"
status 2
--- stderr
branchrule: HEAD is detached, and this CI job does not say which branch it builds
Pass the name from your service's own variable: branchrule check "$BRANCH"

"#]]);
    assert_eq!(
        home.run("JENKINS_URL=x GIT_BRANCH=detached branchrule check")
            .code,
        2
    );
    home.run("git tag -am release v1; CI=true branchrule check")
        .shows(str![[r#"
status 0
--- stdout
This is a build of a tag, so there is nothing to check.

"#]]);
}

#[test]
fn on_github_the_source_branch_is_judged_and_annotated() {
    let home = Home::after("git switch -q --detach");
    home.write("../event", r#"{"repository": {"default_branch": "trunk"}}"#);
    let check = |branch: &str| {
        let job = "GITHUB_ACTIONS=true GITHUB_EVENT_PATH=../event";
        home.run(&format!("{job} GITHUB_HEAD_REF={branch} branchrule check"))
    };
    for branch in ["fix/ok", "trunk", "changeset-release/main"] {
        assert_eq!(check(branch).code, 0, "{branch}");
    }
    check(r"$'a%0A\n::warning::b'").shows(str![[r#"
status 1
--- stdout
bad  a%0A\n::warning::b: it has no type.
A new name would close this pull request. To keep the name, put this line at the top of .branchrule.toml:
  allow = ["a%0A\n::warning::b"]
::error title=branchrule::Branch 'a%250A\n::warning::b': it has no type.%0AA new name would close this pull request. To keep the name, put this line at the top of .branchrule.toml:%0A  allow = ["a%250A\n::warning::b"]
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.

"#]]);
}

#[test]
fn on_jenkins_the_checkout_tells_a_remote_or_a_tag_from_a_branch() {
    let home = Home::after("git remote add team/fork ../hub.git; git tag v1");
    home.run(
        "for value in team/fork/fix/ok team/fork/Nope kim/fix/ok v1; do
             JENKINS_URL=x GIT_BRANCH=$value branchrule check; echo \"($?)\"
         done",
    )
    .shows(str![[r#"
status 0
--- stdout
ok   fix/ok: it meets the rule.
(0)
bad  Nope: it has no type. Use feat/nope.
If it has a pull request, a new name would close that. To keep the name, put this line at the top of .branchrule.toml:
  allow = ["Nope"]
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
(1)
bad  kim/fix/ok: 'kim' is not a type. Use fix/ok.
If it has a pull request, a new name would close that. To keep the name, put this line at the top of .branchrule.toml:
  allow = ["kim/fix/ok"]
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
(1)
This is a build of a tag, so there is nothing to check.
(0)

"#]]);
}

#[test]
fn a_local_only_glob_holds_for_a_good_name_but_not_for_a_bots() {
    let home = Home::default();
    home.write(".branchrule.toml", "local-only = ['*-wip']");
    home.run("branchrule check feat/menu-wip renovate/left-pad-wip")
        .shows(str![[r#"
status 1
--- stdout
bad  feat/menu-wip: it is a local-only name. Use feat/menu.
ok   renovate/left-pad-wip: a forge or a bot makes such names.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.

"#]]);
}

#[test]
fn a_good_name_in_a_folder_of_another_case_is_not_at_fault() {
    let home = Home::after("git branch Fix/Old; git switch -qc fix/good; branchrule check");
    home.run("branchrule check --all").shows(str![[r#"
status 1
--- stdout
bad  Fix/Old: 'Fix' is not a type. Use fix/old.
bad  sam/old-way: 'sam' is not a type. Use feat/old-way.
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.
Checked 5 branches: 2 at fault.

"#]]);
}

#[test]
fn the_author_of_a_pull_request_gets_a_line_that_lets_its_name_through() {
    let home = Home::default();
    home.write(".branchrule.toml", "allow = ['develop']");
    let job = r#"GITLAB_CI=true CI_MERGE_REQUEST_SOURCE_BRANCH_NAME='sam/"x"' branchrule check"#;
    let run = home.run(job);
    run.shows(str![[r#"
status 1
--- stdout
bad  sam/"x": 'sam' is not a type.
A new name would close this pull request. To keep the name, put this line in place of `allow` in .branchrule.toml:
  allow = ["develop", "sam/\"x\""]
Branch names are feat/, fix/, chore/ or docs/ plus a kebab-case slug.

"#]]);
    let line = run.out.lines().find(|line| line.contains("allow = "));
    home.write(".branchrule.toml", line.unwrap());
    home.ok(&format!("{job}; branchrule check develop"));
}
