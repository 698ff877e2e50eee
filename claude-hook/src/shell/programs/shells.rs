//! The command lines of shells.

use branchrule_engine::word::Word;

use crate::shell::dialect::Dialect;
use crate::shell::input::Input;

const POSIX_SHELLS: &[&str] = &["bash", "sh", "zsh", "dash", "ksh", "ash"];

/// A script that a shell is started to run.
pub(crate) struct ShellCall {
    pub(crate) dialect: Dialect,
    pub(crate) script: Word,
    /// `$0` and the positional parameters.
    pub(crate) parameters: Vec<Word>,
    /// Whether it starts under `set -e`.
    pub(crate) exits_on_error: bool,
}

/// The options of `sh` and of its `set`, as far as they change what runs.
#[derive(Default)]
pub(crate) struct ShellOptions {
    /// `-c`
    takes_script_argument: bool,
    /// `-s`
    reads_stdin: bool,
    /// `-n`
    only_checks_syntax: bool,
    /// `-e`
    pub(crate) exits_on_error: bool,
}

impl ShellOptions {
    /// Takes in the leading options, and returns the operands. `None` if there are none, and no
    /// `--` either.
    pub(crate) fn read<'a>(&mut self, args: &'a [Word]) -> Option<&'a [Word]> {
        let mut rest = args.iter();
        loop {
            let operands = rest.as_slice();
            let option = rest.next()?.as_str().unwrap_or_default();
            if option == "--" || option == "-" {
                return Some(rest.as_slice());
            } else if option == "--rcfile" || option == "--init-file" {
                rest.next();
            } else if option.starts_with("--") {
                continue;
            } else if let Some(letters) = option.strip_prefix(['-', '+']) {
                for letter in letters.chars() {
                    self.set(letter, option.starts_with('-'), &mut rest);
                }
            } else {
                return Some(operands);
            }
        }
    }

    fn set(&mut self, letter: char, is_on: bool, rest: &mut std::slice::Iter<'_, Word>) {
        match letter {
            'c' => self.takes_script_argument = true,
            's' => self.reads_stdin = true,
            'n' => self.only_checks_syntax = is_on,
            'e' => self.exits_on_error = is_on,
            'o' | 'O' => match rest.next().and_then(Word::as_str) {
                Some("errexit") => self.exits_on_error = is_on,
                Some("noexec") => self.only_checks_syntax = is_on,
                _ => {}
            },
            _ => {}
        }
    }
}

pub(crate) fn is_shell(program: &str) -> bool {
    POSIX_SHELLS.contains(&program) || is_powershell(program)
}

fn is_powershell(program: &str) -> bool {
    program == "pwsh" || program == "powershell"
}

/// The script that a program would run, and the input that is left for it. `None` if the program
/// is no shell, or its script is in a file.
pub(crate) fn shell_call(
    program: &str,
    args: &[Word],
    stdin: &Input,
) -> Option<(ShellCall, Input)> {
    if is_powershell(program) {
        return powershell_call(args, stdin);
    }
    if !POSIX_SHELLS.contains(&program) {
        return None;
    }
    let mut options = ShellOptions::default();
    let operands = options.read(args).unwrap_or_default();
    if options.only_checks_syntax {
        return None;
    }
    let (script, parameters, stdin) = if options.takes_script_argument {
        let (script, parameters) = operands.split_first()?;
        (script.clone(), parameters.to_vec(), stdin.clone())
    } else if options.reads_stdin {
        let parameters = [&[program.into()], operands].concat();
        (stdin.rest(), parameters, Input::unknown())
    } else if operands.first().is_none_or(|file| file == "/dev/stdin") {
        (stdin.rest(), operands.to_vec(), Input::unknown())
    } else {
        return None;
    };
    let call = ShellCall {
        dialect: Dialect::Bash,
        script,
        parameters,
        exits_on_error: options.exits_on_error,
    };
    Some((call, stdin))
}

fn powershell_call(args: &[Word], stdin: &Input) -> Option<(ShellCall, Input)> {
    let at = args.iter().position(is_command_option)?;
    let call = ShellCall {
        dialect: Dialect::PowerShell,
        script: Word::join(&args[at + 1..], " "),
        parameters: Vec::new(),
        exits_on_error: false,
    };
    Some((call, stdin.clone()))
}

/// Whether this is `-Command` or an abbreviation of it, such as the `-c` of every shell.
pub(crate) fn is_command_option(arg: &Word) -> bool {
    let arg = arg.as_str().unwrap_or_default();
    arg.len() > 1 && "-command".starts_with(&arg.to_lowercase())
}
