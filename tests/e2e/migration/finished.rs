//! Which branches `--prune` takes for finished.

use std::collections::BTreeSet;

use branchrule_tests::{Home, names};

use super::COMMITS;

/// A case makes the branch `me/NAME` with `start`, and works in the file `$f`, of twelve lines.
const STEPS: &str = r#"
    start() { git switch -qc me/$f; }
    main() { git switch -q main; }
    squash() { main; git merge -q --squash me/$f > /dev/null; git commit -qm Squash; }
    pick() { main; git cherry-pick "$@" > /dev/null; }
    revert() { git revert --no-edit "$1" > /dev/null; }
"#;

#[rustfmt::skip]
const FINISHED: &[(&str, &str)] = &[
    ("merged", "start; edit $f s/^2/x/; main; git merge -q --no-ff --no-edit me/$f"),
    ("squashed", "start; edit $f s/^2/x/; add $f.new; git rm -q notes.txt; git commit -qm rm; squash"),
    ("beside-others", "start; edit $f s/^2/x/; main; edit $f s/^8/y/; squash; edit $f s/^5/z/"),
    ("edited-since", "start; edit $f s/^2/x/; add $f.new; main; edit $f s/^8/y/; squash; edit $f s/x/z/; edit $f.new s/e/E/"),
    ("rebased", "start; edit $f s/^2/x/; edit $f s/x/y/; main; edit $f s/^8/w/; pick ..me/$f; edit $f s/y/z/"),
    ("caught-up", "start; edit $f s/^2/x/; squash; git switch -q me/$f; git merge -q --no-edit main"),
    ("kept-up", "start; edit $f s/^2/x/; main; edit $f s/^8/y/; git switch -q me/$f; git merge -q --no-edit main; edit $f s/y/w/; squash; edit $f s/x/z/"),
    ("took-back", "start; add $f.key; edit $f s/^2/x/; git rm -q $f.key; git commit -qm rm; squash; edit $f s/x/z/"),
    ("in-parts", "start; edit $f s/^2/x/; squash; edit $f s/x/z/; git switch -q me/$f; edit $f s/^8/y/; pick me/$f"),
    ("landed-again", "start; edit $f s/^2/x/; squash; revert HEAD; revert HEAD; edit $f s/x/y/"),
];

#[rustfmt::skip]
const UNFINISHED: &[(&str, &str)] = &[
    ("open", "start; edit $f s/^2/x/"),
    ("empty", "start; git commit -q --allow-empty -m plan"),
    ("went-on", "start; edit $f s/^2/x/; squash; git switch -q me/$f; edit $f s/^8/y/"),
    ("file-taken-back", "start; add $f.key; edit $f s/^2/x/; squash; git switch -q me/$f; git rm -q $f.key; git commit -qm rm"),
    ("line-taken-back", "start; edit $f 's/^2/x/; s/^8/y/'; squash; edit $f s/y/z/; git switch -q me/$f; edit $f s/y/8/"),
    ("mode-taken-back", "start; chmod +x $f; edit $f s/^2/x/; squash; git switch -q me/$f; chmod -x $f; git commit -qam mode"),
    ("half-picked", "start; edit $f s/^2/x/; edit $f s/^8/y/; pick me/$f"),
    ("reverted", "start; edit $f s/^2/x/; edit $f s/^8/y/; main; edit $f s/^5/w/; pick ..me/$f; revert HEAD~"),
    ("reverted-and-edited", "start; edit $f s/^2/x/; squash; edit $f s/^8/y/; revert HEAD~; edit $f s/^2/z/"),
    ("undone-and-edited", "start; edit $f s/^2/x/; squash; edit $f s/x/2/; edit $f s/^2/z/"),
    ("white-space", "start; edit $f 's/^2/ x/'; main; edit $f 's/^2/  x/'"),
    ("elsewhere", "start; edit $f s/^2/x/; main; edit $f s/^8/x/"),
    ("other-mode", "start; chmod +x $f; edit $f s/^2/x/; main; edit $f s/^2/x/"),
    ("undoes-main", "start; edit $f s/^2/x/; main; edit $f s/^8/y/; git switch -q me/$f; git merge -q --no-edit main; edit $f s/y/8/; main; edit $f s/^2/x/"),
    ("unrelated", "git checkout -q --orphan me/$f; git commit -qm copy"),
];

fn home_with(cases: &[(&str, &str)]) -> Home {
    let mut script = format!("{COMMITS}{STEPS}");
    for (name, _) in cases {
        script += &format!("printf '%s\\n' 1 2 3 4 5 6 7 8 9 10 11 12 > {name}\n");
    }
    script += "git add -A; git commit -qm files\n";
    for (name, steps) in cases {
        script += &format!("f={name}; {steps}; main\n");
    }
    Home::after(&(script + "git push -q"))
}

/// The cases whose branches are left, under any name.
fn left_in(home: &Home, repo: &str, cases: &[(&str, &str)]) -> BTreeSet<String> {
    let mut left = BTreeSet::new();
    for branch in home.branches(repo) {
        if let Some((_, slug)) = branch.split_once('/')
            && cases.iter().any(|(name, _)| *name == slug)
        {
            left.insert(slug.into());
        }
    }
    left
}

#[test]
fn work_that_the_default_branch_has_is_pruned() {
    let home = home_with(FINISHED);
    home.ok("branchrule rename --prune --yes");
    assert_eq!(left_in(&home, "app", FINISHED), names(""));
}

#[test]
fn work_that_it_lacks_in_any_part_is_kept() {
    let home = home_with(UNFINISHED);
    home.ok("branchrule rename --prune --yes");
    let all = UNFINISHED.iter().map(|(name, _)| name.to_string());
    assert_eq!(left_in(&home, "app", UNFINISHED), all.collect());
}

#[test]
fn a_default_branch_that_lacks_a_revert_does_not_hide_it() {
    let cases = [("reverted", "start; edit $f s/^2/x/; squash; revert HEAD")];
    for unpushed in ["", "git commit -q --allow-empty -m unpushed;"] {
        let home = home_with(&cases);
        home.ok(&format!(
            "git reset -q --hard HEAD~; {unpushed} branchrule rename --prune --yes"
        ));
        assert_eq!(left_in(&home, "app", &cases), names("reverted"));
    }
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let cases = [FINISHED[1], FINISHED[3], UNFINISHED[0]];
    let home = home_with(&cases);
    home.ok("git push -q --all; git -C ../hub.git config uploadpack.allowFilter true");
    for (filter, expected) in [
        ("blob:none", "edited-since open"),
        ("tree:0", "squashed edited-since open"),
    ] {
        let count = "git count-objects -v";
        let before = home.ok(&format!(
            "rm -rf ../part; git clone -q --filter={filter} file://$HOME/hub.git ../part; cd ../part
            for name in squashed edited-since open; do git branch -q --no-track you/$name origin/me/$name; done
            {count}"
        ));
        home.ok("cd ../part; branchrule rename --prune --yes");
        assert_eq!(home.ok(&format!("cd ../part; {count}")), before);
        assert_eq!(left_in(&home, "part", &cases), names(expected), "{filter}");
    }
}
