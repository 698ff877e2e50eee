//! What the commands print for terminals and shells.

use branchrule_tests::{Home, assert_snapshot, str};

#[test]
fn completions_and_the_man_page_cover_the_subcommands() {
    let home = Home::default();
    let bash = r#"eval "$(branchrule completions bash)"; complete -p branchrule"#;
    assert_snapshot(home.ok(bash), str!["complete [..] branchrule"]);
    home.ok("branchrule completions fish | grep -e '-l dry-run'");
    let headings = "branchrule man | grep -E '^.TH|^.SH \"RENAME'";
    assert_snapshot(
        home.ok(headings),
        str![[r#"
.TH branchrule [..]
.SH "RENAME"
"#]],
    );
    home.ok(r"branchrule man | grep -F '\-\-undo'");
}

#[test]
fn colour_follows_the_terminal_and_a_closed_pipe_is_quiet() {
    let home = Home::default();
    let has_colour = |variables: &str| {
        let shown = home.on_terminal(&format!("TERM=xterm {variables} branchrule check"), "");
        shown.contains('\x1b')
    };
    assert!(has_colour("") && !has_colour("NO_COLOR=1"));
    assert_eq!(home.run("(sleep 0.1; branchrule check) | true").err, "");
}
