//! A script of ours as a file: our part between two marks, and whatever others put around it.

mod text;

use anyhow::Result;
use branchrule_engine::text::short_hash;
use gix::bstr::ByteSlice;

pub(super) use self::text::ask;
use super::git_hook::GitHook;
use super::layout::FolderRole;
use crate::install::settings::HookSettings;

pub(super) const SHEBANG: &str = "#!/bin/sh\n";

/// It goes up whenever the text of a script changes.
const FORMAT: u32 = 3;

/// The start of the SHA-1 of each text that format 2 had, less its settings and its hook's name.
const FORMAT_2_TEXTS: &str = "\
    000ed35e 1a558207 2962c95c 2a725fe3 3acd6efd 4534fd5b 612b28b3 697aac51 6a038604 91f8acbb \
    9c2730d9 9dd2a117 a703c306 ba371d5a cac0e9db d1fc533f d590c83f d88bddf6 ed74f6e0 ee3affac \
    efc90ffa fd893447";

/// The last line of our part.
const END: &str = "# Lines added below this one run too, and are kept.\n";

/// The first line of our part.
fn mark(format: u32) -> String {
    format!(
        "# Written by branchrule, hook format {format}. Run `branchrule uninstall` to remove it.\n"
    )
}

/// The lines that others have put in a script of ours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct AddedLines {
    pub(super) above: Vec<u8>,
    pub(super) below: Vec<u8>,
}

impl AddedLines {
    /// Splits a script into others' lines and what lies between the mark of a format and our last line.
    pub(super) fn around(content: &[u8], format: u32) -> Option<(Self, Vec<u8>)> {
        let content = content.replace("\r\n", "\n");
        let (_shebang, rest) = content.split_at(content.find_byte(b'\n')?);
        let (above, rest) = rest.split_once_str(&format!("\n{}", mark(format)))?;
        let (ours, below) = rest.split_once_str(END)?;
        let mut additions = Self {
            above: Vec::new(),
            below: below.into(),
        };
        if let Some(lines) = above.strip_prefix(b"\n") {
            additions.above = [lines, b"\n"].concat();
        }
        Some((additions, ours.into()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.above.trim().is_empty() && self.below.trim().is_empty()
    }

    /// A whole script, with this text where our part goes.
    pub(super) fn script_around(&self, middle: &[u8]) -> Vec<u8> {
        [SHEBANG.as_bytes(), &self.above, middle, &self.below].concat()
    }
}

/// A script of this release or the one before, as it was found on the disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct HookScript {
    pub(super) additions: AddedLines,
    ours: Vec<u8>,
    format: u32,
}

impl HookScript {
    pub(super) fn parse(content: &[u8]) -> Option<Self> {
        [FORMAT, 2].into_iter().find_map(|format| {
            let (additions, ours) = AddedLines::around(content, format)?;
            Some(Self {
                additions,
                ours,
                format,
            })
        })
    }

    pub(super) fn is_current(&self) -> bool {
        self.format == FORMAT
    }

    pub(super) fn settings(&self) -> Option<HookSettings> {
        HookSettings::parse(&self.ours)
    }

    /// Whether our part is still as we wrote it.
    pub(super) fn is_intact(&self, hook: GitHook, role: FolderRole) -> Result<bool> {
        let Some(settings) = self.settings() else {
            return Ok(false);
        };
        if self.is_current() {
            let text = text::for_hook(hook, role, &settings);
            return Ok(self.ours == [settings.line()?, text.into()].concat());
        }
        let start = settings.line()?.len() - 1;
        let text = self.ours.get(start..).unwrap_or_default();
        let hash = short_hash(text.replace(hook.name(), ""), 8)?;
        Ok(FORMAT_2_TEXTS.split(' ').any(|known| known == hash))
    }
}

/// The file for a hook.
pub(super) fn for_hook(
    hook: GitHook,
    role: FolderRole,
    settings: &HookSettings,
    additions: &AddedLines,
) -> Result<Vec<u8>> {
    let text = text::for_hook(hook, role, settings);
    let ours = [
        mark(FORMAT).into(),
        settings.line()?,
        text.into(),
        END.into(),
    ]
    .concat();
    Ok(additions.script_around(&ours))
}

/// Whether a text is the `ask.sh` of release 0.3.0, whose scripts are today's.
pub(super) fn is_released_ask(text: &[u8]) -> Result<bool> {
    Ok(short_hash(text, 8)? == "97ae0ac4")
}

#[cfg(test)]
mod tests {
    use branchrule_engine::repo::Scope;

    use super::*;

    fn settings(program: &str) -> HookSettings {
        HookSettings {
            program: program.into(),
            scope: Scope::Global,
            push_only: false,
        }
    }

    #[test]
    fn a_script_reads_back_as_it_was_written() {
        let additions = AddedLines {
            above: b"export A=1\n".into(),
            below: b"echo done".into(),
        };
        for program in ["/bin/branchrule", "/it's a/$(path)\n\"here\"/é"] {
            for hook in GitHook::all() {
                let settings = settings(program);
                let file = for_hook(hook, FolderRole::Forwarders, &settings, &additions).unwrap();
                let script = HookScript::parse(&file).unwrap();
                assert_eq!(script.settings(), Some(settings));
                assert_eq!(script.additions, additions);
                assert!(script.is_intact(hook, FolderRole::Forwarders).unwrap());
                assert!(!script.is_intact(hook, FolderRole::Own).unwrap());
                // lefthook deletes any hook that holds this word.
                assert!(!file.contains_str("LEFTHOOK"));
            }
        }
    }

    #[test]
    fn only_the_whole_marks_make_a_script_ours() {
        let mark = mark(FORMAT);
        for text in [
            String::new(),
            format!("{SHEBANG}{mark}"),
            format!("{SHEBANG}echo '{mark}'\n{END}"),
            format!("{SHEBANG}# Written by branchrule\n{END}"),
        ] {
            assert_eq!(HookScript::parse(text.as_bytes()), None, "{text}");
        }
    }
}
