//! What a batch does with Orca's workspaces.

use branchrule_tests::{Home, orca_workspace, orca_workspace_on, str};

use super::support::plan;

/// A workspace `sam/NAME` for each way in which its work can stand.
fn workspaces() -> Home {
    let mut script = String::from(
        "git branch -qD sam/old-way; git push -q origin :sam/old-way :Kim/Spike
         work() { echo $2 > ../$1/$1-$2.rs; git -C ../$1 add -A; git -C ../$1 commit -qm \"fix: $2\"; }\n",
    );
    for name in "squashed merged cleared resumed open fresh started".split(' ') {
        script += &orca_workspace(&format!("sam/{name}"), name);
        script.push('\n');
    }
    Home::after(&format!(
        "{script}
         for name in squashed merged cleared resumed open; do work $name one; done
         git push -qu origin $(git branch --format='%(refname:short)' --list 'sam/*')
         for name in squashed cleared resumed; do git merge -q --squash sam/$name; git commit -qm squash; done
         git merge -q --no-ff --no-edit sam/merged; git push -q origin main :sam/cleared
         work resumed two; work started one"
    ))
}

#[test]
fn a_workspace_whose_work_has_landed_keeps_its_name_unless_that_is_given() {
    let home = workspaces();
    home.run("branchrule rename --remote --prune --dry-run 'sam/*'")
        .shows(str![[r#"
status 0
--- stdout
To rename:
  sam/fresh    →  feat/fresh   guessed type, checked out, here and on origin
  sam/open     →  fix/open     checked out, here and on origin
  sam/started  →  fix/started  checked out, here and on origin

Finished, but still checked out in Orca; delete these workspaces there:
  sam/cleared
  sam/merged
  sam/squashed

1 branch stays because its work has landed, and Orca finds the pull request by this name:
  sam/resumed
To take it anyway, give its exact name

Would rename 3 branches; 4 stay.
To go ahead, run: branchrule rename --remote --prune --yes 'sam/*'

"#]]);
    for flags in ["", "--remote", "--local"] {
        let plan = plan(&home, flags);
        for name in ["squashed", "merged", "cleared", "resumed"] {
            assert_eq!(plan[&format!("sam/{name}")], "landed-workspace", "{flags}");
        }
        for name in ["open", "fresh", "started"] {
            assert_ne!(plan[&format!("sam/{name}")], "landed-workspace", "{flags}");
        }
    }
    let to_delete = "branchrule rename -n --json | sed -n '/finished_workspaces/,/]/p'";
    assert!(home.ok(to_delete).contains("sam/squashed"));
    home.ok("echo unsaved > ../squashed/new");
    assert!(!home.ok(to_delete).contains("sam/squashed"));

    home.ok("branchrule rename --remote sam/squashed");
    assert!(home.branches("hub.git").contains("fix/squashed"));

    home.ok("git worktree remove ../merged");
    assert_eq!(plan(&home, "--remote --prune")["sam/merged"], "pruned");
}

#[test]
fn a_workspace_whose_base_moves_is_pointed_out() {
    let workspace = orca_workspace_on("refs/heads/sam/api", "feat/ui", "ui");
    let home = Home::after(&format!("git branch sam/api; {workspace}"));
    home.run("branchrule rename sam/api").shows(str![[r#"
status 0
--- stdout
Renamed:
  sam/api  →  feat/api  guessed type, finished (no commits of its own)

The workspace on 'feat/ui' has 'sam/api' as its base: pick its base again in Orca.
Renamed 1 branch.
To take it back: branchrule rename --undo

"#]]);
}
