//! Judging a name by the rule alone, whatever branches there are.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fault::Fault;
use super::file::{FILE_NAME, RuleFile};
use super::format::{Format, FormatPiece, SLUG, TYPE, TYPE_AND_SLUG};
use super::lazy_regex::LazyRegex;
use super::split::Split;
use super::{builtin, glob};
use crate::name::{BranchName, PartialName};
use crate::text::escape_glob;
use crate::word::Segment;

/// A checked rule file, ready to judge names.
#[derive(Debug)]
pub struct Rule {
    file: RuleFile,
    /// Each format, and the regex for the names that fit it.
    formats: Vec<(Format, LazyRegex)>,
    /// The regex of `{slug}`, of the built-in parts and of the team's own.
    parts: BTreeMap<String, LazyRegex>,
}

impl Default for Rule {
    fn default() -> Self {
        let format = Format::parse(TYPE_AND_SLUG).expect("its braces are paired");
        Self::new(RuleFile::default(), vec![format])
    }
}

impl Rule {
    pub(super) fn new(file: RuleFile, formats: Vec<Format>) -> Self {
        let regexes = file.part_regexes();
        let regex_of = |piece: &FormatPiece| match piece {
            FormatPiece::Text(text) => regex_syntax::escape(text),
            FormatPiece::Part(part) => regexes[part].clone(),
        };
        let with_regex = |format: Format| {
            let regex = LazyRegex::new(format.pieces().iter().map(regex_of).collect());
            (format, regex)
        };
        let formats = formats.into_iter().map(with_regex).collect();
        let parts = regexes
            .into_iter()
            .map(|(part, regex)| (part, LazyRegex::new(vec![regex])))
            .collect();
        Self {
            file,
            formats,
            parts,
        }
    }

    /// The settings as the user wrote them, with defaults filled in.
    pub fn file(&self) -> &RuleFile {
        &self.file
    }

    /// What keeps a name from fitting a format, if anything. `allow` is not consulted.
    pub fn fault(&self, branch: &BranchName) -> Option<Fault> {
        let name = branch.to_str_lossy();
        if !self.fits_a_format(&name) {
            return Some(self.wrong_part(&name));
        }
        if let Some(limit) = self.limit_exceeded_by(&name) {
            return Some(Fault::Length(limit));
        }
        if !branch.is_valid() {
            return Some(Fault::Invalid);
        }
        None
    }

    pub(super) fn limit_exceeded_by(&self, name: &str) -> Option<usize> {
        let limit = self.file.max_length;
        limit.filter(|&limit| name.chars().count() > limit)
    }

    fn fits_a_format(&self, name: &str) -> bool {
        self.formats.iter().any(|(format, regex)| {
            // The default rule needs no regex this way, and a hook compiles none.
            if format.is_type_and_slug() {
                return name.split_once('/').is_some_and(|(kind, slug)| {
                    self.accepts(TYPE, kind) && self.accepts(SLUG, slug)
                });
            }
            regex.matches(name)
        })
    }

    /// Where a name that fits no format departs from the one that it follows furthest.
    fn wrong_part(&self, name: &str) -> Fault {
        if !self.has_own_formats() {
            return match name.split_once('/') {
                None => Fault::missing(TYPE, ""),
                Some((kind, _)) if !self.accepts(TYPE, kind) => Fault::wrong(TYPE, kind),
                Some((_, slug)) => Fault::wrong(SLUG, slug),
            };
        }
        let split = |pieces| Split::new(name, pieces, |part, value| self.accepts(part, value));
        let mut furthest = (0, Fault::Format);
        for format in self.formats() {
            let whole = split(format.pieces());
            let mut found = (whole.progress(), whole.fault());
            // Under `{user}/{type}/{slug}`, the `fix` of `fix/login` would pass for a user.
            if let [FormatPiece::Part(first), FormatPiece::Text(_), rest @ ..] = format.pieces()
                && rest.len() > 1
                && split(rest).is_whole()
            {
                found = (rest.len(), Fault::missing(first, ""));
            }
            if found.0 > furthest.0 || (furthest.0 == 0 && furthest.1 == Fault::Format) {
                furthest = found;
            }
        }
        furthest.1
    }

    /// Where each piece of a format is in a name that fits it, whatever its slug.
    pub(crate) fn locate(&self, format: &Format, name: &str) -> Option<Vec<Range<usize>>> {
        let accepts = |part: &str, value: &str| match part {
            SLUG => !value.is_empty(),
            _ => self.accepts(part, value),
        };
        Split::new(name, format.pieces(), accepts).ranges()
    }

