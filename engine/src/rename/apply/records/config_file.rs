//! A git config file that can be edited line by line, and keeps the spelling of all the rest.

use anyhow::Result;
use gix::bstr::{BString, ByteSlice};
use gix::config::parse::{EventRef, Events};
use gix::config::value::normalize;

use crate::repo::config_quoted;

pub(super) struct ConfigText {
    /// The first has no header, and holds what stands before any.
    pub(super) sections: Vec<ConfigSection>,
}

#[derive(Default)]
pub(super) struct ConfigSection {
    /// In lower case.
    pub(super) name: String,
    pub(super) subsection: BString,
    header: Vec<u8>,
    /// The first is the rest of the header's line. Each other starts with the line break before it.
    pub(super) lines: Vec<ConfigLine>,
}

#[derive(Clone, Default)]
pub(super) struct ConfigLine {
    /// In lower case; empty on a line that sets nothing.
    pub(super) key: String,
    before_value: Vec<u8>,
    raw_value: Vec<u8>,
    after_value: Vec<u8>,
}

impl ConfigText {
    pub(super) fn parse(content: &[u8]) -> Result<Self> {
        let events = Events::from_bytes(content, None)?;
        let mut sections = vec![ConfigSection {
            lines: read_lines(events.frontmatter())?,
            ..ConfigSection::default()
        }];
        for parsed in events.sections() {
            let mut section = ConfigSection {
                lines: read_lines(parsed.body())?,
                ..ConfigSection::default()
            };
            parsed.header().write_to(&mut section.header)?;
            if let EventRef::SectionHeader {
                name,
                separator,
                subsection_name,
            } = parsed.header()
            {
                section.name = name.to_string().to_lowercase();
                section.subsection = subsection_name.unwrap_or_default().into();
                // git reads the old form, `[branch.Name]`, in lower case.
                if separator.is_some_and(|separator| separator == ".") {
                    section.subsection.make_ascii_lowercase();
                }
            }
            sections.push(section);
        }
        Ok(Self { sections })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.sections
            .iter()
            .flat_map(ConfigSection::to_bytes)
            .collect()
    }

    /// Adds a section at this position, or else last.
    pub(super) fn insert(&mut self, position: usize, mut section: ConfigSection) {
        let position = position.clamp(1, self.sections.len());
        self.sections[position - 1].end_last_line();
        if position < self.sections.len() {
            section.end_last_line();
        }
        self.sections.insert(position, section);
    }
}

impl ConfigSection {
    pub(super) fn new(
        name: &str,
        subsection: &[u8],
        lines: impl IntoIterator<Item = ConfigLine>,
    ) -> Self {
        let mut section = Self {
            name: name.into(),
            header: format!("[{name}]").into(),
            lines: vec![ConfigLine::default()],
            ..Self::default()
        };
        section.set_subsection(subsection);
        section.lines.extend(lines);
        section.end_last_line();
        section
    }

    /// Every value of a key.
    pub(super) fn values(&self, key: &str) -> Vec<BString> {
        let lines = self.lines.iter().filter(|line| line.key == key);
        lines.map(ConfigLine::value).collect()
    }

    pub(super) fn set_subsection(&mut self, subsection: &[u8]) {
        let name = self.header[1..=self.name.len()].to_vec();
        self.header = [
            b"[",
            name.as_slice(),
            b" ",
            &config_quoted(subsection),
            b"]",
        ]
        .concat();
        self.subsection = subsection.into();
    }

    /// Adds a line at this position, or else after the last that sets a key.
    pub(super) fn insert(&mut self, position: usize, mut line: ConfigLine) {
        if !line.before_value.contains(&b'\n') {
            line.before_value.insert(0, b'\n');
        }
        let last_key = self.lines.iter().rposition(|line| !line.key.is_empty());
        let end = (last_key.unwrap_or(0) + 1).max(self.lines.len() - 1);
        self.lines.insert(position.clamp(1, end), line);
    }

    pub(super) fn remove(&mut self, position: usize) {
        if position == 0 {
            self.lines[0] = ConfigLine::default();
        } else {
            self.lines.remove(position);
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.header_with(&self.lines)
    }

    /// The text of a section of this name that has just these lines.
    pub(super) fn header_with(&self, lines: &[ConfigLine]) -> Vec<u8> {
        let mut text = self.header.clone();
        for line in lines {
            text.extend(&line.before_value);
            text.extend(&line.raw_value);
            text.extend(&line.after_value);
        }
        text
    }

    fn end_last_line(&mut self) {
        let text = self.to_bytes();
        if !text.is_empty()
            && !text
                .trim_end_with(|c| c == ' ' || c == '\t')
                .ends_with(b"\n")
        {
            self.lines.push(ConfigLine {
                before_value: b"\n".into(),
                ..ConfigLine::default()
            });
        }
    }
}

impl ConfigLine {
    /// A line as git would write it.
    pub(super) fn new(key: &str, value: &[u8]) -> Self {
        let mut line = Self {
            key: key.into(),
            before_value: format!("\n\t{key} = ").into(),
            ..Self::default()
        };
        line.set_value(value);
        line
    }

    pub(super) fn with_comment(mut self, comment: &str) -> Self {
        self.after_value = format!(" # {comment}").into();
        self
    }

    pub(super) fn value(&self) -> BString {
        let joined = self.raw_value.replace("\\\r\n", "").replace("\\\n", "");
        normalize(joined.as_bstr()).as_bytes().into()
    }

    pub(super) fn set_value(&mut self, value: &[u8]) {
        let needs_quotes = value.find_byteset("#;\"\\").is_some();
        self.raw_value = if needs_quotes || self.raw_value.starts_with(b"\"") {
            config_quoted(value)
        } else {
            value.into()
        };
    }

    pub(super) fn has_comment(&self, comment: &str) -> bool {
        self.after_value.trim().strip_prefix(b"# ") == Some(comment.as_bytes())
    }
}

fn read_lines<'a>(events: impl Iterator<Item = EventRef<'a>>) -> Result<Vec<ConfigLine>> {
    enum Reading {
        Key,
        ContinuedValue,
        Rest,
    }
    let mut lines = Vec::new();
    let mut line = ConfigLine::default();
    let mut reading = Reading::Key;
    for event in events {
        match (event, &reading) {
            (EventRef::ValueNotDone(_), _) | (EventRef::Newline(_), Reading::ContinuedValue) => {
                event.write_to(&mut line.raw_value)?;
                reading = Reading::ContinuedValue;
            }
            (EventRef::Value(_) | EventRef::ValueDone(_), _) => {
                event.write_to(&mut line.raw_value)?;
                reading = Reading::Rest;
            }
            (EventRef::Newline(_), _) => {
                lines.push(std::mem::take(&mut line));
                event.write_to(&mut line.before_value)?;
                reading = Reading::Key;
            }
            (EventRef::SectionValueName(key), Reading::Key) => {
                line.key = key.to_string().to_lowercase();
                event.write_to(&mut line.before_value)?;
            }
            (_, Reading::Key) => event.write_to(&mut line.before_value)?,
            (_, _) => event.write_to(&mut line.after_value)?,
        }
    }
    lines.push(line);
    Ok(lines)
}
