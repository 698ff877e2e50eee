//! A shell's variables, functions and settings. Changes can be taken back, so that a subshell costs
//! no copy of them all.

use std::collections::HashMap;
use std::rc::Rc;

use branchrule_engine::word::Word;
use shuck_ast::Stmt;

use crate::shell::location::Location;
use crate::shell::script::ScriptText;

/// The variable that holds the positional parameters.
pub(super) const POSITIONAL: &str = "@";

const DEFAULT_SEPARATORS: &str = " \t\n";

pub(super) struct Function {
    pub(super) script: ScriptText,
    pub(super) body: Stmt,
}

/// What a shell keeps beside its variables.
#[derive(Clone)]
pub(super) struct ShellSettings {
    pub(super) cwd: Rc<Location>,
    /// Where each `popd` returns to.
    pub(super) pushed_folders: Rc<Vec<Rc<Location>>>,
    /// `set -e`
    pub(super) exits_on_error: bool,
}

/// All that goes by one name.
#[derive(Clone, Default)]
struct Binding {
    /// A plain value is an array of one, and a variable that was unset an array of none.
    values: Option<Rc<[Word]>>,
    is_exported: bool,
    function: Option<Rc<Function>>,
}

/// The bindings of some names as they were at an earlier time.
type Saved = HashMap<String, Binding>;

/// What [`ShellScope::roll_back`] returns to.
struct Checkpoint {
    settings: ShellSettings,
    bindings: Saved,
}

pub(super) struct ShellScope {
    pub(super) settings: ShellSettings,
    /// Whether a file was sourced, which may have set any variable.
    pub(super) has_sourced_a_file: bool,
    bindings: HashMap<String, Binding>,
    checkpoints: Vec<Checkpoint>,
    /// For each running function, the outer bindings of the variables that it made local.
    frames: Vec<Saved>,
}

impl ShellScope {
    pub(super) fn new(cwd: &Location, parameters: &[Word]) -> Self {
        let mut scope = Self {
            settings: ShellSettings {
                cwd: Rc::new(cwd.clone()),
                pushed_folders: Rc::default(),
                exits_on_error: false,
            },
            has_sourced_a_file: false,
            bindings: HashMap::new(),
            checkpoints: Vec::new(),
            frames: Vec::new(),
        };
        scope.set("PWD", cwd.to_word());
        scope.set("IFS", DEFAULT_SEPARATORS.into());
        if let Some((name, positional)) = parameters.split_first() {
            scope.set("0", name.clone());
            scope.set_array(POSITIONAL, positional.into());
        }
        scope
    }

    pub(super) fn get(&self, name: &str) -> Option<&[Word]> {
        self.bindings.get(name)?.values.as_deref()
    }

    pub(super) fn set(&mut self, name: &str, value: Word) {
        self.set_array(name, vec![value]);
    }

    pub(super) fn set_unknown(&mut self, name: &str) {
        self.set(name, unknown_value(name));
    }

    pub(super) fn set_array(&mut self, name: &str, values: Vec<Word>) {
        self.binding(name).values = Some(values.into());
    }

    pub(super) fn unset(&mut self, name: &str) {
        self.set_array(name, Vec::new());
    }

    pub(super) fn export(&mut self, name: &str) {
        self.binding(name).is_exported = true;
    }

    pub(super) fn is_exported(&self, name: &str) -> bool {
        let binding = self.bindings.get(name);
        binding.is_some_and(|binding| binding.is_exported)
    }

    pub(super) fn function(&self, name: &Word) -> Option<Rc<Function>> {
        self.bindings.get(name.as_str()?)?.function.clone()
    }

    pub(super) fn define(&mut self, name: &str, function: Rc<Function>) {
        self.binding(name).function = Some(function);
    }

    pub(super) fn positional(&self) -> &[Word] {
        self.get(POSITIONAL).unwrap_or_default()
    }

    /// The characters of `IFS`.
    pub(super) fn separators(&self) -> &str {
        let value = self.get("IFS").and_then(<[Word]>::first);
        value.and_then(Word::as_str).unwrap_or(DEFAULT_SEPARATORS)
    }

    pub(super) fn change_folder(&mut self, folder: Rc<Location>) {
        self.set("OLDPWD", self.settings.cwd.to_word());
        self.set("PWD", folder.to_word());
        self.settings.cwd = folder;
    }

    /// Starts a function call, or a command with assignments before it.
    pub(super) fn open_frame(&mut self) {
        self.frames.push(Saved::new());
    }

    /// Has a variable get its present value back when the frame closes.
    pub(super) fn make_local(&mut self, name: &str) {
        if let Some(frame) = self.frames.last_mut() {
            let outer = self.bindings.get(name).cloned().unwrap_or_default();
            frame.entry(name.into()).or_insert(outer);
        }
    }

    pub(super) fn close_frame(&mut self) {
        for (name, outer) in self.frames.pop().unwrap_or_default() {
            *self.binding(&name) = outer;
        }
    }

    /// Starts changes that end in [`Self::roll_back`] or [`Self::make_changes_unknown`].
    pub(super) fn begin(&mut self) {
        self.checkpoints.push(Checkpoint {
            settings: self.settings.clone(),
            bindings: Saved::new(),
        });
    }

    pub(super) fn roll_back(&mut self) {
        if let Some(checkpoint) = self.checkpoints.pop() {
            self.settings = checkpoint.settings;
            self.bindings.extend(checkpoint.bindings);
        }
    }

    /// Keeps new functions and exports, and forgets each value that has changed.
    pub(super) fn make_changes_unknown(&mut self) {
        let Some(checkpoint) = self.checkpoints.pop() else {
            return;
        };
        if self.settings.cwd != checkpoint.settings.cwd {
            self.settings.cwd = Rc::new(Location::unknown());
        }
        self.settings.exits_on_error &= checkpoint.settings.exits_on_error;
        for (name, before) in checkpoint.bindings {
            if let Some(binding) = self.bindings.get_mut(&name)
                && binding.values != before.values
            {
                binding.values = Some([unknown_value(&name)].into());
            }
            if let Some(outer) = self.checkpoints.last_mut() {
                outer.bindings.entry(name).or_insert(before);
            }
        }
    }

    /// A binding that is about to change.
    fn binding(&mut self, name: &str) -> &mut Binding {
        let binding = self.bindings.entry(name.into()).or_default();
        if let Some(checkpoint) = self.checkpoints.last_mut()
            && !checkpoint.bindings.contains_key(name)
        {
            checkpoint.bindings.insert(name.into(), binding.clone());
        }
        binding
    }
}

/// What a variable holds when only a run could tell.
pub(super) fn unknown_value(name: &str) -> Word {
    Word::computed_by(&format!("${{{name}}}"))
}
