//! The rule file's `protect`: patterns for the paths that an agent may not edit.

use std::path::Path;

use gix::bstr::{BString, ByteSlice};
use gix::glob::pattern::Case;
use gix::glob::{Pattern, wildmatch};
use regex::Regex;

/// How many letters of a key may be wrong for it to be taken for `protect`.
const MOST_TYPOS: usize = 2;

/// Patterns that read as the lines of a `.gitignore` do, each beside its line.
#[derive(Clone, Debug, Default)]
pub struct ProtectPatterns(Vec<(String, Pattern)>);

impl ProtectPatterns {
    pub(crate) fn new(lines: &[String]) -> Self {
        let mut patterns = Vec::new();
        for line in lines {
            if line.starts_with('#') {
                continue;
            }
            let mut text = line.as_str();
            if !text.ends_with("\\ ") {
                text = text.trim_end_matches(' ');
            }
            // To git, `./.env` matches nothing. Whoever wrote it means the file at the top.
            if text.starts_with("./") {
                text = &text[1..];
            }
            if let Some(pattern) = Pattern::from_bytes(text.as_bytes()) {
                patterns.push((line.clone(), pattern));
            }
        }
        Self(patterns)
    }

    /// The patterns of a rule file that has a mistake, which may be in `protect` itself. They are
    /// the values between that key and the next. `None` if the file is not text.
    pub(crate) fn salvage(file: &[u8]) -> Option<Self> {
        if file.contains(&0) {
            return None;
        }
        let key = r#"^[\s\u{feff}]*["']?(?<key>[\w-]+)["']?\s*(?:=|:\s|\s["'\[])"#;
        let value = r#"#.*|"(?<double>[^"]*)"|'(?<single>[^']*)'|(?<bare>[^\s,\[\]"'“”=]+)"#;
        let [key, value] = [key, value].map(|text| Regex::new(text).expect("it is a regex"));
        let mut lines = Vec::new();
        let mut is_in_protect = false;
        for mut line in file.to_str_lossy().lines() {
            if let Some(found) = key.captures(line) {
                let name = found["key"].to_lowercase();
                is_in_protect = strsim::damerau_levenshtein(&name, "protect") <= MOST_TYPOS;
                line = &line[found.name("key")?.end()..];
                line = line.strip_prefix(['"', '\'', ':']).unwrap_or(line);
            } else if line.starts_with('[') && !line.contains(['"', '\'']) {
                is_in_protect = false;
            }
            if !is_in_protect {
                continue;
            }
            for found in value.captures_iter(line) {
                let text = found.iter().skip(1).flatten().next();
                lines.extend(text.map(|text| text.as_str().to_owned()));
            }
        }
        Some(Self::new(&lines))
    }

    /// The patterns as they were written.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(line, _)| line.as_str())
    }

    /// Whether nothing is protected.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The pattern that covers a file, given from the top of the worktree.
    pub fn covering_file(&self, file: &Path) -> Option<&str> {
        // As in git, no `!` sets free what lies in a covered folder.
        for folder in file.ancestors().skip(1) {
            if let Some(line) = self.last_match(folder, true) {
                return Some(line);
            }
        }
        self.last_match(file, false)
    }

    /// The pattern that covers a folder, or whatever may be put in it, as `keys/**` does for `keys`.
    pub fn covering_folder(&self, folder: &Path) -> Option<&str> {
        // Only a wildcard matches this name.
        self.covering_file(&folder.join("*"))
    }

    /// The last pattern that matches the path itself, unless that one sets it free.
    fn last_match(&self, path: &Path, is_dir: bool) -> Option<&str> {
        let parts = path.iter().map(|part| part.as_encoded_bytes());
        let path = BString::from(gix::bstr::join("/", parts));
        if path.is_empty() || path.starts_with(b"/") {
            return None;
        }
        let file_name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
        let (line, pattern) = self.0.iter().rfind(|(_, pattern)| {
            pattern.matches_repo_relative_path(
                path.as_bstr(),
                file_name_start,
                Some(is_dir),
                Case::Fold,
                wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
            )
        })?;
        if pattern.is_negative() {
            return None;
        }
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> ProtectPatterns {
        ProtectPatterns::new(&Vec::from_iter(text.split(',').map(String::from)))
    }

    #[test]
    fn a_mistake_in_the_file_loses_no_pattern() {
        for file in [
            "protect = ['.env', 'keys/**']\nmax_length = 60",
            "types = ['docs'\nprotect = ['.env', 'keys/**'] # 'notes'\n[aliases]\nx = 'y'",
            "\u{feff}Protec = [\r\n  \".env\"\r\n  \"keys/**\"\r\n]\r\nallow = ['a']",
            "[aliases]\nprotected = ['.env', 'keys/**'",
            "protect = [\".env, keys/**]",
            "protect = [“.env”, “keys/**”]",
            "protect: ['.env', 'keys/**']",
            "protect ['.env', 'keys/**']",
            "\"protect\" = '.env'\nprotect = 'keys/**'",
        ] {
            let patterns = ProtectPatterns::salvage(file.as_bytes()).unwrap();
            assert_eq!(
                Vec::from_iter(patterns.lines()),
                [".env", "keys/**"],
                "{file}"
            );
        }
        assert!(
            ProtectPatterns::salvage(b"# protect = ['a']\ntypes = [")
                .unwrap()
                .is_empty()
        );
        assert!(ProtectPatterns::salvage(b"\xff\xfep\0r\0").is_none());
    }

    #[test]
    fn patterns_cover_the_files_that_git_would_ignore() {
        for (patterns, path, expected) in [
            (".env", ".env", Some(".env")),
            (".env", "web/.ENV", Some(".env")),
            (".env ", ".env", Some(".env ")),
            (".env", ".env.example", None),
            ("/top.txt", "web/top.txt", None),
            ("./top.txt", "top.txt", Some("./top.txt")),
            ("conf/*.pem", "conf/a.pem", Some("conf/*.pem")),
            ("conf/*.pem", "conf/a/b.pem", None),
            ("**/keys/*.pem", "a/b/keys/c.pem", Some("**/keys/*.pem")),
            ("keys/**", "keys/a/b", Some("keys/**")),
            ("keys/**", "monkeys/a", None),
            ("keys/", "web/keys/a", Some("keys/")),
            ("keys/", "keys", None),
            (".env*,!.env.example", ".env.example", None),
            (".env*,!.env.example", ".env.local", Some(".env*")),
            ("!.env.example,.env*", ".env.example", Some(".env*")),
            ("keys/*,!keys/README", "keys/README", None),
            ("keys/,!keys/README", "keys/README", Some("keys/")),
            (r"\!urgent", "!urgent", Some(r"\!urgent")),
            ("#notes", "#notes", None),
        ] {
            let parsed = parse(patterns);
            let found = parsed.covering_file(Path::new(path));
            assert_eq!(found, expected, "{path} under {patterns}");
        }
    }

    #[test]
    fn a_folder_is_covered_if_all_that_it_could_hold_is() {
        for (patterns, expected) in [
            ("keys", true),
            ("keys/", true),
            ("keys/**", true),
            ("keys/*,!keys/README", true),
            ("keys/*.pem", false),
            ("k*,!keys/", false),
        ] {
            let is_covered = parse(patterns).covering_folder(Path::new("keys")).is_some();
            assert_eq!(is_covered, expected, "{patterns}");
        }
    }
}
