//! The list of commands in `branchrule --help`, in groups. clap itself has one heading for all.

use clap::Command;

const GROUPS: &[(&str, &[&str])] = &[
    ("Everyday commands", &["new", "suggest", "check", "rename"]),
    ("Setting up", &["install", "doctor", "uninstall"]),
    (
        "Now and then",
        &[
            "explain",
            "export",
            "hooks-path",
            "completions",
            "man",
            "schema",
        ],
    ),
    (
        "Run by git and by agents",
        &["git-hook", "claude-hook", "agent-hook"],
    ),
];

pub(super) fn with_groups(command: Command) -> Command {
    let heading = *command.get_styles().get_header();
    let literal = *command.get_styles().get_literal();
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{heading}{title}:{heading:#}\n");
        for name in *names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.expect("each listed command exists, and has a summary");
            list += &format!("  {literal}{name:11}{literal:#}  {about}\n");
        }
        list += "\n";
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}\
         {heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::commands::Cli;

    #[test]
    fn each_command_is_in_a_group() {
        for command in Cli::command().get_subcommands() {
            let name = command.get_name();
            assert!(
                GROUPS.iter().any(|(_, names)| names.contains(&name)),
                "{name}"
            );
        }
    }
}
