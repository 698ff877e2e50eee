//! A team's way from bad names to none: teammates, finished branches, forges and other tools.

mod choosing;
mod finished;
mod forges;
#[cfg(unix)]
mod gitea;
mod mock_forge;
mod pushes;
mod records;
mod teammates;

/// `add FILE` commits a new file, and `edit FILE SED` a change to one.
const COMMITS: &str = r#"
    add() { echo "$1" > "$1"; git add "$1"; git commit -qm "Add $1"; }
    edit() { sed "$2" "$1" > ~/edited; cat ~/edited > "$1"; git commit -qam "Edit $1"; }
"#;
