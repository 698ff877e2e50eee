//! The commands that print text into a pipe, from which another shell may read it.

use branchrule_engine::args::Parsed;
use branchrule_engine::word::Word;

use super::state::Bash;

impl Bash<'_> {
    pub(super) fn print(&mut self, text: &Word) {
        if let Some(stdout) = &mut self.stdout
            && self.budget.spend_on_word(text)
        {
            stdout.push(text);
        }
    }

    /// Follows `echo`, `printf`, or `cat` with no file.
    pub(super) fn print_with(&mut self, command: &Word, args: &[Word]) {
        match (command.as_str(), args) {
            _ if self.stdout.is_none() => {}
            (Some("echo"), _) => self.echo(args),
            (Some("printf"), [format, values @ ..]) => self.printf(format, values),
            _ => self.print(&self.stdin.rest()),
        }
    }

    fn echo(&mut self, args: &[Word]) {
        // `echo` prints what it does not know as an option.
        let parsed = Parsed::read_leading("-n -e -E", args);
        let has = |option| parsed.as_ref().is_some_and(|parsed| parsed.has(option));
        let options = parsed
            .as_ref()
            .map_or(0, |it| args.len() - it.operands.len());
        let mut text = Word::join(&args[options..], " ");
        if has("-e") {
            text = with_line_breaks(&text);
        }
        if !has("-n") {
            text.push_known("\n");
        }
        self.print(&text);
    }

    /// Only `%s` is worked out.
    fn printf(&mut self, format: &Word, values: &[Word]) {
        let format = with_line_breaks(format);
        let Some(format) = format
            .as_str()
            .filter(|it| !it.replace("%s", "").contains('%'))
        else {
            self.print(&Word::unknown());
            return;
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
    }
}

fn with_line_breaks(text: &Word) -> Word {
    text.replace(r"\n", &"\n".into())
        .replace(r"\t", &"\t".into())
}
