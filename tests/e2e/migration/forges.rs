//! Open pull requests, by the word of the real `gh` and `glab`.

use branchrule_tests::{Home, names, str};

use super::mock_forge::MockForge;
use crate::rename::{PUBLISH, plan};

const GH_LOGIN: &str = "export GH_HOST=github.localhost GH_TOKEN=dummy";
const GLAB_LOGIN: &str = "glab config set api_protocol http --host code.localhost
    glab config set token dummy --host code.localhost";

/// `origin` is `hub.git` under another URL. Both tools can reach nothing but the mock.
fn fork(forge: &MockForge, set_url: &str) -> Home {
    let home = Home::with_env(&[
        ("HTTP_PROXY", &forge.url),
        ("HTTPS_PROXY", &forge.url),
        ("GH_TELEMETRY", "false"),
        ("GIT_ALLOW_PROTOCOL", "file:ssh"),
        ("GIT_SSH", "serve-hub"),
        ("GIT_SSH_VARIANT", "simple"),
    ]);
    home.write("../bin/serve-hub", "#!/bin/sh\nexec ${2%% *} ~/hub.git\n");
    home.ok(&format!(
        "for name in base top upstreamed rooted free; do git branch me/$name; done
        git push -qu origin me/base me/top me/upstreamed me/rooted me/free
        git push -q origin :sam/old-way :Kim/Spike :feat/shared; git branch -qD sam/old-way
        {set_url}"
    ));
    home
}

#[track_caller]
fn assert_only_the_free_branch_moves(home: &Home, login: &str) {
    let output = home.ok(&format!("{login}\nbranchrule rename --remote --yes"));
    let expected = names("main me/base me/top me/upstreamed me/rooted feat/free");
    assert_eq!(home.branches("hub.git"), expected, "{output}");
}

#[test]
#[ignore = "needs gh"]
fn heads_and_bases_stay_on_github() {
    let forge = MockForge::start();
    for set_url in [
        "git remote set-url origin git@github.localhost:sam/app.git
        git remote add upstream git@github.localhost:org/app.git",
        "git remote set-url --push origin ssh://git@github.localhost/sam/app",
        "git remote set-url origin https://github.localhost/sam/app.git
        git config url.$HOME/hub.git.insteadOf https://github.localhost/sam/app.git",
    ] {
        assert_only_the_free_branch_moves(&fork(&forge, set_url), GH_LOGIN);
    }
}

#[test]
#[ignore = "needs glab"]
fn heads_and_bases_stay_on_a_self_hosted_gitlab() {
    let forge = MockForge::start();
    let home = fork(
        &forge,
        "git remote set-url origin git@code.localhost:sam/app.git",
    );
    let login = format!("{GLAB_LOGIN}; export GITLAB_TOKEN=for-another-host");
    assert_only_the_free_branch_moves(&home, &login);
    let log = forge.log.lock().unwrap().clone();
    assert!(
        log.contains("dummy") && !log.contains("for-another-host"),
        "{log}"
    );
}

#[test]
#[ignore = "needs glab"]
fn a_gitlab_on_another_port_is_asked_there() {
    let forge = MockForge::start();
    let home = fork(
        &forge,
        "git remote set-url origin http://code.localhost:8080/sam/app.git
        git config url.$HOME/hub.git.insteadOf http://code.localhost:8080/sam/app.git",
    );
    let login = GLAB_LOGIN.replace("code.localhost", "code.localhost:8080");
    assert_only_the_free_branch_moves(&home, &login);
}

