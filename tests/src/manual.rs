//! Holding the manual to what the program does. `BRANCHRULE_BLESS=1` rewrites what is stale.

use std::fs;

use snapbox::IntoData;

use crate::home::Home;
use crate::programs::workspace;

/// The content of a file of the project.
#[track_caller]
pub fn project_file(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap()
}

/// Asserts that a file of the project has this content.
#[track_caller]
pub fn assert_current(path: &str, content: &str) {
    if std::env::var_os("BRANCHRULE_BLESS").is_some() {
        fs::write(workspace().join(path), content).unwrap();
    }
    let comparison = snapbox::Assert::new().normalize_paths(false);
    if let Err(difference) =
        comparison.try_eq(Some(&path), content.into(), project_file(path).raw())
    {
        panic!("{difference}\n{path} is stale; run the tests with BRANCHRULE_BLESS=1");
    }
}

/// The fenced blocks of one language on a page.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    for rest in project_file(page)
        .split(&format!("```{language}\n"))
        .skip(1)
    {
        blocks.push(rest.split("```").next().unwrap().into());
    }
    blocks
}

impl Home {
    /// Runs each `$ command` in the `console` blocks of a page, and asserts that the page shows its
    /// output. Each runs in a new shell, which starts in `app`. The pages show an install on a current
    /// git, so with an older one its output is taken as it stands.
    #[track_caller]
    pub fn replay(&self, page: &str) {
        let mut replayed = String::new();
        let mut is_in_block = false;
        let mut is_taken_as_it_stands = false;
        let mut commands = 0;
        for line in project_file(page).lines() {
            if line.starts_with("```") {
                is_in_block = line == "```console";
            } else if is_in_block && !line.starts_with("$ ") && !is_taken_as_it_stands {
                continue;
            }
            replayed += &format!("{line}\n");
            if is_in_block && let Some(command) = line.strip_prefix("$ ") {
                let shown = self.shown(command);
                is_taken_as_it_stands =
                    command.contains("install") && !self.has_only_current_gits();
                if !is_taken_as_it_stands {
                    replayed += &shown;
                }
                commands += 1;
            }
        }
        assert!(commands > 0, "{page} has no transcript");
        assert_current(page, &replayed);
    }

    /// Both streams of a command, without git's own last line after a refusal, which differs between versions.
    pub fn shown(&self, command: &str) -> String {
        let mut shown = String::new();
        for line in self
            .run(&format!("exec 2>&1\n{command}"))
            .out
            .trim_end()
            .lines()
        {
            if !(line.starts_with("fatal: ") && line.contains("hook")) {
                shown += &format!("{}\n", line.trim_end());
            }
        }
        shown
    }
}
