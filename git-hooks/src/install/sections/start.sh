# An app that was started from the desktop has none of these folders on its PATH.
PATH=${PATH:-/bin}:@FOLDERS@;
for try in "$br_program" branchrule; do
  command -v "$try" >/dev/null || continue;
  # The program is given the first line that matters, and reads those after it.
  "$try" git-hook --config "$line" ${br_global:+--global} @HOOK@ "$@";
  case $? in 0) ;; @REFUSED@) exit 1 ;; *) echo "branchrule: the program failed; git goes on" >&2 ;; esac;
  exit 0;
done;
