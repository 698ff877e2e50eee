//! Reading the entries of earlier releases, so that `install` can replace them and keep their options.

use branchrule_engine::repo::Scope;

use super::arguments::Arguments;
use super::script;

/// How each line of 0.1.0 starts. A user could have written that too, so the whole text is compared.
const FIND: &str = r#"PATH="$PATH:$HOME/.cargo/bin"; command -v branchrule >/dev/null"#;

/// What stands between [`FIND`] and the program, and what follows the program's arguments.
const FORMS: &[(&str, &str)] = &[
    (" || exit 0; exec ", ""),
    (
        " || { echo 'branchrule is not installed' >&2; exit 2; }; exec ",
        "",
    ),
    (" && exec ", "; echo {}"),
    (" && ", "; exit 0"),
    (
        " && exec ",
        "; told=$(git rev-parse --git-common-dir 2>/dev/null)/branchrule-told && \
         mkdir \"$told\" 2>/dev/null && echo '{\"systemMessage\":\"This repository checks branch \
         names with branchrule, which is not installed. Run `cargo install --locked --path cli` in \
         a checkout of branchrule, then `branchrule install` here.\"}'; exit 0",
    ),
];

/// The arguments in a line of 0.1.0, or in one that 0.2.0 wrote for Claude Code.
pub(super) fn arguments(line: &str) -> Option<Arguments> {
    if let Some(rest) = line.strip_prefix(script::EITHER_SHELL) {
        let (_, arguments) = rest.split_once("; exec branchrule claude-hook")?;
        return Arguments::from_spelling(arguments.strip_suffix('\'')?);
    }
    for (before, after) in FORMS {
        for subcommand in script::SUBCOMMANDS {
            let start = format!("{FIND}{before}branchrule {subcommand}");
            if let Some(text) = line
                .strip_prefix(&start)
                .and_then(|rest| rest.strip_suffix(after))
                && let Some(arguments) = Arguments::from_spelling(text)
                && is_spelling(text, &arguments)
            {
                return Some(arguments);
            }
        }
    }
    None
}

/// Whether the text is those arguments and nothing more. Only a formatter is free text.
fn is_spelling(text: &str, arguments: &Arguments) -> bool {
    let scope = if arguments.scope == Scope::Global {
        " --global"
    } else {
        ""
    };
    match arguments.formatter {
        Some(_) => text.starts_with(&format!("{scope} --formatter ")),
        None => text == scope,
    }
}
