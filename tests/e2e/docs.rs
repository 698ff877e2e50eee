//! The manual and the generated files agree with the program. `BRANCHRULE_BLESS=1` rewrites the generated ones.

use std::fs;
use std::path::PathBuf;

use branchrule_tests::{Home, assert_current, blocks, project_file, workspace};
use regex::Regex;
use serde_json::Value;

use crate::rename::manual_example;

#[test]
fn the_command_reference() {
    let home = Home::default();
    let overview = home.ok("branchrule --help");
    let mut page = format!(
        "# Commands\n\nThis page is generated from `branchrule --help`.\n\n```text\n{overview}\n```\n"
    );
    let listed = Regex::new("(?m)^  ([a-z][a-z-]+)  ").unwrap();
    for found in listed.captures_iter(&overview) {
        let command = &found[1];
        let help = home.ok(&format!("branchrule {command} -h"));
        if help.lines().filter(|line| line.starts_with("  ")).count() > 1 {
            page += &format!("\n## {command}\n\n```text\n{help}\n```\n");
        }
    }
    assert_current("docs/commands.md", &page);
}

#[test]
fn the_schema_and_the_table_of_keys() {
    let schema = Home::default().ok("branchrule schema") + "\n";
    assert_current("branchrule.schema.json", &schema);
    let schema: Value = serde_json::from_str(&schema).unwrap();
    let row = |(key, about): (&String, &Value)| {
        let default = if about["default"].is_null() {
            "none".into()
        } else {
            format!("`{}`", about["default"])
        };
        format!(
            "| `{key}` | {default} | {} |\n",
            about["description"].as_str().unwrap()
        )
    };
    let table: String = schema["properties"]
        .as_object()
        .unwrap()
        .iter()
        .map(row)
        .collect();
    assert!(
        project_file("docs/rule-file.md").contains(&table),
        "docs/rule-file.md lacks:\n{table}"
    );
}

#[test]
fn the_plugin_has_the_entries_that_install_writes_and_the_programs_version() {
    let home = Home::installed();
    assert_current("hooks/hooks.json", &home.read(".claude/settings.json"));
    let plugin: Value = serde_json::from_str(&project_file(".claude-plugin/plugin.json")).unwrap();
    assert_eq!(
        home.ok("branchrule --version"),
        format!("branchrule {}", plugin["version"].as_str().unwrap())
    );
}

#[test]
fn the_picture() {
    let home = manual_example();
    let command = "branchrule rename --dry-run";
    let output = home.shown(&format!("CLICOLOR_FORCE=1 {command}"));
    let screen = format!("\x1b[1;36m$ {command}\x1b[0m\n{output}");
    assert_current(
        "docs/demo.svg",
        &anstyle_svg::Term::new().render_svg(screen.trim_end()),
    );
}

#[test]
fn each_transcript_is_what_the_program_prints() {
    for page in [
        "README.md",
        "docs/ci.md",
        "docs/rename.md",
        "docs/teams.md",
        "docs/shell-commands.md",
        "docs/suggestions.md",
    ] {
        manual_example().replay(page);
    }
}

#[test]
fn each_example_of_a_rule_file_parses() {
    let home = Home::default();
    for text in ["README.md", "docs/rule-file.md", "docs/orca.md"]
        .iter()
        .flat_map(|page| blocks(page, "toml"))
    {
        home.write(".branchrule.toml", &text);
        home.ok("branchrule check main");
    }
}

#[test]
fn each_link_leads_to_a_page_and_a_heading() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let mut pages = vec![
        workspace().join("README.md"),
        workspace().join("CHANGELOG.md"),
    ];
    pages.extend(pages_in("docs"));
    pages.extend(pages_in("docs/dev"));
    let mut dead = Vec::new();
    for page in pages {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = match &found[1] {
                "" => page.clone(),
                relative => page.with_file_name(relative),
            };
            let is_alive = match (fs::read_to_string(target), found.get(2)) {
                (Ok(text), Some(anchor)) => anchors(&text).contains(&anchor.as_str().into()),
                (Ok(_), None) => true,
                (Err(_), _) => false,
            };
            if !is_alive {
                dead.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(workspace().join(folder)).unwrap() {
        pages.push(entry.unwrap().path());
    }
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    pages
}

/// What GitHub calls each heading of a page in a link.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in page.lines().filter(|line| line.starts_with('#')) {
        let mut anchor = heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-");
        anchor.retain(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
        anchors.push(anchor);
    }
    anchors
}
