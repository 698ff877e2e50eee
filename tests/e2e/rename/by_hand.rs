//! Names that the user chooses: `--to`, `--plan` and the editor.

use branchrule_tests::{Home, assert_snapshot, names, str};

use super::support::plan;

#[test]
fn a_plan_file_is_checked_whole_before_anything_moves() {
    let home = Home::after("git branch A; git branch B");
    home.unchanged_by(
        "for line in 'B Still_Bad' 'B fix/a' 'B feat/shared' 'A fix/again' 'Ghost fix/ghost' 'main fix/main' B; do
             printf 'A fix/a\\n%s\\n' \"$line\" > ../plan; branchrule rename --yes --plan ../plan; echo $?
         done | uniq",
    )
    .shows(str![[r#"
status 0
--- stdout
2
--- stderr
branchrule: 'Still_Bad', the new name for 'B', breaks the rule: it has no type
branchrule: 'B' cannot move: another branch is in the way of 'fix/a'
branchrule: 'B' cannot move: another branch is in the way of 'feat/shared'
branchrule: 'A' is in the plan twice
branchrule: there is no branch 'Ghost'
branchrule: 'main' is the default branch
branchrule: line 2 is not `OLD NEW` or `OLD :delete`: B

"#]]);
    home.write("../plan", "A fix/a\nfeat/shared feat/shared\n");
    home.ok("branchrule rename --yes --plan ../plan; git rev-parse fix/a B");
}

#[test]
fn to_renames_a_good_name_too_and_by_default_the_current_branch() {
    let home = Home::after("git switch -qc feat/typo");
    home.ok(
        "branchrule rename --to fix/typo; branchrule rename feat/shared --to fix/shared --remote",
    );
    assert_eq!(home.ok("git branch --show-current"), "fix/typo");
    assert!(home.branches("hub.git").contains("fix/shared"));
    home.ok("git switch -q --detach");
    home.unchanged_by(
        "branchrule rename fix/typo --to Still_Bad; branchrule rename fix/typo fix/shared --to fix/x
         branchrule rename 'fix/*' --to fix/x; branchrule rename Ghost --to fix/x; branchrule rename --to fix/x",
    )
    .shows(str![[r#"
status 2
--- stderr
branchrule: 'Still_Bad', the new name for 'fix/typo', breaks the rule: it has no type
branchrule: --to renames one branch; for several, use --plan
branchrule: --to renames one branch; for several, use --plan
branchrule: there is no branch 'Ghost'
branchrule: HEAD is on no branch; give the one to rename

"#]]);
}

#[test]
fn a_plan_comes_from_stdin() {
    let home = Home::after("git branch A");
    let command = "branchrule rename --yes --plan -";
    home.feed(command, b"A fix/\xff").shows(str![[r#"
status 2
--- stderr
branchrule: the plan on stdin is not UTF-8 text: invalid utf-8 sequence of 1 bytes from index 6

"#]]);
    assert_eq!(
        home.feed(command, "\u{feff}# old new\r\nA\tfix/a\r\n").code,
        0
    );
    assert!(home.branches("app").contains("fix/a"));
}

#[test]
fn a_branch_that_lacks_a_ticket_is_skipped_unless_it_is_pruned() {
    let home = Home::after(
        "start() { git switch -qc $1 main; git commit -q --allow-empty -m \"$2\"; }
         start sam/login 'fix: it'; start sam/ABC-7-menu 'feat: it'; start sam/cache 'fix: ABC-9 it'
         git branch sam/unused main; git switch -q main",
    );
    home.write(".branchrule.toml", "formats = ['{type}/{ticket}-{slug}']");
    home.run("branchrule rename --prune sam/login sam/ABC-7-menu sam/cache sam/unused")
        .shows(str![[r#"
status 1
--- stdout
Renamed:
  sam/ABC-7-menu  →  feat/ABC-7-menu
  sam/cache       →  fix/ABC-9-cache

Deleted, since the default branch has the work:
  sam/unused  here, no commits of its own

1 branch stays because the rule wants its ticket, which nothing supplies:
  sam/login
Give it a name like fix/<ticket>-login with --to

Renamed 2 branches and deleted 1 branch; 1 stays.
To take it back: branchrule rename --undo

"#]]);
    assert_eq!(plan(&home, "sam/login")["sam/login"], "needs-a-name");
    home.ok("branchrule rename sam/login --to fix/ABC-8-login");
}

#[test]
fn on_a_terminal_it_asks_and_a_mistake_in_the_editor_stays_in_sight() {
    let home = Home::after("git branch A; git branch B");
    // It saves a bad name at first, and then corrects that very line.
    home.write(
        "../bin/editor",
        "#!/bin/sh\nif grep -q '^B  *feat/b ' \"$1\"; then echo 'A Mine' > \"$1\"; exit; fi
         git update-ref refs/heads/A $(git commit-tree -m meanwhile -p A A^{tree})
         grep -q '^A Mine$' \"$1\" && echo 'A fix/mine' > \"$1\"",
    );
    let ask = |keys: &str| {
        let screen = home.on_terminal("NO_COLOR=1 GIT_EDITOR=editor branchrule rename A B", keys);
        // The terminal echoes the keys, which are all typed at the start.
        screen.replacen(keys, "", 1)
    };
    assert_snapshot(
        ask("e\n\n"),
        str![[r#"
To rename:
  A  →  feat/a  guessed type, finished (no commits of its own)
  B  →  feat/b  guessed type, finished (no commits of its own)

This will rename 2 branches.
Go ahead? [y]es, [N]o, [e]dit the plan: branchrule: cannot use the edited plan: 'Mine', the new name for 'A', breaks the rule: it has no type
Correct it? [e]dit the plan, [N]o: Nothing was renamed.

"#]],
    );
    assert_snapshot(
        ask("e\ne\ny\n"),
        str![[r#"
To rename:
  A  →  feat/a  guessed type, finished (no commits of its own)
  B  →  feat/b  guessed type, finished (no commits of its own)

This will rename 2 branches.
Go ahead? [y]es, [N]o, [e]dit the plan: branchrule: cannot use the edited plan: 'Mine', the new name for 'A', breaks the rule: it has no type
Correct it? [e]dit the plan, [N]o: To rename:
  A  →  fix/mine

This will rename 1 branch.
Go ahead? [y]es, [N]o, [e]dit the plan: Renamed 1 branch.
To take it back: branchrule rename --undo

"#]],
    );
    assert_eq!(
        home.branches("app"),
        names("main feat/shared sam/old-way fix/mine B")
    );
    assert_eq!(home.ok("git log -1 --format=%s fix/mine"), "meanwhile");
}
