use super::recorder::{folder, record};
use crate::shell::Dialect::{Bash, PowerShell};
use crate::shell::Limit;

#[test]
fn big_and_deep_commands_are_read_to_their_end() {
    let folder = folder();
    for command in [
        format!(
            "cat <<'END'\n{}END\nrun a",
            "run text ) ' \"\n".repeat(20_000)
        ),
        format!("{}run a", "git status --short; ".repeat(2000)),
        format!("{}run a", "true && ".repeat(900)),
        format!("echo {}run a{}", "\"$(echo ; ".repeat(32), ")\"".repeat(32)),
        format!("{}run a{}", "if true; then ".repeat(32), "; fi".repeat(32)),
        format!(
            "while read x; do $x; done <<END\n{}run a\nEND",
            ":\n".repeat(500)
        ),
        format!("f() {{ f {}; }}; f; run a", "&& : ".repeat(900)),
        "f() { f; f; }; f; while true; do :; done; run a".into(),
        "s='#'; for i in {1..15}; do s=$s$s; done; eval \"run a $s\"".into(),
    ] {
        let runs = record(Bash, &command, folder.path()).runs;
        assert_eq!(runs, ["a"], "{command:.60}");
    }
}

#[test]
fn each_limit_is_named() {
    let folder = folder();
    for (dialect, command, limit) in [
        (Bash, "x".repeat(9 * 1024 * 1024), Limit::Size),
        (
            Bash,
            format!("{}x{}", "( ".repeat(3000), " )".repeat(3000)),
            Limit::Nesting,
        ),
        (
            Bash,
            format!("{}x{}", "$(".repeat(3000), ")".repeat(3000)),
            Limit::Nesting,
        ),
        (Bash, format!("{}x", "true && ".repeat(3000)), Limit::Chain),
        (Bash, "x {1..9223372036854775807}".into(), Limit::Words),
        (Bash, "x {1..1000}{1..1000}".into(), Limit::Words),
        (
            Bash,
            format!("a=xx; {}", "a=$a$a; ".repeat(60)),
            Limit::Steps,
        ),
        (
            PowerShell,
            format!("$a = 'xx'; {}", "$a += $a; ".repeat(60)),
            Limit::Steps,
        ),
        (PowerShell, "function f { f; f }; f".into(), Limit::Nesting),
    ] {
        let found = record(dialect, &command, folder.path()).limit;
        assert_eq!(found, Some(limit), "{command:.60}");
    }
}

#[test]
fn a_command_that_is_cut_anywhere_is_read_without_a_panic() {
    let bash = "é=1; f() { local a=${1/é/è}; run \"${a^}\"\\é $'\\n' `b \\`c\\`` {é,{1..3}}; }; f é; \
        case é in [é]*) cp -té é*;; esac; eval \"read é$(x)\" <<-É\n\t${é:1} $((é++))\nÉ\n";
    let powershell = "function é { param($é) run ${é}/é $é-é `é \"$($é)`é\" é,é 2>é }; é -é @'\né\n'@; \
        $é += @(\"é\"\"\"); rm -é é*; iex \"é $(é)\" # é";
    let folder = folder();
    for (dialect, command) in [(Bash, bash), (PowerShell, powershell)] {
        for (at, _) in command.char_indices() {
            for part in <[&str; 2]>::from(command.split_at(at)) {
                assert_eq!(record(dialect, part, folder.path()).limit, None, "{part}");
            }
        }
    }
}
