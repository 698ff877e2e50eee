//! The arguments with which an entry starts the hook: written by `install`, read by the hook.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};
use branchrule_engine::repo::Scope;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// What sh or PowerShell would not pass on as it is from between double quotes.
const SPECIAL: &AsciiSet = &CONTROLS.add(b'"').add(b'$').add(b'`').add(b'\\').add(b'%');

/// What follows `claude-hook` or `agent-hook NAME`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    /// Whose install the entry belongs to.
    pub scope: Scope,
    /// The command to run on an edited file, if this is the formatter's entry.
    pub formatter: Option<String>,
}

impl Arguments {
    /// Reads them from a command line.
    pub fn parse(words: &[OsString]) -> Result<Self> {
        let mut arguments = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut command = || {
                let command = words.next().and_then(|command| command.to_str());
                command.context("--formatter needs a command")
            };
            match word.to_str() {
                Some("--global") => arguments.scope = Scope::Global,
                Some("--formatter") => arguments.formatter = Some(command()?.into()),
                Some("--encoded-formatter") => {
                    let decoded = percent_decode_str(command()?).decode_utf8()?;
                    arguments.formatter = Some(decoded.into());
                }
                _ => bail!(
                    "unknown argument `{}`; is the entry from a newer branchrule?",
                    word.display()
                ),
            }
        }
        Ok(arguments)
    }

    /// Spells them so that sh and PowerShell read the same words, with a space before each.
    ///
    /// The two shells share no way to escape a character, so a formatter that needs one is encoded.
    pub(crate) fn spell(&self) -> String {
        let mut text = String::new();
        if self.scope == Scope::Global {
            text.push_str(" --global");
        }
        let Some(formatter) = &self.formatter else {
            return text;
        };
        let encoded = utf8_percent_encode(formatter, SPECIAL).to_string();
        if encoded == *formatter {
            return format!("{text} --formatter \"{formatter}\"");
        }
        format!("{text} --encoded-formatter \"{encoded}\"")
    }

    /// Reads them from the end of a line of sh.
    pub(crate) fn from_spelling(text: &str) -> Option<Self> {
        let words: Vec<OsString> = shlex::split(text)?
            .into_iter()
            .map(OsString::from)
            .collect();
        Self::parse(&words).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formatter_comes_back_as_it_was_and_is_never_code() {
        for formatter in [
            "npx prettier --write",
            "fmt 'a b' \"$HOME\" `x` \\ %41",
            "é’\n#>",
        ] {
            let arguments = Arguments {
                scope: Scope::Global,
                formatter: Some(formatter.into()),
            };
            let text = arguments.spell();
            assert!(
                text.is_ascii() && !text.contains(['$', '`', '\\', '\n']),
                "{text}"
            );
            assert_eq!(Arguments::from_spelling(&text), Some(arguments));
        }
    }
}
