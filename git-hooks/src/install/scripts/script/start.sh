[ -z "${ZSH_VERSION-}" ] || emulate sh 2>/dev/null
set +au
br_hooks=${0%[/\\]*} br_input=
br_ask() {
  ([ ! -r "$br_hooks/@ASK@" ] || . "$br_hooks/@ASK@") ||
    case $? in @REFUSED@) exit 1 ;; *) echo "branchrule: the program failed; git goes on" >&2 ;; esac
}
