# Part of branchrule's hooks, which read this file in a subshell when a call might matter.
# "$@" is the call and its arguments. This settles the matter, and then becomes the program.
set +ef
br_zero=0000000000000000000000000000000000000000 br_matters= IFS='
'
br_is_ours() {
  [ -f "$1" ] && [ -r "$1" ] || return
  while read -r br_line; do
    case $br_line in '# Written by branchrule, '*) return 0 ;; esac
  done <"$1"
  return 1
}
case $1 in
reference-transaction | pre-receive)
  # OLD-ID NEW-ID REF. The new id may be that of a deletion, or name another ref.
  br_head=
  for br_line in $br_input; do
    case $br_line in
    *" $br_zero"*" refs/heads/"*)
      # Only `git branch -m` and `git gc` delete the branch that is checked out.
      [ "$br_head" ] || { read -r br_head <"${GIT_DIR:-.git}/HEAD"; } 2>/dev/null
      case $1:$br_line in reference-transaction:*" ${br_head#ref: }") br_matters=yes ;; esac ;;
    *" $br_zero"* | *" ref:"*) ;;
    "$br_zero"*" refs/heads/"*) br_matters=yes ;;
    esac
  done ;;
pre-push)
  # LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID
  br_git=${GIT_DIR:-.git}
  for br_line in $br_input; do
    case $br_line in
    *" refs/heads/"*" $br_zero"*) br_matters=yes ;;
    "(delete) "*) ;;
    *" refs/heads/"*)
      # The branch may be someone else's, unless this clone pushed it first.
      br_name=${br_line##* refs/heads/} br_first=
      { read -r br_first <"${br_git%/worktrees/*}/logs/refs/remotes/$2/${br_name% *}"; } 2>/dev/null
      case $br_first in *"update by push") ;; *) br_matters=${br_matters:-maybe} ;; esac ;;
    esac
  done ;;
restore)
  # lefthook renames the hooks that it finds to NAME.old. Is one of those ours?
  for br_file in "$br_hooks"/*.@DISPLACED@; do
    br_is_ours "$br_file" && br_matters=yes
  done ;;
cloned)
  case $2 in "$br_zero"*) [ -d .git ] && br_matters=yes ;; esac ;;
cache)
  # Another user would leave files that the owner could not replace.
  [ -O "$br_hooks" ] && [ -w "$br_hooks" ] && [ -d "$br_git" ] && br_matters=yes
  br_input=${br_cache##*/}/$br_env ;;
link)
  # A hook that was set aside may look for files beside itself, so it gets a link to each.
  for br_file in "$br_hooks"/* "$br_hooks"/.[!.]*; do
    br_name=${br_file##*/}
    br_link=$br_hooks.@EARLIER@/$br_name
    case $br_name in *.sample | branchrule | .branchrule-*) continue ;; esac
    if [ -e "$br_link" ] || [ -h "$br_link" ] || [ ! -e "$br_file" ] || br_is_ours "$br_file"; then
      continue
    fi
    ln -sn "../${br_hooks##*/}/$br_name" "$br_link" 2>/dev/null || [ -e "$br_link" ] ||
      echo "branchrule: your hook cannot see $br_file, since $br_link cannot be made" >&2
  done
  for br_link in "$br_hooks.@EARLIER@"/*; do
    [ -e "$br_link" ] || [ "$(readlink "$br_link")" != "../${br_hooks##*/}/${br_link##*/}" ] || rm -f "$br_link"
  done ;;
*)
  br_matters=yes ;;
esac
[ -n "$br_matters" ] || exit 0

# An app that was started from the desktop has none of these folders on its PATH.
for br_try in "$br_program" branchrule @FOLDERS@; do
  command -v "$br_try" >/dev/null || continue
  exec "$br_try" git-hook --script "$br_hooks" ${br_global:+--global} "$@" <<END
$br_input
END
done

# The scripts of a global install may outlast it, in repositories that it never covered.
case $br_global$1:$br_matters in
pre-push:yes | pre-receive:yes) echo "branchrule: the program is missing, so branch names go unchecked" >&2 ;;
esac
