//! One reader for option grammars like git's: bundled, attached, abbreviated, negated, and after
//! the operands.

use crate::word::Word;

/// A command's options, separated by white space.
///
/// An option is its spellings joined by `|`, the last of which is its key. A final `=` means that it
/// takes a value, and a final `?` that it takes one only when attached.
pub type Table = &'static str;

/// A command line, split by a [`Table`].
#[derive(Debug, Default)]
pub struct Parsed<'a> {
    options: Vec<GivenOption>,
    /// The arguments that are not options, in order.
    pub operands: Vec<&'a Word>,
    /// How many operands came before `--`, if that was given.
    pub before_dashes: Option<usize>,
}

/// One option on a command line.
#[derive(Debug)]
struct GivenOption {
    key: &'static str,
    is_negated: bool,
    value: Option<Word>,
}

/// One option of a [`Table`].
#[derive(Clone, Copy, PartialEq)]
struct OptionSpec(&'static str);

impl OptionSpec {
    /// Stands for a long option that a partial table leaves out.
    const UNLISTED_LONG: Self = Self("--?");

    fn spellings(self) -> impl DoubleEndedIterator<Item = &'static str> {
        self.0.trim_end_matches(['=', '?']).split('|')
    }

    fn key(self) -> &'static str {
        self.spellings().next_back().unwrap_or_default()
    }

    fn needs_value(self) -> bool {
        self.0.ends_with('=')
    }

    fn takes_value(self) -> bool {
        self.0.ends_with(['=', '?'])
    }
}

/// The arguments that are yet to be read.
type Rest<'a> = std::slice::Iter<'a, Word>;

/// Where a program looks for its options.
#[derive(Clone, Copy, PartialEq)]
enum OptionPosition {
    Anywhere,
    BeforeOperands,
}

/// A [`Table`], and how much of a program's options it lists.
#[derive(Clone, Copy)]
enum Grammar {
    Complete(Table),
    /// Any other option is taken to have no value.
    Partial(Table),
}

impl<'a> Parsed<'a> {
    /// Reads options wherever they stand. `None` if the program would print its usage and not run.
    pub fn read(table: Table, args: &'a [Word]) -> Option<Self> {
        Self::read_by(Grammar::Complete(table), OptionPosition::Anywhere, args)
    }

    /// Reads options up to the first operand, as a program that runs another does.
    pub fn read_leading(table: Table, args: &'a [Word]) -> Option<Self> {
        Self::read_by(
            Grammar::Complete(table),
            OptionPosition::BeforeOperands,
            args,
        )
    }

    /// Like [`Self::read`], for a program whose options differ between systems. The table lists
    /// those that matter or take a value, and any other is passed over.
    pub fn read_loosely(table: Table, args: &'a [Word]) -> Option<Self> {
        Self::read_by(Grammar::Partial(table), OptionPosition::Anywhere, args)
    }

    /// Like [`Self::read_loosely`], up to the first operand.
    pub fn read_leading_loosely(table: Table, args: &'a [Word]) -> Option<Self> {
        Self::read_by(
            Grammar::Partial(table),
            OptionPosition::BeforeOperands,
            args,
        )
    }

    fn read_by(grammar: Grammar, position: OptionPosition, args: &'a [Word]) -> Option<Self> {
        let mut parsed = Self::default();
        let mut rest = args.iter();
        while let Some(arg) = rest.next() {
            if arg == "--" {
                parsed.before_dashes = Some(parsed.operands.len());
                break;
            } else if arg == "--end-of-options" {
                break;
            } else if let Some(long) = arg.strip_prefix("--") {
                parsed.options.push(read_long(grammar, long, &mut rest)?);
            } else if let Some(bundle) = arg.strip_prefix("-")
                && !bundle.is_empty()
            {
                parsed
                    .options
                    .extend(read_bundle(grammar, &bundle, &mut rest)?);
            } else {
                parsed.operands.push(arg);
                if position == OptionPosition::BeforeOperands {
                    break;
                }
            }
        }
        parsed.operands.extend(rest);
        Some(parsed)
    }

    fn last(&self, key: &str) -> Option<&GivenOption> {
        self.options.iter().rfind(|given| given.key == key)
    }

