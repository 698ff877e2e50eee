//! The bash reader against the real bash, on written and on generated commands.

use branchrule_tests::{Home, cases};
use fastrand::Rng;

use super::differential::Comparison;

/// `sh` is bash here, since the generated commands use all of its syntax.
const SET_UP: &str = "
    git config --global alias.co checkout; git config --global alias.start 'switch -c'; git config --global alias.sh '!git branch'
    mkdir ~/bin; ln -s $(command -v bash) ~/bin/sh; git tag v1; git branch Local_Only; echo wip >> notes.txt; git stash -q";

/// `{a|b}` is a choice, `[a]` may be left out, and `NAME` is a new name, good or bad.
const GIT: &[&str] = &[
    "checkout [-q ]{-b |-B |-b|-qb |-qB|--no-track -b |-lb }NAME[ {main|HEAD~1|origin/main}][ --quiet]",
    "checkout {main|v1|origin/Kim/Spike} {-b|-B} NAME[ --]",
    "checkout {Kim/Spike|sam/old-way|-B Local_Only|--detach|-- notes.txt|-t origin/Kim/Spike|--no-track origin/Kim/Spike|-t sam/old-way|-b}",
    "{checkout|switch} {--orphan |--orphan=|--orph }NAME && git commit -q --allow-empty -m root",
    "switch [{-q|--no-guess|--progress} ]{-c |-C |-c|-qc |--create |--create=|--cr |--force-create |--force-c=}NAME[ HEAD~1]",
    "{co -b|start|sh|-c alias.x=branch x} NAME",
    "branch [{-f|-q|--no-track|--force|-v|--create-reflog|--sort refname|--color|--format=x|--|--abbrev=4|-i} ]NAME[ {main|v1}][ ]",
    "branch {-l|--list|--lis|-d|-D|-a|-r|--contains|--merged|--no-merged|--points-at|-u|--show-current|--unset-upstream|-h|--co|--bogus} NAME",
    "branch {-m|-M|-c|-C|--move|--copy|--mov|-fm|-m --} [{Local_Only|feat/shared|Ghost} ]NAME",
    "branch NAME {-m|--list|--no-list|-d}",
    "branch -m feat/moved-N && git push -q [-u ]origin {HEAD|feat/moved-N|HEAD:NAME}",
    "worktree add [{-q|-f|--lock|--no-checkout} ]{-b NAME ../tree-N|../tree-N -B NAME|-bNAME ../tree-N main|../Tree-N|-d ../Tree-N|../Tree-N v1}",
    "worktree add -qb feat/tree-N ../t-N && git -C ../t-N {branch NAME|push -q origin HEAD|push -q origin HEAD:NAME}",
    "stash {branch|list} NAME",
    "update-ref [{-m why|--no-deref|--create-reflog} ]refs/{heads|tags|other}/NAME HEAD",
    "symbolic-ref refs/heads/NAME refs/heads/main",
    "{fetch|pull --ff-only} [{-q|--no-tags|--dry-run|--depth 9|-f} ]origin [+]{main|refs/heads/main|feat/shared}:[{refs/heads/|refs/remotes/x/|heads/|tags/}]NAME",
    "push [{-q|-f|-n|--dry|--no-verify|--atomic|--thin|--receive-pack git-receive-pack} ]origin [+]{HEAD|main|v1|HEAD~1|origin/main}:[refs/{heads|tags}/]NAME",
    "push [-q ]{origin Local_Only|--all origin|origin --tags|origin|origin -d Kim/Spike|origin :sam/old-way|origin Ghost|origin 'refs/heads/L*'}",
    "switch -q Local_Only && git [-c {push.default=current|push.autoSetupRemote=true|push.default=upstream} ]push -q[ {origin|-u origin HEAD|origin @}]",
    "tag NAME && git push -q origin --tags",
    "{commit -q --allow-empty -m|log --grep|config x.y} NAME",
];

const GLOBAL_OPTIONS: &str =
    "[{-C .|-C lib -C ..|-c core.abbrev=9|--no-pager|-P|--git-dir=.git|--git-dir .git} ]";

