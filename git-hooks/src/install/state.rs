//! Whether one hook fires, and why not.

use std::fmt;
use std::path::PathBuf;

/// Whether one hook fires.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HookState {
    /// git runs our script, or our section of its config.
    InPlace,
    /// git runs the one that an earlier release installed.
    Outdated,
    /// git runs a hook of the user's that names `branchrule git-hook`.
    WiredByHand,
    /// It does not fire.
    Broken(HookFault),
}

/// Why a hook does not fire.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Display` says what each means")]
pub enum HookFault {
    NotInstalled,
    Moved,
    HooksPath(PathBuf),
    Replaced(PathBuf),
    Edited(PathBuf),
    SectionEdited(&'static str),
    TurnedOff(String),
    OlderGit(PathBuf),
    VitePlus(PathBuf),
}

impl fmt::Display for HookFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInstalled => write!(f, "it is not installed"),
            Self::Moved => write!(
                f,
                "git no longer runs it, because the repository was moved or copied"
            ),
            Self::HooksPath(folder) => write!(
                f,
                "core.hooksPath sends git to {}, which lacks branchrule's script",
                folder.display()
            ),
            Self::Replaced(hook) => write!(
                f,
                "{} was replaced, removed or made non-executable",
                hook.display()
            ),
            Self::Edited(hook) => write!(f, "branchrule's part of {} was edited", hook.display()),
            Self::SectionEdited(name) => {
                write!(f, "git's hook.{name}.command was edited or cut short")
            }
            Self::TurnedOff(key) => write!(f, "git's {key} is false"),
            Self::OlderGit(git) => write!(
                f,
                "{} is older than git 2.54, and runs no hook from git's config",
                git.display()
            ),
            Self::VitePlus(_) => write!(
                f,
                "vite-plus has core.hooksPath, and a git older than 2.54 runs no hook beside it"
            ),
        }
    }
}

impl HookFault {
    /// What the user must do, if `install` does not mend it.
    pub fn fix_by_hand(&self) -> Option<String> {
        match self {
            Self::TurnedOff(key) => Some(format!("git config {key} true")),
            // The team shares that file, and some of them lack the program.
            Self::VitePlus(file) => Some(format!(
                "add this line at the top of {}: ! command -v branchrule >/dev/null || branchrule git-hook pre-push \"$@\"",
                file.display()
            )),
            _ => None,
        }
    }
}