    /// Whether a part may have this value.
    pub(crate) fn accepts(&self, part: &str, value: &str) -> bool {
        if part == TYPE {
            return self.file.types.iter().any(|kind| kind == value);
        }
        self.regex_of(part).matches(value)
    }

    /// The regex of a part that is built in, or that a format has.
    pub(crate) fn regex_of(&self, part: &str) -> &LazyRegex {
        &self.parts[part]
    }

    pub(crate) fn formats(&self) -> impl Iterator<Item = &Format> {
        self.formats.iter().map(|(format, _)| format)
    }

    pub(super) fn formats_with_regexes(&self) -> &[(Format, LazyRegex)] {
        &self.formats
    }

    /// Whether names have any other shape than `{type}/{slug}`.
    pub fn has_own_formats(&self) -> bool {
        !self.formats().all(Format::is_type_and_slug)
    }

    /// Whether some format has this `{part}`.
    pub fn has_part(&self, part: &str) -> bool {
        self.formats().any(|format| format.has_part(part))
    }

    /// The fixed folders that a good name may start with, such as `feat` and `release`.
    pub fn first_folders(&self) -> Vec<String> {
        let mut folders = Vec::new();
        for shape in self.formats_by_type() {
            if let Some((folder, _)) = shape.split_once('/')
                && !folder.contains('{')
                && !folders.iter().any(|known| known == folder)
            {
                folders.push(folder.to_owned());
            }
        }
        folders
    }

    /// The text that makes a good name when a slash and a slug follow it, if the rule has one.
    pub fn fixed_prefix(&self) -> Option<String> {
        let shapes = self.formats_by_type();
        let mut prefixes = shapes.iter().filter_map(|it| it.strip_suffix("/{slug}"));
        prefixes.find(|it| !it.contains('{')).map(String::from)
    }

    /// Each format with each type in place of `{type}`.
    fn formats_by_type(&self) -> Vec<String> {
        let mut shapes = Vec::new();
        for format in self.formats() {
            for kind in &self.file.types {
                shapes.push(format.filled(|part| (part == TYPE).then_some(kind)));
            }
        }
        shapes
    }

    /// Whether a name is exempt.
    pub fn allows(&self, name: &BranchName) -> bool {
        self.allowed().any(|glob| glob::matches(glob, name))
    }

    /// The globs of exempt names.
    pub fn allowed(&self) -> impl Iterator<Item = &str> {
        let builtin = if self.file.builtin_allow {
            builtin::ALLOW
        } else {
            &[]
        };
        let own = self.file.allow.iter().map(String::as_str);
        builtin.iter().copied().chain(own)
    }

    /// Gives the rule file's line for `allow`, with these names added to those that it has.
    pub fn how_to_allow(&self, names: &[&BranchName]) -> String {
        let mut globs = self.file.allow.clone();
        for name in names {
            globs.push(escape_glob(&name.to_str_lossy()));
        }
        // A string in JSON is a string in TOML too, and is always on one line.
        let quote = |glob: String| serde_json::Value::from(glob).to_string();
        let quoted: Vec<String> = globs.into_iter().map(quote).collect();
        let what = if names.len() == 1 { "name" } else { "names" };
        let place = if self.file.allow.is_empty() {
            "at the top of"
        } else {
            "in place of `allow` in"
        };
        let line = format!("allow = [{}]", quoted.join(", "));
        format!("To keep the {what}, put this line {place} {FILE_NAME}:\n  {line}")
    }

    /// Whether a name may exist here, but not on a remote.
    pub fn is_local_only(&self, name: &BranchName) -> bool {
        let is_match = |glob: &str| glob::matches(glob, name);
        let is_own = self.file.local_only.iter().any(|glob| is_match(glob));
        // A team's own type may be `backup` or `claude`.
        let is_builtin = self.file.builtin_local_only
            && builtin::LOCAL_ONLY.iter().any(|glob| is_match(glob))
            && self.fault(name).is_some();
        (is_own || is_builtin) && !self.allows(name)
    }

    /// Whether some value of a name's unknown parts would meet the rule or be exempt.
    pub(crate) fn can_complete(&self, name: &PartialName) -> bool {
        let parts = name.word().parts();
        let regex_of = |glob| LazyRegex::new(vec![glob::to_hir(glob).to_string()]);
        self.can_meet(parts) || self.allowed().any(|it| regex_of(it).can_complete(parts))
    }

    /// Whether some value of the unknown parts would fit a format.
    pub(crate) fn can_meet(&self, parts: &[Segment]) -> bool {
        let mut regexes = self.formats.iter().map(|(_, regex)| regex);
        regexes.any(|regex| regex.can_complete(parts))
    }
}
