//! The commands that a person types.

use branchrule_tests::Home;

use crate::timing::{Subject, compare, with_branches};

pub(crate) fn others() {
    let home = with_branches("sam/task-", 120, "branchrule install");
    let listing = Subject::new(&home, "git branch");
    for command in [
        "check",
        "suggest Fix_Login",
        "export github",
        "rename --dry-run",
        "install",
        "doctor",
    ] {
        let ours = Subject::new(&home, &format!("branchrule {command}"));
        compare(&format!("`{command}`"), &ours, "`git branch`", &listing, 40);
    }

    let formats = "formats = ['{type}/{ticket}-{slug}', 'release/{version}']";
    let [plain, with_formats] = ["", formats].map(|keys| {
        let home = Home::default();
        home.write(".branchrule.toml", keys);
        home
    });
    compare(
        "`check` of a good name, under two formats",
        &Subject::new(&with_formats, "branchrule check fix/ENG-1-login"),
        "under the default rule",
        &Subject::new(&plain, "branchrule check fix/login"),
        200,
    );

    let [small, large] = [1000, 10_000].map(|count| with_branches("sam/task-", count, "true"));
    let check = |home| Subject::new(home, "branchrule check --all").failing();
    compare(
        "`check --all` of 10,000",
        &check(&large),
        "of 1,000",
        &check(&small),
        5,
    );

    let [few, many] = [20, 200].map(|count| {
        Home::after(&format!(
            "for n in $(seq {count}); do cp -a . ../app-$n; done"
        ))
    });
    let install = |home| {
        Subject::new(home, "branchrule install --global").after("branchrule uninstall --global")
    };
    compare(
        "`install --global` into 200 repositories",
        &install(&many),
        "20",
        &install(&few),
        3,
    );
    let doctor = |home| Subject::new(home, "branchrule -C .. doctor").with_any_status();
    compare(
        "`doctor` over 200 repositories",
        &doctor(&many),
        "20",
        &doctor(&few),
        3,
    );
}
