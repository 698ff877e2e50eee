//! The batch rename.

use std::fmt::Write;

use branchrule_tests::Home;

use crate::timing::{Subject, compare};

/// Brings back both repositories as [`save`] found them.
pub(crate) const RESTORE: &str =
    "rm -rf .git ../hub.git; cp -a ../saved/app .git; cp -a ../saved/hub ../hub.git; sync";

pub(crate) fn save(home: &Home) {
    home.ok(
        "rm -rf ../saved; mkdir ../saved; cp -a .git ../saved/app; cp -a ../hub.git ../saved/hub",
    );
}

/// Branches with a commit, a reflog and config each.
pub(crate) fn to_rename(count: usize) -> Home {
    let home = Home::default();
    let (mut commits, mut config) = (String::new(), String::new());
    for number in 1..=count {
        write!(
            commits,
            "commit refs/heads/sam/task-{number}\ncommitter Sam <sam@example.com> {number} +0000\n\
             data 8\nfix: it\n\nfrom refs/heads/main\nM 644 inline {number}.rs\ndata 0\n\n"
        )
        .unwrap();
        write!(config, "[branch \"sam/task-{number}\"]\n\tbase = main\n").unwrap();
    }
    assert_eq!(home.feed("git fast-import --quiet", commits).code, 0);
    assert_eq!(home.feed("cat >> .git/config", config).code, 0);
    save(&home);
    home
}

fn rename<'a>(home: &'a Home, flags: &str) -> Subject<'a> {
    Subject::new(home, &format!("branchrule rename {flags}")).after(RESTORE)
}

pub(crate) fn local() {
    let [usual, small, large] = [120, 1000, 10_000].map(to_rename);
    let by_hand = Subject::new(&usual, "bash")
        .given("for n in {1..120}; do git branch -m sam/task-$n fix/task-$n; done")
        .after(RESTORE);
    compare(
        "`rename` of 120",
        &rename(&usual, "--yes"),
        "a `git branch -m` loop",
        &by_hand,
        11,
    );
    let title = format!(
        "`rename` of 10,000{}",
        rename(&large, "--yes").peak_memory()
    );
    compare(
        &title,
        &rename(&large, "--yes"),
        "of 1,000",
        &rename(&small, "--yes"),
        3,
    );

    let one = Subject::new(&usual, "git branch -m sam/task-1 fix/one").after(RESTORE);
    compare(
        "`rename --to`",
        &rename(&usual, "sam/task-1 --to fix/one"),
        "`git branch -m`",
        &one,
        11,
    );
    let undo = Subject::new(&usual, "branchrule rename --undo --yes")
        .after(&format!("{RESTORE}; branchrule rename --yes"));
    compare(
        "`rename --undo` of 120",
        &undo,
        "their `rename`",
        &rename(&usual, "--yes"),
        11,
    );
}

pub(crate) fn remote() {
    let [small, large] = [120, 1200].map(|count| {
        let home = to_rename(count);
        home.ok("git push -qu --all origin");
        save(&home);
        home
    });
    let both_sides = |home| rename(home, "--remote --yes");
    compare(
        "`rename --remote` of 1,200",
        &both_sides(&large),
        "of 120",
        &both_sides(&small),
        3,
    );

    // A teammate's clone, after the branches have moved on the remote.
    let [small_follower, large_follower] = [&small, &large].map(|home| {
        let follower = home.copy();
        follower.ok(&format!("{RESTORE}; branchrule rename --remote --yes; rm -rf .git; cp -a ../saved/app .git; git fetch -qp"));
        save(&follower);
        follower
    });
    let follow = |home| rename(home, "--yes");
    compare(
        "following 1,200 renames",
        &follow(&large_follower),
        "120",
        &follow(&small_follower),
        3,
    );

    for home in [&small, &large] {
        home.ok(&format!(
            "{RESTORE}; parents=$(git for-each-ref --format='-p %(objectname)' 'refs/heads/sam/task-*')
             git reset -q --soft $(git commit-tree -m merge -p main $parents main^{{tree}}); git push -q"
        ));
        save(home);
    }
    let prune = |home| rename(home, "--prune --remote --yes");
    compare(
        "`rename --prune --remote` of 1,200",
        &prune(&large),
        "of 120",
        &prune(&small),
        3,
    );

    let undo = |home| {
        Subject::new(home, "branchrule rename --undo --yes").after(&format!(
            "{RESTORE}; branchrule rename --prune --remote --yes"
        ))
    };
    let title = format!("`rename --undo` of those{}", undo(&large).peak_memory());
    compare(&title, &undo(&large), "of 120", &undo(&small), 3);
}
