//! Work that could grow with the length of the history.

use std::fmt::Write;

use branchrule_tests::Home;
use fastrand::Rng;

use crate::timing::{Subject, builds, compare, install};

/// Puts commits on `main`, each of which edits a line of one of 400 files, with branches all along
/// it. Every other branch was squashed. The oldest starts at the bottom, so a preview reads every commit.
pub(crate) fn long_history(commits: usize, branches: usize) -> Home {
    let home = Home::default();
    let start: usize = home.ok("git log -1 --format=%ct").parse().unwrap();
    let mut rng = Rng::with_seed(1);
    let mut files: Vec<Vec<String>> =
        vec![(0..40).map(|line| format!("line {line}\n")).collect(); 400];
    let mut stream = String::from("reset refs/heads/main\nfrom refs/heads/main^0\n");
    for number in 0..commits {
        let file = rng.usize(..files.len());
        let header = format!(
            "committer Sam <sam@example.com> {} +0000\ndata 5\nWork\n",
            start + number
        );
        let path = format!("src/{}/{file}.rs", file % 20);
        files[file][rng.usize(..40)] = format!("edit {number}\n");
        let content = files[file].concat();
        let spacing = commits / branches;
        if number % spacing == spacing - 1 {
            let own = if (number / spacing).is_multiple_of(2) {
                ""
            } else {
                "more\n"
            };
            let header = header.replace("Work", "Mine");
            write!(
                stream,
                "commit refs/heads/sam/task-{number}\n{header}from :{number}\n\
                 M 644 inline {path}\ndata <<END\n{content}{own}END\n"
            )
            .unwrap();
        }
        write!(
            stream,
            "commit refs/heads/main\nmark :{}\n{header}M 644 inline {path}\ndata <<END\n{content}END\n",
            number + 1
        )
        .unwrap();
    }
    let import = "git fast-import --quiet && git reset -q --hard && git gc -q && git push -q";
    assert_eq!(home.feed(import, stream).code, 0);
    home
}

/// Adds branches of one commit each, which start all along `main`, and squashes every other one into it.
fn add_branches_along(home: &Home, count: usize) {
    let history = home.ok("git rev-list --first-parent HEAD");
    let history: Vec<&str> = history.lines().collect();
    let main = home.ok("git symbolic-ref HEAD");
    let now = home.ok("git log -1 --format=%ct");
    let commit = format!("committer Sam <sam@example.com> {now} +0000\ndata 12\nAdd a thing\n");
    let mut stream = format!("reset {main}\nfrom {}\n", history[0]);
    for number in 0..count {
        let start = history[1 + number * (history.len() - 1) / count];
        let change = format!("M 644 inline things/{number}.rs\ndata <<END\n{number}\nEND\n");
        write!(
            stream,
            "commit refs/heads/sam/task-{number}\n{commit}from {start}\n{change}"
        )
        .unwrap();
        if number % 2 == 0 {
            write!(stream, "commit {main}\n{commit}{change}").unwrap();
        }
    }
    assert_eq!(
        home.feed("git fast-import --quiet && git reset -q --hard", stream)
            .code,
        0
    );
    home.ok("git update-ref $(git rev-parse --symbolic-full-name @{upstream}) HEAD");
}

pub(crate) fn refused_push() {
    let template = long_history(8000, 120);
    template.ok("git switch -qc sam/old main~8000; git commit -q --allow-empty -m 'fix: it'");
    for (build, program) in builds() {
        let home = template.copy();
        install(&home, &program);
        let refused = Subject::new(&home, "git push -q origin sam/old").failing();
        let dry_run = Subject::new(&home, "git push -q --no-verify --dry-run origin sam/old");
        let title = format!("{build}: a refused push of a branch 8,000 commits old");
        compare(
            &title,
            &refused,
            "`git push --no-verify --dry-run`",
            &dry_run,
            60,
        );
    }
}

pub(crate) fn preview() {
    let preview = |home| Subject::new(home, "branchrule rename --dry-run");
    let (small, large) = (long_history(8000, 120), long_history(80_000, 1200));
    let title = format!(
        "a preview of 1,200 branches on 80,000 commits{}",
        preview(&large).peak_memory()
    );
    compare(
        &title,
        &preview(&large),
        "a tenth of both",
        &preview(&small),
        5,
    );

    if let Some(home) = real_history() {
        let commits = home.ok("git rev-list --count HEAD");
        compare(
            &format!("a preview of 120 branches on {commits} real commits"),
            &Subject::new(&home, "branchrule rename --dry-run"),
            "`git branch --merged`",
            &Subject::new(&home, "git branch --merged"),
            5,
        );
    }
}

/// A clone of `BRANCHRULE_HISTORY`, with 120 branches added.
pub(crate) fn real_history() -> Option<Home> {
    let source = std::env::var("BRANCHRULE_HISTORY").ok()?;
    let home = Home::after(&format!("cd ..; rm -rf app; git clone -q '{source}' app"));
    add_branches_along(&home, 120);
    Some(home)
}
