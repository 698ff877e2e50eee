//! From words as they are written to the arguments that they become.

use branchrule_engine::word::Word;
use shuck_ast::{self as ast, Pattern, PatternPart};

use super::braces;
use super::pieces::{self, WordPiece};
use super::state::Bash;
use crate::shell::glob;

/// What becomes of an argument with a wildcard in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Globs {
    /// It stays as it is.
    Kept,
    /// It becomes the files that match, or stays as it is.
    MatchedOrKept,
    /// It becomes the files that match, or stands for those that earlier commands will make.
    MatchedOrUnknown,
}

impl Bash<'_> {
    /// The one word that a word becomes where it is not split, as in an assignment.
    pub(super) fn text(&mut self, word: &ast::Word) -> Word {
        pieces::join(&self.pieces(word))
    }

    /// A pattern as a glob, in which quoted text matches only itself.
    pub(super) fn glob(&mut self, pattern: &Pattern) -> Word {
        let script = self.script.clone();
        let mut glob = Word::default();
        for part in &pattern.parts {
            glob.push(&match &part.kind {
                PatternPart::Literal(text) => {
                    script.word(text.syntax_str(script.text(), part.span))
                }
                PatternPart::AnyString => "*".into(),
                PatternPart::AnyChar => "?".into(),
                PatternPart::CharClass(class) => script.word(class.slice(script.text())),
                PatternPart::Group { .. } => Word::unknown(),
                PatternPart::Word(word) => pieces::join(&escaped(&self.pieces(word))),
            });
        }
        glob
    }

    /// The arguments that these words become.
    pub(super) fn fields<'w>(
        &mut self,
        words: impl IntoIterator<Item = &'w ast::Word>,
        globs: Globs,
    ) -> Vec<Word> {
        let mut fields = Vec::new();
        for word in words {
            for pieces in braces::expand(self.pieces(word), self.budget) {
                let mut more = pieces::split(&pieces, self.scope.separators());
                if globs != Globs::Kept && pieces.iter().any(WordPiece::has_wildcard) {
                    more = self.match_files(more, &pieces, globs);
                }
                if !self.budget.spend_on_words(&more) {
                    fields.push(Word::unknown());
                    return fields;
                }
                fields.extend(more);
            }
        }
        fields
    }

    fn match_files(&self, fields: Vec<Word>, pieces: &[WordPiece], globs: Globs) -> Vec<Word> {
        let patterns = pieces::split(&escaped(pieces), self.scope.separators());
        let mut files = Vec::new();
        for (field, pattern) in fields.into_iter().zip(patterns) {
            let matches = glob::expand_as_bash(&pattern, &self.scope.settings.cwd, self.budget);
            if !matches.is_empty() {
                files.extend(matches);
            } else if globs == Globs::MatchedOrUnknown {
                let any = Word::unknown();
                files.push(field.replace("*", &any).replace("?", &any));
            } else {
                files.push(field);
            }
        }
        files
    }
}

fn escaped(pieces: &[WordPiece]) -> Vec<WordPiece> {
    pieces.iter().map(WordPiece::escaped).collect()
}