    /// Whether the option was given, and not taken back by a later `--no-`.
    pub fn has(&self, key: &str) -> bool {
        self.last(key).is_some_and(|given| !given.is_negated)
    }

    /// Whether any of the options holds.
    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.has(key))
    }

    /// Whether the option was given, with or without `--no-`.
    pub fn mentions(&self, key: &str) -> bool {
        self.last(key).is_some()
    }

    /// The option's last value.
    pub fn value(&self, key: &str) -> Option<&Word> {
        self.last(key)?.value.as_ref()
    }

    /// All the option's values, in order.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &Word> {
        let given = self.options.iter().filter(move |given| given.key == key);
        given.filter_map(|given| given.value.as_ref())
    }

    /// The operand at this position.
    pub fn operand(&self, index: usize) -> Option<&'a Word> {
        self.operands.get(index).copied()
    }
}

/// Reads `--name`, `--name=VALUE` or `--name VALUE`, from after the dashes.
fn read_long(grammar: Grammar, arg: Word, rest: &mut Rest<'_>) -> Option<GivenOption> {
    let (name, mut value) = match arg.split_once("=") {
        Some((name, value)) => (name, Some(value)),
        None => (arg, None),
    };
    let (row, is_negated) = match grammar {
        Grammar::Complete(table) => find_long(table, name.as_str()?)?,
        Grammar::Partial(table) => {
            let listed = find_exactly(table, &format!("--{name}"));
            (listed.unwrap_or(OptionSpec::UNLISTED_LONG), false)
        }
    };
    if value.is_some() && (is_negated || !row.takes_value()) {
        return None;
    }
    if value.is_none() && row.needs_value() && !is_negated {
        value = Some(rest.next()?.clone());
    }
    Some(GivenOption {
        key: row.key(),
        is_negated,
        value,
    })
}

/// Reads short options such as `-qb NAME` or `-qbNAME`, from after the dash.
fn read_bundle(grammar: Grammar, bundle: &Word, rest: &mut Rest<'_>) -> Option<Vec<GivenOption>> {
    let (Grammar::Complete(table) | Grammar::Partial(table)) = grammar;
    let is_complete = matches!(grammar, Grammar::Complete(_));
    let mut options = Vec::new();
    for (at, &letter) in bundle.known_start().iter().enumerate() {
        let Some(row) = find_exactly(table, &format!("-{}", char::from(letter))) else {
            if is_complete {
                return None;
            }
            continue;
        };
        let mut given = GivenOption {
            key: row.key(),
            is_negated: false,
            value: None,
        };
        if !row.takes_value() {
            options.push(given);
            continue;
        }
        let attached = bundle.after(at + 1);
        if !attached.is_empty() {
            given.value = Some(attached);
        } else if row.needs_value() {
            given.value = Some(rest.next()?.clone());
        }
        options.push(given);
        return Some(options);
    }
    if is_complete && bundle.known().is_none() {
        return None;
    }
    Some(options)
}

fn rows(table: Table) -> impl Iterator<Item = OptionSpec> {
    table.split_ascii_whitespace().map(OptionSpec)
}

fn find_exactly(table: Table, option: &str) -> Option<OptionSpec> {
    rows(table).find(|row| row.spellings().any(|spelling| spelling == option))
}

/// The option that a name spells or, failing that, the only one that it abbreviates, and whether
/// the name negates it.
fn find_long(table: Table, name: &str) -> Option<(OptionSpec, bool)> {
    let mut readings = vec![(name, false)];
    if let Some(positive) = name.strip_prefix("no-") {
        readings.push((positive, true));
    }
    let mut abbreviated = Vec::new();
    for (name, is_negated) in readings {
        for row in rows(table) {
            for long in row
                .spellings()
                .filter_map(|spelling| spelling.strip_prefix("--"))
            {
                if long == name {
                    return Some((row, is_negated));
                }
                if long.starts_with(name) && !abbreviated.contains(&(row, is_negated)) {
                    abbreviated.push((row, is_negated));
                }
            }
        }
    }
    match abbreviated[..] {
        [only] => Some(only),
        _ => None,
    }
}
