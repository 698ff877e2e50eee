# A line of input is LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID.
set +eu;
dir=${GIT_DIR:-.git};
dir=${dir%/worktrees/*};
while read -r line || exit 0; do
  case $line in
  *" refs/heads/"*" @NULL@"*) break ;;
  "(delete) "*) ;;
  # The branch may be someone else's, unless this clone pushed it first.
  *" refs/heads/"*)
    name=${line##* refs/heads/} first=;
    { read -r first <"$dir/logs/refs/remotes/$1/${name% *}"; } 2>/dev/null;
    case $first in *"update by push") ;; *) break ;; esac ;;
  esac;
done;
