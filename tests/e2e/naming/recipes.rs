//! The manual's pages on the rule do what they say.

use branchrule_tests::{Home, project_file};

/// What stands between a start and the next end in a text.
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap();
    rest.split_once(end).unwrap().0
}

fn listed_names<'a>(recipe: &'a str, label: &str) -> Vec<&'a str> {
    let list = between(recipe, &format!("- {label}: `"), "`\n");
    list.split("`, `").collect()
}

#[track_caller]
fn follow_recipe(title: &str) {
    let page = project_file("docs/recipes.md") + "\n## ";
    let recipe = between(&page, &format!("\n## {title}\n"), "\n## ");
    let home = Home::default();
    home.write(".branchrule.toml", between(recipe, "```toml\n", "```"));

    let exported = regex::Regex::new(&home.ok("branchrule export gitlab")).unwrap();
    for (label, code) in [("Passes", 0), ("Refused", 1)] {
        for name in listed_names(recipe, label) {
            let run = home.run(&format!("branchrule check {name}"));
            assert_eq!(run.code, code, "{run}");
            assert_eq!(exported.is_match(name), code == 0, "{name}");
        }
    }

    let transcript = between(recipe, "```console\n", "```");
    let mut replayed = String::new();
    for command in transcript.lines().filter_map(|it| it.strip_prefix("$ ")) {
        replayed += &format!("$ {command}\n{}", home.shown(command));
    }
    assert_eq!(replayed, transcript);
}

#[test]
fn jira() {
    follow_recipe("Jira");
}

#[test]
fn linear() {
    follow_recipe("Linear");
}

#[test]
fn github_issues() {
    follow_recipe("GitHub issues");
}

#[test]
fn a_users_name_first() {
    follow_recipe("A user's name first");
}

#[test]
fn conventional_branch() {
    follow_recipe("Conventional Branch");
}

#[test]
fn git_flow() {
    follow_recipe("git-flow");
}