/// `CMD` is a git command, and `QUOTED` the same as one word.
const SHELL: &[&str] = &[
    "CMD",
    "{true|:|echo a|cd .|false}{; |\n}CMD",
    "{true|false|! true|test -n x|test a = b}{ && | OR }<CMD; >",
    "( CMD )[ 2>&1][ PIPE cat]",
    "if {true|false|test -z ''|test 1 -gt 2}; then CMD; {fi|else :; fi}",
    "if false; then :; elif {true|false}; then :; else CMD; fi",
    "for i in {a|a b|}; do CMD; break; done",
    "{while true|until false|while false}; do CMD; break; done",
    "case {a|b|c} in a) CMD;; b*) ;; *) :;; esac",
    "f() <CMD; >[; f]",
    "{x=$(CMD)|echo \"$(CMD)\"|cat LT(CMD)|: \"$<y:-$(CMD)>\"}",
    "{env|command|time|nice -n 1|nohup|env -u X A=b|A=b|exec} CMD",
    "{bash -c|sh -c|bash -ec|bash -o pipefail -c|eval|echo|bash LTLTLT|bash -e LTLTLT|cat LTLTLT} QUOTED",
    "{echo|printf '%s\\n'} QUOTED PIPE {bash|sh -s|cat PIPE sh|wc}",
    "{bash|bash -e|sh -o errexit -s|cat} LTLT'END'\n[false\n]CMD\nEND",
    "cat LTLT{END|'END'|-END}\nx $(CMD) y\nEND",
    "{# |exit; |(exit); |cd nowhere && <|}CMD",
];

/// Ways to write the name `TYPE/TAIL`.
const WORDS: &[&str] = &[
    "TYPE/TAIL",
    "TYPE/TAIL",
    "'TYPE/TAIL'",
    "\"TYPE/\"TAIL",
    "TYPE\\/TAIL",
    "$'TYPE\\x2fTAIL'",
    "$<none:-TYPE>/TAIL",
    "TYPE/TAIL\"$<none:+_>\"",
];

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

/// Makes every choice in a template, innermost first.
fn choose(rng: &mut Rng, template: &str) -> String {
    let mut text = template.to_owned();
    while let Some(close) = text.find(['}', ']']) {
        let open = text[..close].rfind(['{', '[']).unwrap();
        let inner = &text[open + 1..close];
        let options: Vec<&str> = if text.as_bytes()[open] == b'[' {
            vec![inner, ""]
        } else {
            inner.split('|').collect()
        };
        text = format!(
            "{}{}{}",
            &text[..open],
            pick(rng, &options),
            &text[close + 1..]
        );
    }
    text
}

/// Spells the characters that templates use for themselves.
fn spell(text: &str) -> String {
    let marks = [
        ("$<", "${"),
        (">\"", "}\""),
        (">/", "}/"),
        ("<CMD; >", "{ CMD; }"),
        ("&& <CMD", "&& CMD"),
        ("LT", "<"),
        ("PIPE", "|"),
        (" OR ", " || "),
    ];
    marks
        .iter()
        .fold(text.into(), |text, (mark, real)| text.replace(mark, real))
}

fn generate(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let (kind, tail) = (
        pick(rng, &["feat", "docs", "sam", "Fix"]),
        pick(rng, &["new", "new-2", "New", "a_b", "a/b"]),
    );
    let word = spell(pick(rng, WORDS))
        .replace("TYPE", kind)
        .replace("TAIL", tail);
    let (prelude, word) = match rng.u8(..8) {
        0 => (format!("export n={word}; "), "\"$n\"".into()),
        1 => (format!("export n={word}; (n=Other); "), "${n}".into()),
        2 => (format!("export n={word}.x; "), "\"${n%.*}\"".into()),
        _ => (String::new(), word),
    };
    let form = pick(rng, GIT);
    let mut command = format!("git {}{}", choose(rng, GLOBAL_OPTIONS), choose(rng, form))
        .replace("-N", "-1")
        .replace("NAME", &word);
    for _ in 0..rng.usize(..3) {
        let form = pick(rng, SHELL);
        let form = spell(&choose(rng, form));
        // A wrapper or a comment takes one simple command, and a heredoc must end on a line of its own.
        let is_simple = command.starts_with("git ") && !command.contains(['&', '\n']);
        if is_simple || form.contains("QUOTED") {
            command = form
                .replace("CMD", &command)
                .replace("QUOTED", &format!("'{}'", command.replace('\'', r"'\''")));
        }
    }
    prelude + &command
}

