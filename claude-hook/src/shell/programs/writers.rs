//! The files that common programs write, move or remove.
//!
//! Each table has the options that matter or take a value, in the GNU program or the BSD one.

use std::path::PathBuf;

use branchrule_engine::args::{Parsed, Table};
use branchrule_engine::word::Word;

use super::copying;
use crate::shell::location::Location;

/// Gives the paths that a program changes, as it is given them. `None` if it would not run.
type ChangedPaths = fn(&[Word], &Location) -> Option<Vec<Word>>;

const WRITERS: &[(&str, ChangedPaths)] = &[
    ("chmod", chmod),
    ("cp", copying::cp),
    ("dd", |args, _| Some(dd(args))),
    ("gsed", sed),
    ("install", copying::install),
    ("ln", copying::ln),
    ("mv", copying::mv),
    ("perl", |args, cwd| interpreter(PERL, args, cwd)),
    ("rm", rm),
    ("rsync", copying::rsync),
    ("ruby", |args, cwd| interpreter(RUBY, args, cwd)),
    ("sed", sed),
    ("shred", |args, _| operands(SHRED, args)),
    ("sponge", |args, _| operands("", args)),
    ("tee", |args, _| operands("", args)),
    ("truncate", |args, _| operands(TRUNCATE, args)),
    ("unlink", |args, _| operands("", args)),
];

const SHRED: Table = "-n|--iterations= -s|--size= --random-source=";

const TRUNCATE: Table = "-s|--size= -r|--reference=";

const SED: Table = "-i|-I|--in-place? -e|--expression= -f|--file= --line-length=";

const PERL: Table = "-i? -E|-e= -I= -M? -m? -F? -C? -D? -V? -d? -x?";

const RUBY: Table = "-i? -e= -I= -r= -C= -E|--encoding= --enable= --disable= -F? -W? -x?";

pub(crate) fn is_writer(program: &str) -> bool {
    WRITERS.iter().any(|(name, _)| *name == program)
}

/// The files and folders that a program would change, as far as their paths are known.
pub(crate) fn written_files(program: &str, args: &[Word], cwd: &Location) -> Vec<PathBuf> {
    let Some((_, reader)) = WRITERS.iter().find(|(name, _)| *name == program) else {
        return Vec::new();
    };
    let paths = reader(args, cwd).unwrap_or_default();
    paths.iter().filter_map(|path| cwd.file(path)).collect()
}

fn operands(table: Table, args: &[Word]) -> Option<Vec<Word>> {
    let parsed = Parsed::read_loosely(table, args)?;
    Some(parsed.operands.into_iter().cloned().collect())
}

fn rm(args: &[Word], cwd: &Location) -> Option<Vec<Word>> {
    let parsed = Parsed::read_loosely("-r|-R|--recursive", args)?;
    Some(reached(&parsed.operands, parsed.has("--recursive"), cwd))
}

fn chmod(args: &[Word], cwd: &Location) -> Option<Vec<Word>> {
    let parsed = Parsed::read_loosely("-R|--recursive --reference= -r -w -x", args)?;
    // A mode such as `-x` looks like an option, and any other is the first operand.
    let has_mode_operand = !parsed.has_any(&["--reference", "-r", "-w", "-x"]);
    let operands = parsed.operands.get(has_mode_operand.into()..)?;
    Some(reached(operands, parsed.has("--recursive"), cwd))
}

/// Only a recursive program changes what a folder holds.
fn reached(operands: &[&Word], is_recursive: bool, cwd: &Location) -> Vec<Word> {
    let is_folder = |path: PathBuf| path.is_dir() && !path.is_symlink();
    let mut paths: Vec<Word> = operands.iter().copied().cloned().collect();
    if !is_recursive {
        paths.retain(|path| !cwd.file(path).is_some_and(is_folder));
    }
    paths
}

fn dd(args: &[Word]) -> Vec<Word> {
    let outputs = args.iter().filter_map(|arg| arg.strip_prefix("of="));
    outputs.collect()
}

fn sed(args: &[Word], cwd: &Location) -> Option<Vec<Word>> {
    let parsed = Parsed::read_loosely(SED, args)?;
    if !parsed.has("--in-place") {
        return None;
    }
    let has_script_operand = !parsed.has_any(&["--expression", "--file"]);
    Some(edited_files(&parsed, has_script_operand, cwd))
}

fn interpreter(table: Table, args: &[Word], cwd: &Location) -> Option<Vec<Word>> {
    let parsed = Parsed::read_leading_loosely(table, args)?;
    if !parsed.has("-i") {
        return None;
    }
    Some(edited_files(&parsed, !parsed.has("-e"), cwd))
}

/// Only a file that exists can be edited in place, which also rules out the suffix of BSD's `-i`.
fn edited_files(parsed: &Parsed<'_>, has_script_operand: bool, cwd: &Location) -> Vec<Word> {
    let mut files = Vec::new();
    for &operand in parsed.operands.iter().skip(has_script_operand.into()) {
        if cwd.file(operand).is_some_and(|path| path.is_file()) {
            files.push(operand.clone());
        }
    }
    files
}