#[test]
#[ignore = "needs gh"]
fn nothing_moves_on_a_fork_while_gh_is_logged_out() {
    let forge = MockForge::start();
    let home = fork(
        &forge,
        "git remote set-url origin git@github.localhost:sam/app.git",
    );
    home.unchanged_by("branchrule rename --remote me/free")
        .shows(str![[r#"
status 1
--- stdout
1 branch stays because it may have an open pull request, and `gh` cannot list those of github.localhost/sam/app (To get started with GitHub CLI, please run: gh auth login Alternatively, populate the GH_TOKEN environment variable with a GitHub API authentication token.) and may need `gh auth login --hostname github.localhost`:
  me/free
To risk closing one, add --without-forge

Nothing to rename; 1 stays.

"#]]);
}

#[test]
fn a_forge_with_no_client_is_known_by_its_host_or_its_refs() {
    let template = Home::default();
    for (host, request_ref, is_a_forge) in [
        ("bitbucket.org", "", true),
        ("codeberg.org", "", true),
        ("git.localhost", "refs/pull/1/head", true),
        ("git.localhost", "refs/pull-requests/1/from", true),
        ("git.localhost", "", false),
    ] {
        let home = template.copy();
        // git goes to `hub.git`, and no client is logged in, so the host is never reached.
        home.ok(&format!(
            "url=https://{host}/sam/app.git; git remote set-url origin $url; git config url.$HOME/hub.git.insteadOf $url
             for name in {request_ref}; do git -C ../hub.git update-ref $name main~; done"
        ));
        let json = home.ok("branchrule rename --remote --dry-run --json sam/old-way");
        let plan: serde_json::Value = serde_json::from_str(&json).unwrap();
        let reason = format!(
            "it may have an open pull request, and branchrule cannot ask {host}; to risk closing one, add --without-forge"
        );
        let expected = is_a_forge.then_some(reason.as_str());
        assert_eq!(plan["skipped"][0]["reason"].as_str(), expected, "{json}");
    }
}

#[test]
fn a_fork_may_have_requests_in_its_parent_on_any_host() {
    let home = Home::after(
        "url=https://git.localhost/sam/app.git; git remote set-url origin $url; git config url.$HOME/hub.git.insteadOf $url
         git remote add upstream https://git.localhost/org/app.git",
    );
    assert_eq!(plan(&home, "--remote")["sam/old-way"], "forge-unanswered");
}

#[test]
fn without_the_forge_a_branch_stays_if_a_request_has_its_commits() {
    let home = Home::after(&format!(
        "{PUBLISH}; for name in head base moved-on amended squashed free; do publish sam/$name; done
         git commit -q --allow-empty -m next; publish develop
         git merge -q --squash sam/squashed; git commit -qm squash; git push -q
         request() {{ git -C ../hub.git update-ref refs/merge-requests/$1/head $2; }}
         on_top_of() {{ git -C ../hub.git commit-tree -m theirs -p $1 $1^{{tree}}; }}
         request 1 sam/head; request 2 sam/squashed
         request 3 $(on_top_of sam/base); request 4 $(on_top_of sam/moved-on); request 5 $(on_top_of develop)
         request 6 $(on_top_of sam/amended); git switch -q sam/amended; git commit -q --amend -m new; git push -qf
         for name in sam/moved-on develop; do git switch -q $name; git commit -q --allow-empty -m later; git push -q; done
         git switch -q main"
    ));
    home.unchanged_by("branchrule rename --remote sam/free")
        .shows(str![[r#"
status 1
--- stdout
1 branch stays because it may have an open pull request, and branchrule cannot ask its forge:
  sam/free
To risk closing one, add --without-forge

Nothing to rename; 1 stays.

"#]]);
    home.run("branchrule rename --remote --without-forge --yes 'sam/*' develop")
        .shows(str![[r#"
status 1
--- stdout
Renamed:
  sam/free      →  feat/free      unchecked, here and on origin
  sam/old-way   →  feat/old-way   unchecked, guessed type, here and on origin, finished (no commits of its own)
  sam/squashed  →  feat/squashed  unchecked, here and on origin, finished (squashed or rebased)

5 branches stay, each because a pull request has its commits, and the forge did not say whether that is open:
  develop
  sam/amended
  sam/base
  sam/head
  sam/moved-on

To keep the names, put this line at the top of .branchrule.toml:
  allow = ["develop", "sam/amended", "sam/base", "sam/head", "sam/moved-on"]

The forge did not say which pull requests are open. One whose head or base is marked "unchecked"
is closed when that name is deleted on the remote, and --undo does not open it again.
Renamed 3 branches; 5 stay.
To take it back: branchrule rename --undo
Send this to your teammates: git fetch --prune && branchrule rename --follow

"#]]);

    let undo = |expected: [&str; 3]| {
        let undo = plan(&home, "--undo");
        let outcomes = ["feat/old-way", "feat/squashed", "feat/free"].map(|name| &undo[name]);
        assert_eq!(outcomes, expected);
    };
    undo(["sam/old-way", "forge-unanswered", "sam/free"]);
    // The base of a new request may be the branch that has no commits.
    home.ok("git -C ../hub.git update-ref refs/merge-requests/10/head feat/free");
    undo(["forge-unanswered", "forge-unanswered", "request-ref"]);
    assert_eq!(
        plan(&home, "--undo --without-forge")["feat/squashed"],
        "sam/squashed"
    );
}
