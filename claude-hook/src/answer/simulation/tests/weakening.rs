use super::fixture::Fixture;

#[test]
fn a_change_weakens_the_rule_only_where_the_rule_depends_on_it() {
    let (weakens, harmless) = ("weakens", "harmless");
    let cases = [
        ("git config core.hooksPath .husky", weakens),
        ("git config --unset core.hookspath", weakens),
        ("git -C ../epics config core.hooksPath x", weakens),
        ("git -C ../other config branchrule.enabled false", weakens),
        (
            "cd $(mktemp -d); git config set --global core.hooksPath x",
            weakens,
        ),
        ("git -c core.hooksPath=/dev/null push", weakens),
        ("git config hook.branchrule-create.enabled false", weakens),
        ("git config --remove-section hook.branchrule", weakens),
        ("git config rename-section hook.branchrule x.y", weakens),
        ("git -c hook.pre-push.enabled=false push", weakens),
        ("git config hook.branchrule.enabled true", harmless),
        ("git config hook.lint.enabled false", harmless),
        ("git -c branchrule.enabled=0 branch \"$(name)\"", weakens),
        ("env ~/bin/branchrule -C lib uninstall", weakens),
        ("branchrule install --push-only", weakens),
        (
            "git config core.hooksPath; git config branchrule.enabled true",
            harmless,
        ),
        (
            "git -c core.hooksPath=/dev/null commit -m 'branchrule uninstall'",
            harmless,
        ),
        ("git -C ../other config core.hooksPath .husky", harmless),
        (
            "git -C ../other -c core.hooksPath=x branch feat/a",
            harmless,
        ),
        (
            "cd $(mktemp -d); git init; git config core.hooksPath x; branchrule uninstall",
            harmless,
        ),
        (
            "git init ../new; git -C ../new -c core.hooksPath=x switch -c A",
            harmless,
        ),
        (
            "export HOME=$(mktemp -d); git config --global core.hooksPath x",
            harmless,
        ),
        ("git config -f sample.ini core.hooksPath x", harmless),
        ("branchrule install; branchrule uninstall --help", harmless),
    ];
    Fixture::after("").assert_all(&cases, |simulation| {
        simulation
            .weakening
            .map_or("harmless", |_| "weakens")
            .into()
    });
}

#[test]
fn git_writes_the_files_that_it_removes_or_moves_and_not_those_that_it_untracks() {
    let cases = [
        ("git rm -qf .env", ".env"),
        ("git -C lib rm '../.en*' ':!x/.branchrule.toml'", ".env"),
        ("git mv -k .env new", ".env new"),
        (
            "git rm -r --cached .env; git rm -n .env; git mv --dry-run .env x",
            "",
        ),
        (
            "git add .env; git check-ignore .env; git update-index --skip-worktree .env",
            "",
        ),
    ];
    Fixture::after("").assert_all(&cases, |simulation| {
        let paths = simulation.written.into_paths(usize::MAX);
        let names: Vec<_> = paths
            .iter()
            .map(|it| it.file_name().unwrap().to_string_lossy())
            .collect();
        names.join(" ")
    });
}
