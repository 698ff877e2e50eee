//! The line of shell in an entry. Teams commit it, so it holds no path of one machine, and where
//! the program is missing it must stop nothing.

use branchrule_engine::platform::INSTALL_FOLDERS;

use super::arguments::Arguments;

/// How a line from [`HookCommand::for_either_shell`] starts.
pub(super) const EITHER_SHELL: &str = r"set branchrule_hook -Description \''; ";

const PLAIN_END: &str = "; exit 0";

/// PowerShell takes no bare `exit` after `||`.
const FAIL_CLOSED_END: &str = " || $(exit 2)";

/// What a line may start the program with.
pub(super) const SUBCOMMANDS: &[&str] = &[
    "claude-hook",
    "agent-hook codex",
    "agent-hook cursor",
    "agent-hook gemini",
    "agent-hook copilot",
];

/// The folder in `.git` that shows that a clone has been told how to get the program.
pub(crate) const TOLD_FOLDER: &str = "branchrule-told";

const HOW_TO_GET: &str = "This repository checks branch names with branchrule, which is not installed. \
    Install its wheel, or run cargo install --locked --path cli in a checkout of branchrule. \
    Then run branchrule install here.";

/// The program's subcommand and arguments, such as `agent-hook codex --global`.
pub(super) struct HookCommand(String);

impl HookCommand {
    pub(super) fn new(subcommand: &str, arguments: &Arguments) -> Self {
        Self(format!("{subcommand}{}", arguments.spell()))
    }

    /// Succeeds whatever happens, so the program reports its own failures in its answer.
    ///
    /// PowerShell can run it too: it complains of the first statement on stderr, and goes on.
    pub(super) fn plain(&self) -> String {
        format!("{}{}{PLAIN_END}", plain_start(), self.0)
    }

    /// Like [`Self::plain`], for PowerShell alone. On Windows every app has the user's whole `PATH`.
    pub(super) fn plain_powershell(&self) -> String {
        format!("branchrule {}{PLAIN_END}", self.0)
    }

    /// Exits with 2, which blocks the call, if the program is missing or fails.
    pub(super) fn fail_closed(&self) -> String {
        format!("{}{}{FAIL_CLOSED_END}", plain_start(), self.0)
    }

    /// Like [`Self::plain`], but tells the user once for each clone if the program is missing.
    pub(super) fn with_install_hint(&self) -> String {
        format!("{}{}{}", plain_start(), self.0, install_hint_ending())
    }

    /// A part for PowerShell and a part for sh in one line, for an agent that has one key for both
    /// and cannot take a plain line: Gemini CLI shows the shell's complaints, and Cursor passes the
    /// event to the line's first command in PowerShell and to its last in sh.
    ///
    /// ```text
    /// set branchrule_hook -Description \''; POWERSHELL; exit; '\'; eval 'SH'
    /// ```
    ///
    /// A backslash escapes a quote only in sh. So sh sees one `set` with a quoted word, and then
    /// evaluates its own part. PowerShell puts what is piped in into a variable, runs its own part,
    /// and exits. Neither part may hold a `'`, and Windows PowerShell 5.1 has no `&&` or `||`.
    pub(super) fn for_either_shell(&self, caller: ShellCaller) -> String {
        let command = &self.0;
        let (sh_if_missing, sh_run, powershell_if_missing, status) = match caller {
            ShellCaller::Cursor => (
                "{ echo {}; exit 0; }",
                format!("exec branchrule {command}"),
                "echo \"{}\"; exit 0",
                "$LASTEXITCODE",
            ),
            ShellCaller::Gemini => (
                "exit 0",
                format!("branchrule {command}; exit 0"),
                "exit 0",
                "0",
            ),
        };
        let sh = format!(
            "{}; command -v branchrule >/dev/null || {sh_if_missing}; {sh_run}",
            extend_path()
        );
        let places = folders().join("/branchrule,");
        let run = format!("& $found_at {command}");
        let powershell = format!(
            "$found_at = @(Get-Command branchrule,{places}/branchrule -Type Application -ErrorAction Ignore)[0]; \
             if (!$found_at) {{ {powershell_if_missing} }}; \
             if ($branchrule_hook) {{ $branchrule_hook | {run} }} else {{ {run} }}; exit {status}"
        );
        format!(r"{EITHER_SHELL}{powershell}; '\'; eval '{sh}'")
    }
}

/// Who runs a line from [`HookCommand::for_either_shell`].
#[derive(Clone, Copy)]
pub(super) enum ShellCaller {
    /// It blocks a command unless the line prints JSON.
    Cursor,
    /// It blocks a call on any status but 0 and 1.
    Gemini,
}

/// Whether [`HookCommand`] wrote a line.
pub(super) fn is_own(line: &str) -> bool {
    line.starts_with(EITHER_SHELL) || plain_arguments(line).is_some()
}

/// The arguments in a plain line. A user's own line may start in the same way, so all of it is read.
pub(super) fn plain_arguments(line: &str) -> Option<Arguments> {
    let rest = line.strip_prefix(&plain_start())?;
    let command = [&install_hint_ending(), PLAIN_END, FAIL_CLOSED_END]
        .into_iter()
        .find_map(|end| rest.strip_suffix(end))?;
    let arguments = SUBCOMMANDS.iter().find_map(|it| command.strip_prefix(it))?;
    Arguments::from_spelling(arguments)
}

/// Tells the user once for each clone if the program is missing. It has a shell of its own, so that
/// PowerShell need not parse it.
fn install_hint_ending() -> String {
    let tell = format!(
        "! command -v branchrule >/dev/null && dir=$(git rev-parse --git-common-dir) && \
         mkdir \"$dir/{TOLD_FOLDER}\" && echo \"$0\""
    );
    let message = format!("{{\"systemMessage\": \"{HOW_TO_GET}\"}}");
    format!("; sh -c '{tell}' '{message}'{PLAIN_END}")
}

fn plain_start() -> String {
    format!("{}; branchrule ", extend_path())
}

/// An empty item of `PATH` would stand for the current folder, whose files came with a clone.
/// PowerShell cannot parse `$PATH:`, and Gemini CLI would paste the value of `${PATH:-...}` in.
fn extend_path() -> String {
    format!("PATH=${{PATH:=/bin}}:{}", folders().join(":"))
}

fn folders() -> Vec<String> {
    let with_tilde = |folder: &&str| folder.replace("$HOME", "~");
    INSTALL_FOLDERS.iter().map(with_tilde).collect()
}
