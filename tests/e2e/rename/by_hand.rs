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
fn all_of_a_plans_mistakes_are_listed_at_once() {
    let home = Home::after("for name in A B C D E; do git branch $name; done");
    home.write(
        "../plan",
        "A Bad\nB feat/shared\nC\nGhost fix/ghost\nD :remove\nE :delete\nA fix/a\nmain Worse\n",
    );
    home.unchanged_by("branchrule rename --yes --plan ../plan")
        .shows(str![[r#"
status 2
--- stderr
branchrule: there are 9 mistakes:
  line 3 is not `OLD NEW` or `OLD :delete`: C
  line 5 is not `OLD NEW` or `OLD :delete`: D :remove
  'Bad', the new name for 'A', breaks the rule: it has no type
  'A' is in the plan twice
  'Worse', the new name for 'main', breaks the rule: it has no type
  'main' is the default branch
  there is no branch 'Ghost'
  'E' cannot be deleted: `:delete` needs --prune
  'B' cannot move: another branch is in the way of 'feat/shared'

"#]]);
}

#[test]
fn two_names_as_for_git_branch_point_to_the_option() {
    let home = Home::default();
    home.unchanged_by("branchrule rename sam/old-way fix/new-way")
        .shows(str![[r#"
status 2
--- stderr
branchrule: there is no branch 'fix/new-way'; to give 'sam/old-way' that name, run: branchrule rename sam/old-way --to fix/new-way

"#]]);
}

#[test]
fn the_editor_and_json_show_each_branchs_age_and_subject_as_text() {
    let home = Home::after(
        r#"start() {
             git switch -qc sam/$1 main; echo $1 > $1.rs; git add -A
             GIT_COMMITTER_DATE="$(($(date +%s) - $2 * 86400)) +0000" git commit -q --cleanup=verbatim -m "$3"
           }
           start old 800 'Try it'; start done 3 'fix: done'
           start odd 100 "$(printf 'fix: \033[2J \302\233 " # x\rsam/old :delete')"
           git switch -q main; git merge -q --squash sam/done; git commit -qm squash"#,
    );
    home.write("../bin/editor", "#!/bin/sh\ncp \"$1\" ~/shown");
    let json = home.ok("branchrule rename --prune --dry-run --json | grep -e age_days -e subject");
    assert_snapshot(
        json,
        str![[r#"
"age_days": 100,
      "subject": "fix: \u001b[2J \u009b \" # x\rsam/old :delete"
      "age_days": 800,
      "subject": "Try it"
      "age_days": 3,
      "subject": "fix: done"
      "age_days": 0,
      "subject": "two"
      "age_days": 0,
      "subject": "two"
"#]],
    );
    let screen = home.on_terminal(
        "NO_COLOR=1 GIT_EDITOR=editor branchrule rename --prune",
        "e\ny\n",
    );
    assert_snapshot(
        home.read("../shown"),
        str![[r##"
# Each line is OLD NEW. Change NEW as you like, or remove the line to leave that branch alone.
# With --prune, write :delete in place of NEW to delete a branch that is not finished.
# After each # are the age and subject of the branch's last commit. You will be asked again.

sam/odd  fix/odd   # 3 months ago: fix: \x1b[2J \xc2\x9b " # x\rsam/old :delete
sam/old  feat/old  # (guessed type) 2 years ago: Try it

# These are finished, so --prune deletes them, whatever NEW says. Remove a line to keep the branch.

sam/done  fix/done  # 3 days ago: fix: done

"##]],
    );
    let expected = names("main feat/shared sam/old-way feat/old fix/odd");
    assert_eq!(home.branches("app"), expected);
    // What stayed before the edit is still counted.
    assert!(
        screen.contains("Renamed 2 branches and deleted 1 branch; 2 stay."),
        "{screen}"
    );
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

1 branch stays because the rule wants a part that nothing supplies:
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
