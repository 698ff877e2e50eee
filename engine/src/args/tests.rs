use super::*;
use crate::word::Word;
use crate::word::tests::word;

fn read(command: &str) -> Option<Invocation> {
    let argv: Vec<Word> = command.split(' ').map(word).collect();
    Invocation::read(&argv)
}

fn action(command: &str) -> Option<Action> {
    read(command)?.action()
}

fn chosen_names(command: &str) -> String {
    let names = action(command)
        .map(|action| action.chosen_names())
        .unwrap_or_default();
    let names: Vec<String> = names.iter().map(ToString::to_string).collect();
    names.join(" ")
}

#[test]
fn each_way_to_name_a_branch_is_read() {
    for command in [
        "git branch New",
        "git branch -f New main",
        "git branch --sort refname New",
        "git branch -m New",
        "git branch --cop old New",
        "git checkout -qb New",
        "git checkout -qbNew main",
        "git checkout main -B New --",
        "git checkout --orphan=New",
        "git checkout -t origin/New",
        "git switch --create New",
        "git switch --force-c=New",
        "git worktree add ../New/",
        "git worktree add ../tree -b New main",
        "git stash branch New",
        "git stash export --to-ref refs/heads/New",
        "git update-ref -m why refs/heads/New HEAD",
        "git refs create --message why refs/heads/New HEAD",
        "git refs update --no-deref refs/heads/New HEAD",
        "git refs rename refs/heads/old refs/heads/New",
        "git refs rename refs/tags/v1 refs/heads/New",
        "git replay --onto main --ref=refs/heads/New --no-merges a..b",
        "git symbolic-ref HEAD refs/heads/New",
        "git subtree split -P lib -b New",
        "git fetch origin +main:New tag v1 ^other",
        "git pull origin main:heads/New",
        "git -C lib -c a.b=c --no-pager branch New",
        "/usr/lib/git-core/git-branch New",
        r"C:\Git\Git.EXE branch New",
        "…/bin/git branch New",
    ] {
        assert_eq!(chosen_names(command), "New", "{command}");
    }
}

#[test]
fn commands_that_name_no_new_branch_or_that_git_rejects_choose_none() {
    for command in [
        "git branch --list New",
        "git branch -D New",
        "git branch -r New",
        "git branch --contains New",
        "git branch --co New",
        "git branch -m -c New",
        "git branch --force=yes New",
        "git checkout New",
        "git checkout -b New main -- file",
        "git checkout -b New -B Other",
        "git checkout -b",
        "git switch --detach -c New",
        "git worktree add --detach ../New",
        "git worktree add ../New main",
        "git stash export --to-ref refs/stashes/New",
        "git update-ref -d refs/heads/New",
        "git update-ref refs/heads/New 0000000000000000000000000000000000000000",
        "git replay --ref refs/heads/New --ref-action=print --onto main a..b",
        "git refs exists refs/heads/New",
        "git refs delete refs/heads/New",
        "git refs create refs/notes/New HEAD",
        "git refs rename refs/heads/New refs/archive/New",
        "git fetch origin New:New",
        "git fetch origin pull/7/head:New",
        "git fetch origin …:New",
        "git fetch --dry-run origin main:New",
        "git … New",
        "digit branch New",
    ] {
        assert_eq!(chosen_names(command), "", "{command}");
    }
}

#[test]
fn a_name_keeps_its_unknown_parts() {
    for command in [
        "git branch me/…",
        "git checkout -qbme/…",
        "git switch --create=me/…",
    ] {
        assert_eq!(chosen_names(command), "me/…", "{command}");
    }
}

#[test]
fn a_checkout_says_what_becomes_of_local_changes() {
    for (command, expected) in [
        ("git checkout -b x", LocalChanges::Keep),
        ("git checkout -f --no-force -b x", LocalChanges::Keep),
        ("git checkout -mb x", LocalChanges::Merge),
        ("git switch --discard-changes -c x", LocalChanges::Discard),
    ] {
        let Some(Action::CreateAndSwitch { local_changes, .. }) = action(command) else {
            panic!("{command}");
        };
        assert_eq!(local_changes, expected, "{command}");
    }
}

