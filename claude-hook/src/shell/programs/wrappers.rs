//! Programs that start the command in their arguments, such as `env` and `sudo`.

use branchrule_engine::args::{Parsed, Table};
use branchrule_engine::word::Word;

const ENV: Table = "-i|--ignore-environment -u|--unset= -C|--chdir= -S|--split-string= -v|--debug";

const FLOCK: Table = "-s|--shared -x|-e|--exclusive -n|--nonblock -o|--close -w|--timeout=";

const SUDO: Table = "
    -u|--user= -g|--group= -D|--chdir= -p|--prompt= -E --preserve-env? -H -n|--non-interactive
    -A -S -b -k -i -s";

const TIME: Table =
    "-p|--portability -f|--format= -o|--output= -a|--append -v|--verbose -q|--quiet -l";

const TIMEOUT: Table =
    "-k|--kill-after= -s|--signal= -p|--preserve-status -f|--foreground -v|--verbose";

const XARGS: Table = "
    -I= -i|--replace? -0|--null -r|--no-run-if-empty -t|--verbose -n|--max-args= -L= -s|--max-chars=
    -P|--max-procs= -d|--delimiter= -a|--arg-file= -x|--exit";

/// Each with the options with which it runs a command. With any other it does not, as in `command -v`.
const WRAPPERS: &[(&str, Table)] = &[
    ("builtin", ""),
    ("caffeinate", "-d -i -m -s -u -t= -w="),
    ("command", "-p"),
    ("doas", "-n -u="),
    ("env", ENV),
    ("exec", "-c -l -a="),
    ("flock", FLOCK),
    ("gtimeout", TIMEOUT),
    ("ionice", "-c|--class= -n|--classdata= -t|--ignore"),
    ("nice", "-n|--adjustment= -0 -1 -2 -3 -4 -5 -6 -7 -8 -9"),
    ("nocorrect", ""),
    ("noglob", ""),
    ("nohup", ""),
    ("rtk", "-v|--verbose -u|--ultra-compact --skip-env"),
    ("setsid", "-c|--ctty -f|--fork -w|--wait"),
    ("stdbuf", "-i|--input= -o|--output= -e|--error="),
    ("sudo", SUDO),
    ("time", TIME),
    ("timeout", TIMEOUT),
    ("xargs", XARGS),
];

/// The command that a wrapper starts.
pub(crate) struct WrappedCommand {
    pub(crate) command: Vec<Word>,
    /// The variables that are set for it.
    pub(crate) settings: Vec<(Word, Word)>,
    /// Where it starts, if not in the wrapper's own folder.
    pub(crate) folder: Option<Word>,
}

pub(crate) fn is_wrapper(program: &str) -> bool {
    WRAPPERS.iter().any(|(name, _)| *name == program)
}

/// What a program would start. `None` if it is no wrapper, or these options make it start nothing.
pub(crate) fn unwrap(program: &str, args: &[Word]) -> Option<WrappedCommand> {
    let (_, options) = WRAPPERS.iter().find(|(name, _)| *name == program)?;
    let parsed = Parsed::read_leading(options, args)?;

    let mut words = Vec::new();
    if let Some(line) = parsed.value("--split-string") {
        let split = shlex::split(line.as_str()?)?;
        words.extend(split.iter().map(|word| Word::from(word.as_str())));
    }
    words.extend(parsed.operands.iter().copied().cloned());
    match (program, words.first().map(Word::as_str)) {
        ("xargs", _) => add_input_of_xargs(&mut words, &parsed),
        // The first operand of these is not yet the command.
        ("flock" | "timeout" | "gtimeout", Some(_))
        | ("env", Some(Some("-")))
        | ("rtk", Some(Some("proxy"))) => {
            words.remove(0);
        }
        _ => {}
    }

    let settings: Vec<_> = words
        .iter()
        .map_while(|word| word.split_once("="))
        .collect();
    Some(WrappedCommand {
        command: words.split_off(settings.len()),
        settings,
        folder: parsed.value("--chdir").cloned(),
    })
}

fn add_input_of_xargs(words: &mut Vec<Word>, parsed: &Parsed<'_>) {
    let given = parsed.value("-I").or(parsed.value("--replace"));
    let default = parsed.has("--replace").then_some("{}");
    match given.and_then(Word::as_str).or(default) {
        None | Some("") => words.push(Word::unknown()),
        Some(mark) => {
            for word in words {
                *word = word.replace(mark, &Word::computed_by(mark));
            }
        }
    }
}

/// The command of each `-exec` and `-execdir`.
pub(crate) fn commands_of_find(args: &[Word]) -> Vec<Vec<Word>> {
    let found_file = Word::computed_by("{}");
    let mut commands = Vec::new();
    for action in args
        .split(|arg| arg == "-exec" || arg == "-execdir")
        .skip(1)
    {
        let words = action.iter().take_while(|arg| *arg != ";" && *arg != "+");
        commands.push(words.map(|word| word.replace("{}", &found_file)).collect());
    }
    commands
}
