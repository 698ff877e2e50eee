use super::recorder::assert_runs;
use crate::shell::Dialect::Bash;

#[test]
fn words_are_expanded_and_split() {
    assert_runs(
        Bash,
        &[
            (r#"run a\ b 'c'"d" $'\x41' "\$x" \$y"#, "a b cd A $x $y"),
            (
                "v='1 2'; for w in $v \"$v\"; do run $w.; done",
                "1., 2., 1 2.",
            ),
            (
                "run {a,b{1..2}}c {01..2} '{x,y}' @{u} {}",
                "ac b1c b2c 01 02 {x,y} @{u} {}",
            ),
            (
                "p=a/B/c.txt; run ${p#*/} ${p##*/} ${p%/*} ${p%%/*} ${p:2:1}",
                "B/c.txt c.txt a/B a B",
            ),
            (
                "p=aXbX; run ${p/X/-} ${p//X/-} ${p,,} ${p^}",
                "a-bX a-b- axbx AXbX",
            ),
            (
                "e=; run ${e:-d} ${e-d} ${none:+x} ${n:=set} $n",
                "d set set",
            ),
            (
                "all=(a 'b c'); all+=(d); run ${all[1]}; run \"${all[@]:2}\"",
                "b c, d",
            ),
            ("run {5..1..2} {c..a} {1..a}", "5 3 1 c b a {1..a}"),
            ("IFS=,; v=a,b; for w in $v; do run $w; done", "a, b"),
            ("set -- a b c; shift; run $# $1 \"$*\"", "2 b b c"),
            (
                "for f in *.txt none/*; do run $f; done",
                "a.txt, b.txt, none/…",
            ),
        ],
    );
}

#[test]
fn an_unknown_part_keeps_its_spelling() {
    assert_runs(
        Bash,
        &[
            (
                "run a-${N}-b c-$N $(date +%s) `date` $((1 + 2))",
                "a-${N}-b c-$N $(date +%s) `date` $((1 + 2))",
            ),
            (
                "n=$(date); run a-$n ${n%x} ${n:-d} ${n:+x}",
                "a-$n ${n%x} ${n:-d} ${n:+x}",
            ),
            ("read -r n; run \"a/${n}\" $RANDOM", "a/${n} $RANDOM"),
            ("f() { run a/$1; }; f $(date)", "a/$1"),
            ("source env.sh; run ${NAME:-default}", "${NAME:-default}"),
            ("eval \"run 'a/$(date)' b/$N\"", "a/$(date) b/$N"),
            ("sh <<END\nrun a/${N}\nEND", "a/${N}"),
            ("ls | xargs -I{} run a/{}; ls | xargs run", "a/{}, …"),
        ],
    );
}

#[test]
fn a_known_condition_takes_one_way_and_an_unknown_one_both() {
    assert_runs(
        Bash,
        &[
            ("true && run a || run b; false && run c || run d", "a, b, d"),
            ("probe && exit; probe || run a", "a"),
            ("probe || exit; run a; exit; run b", "a"),
            (
                "if [ a = b ]; then run a; elif test 1 -lt 2; then run b; else run c; fi",
                "b",
            ),
            (
                "if probe; then v=a; run $v; else v=b; run $v; fi; run $v",
                "a, b, $v",
            ),
            (
                "v=ab; [[ $v == a* && ! -z $v ]] && run a; [[ $v != ab ]] && run b",
                "a",
            ),
            (
                "case b in a) run a;; b) run b;& c) run c;; *) run d;; esac",
                "b, c",
            ),
            ("case $(x) in a) run a;; *) run b;; esac", "a, b"),
            (
                "for i in 1 2 3; do [ $i = 1 ] && continue; run $i; break; done",
                "2",
            ),
            (
                "while probe; do run a; done; until true; do run b; done",
                "a",
            ),
            (
                "printf '%s\\n' 'a b c' d | while read -r x y 2> /dev/null; do run $y $x; done",
                "b c a, d",
            ),
        ],
    );
}

#[test]
fn errexit_ends_a_script_however_it_is_set() {
    assert_runs(
        Bash,
        &[
            ("set -euo pipefail; false; run a", ""),
            ("set -o errexit; (false); run a", ""),
            (
                "set -e; false || run a; ! true; x=$(false; run b); set +e; false; run c",
                "a, b, c",
            ),
            ("bash -ec 'false; run a'; run b", "b"),
            ("bash -e <<'END'\nrun a\nfalse\nrun b\nEND", "a"),
            ("echo 'cd none; run a' | sh -eu -s", ""),
            ("bash -o errexit /dev/stdin <<< '[[ a == b ]]; run a'", ""),
            ("bash -e +e <<< 'false; run a'", "a"),
        ],
    );
}

#[test]
fn variables_and_folders_stay_in_their_scope() {
    assert_runs(
        Bash,
        &[
            ("v=a; (v=b); v=c | cat; v=d : ; run $v", "a"),
            (
                "f() { local v=b; w=c; return; run never; }; v=a; f; run $v $w",
                "a c",
            ),
            ("export a=1; b=2; c=3 bash -c 'run $a $b $c'", "1 $b 3"),
            (
                "(cd lib; run a); cd none; run b; cd; run c; cd -; run d",
                "lib: a, b, lib: c, d",
            ),
            (
                "pushd lib; pushd ../out; popd; run a; popd; run b",
                "lib: a, b",
            ),
            ("probe || cd lib; run a", "…: a"),
            ("cd \"$(mktemp -d)\"/repo; run a", "…/repo: a"),
        ],
    );
}

#[test]
fn a_command_inside_another_is_followed_and_text_is_not() {
    assert_runs(
        Bash,
        &[
            (
                "env -C lib A=b sudo -u me timeout 9 nice -5 rtk run a",
                "lib: a",
            ),
            (
                "command -v run; bash -n -c 'run a'; bash file <<< 'run b'; ssh host run c",
                "",
            ),
            (
                "sh -c 'run $1' sh a; echo run b | cat | bash; find . -exec run {} ';'",
                "a, b, {}",
            ),
            (
                "echo \"$(run a)\" <(run b) `echo \\`run c\\``; trap 'run d' EXIT",
                "a, b, c, d",
            ),
            (
                "echo run a; cat <<'END'\n$(run b)\nEND\n# run c\nf() { run d; }",
                "",
            ),
            (
                "ls | xargs -i run a{}; gtimeout 1 run b; find -execdir run c +",
                "a{}, b, c",
            ),
            ("pwsh -NoProfile -c 'run a'", "a"),
        ],
    );
}

#[test]
fn what_can_be_read_of_a_broken_command_is_followed() {
    assert_runs(
        Bash,
        &[
            ("run a\nif then", "a"),
            ("fi; run a", "a"),
            ("for x (a b) echo $x\nrun a", "a"),
            ("if true; then run a", "a"),
            ("echo 'open; run a", ""),
            ("cat <<END\nrun a\nEND\n) ; run b", "b"),
            ("esac 'a; run a' <<END\nrun b\nEND\nrun c", "c"),
        ],
    );
}