#[test]
fn a_push_says_what_it_sends() {
    let refspec = |source, target: Option<&str>| {
        Some(Pushed::Refspecs(vec![Refspec {
            source: word(source),
            target: target.map(word),
        }]))
    };
    for (command, expected) in [
        ("git push", Some(Pushed::Default)),
        ("git push --mirror backup", Some(Pushed::Mirror)),
        ("git push -u origin +HEAD:x", refspec("HEAD", Some("x"))),
        ("git push --all origin", refspec("refs/heads/*", None)),
        (
            "git subtree push -P lib origin x",
            refspec("HEAD", Some("refs/heads/x")),
        ),
        ("git push --delete origin x", None),
        ("git push -n origin x", None),
    ] {
        let what = match action(command) {
            Some(Action::Push { what, .. }) => Some(what),
            _ => None,
        };
        assert_eq!(what, expected, "{command}");
    }
}

#[test]
fn global_options_are_kept_through_an_alias() {
    let git = read("git -C a -c x.y --git-dir=b start").unwrap();
    let git = git
        .followed_by(&["-C", "c", "switch", "-c", "New"].map(word))
        .unwrap();
    assert_eq!(git.dirs, ["a", "c"]);
    assert_eq!(git.git_dir, Some(word("b")));
    assert_eq!(git.config, [(word("x.y"), word("true"))]);
    assert_eq!(git.subcommand, "switch");
}

#[test]
fn only_the_forms_of_config_that_write_are_actions() {
    let configure = |key, value: Option<&str>| {
        Some(Action::Configure {
            file: ConfigFile::Repository,
            key: word(key),
            value: value.map(word),
        })
    };
    for (command, expected) in [
        ("git config --local a.b c", configure("a.b", Some("c"))),
        ("git config set a.b c", configure("a.b", Some("c"))),
        ("git config --unset a.b", configure("a.b", None)),
        (
            "git remote add fork url",
            configure("remote.fork.url", Some("url")),
        ),
        ("git config a.b", None),
        ("git config get a.b", None),
        ("git config --get a.b c", None),
    ] {
        assert_eq!(action(command), expected, "{command}");
    }
}

#[test]
fn config_says_which_file_it_writes() {
    for (command, expected) in [
        ("git config --worktree a.b c", ConfigFile::Repository),
        ("git config set --global a.b c", ConfigFile::Global),
        ("git config --system --unset a.b", ConfigFile::System),
        ("git config -f x a.b c", ConfigFile::Named(word("x"))),
    ] {
        let Some(Action::Configure { file, .. }) = action(command) else {
            panic!("{command}");
        };
        assert_eq!(file, expected, "{command}");
    }
}

#[test]
fn a_clone_says_which_folder_it_makes() {
    for (command, expected) in [
        ("git clone -qb main --depth 1 --novel url copy", "copy"),
        ("git clone https://example.com/team/app.git", "app"),
        ("git clone ../app/.git", "app"),
        ("git clone --bare ../app/", "app.git"),
    ] {
        let Some(Action::Clone { path, .. }) = action(command) else {
            panic!("{command}");
        };
        assert_eq!(path, expected, "{command}");
    }
}

#[test]
fn a_partial_table_passes_over_the_options_that_it_lacks() {
    let args = ["-avt", "to", "--backup", "a", "--mode=x", "-…", "b"].map(word);
    let parsed = Parsed::read_loosely("-t= --backup-dir=", &args).unwrap();
    assert_eq!(parsed.value("-t"), Some(&word("to")));
    assert_eq!(parsed.operands, [&word("a"), &word("b")]);
    assert!(Parsed::read("-t= --backup-dir=", &args).is_none());
}
