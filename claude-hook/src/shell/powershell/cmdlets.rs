//! The files that cmdlets write, move or remove.

use std::collections::HashMap;
use std::path::PathBuf;

use branchrule_engine::text::matches_path;
use branchrule_engine::word::Word;

use super::values::{Argument, with_slashes};
use crate::shell::budget::Budget;
use crate::shell::glob::expand_wildcards;
use crate::shell::location::Location;
use crate::shell::programs::Transfer;

/// What a cmdlet does with its paths.
#[derive(Clone, Copy, PartialEq)]
enum CmdletEffect {
    /// Writes or removes them.
    Change,
    Create,
    Copy,
    Move,
    Rename,
}

/// What a parameter's value says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ParameterRole {
    Path,
    Destination,
    Name,
    Exclude,
    Include,
    ItemType,
    Other,
}

/// The parameters that take a value. Any other is a switch.
const PARAMETERS: &[(ParameterRole, &[&str])] = &[
    (ParameterRole::Path, &["path", "filepath", "literalpath"]),
    (ParameterRole::Destination, &["destination", "newname"]),
    (ParameterRole::Name, &["name"]),
    (ParameterRole::Exclude, &["exclude"]),
    (ParameterRole::Include, &["include", "filter"]),
    (ParameterRole::ItemType, &["itemtype", "type"]),
    (
        ParameterRole::Other,
        &["value", "target", "variable", "inputobject"],
    ),
    (
        ParameterRole::Other,
        &["encoding", "width", "erroraction", "ea"],
    ),
];

fn effect_of(cmdlet: &str) -> Option<CmdletEffect> {
    Some(match cmdlet {
        "set-content" | "add-content" | "ac" | "clear-content" | "out-file" | "tee-object"
        | "tee" => CmdletEffect::Change,
        "remove-item" | "rm" | "ri" | "del" | "erase" => CmdletEffect::Change,
        "new-item" | "ni" => CmdletEffect::Create,
        "copy-item" | "cp" | "copy" | "cpi" => CmdletEffect::Copy,
        "move-item" | "mv" | "move" | "mi" => CmdletEffect::Move,
        "rename-item" | "ren" | "rni" => CmdletEffect::Rename,
        _ => return None,
    })
}

pub(super) fn is_writer(cmdlet: &str) -> bool {
    effect_of(cmdlet).is_some()
}

/// `path` for the argument `-Path`, and for `-Path:x` also the value.
pub(super) fn parameter(argument: &[Word]) -> Option<(String, Option<Argument>)> {
    let (first, more) = argument.split_first()?;
    let text = first.strip_prefix("-")?;
    let (name, value) = match text.split_once(":") {
        Some((name, value)) => (name, Some([&[value], more].concat())),
        None => (text, None),
    };
    Some((name.as_str()?.to_lowercase(), value))
}

/// A cmdlet's arguments, by parameter.
#[derive(Default)]
struct BoundParameters {
    values: HashMap<ParameterRole, Vec<Word>>,
    is_dry_run: bool,
}

impl BoundParameters {
    fn new(args: &[Argument]) -> Self {
        let mut bound = Self::default();
        let mut positional = Vec::new();
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            let Some((given, value)) = parameter(arg) else {
                positional.push(arg);
                continue;
            };
            let is_off = |word: &Word| word.spelling().eq_ignore_ascii_case("$false");
            bound.is_dry_run |= given == "whatif" && !value.iter().flatten().any(is_off);
            // One letter is rather an option of the program that an alias hides, as in `rm -f`.
            let abbreviates = |name: &&str| given.len() > 1 && name.starts_with(&given);
            if let Some(&(role, _)) = PARAMETERS
                .iter()
                .find(|(_, names)| names.iter().any(abbreviates))
            {
                let value = value.or_else(|| args.next().cloned());
                bound.values.insert(role, value.unwrap_or_default());
            }
        }
        let mut positional = positional.into_iter();
        for role in [ParameterRole::Path, ParameterRole::Destination] {
            if !bound.values.contains_key(&role)
                && let Some(arg) = positional.next()
            {
                bound.values.insert(role, arg.clone());
            }
        }
        bound
    }

    fn get(&self, role: ParameterRole) -> &[Word] {
        self.values.get(&role).map_or(&[], Vec::as_slice)
    }

    /// The paths, with their wildcards expanded and the filters applied.
    fn paths(&self, cwd: &Location, budget: &Budget) -> Vec<Word> {
        let mut paths = Vec::new();
        for operand in self.get(ParameterRole::Path) {
            paths.extend(expand_wildcards(&with_slashes(operand), cwd, budget));
        }
        paths.retain(|path| {
            let is_included = self.get(ParameterRole::Include).is_empty()
                || self.matches(ParameterRole::Include, path);
            is_included && !self.matches(ParameterRole::Exclude, path)
        });
        paths
    }

    fn matches(&self, filter: ParameterRole, path: &Word) -> bool {
        let mut globs = self.get(filter).iter();
        globs.any(|glob| matches_path(format!("**/{glob}"), path.known_start()))
    }
}

/// The files and folders that a cmdlet would change.
pub(super) fn written_files(
    cmdlet: &str,
    args: &[Argument],
    cwd: &Location,
    budget: &Budget,
) -> Vec<PathBuf> {
    let Some(effect) = effect_of(cmdlet) else {
        return Vec::new();
    };
    let bound = BoundParameters::new(args);
    if bound.is_dry_run {
        return Vec::new();
    }
    let paths = bound.paths(cwd, budget);
    let destination = bound
        .get(ParameterRole::Destination)
        .first()
        .map(with_slashes);
    let destination = destination.unwrap_or_else(|| ".".into());
    let written = match effect {
        CmdletEffect::Change => paths,
        CmdletEffect::Create => created(&bound, paths),
        CmdletEffect::Rename => {
            let beside = |path: &Word| Word::join([path, &"..".into(), &destination], "/");
            paths
                .iter()
                .flat_map(|path| [path.clone(), beside(path)])
                .collect()
        }
        CmdletEffect::Copy | CmdletEffect::Move => {
            let excluded: Vec<&Word> = bound.get(ParameterRole::Exclude).iter().collect();
            let mut written = Vec::new();
            for source in &paths {
                let transfer = Transfer::to(source, &destination, paths.len(), cwd);
                if effect == CmdletEffect::Copy {
                    written.extend(transfer.copied_files(&excluded, cwd));
                } else {
                    written.extend([transfer.source, transfer.target]);
                }
            }
            written
        }
    };
    let files = written.iter().map(|path| cwd.join(path).without_dots());
    files
        .filter_map(|file| file.known().map(PathBuf::from))
        .collect()
}

fn created(bound: &BoundParameters, mut paths: Vec<Word>) -> Vec<Word> {
    let is_folder = |kind: &Word| kind.to_string().to_lowercase().starts_with('d');
    if bound.get(ParameterRole::ItemType).iter().any(is_folder) {
        return Vec::new();
    }
    let Some(name) = bound.get(ParameterRole::Name).first() else {
        return paths;
    };
    let folder = paths.pop().unwrap_or_else(|| ".".into());
    vec![Word::join([&folder, name], "/")]
}
