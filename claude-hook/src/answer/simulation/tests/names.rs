use super::fixture::Fixture;

#[test]
fn a_name_is_judged_after_the_steps_before_it() {
    Fixture::after("").assert_blocks(&[
        ("git branch feat/a; git branch A; git push origin A", "A"),
        (
            "git checkout -B Local; git switch -c Theirs; git branch 'a b'",
            "",
        ),
        ("git branch -D Local && git branch Local", "Local"),
        ("git branch -m Ghost A; git switch -d; git branch -m B", ""),
        (
            "git start A; git script B; git config alias.x branch; git x C",
            "A B C",
        ),
        (
            "git -c alias.a=b -c alias.b=a a; git -c alias.c='!git c' c; git branch A",
            "A",
        ),
        ("git stash export --to-ref refs/heads/A", "A"),
        (
            "git fetch && git checkout -t origin/New && git branch A origin/New",
            "A",
        ),
        (
            "git remote add fork url && git fetch fork && git switch -c New fork/New",
            "",
        ),
        ("git fetch origin 'refs/heads/*:refs/heads/me/*'", "me/…"),
        ("gh issue develop 3 -cn A; gh issue develop 3 --list", "A"),
        ("gh -R a/b issue develop 3 --worktree w", "3-issue-title"),
        (
            "gh issue develop https://x.test/a/b/issues/4",
            "4-issue-title",
        ),
        ("noglob git branch A; nocorrect noglob git branch B", "A B"),
    ]);
}

#[test]
fn a_name_is_judged_by_the_repository_that_it_would_appear_in() {
    Fixture::after("git -C ../other config branchrule.enabled false").assert_blocks(&[
        (
            "cd ../epics; git branch epic/a; git branch feat/b",
            "feat/b",
        ),
        (
            "git -C ../epics branch epic/a; GIT_DIR=../epics/.git git branch epic/b",
            "",
        ),
        (
            "git -C ../nowhere branch A; git -C ../other branch B; git -C .. branch C",
            "",
        ),
        (
            "cd \"$(git rev-parse --show-toplevel)\" && git branch A",
            "A",
        ),
        (
            "git worktree add -b feat/a ../tree && cd ../tree && git branch A",
            "A",
        ),
        (
            "git clone https://example.com/x.git && cd x && git branch A",
            "A",
        ),
        ("gh repo clone team/x ../x && git -C ../x branch A", "A"),
    ]);
}

#[test]
fn any_name_passes_in_a_scratch_repository() {
    let work =
        "git commit -m x && git checkout -b A && git worktree add ../B && git -C ../B branch C";
    let fixture = Fixture::after("");
    for start in [
        "cd \"$(mktemp -d)\" && git init",
        "d=$(mktemp -d); git init -q $d/r; cd \"${d}/r\"",
        "mkdir ../t-$$ && git -C ../t-$$ init && cd ../t-$$/lib/..",
        "new() { git init \"$1\"; }; new $SCRATCH; cd $SCRATCH",
        "git init ../new && cd ../new",
        "cd lib && git init",
        "rm -rf ../other; mkdir ../other; cd ../other; git init",
        "d=$(mktemp -d); cp -r . $d; cd $d",
        "git clone . ../copy; cd ../copy",
        "export GIT_DIR=$(mktemp -d); git init",
        "git init --bare ../b.git; git clone ../b.git ../c; cd ../c; git push origin HEAD:D",
    ] {
        fixture.assert_blocks(&[(&format!("{start} && {work}"), "")]);
    }
}

#[test]
fn a_scratch_repository_lets_nothing_else_pass() {
    Fixture::after("").assert_blocks(&[
        ("git init && git branch A", "A"),
        ("git -C .. init && git branch A", "A"),
        ("(cd \"$(mktemp -d)\" && git init); git branch A", "A"),
        ("cd $SCRATCH; git init; cd $PROJECT; git branch A", "A"),
        (
            "d=$(mktemp -d); git worktree add -d $d; git -C $d branch A",
            "A",
        ),
        (
            "git clone ../hub.git ../c; cd ../c; git switch -c A; git push origin A",
            "A",
        ),
        (
            "git init --bare ../b; git push ../b HEAD:A; git push origin HEAD:B",
            "B",
        ),
    ]);
}

#[test]
fn a_push_is_judged_by_the_names_that_it_gives() {
    Fixture::after("").assert_blocks(&[
        (
            "git push origin Local HEAD:A main:refs/heads/B",
            "Local A B",
        ),
        (
            "git push origin HEAD:Theirs v1 v1:A :B Ghost; git push --mirror",
            "",
        ),
        ("git push --all", "Local"),
        (
            "git fetch && git checkout --track origin/New && git push origin New",
            "",
        ),
        (
            "git fetch && git switch -c feat/a origin/New && git push origin HEAD:New HEAD:A",
            "A",
        ),
        ("git fetch origin New:New && git push origin New", ""),
        ("git fetch origin Local; git push origin Local", "Local"),
        ("git switch Local; git push", ""),
        (
            "git switch Local; git -c push.default=current push",
            "Local",
        ),
        (
            "git switch Local; git checkout .env; git push -u origin HEAD",
            "Local",
        ),
        (
            "git switch Local; git branch -m feat/a; git push -u origin HEAD",
            "",
        ),
        (
            "git switch Local; git branch -m \"$(current)\" feat/a; git push -u origin HEAD",
            "",
        ),
        ("git switch Local; ./tidy.sh; git push origin HEAD", ""),
        (
            "git switch Local; branchrule -C . rename; git push origin HEAD",
            "",
        ),
        (
            "git switch Local; . venv/activate; git commit; git push origin HEAD",
            "Local",
        ),
    ]);
}

#[test]
fn a_first_push_passes() {
    Fixture::after("git remote remove origin; git init -q --bare ../empty.git").assert_blocks(&[
        ("git push ../empty.git Local", ""),
        (
            "git remote add origin https://example.com/x && git push origin Local",
            "",
        ),
        ("git push ../hub.git Local", "Local"),
    ]);
}

#[test]
fn a_computed_name_fails_only_by_its_known_part_and_keeps_the_rest_in_the_advice() {
    let cases = [
        (
            "git branch \"$(name)\"; git branch $KIND/a; git branch fix/$RANDOM",
            "",
        ),
        ("git branch me/issue-${N}-login", "feat/issue-${N}-login"),
        ("N=$(next); git branch \"Fix/${N}_Login\"", "fix/${N}-login"),
        (
            "git push origin HEAD:me/try-$(date +%s)",
            "feat/try-$(date +%s)",
        ),
        ("git branch me/x; git branch X", "feat/x feat/x-2"),
    ];
    Fixture::after("").assert_all(&cases, |simulation| {
        let names: Vec<_> = simulation
            .branches
            .iter()
            .filter_map(|it| it.suggestion.clone()?.into_name())
            .collect();
        names.join(" ")
    });
}

#[test]
fn a_repository_that_cannot_be_read_is_an_error_only_where_a_name_depends_on_it() {
    let cases = [
        ("git -C ../other commit; git -C ../other fsck", "0 judged"),
        (
            "git -C ../other branch A; git branch B",
            "1 judged, and an error",
        ),
    ];
    Fixture::after("echo '[broken' >> ../other/.git/config").assert_all(&cases, |simulation| {
        let error = simulation.error.map_or("", |_| ", and an error");
        format!("{} judged{error}", simulation.branches.len())
    });
}
