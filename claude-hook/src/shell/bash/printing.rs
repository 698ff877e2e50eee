//! The commands that print text into a pipe, from which another shell may read it.

use branchrule_engine::args::Parsed;
use branchrule_engine::word::Word;

use super::state::Bash;
use crate::shell::status::CommandStatus;

impl Bash<'_> {
    pub(super) fn print(&mut self, text: &Word) {
        if let Some(stdout) = &mut self.stdout
            && self.budget.spend_on_word(text)
        {
            stdout.push(text);
        }
    }

    pub(super) fn cat(&mut self) -> CommandStatus {
        if self.stdout.is_some() {
            self.print(&self.stdin.rest());
        }
        CommandStatus::Success
    }

    pub(super) fn echo(&mut self, args: &[Word]) -> CommandStatus {
        if self.stdout.is_none() {
            return CommandStatus::Success;
        }
        // `echo` prints what it does not know as an option.
        let Some(parsed) = Parsed::read_leading("-n -e -E", args) else {
            self.print(&Word::join(args, " "));
            self.print(&"\n".into());
            return CommandStatus::Success;
        };
        let mut text = Word::join(parsed.operands.iter().copied(), " ");
        if parsed.has("-e") {
            text = with_line_breaks(&text);
        }
        if !parsed.has("-n") {
            text.push_known("\n");
        }
        self.print(&text);
        CommandStatus::Success
    }

    /// Only `%s` is worked out.
    pub(super) fn printf(&mut self, format: &Word, values: &[Word]) -> CommandStatus {
        if self.stdout.is_none() {
            return CommandStatus::Success;
        }
        let format = with_line_breaks(format);
        let Some(format) = format
            .as_str()
            .filter(|it| !it.replace("%s", "").contains('%'))
        else {
            self.print(&Word::unknown());
            return CommandStatus::Success;
        };
        // The format is used again for as long as values are left.
        let mut values = values.iter();
        while self.budget.spend_on_bytes(format.len()) {
            for (index, literal) in format.split("%s").enumerate() {
                if index > 0
                    && let Some(value) = values.next()
                {
                    self.print(value);
                }
                self.print(&literal.into());
            }
            if values.len() == 0 || !format.contains("%s") {
                break;
            }
        }
        CommandStatus::Success
    }
}

fn with_line_breaks(text: &Word) -> Word {
    text.replace(r"\n", &"\n".into())
        .replace(r"\t", &"\t".into())
}