/// Cases that the generator does not reach.
const WRITTEN: &[&str] = &[
    "b=One; b+=_more; git branch $b; git branch feat/${b//[A-Z_]/x}",
    "p=a/B/c.txt; git branch ${p#*/}; git branch feat/${p##*/}; git branch ${p%/*}; git branch feat/${p:0:1}",
    "all=(feat/a 'Two' fix/c); for b in \"${all[@]}\"; do git branch \"$b\"; done; git branch x-${all[1]}",
    "args='checkout -q -b Split'; git $args; g=git; $g branch Indirect",
    "IFS=,; list=A,feat/b; for b in $list; do git branch $b; done",
    "for b in {feat,Fix}/{a,b{1..2}}; do git branch $b; done; git branch '{x,y}'",
    "f() { local b=$1; shift; git \"$@\" $b; }; b=feat/outer; f Inner branch -f; git branch $b",
    "f() { return; git branch Never; }; f; git() { :; }; git branch Shadowed; command git branch Real",
    "set -- One feat/two; for b; do git branch $b; done; unset b; git branch ${b:=Three}; git branch $b-4",
    "B=Prefix git branch \"${B:-feat/unset}\"; B=Child bash -c 'git branch $B'; C=Hidden; bash -c 'git branch ${C:-feat/c}'",
    "sh -c 'git branch $1' sh Arg; bash -s Arg_2 <<< 'git branch $1'",
    "x=`echo \\`git branch Nested\\``; \\git branch Escaped; g'i't branch Spliced",
    "b=Expanded; bash <<END\ngit branch $b\nEND\ncat <<'END' > ../out\n$(git branch Text)\nEND",
    "b=x; [[ $b == x* && -n $b ]] && git branch Yes; [[ $b != x || -z $b ]] && git branch No",
    "pushd lib; pushd /; popd; git branch In_Lib; popd; cd /; git branch Outside; cd -; git branch Back",
    "echo | cd /; git branch After_Pipe & wait; trap 'git branch Trapped' EXIT",
    "printf '%s\\n' 'A x' feat/b C | while read -r b rest; do git branch \"$b\" 2> /dev/null; done; read b <<< Last; git branch $b",
    "find . -maxdepth 0 -exec git branch Found ';'",
    "git switch -q --detach; git push -q origin HEAD:Headless; git branch -m Headless; git checkout -q -; git push -q origin HEAD:Back",
    "git -C ../hub.git update-ref refs/heads/feat/n main; git branch -qdr origin/Kim/Spike; git fetch -q && git switch -qt origin/Kim/Spike",
    "bash -e <<'END'\ngit branch A\nfalse\ngit branch Never\nEND\necho 'false; git branch Never' | sh -o errexit",
    "set -e; x=$(false; git branch A); true | false || git branch B; (false); git branch Never",
    "for f in *.txt lib/*; do git branch \"feat/${f##*/}\"; done",
    "(cd \"$(mktemp -d ../t.XXXX)\" && git init -q && git commit -q --allow-empty -m x && git branch Scratch); git branch Here",
    "git clone -q ../hub.git ../copy && cd ../copy && git switch -qc Tried && git switch -qc Sent && git push -q origin HEAD",
    "git init -q ../n; cd ../n; git commit -q --allow-empty -m x; mkdir -p a/b; cd a/b; git branch feat/x",
    "set -eu; false || git branch A; if false; then :; fi; ! false; false && :; git branch B; set +e; false; git branch C",
    "bash -ec 'false; git branch Never'; (set -e; cd nowhere; git branch Never); git branch After",
    "(( $(git branch A | wc -l) )); echo $((1 + $(git branch B | wc -l))); for ((i = 0; i < 1; i++)); do git branch feat/$i; done",
    "cat <<END\n$((1 + $(git branch A | wc -l)))\nEND\ncat <<'END'\n$((1 + $(git branch Text)))\nEND",
    "git config alias.mk 'branch -f' && git mk Via_New_Alias",
    "git branch -qD Local_Only && git branch feat/x && git branch -m feat/x feat/y && git push -q origin feat/y",
    "git fetch -q ../hub.git Kim/Spike:Kim/Spike; git fetch -q origin 'refs/heads/feat/*:refs/heads/fix/*'",
    "git branch 'a b'; git branch a..b; git branch ''; git checkout -b; git checkout -b A -B B",
    "git init -q ../fresh && cd ../fresh && git checkout -qb trunk && git commit -q --allow-empty -m x && git branch feat/ok",
    "git subtree split -q -P lib -b Split_Out 2> /dev/null || git branch Split_Out",
];

/// What a Mac, with bash 3.2 and no coreutils, cannot run.
const WRITTEN_FOR_GNU: &[&str] = &[
    "b=One_More; git branch ${b,,}; git branch feat/${b^^}",
    "case feat in fix|feat) git branch First;& other) git branch Second;; *) git branch Third;; esac",
    "timeout -k 1 20 git branch Timed; stdbuf -oL git branch Unbuffered",
];

fn compare(commands: impl Iterator<Item = String>) {
    let template = Home::after(SET_UP);
    let mut comparison = Comparison::new(&template);
    for command in commands {
        let home = template.copy();
        let predicted = home.blocked("Bash", &command);
        home.run(&command);
        comparison.add(&command, &predicted, &home);
    }
    comparison.assert_all_agree();
}

#[test]
fn written_commands() {
    compare(WRITTEN.iter().map(|&command| command.into()));
}

#[test]
#[ignore = "needs bash 4 and coreutils"]
fn written_commands_for_gnu() {
    compare(WRITTEN_FOR_GNU.iter().map(|&command| command.into()));
}

#[test]
fn generated_commands() {
    compare((0..30).map(generate));
}

#[test]
#[ignore = "takes seconds"]
fn more_generated_commands() {
    compare((30..30 + cases(120)).map(generate));
}
