# This folder hides the one that git would use without it.
br_git=${GIT_DIR:-.git} br_hidden= br_cached=
br_cache=$br_hooks/@CACHE@/for-${br_git##*/}
br_env=${HOME-}:${XDG_CONFIG_HOME-}:${GIT_EXEC_PATH-}:${GIT_CONFIG-}:${GIT_CONFIG_GLOBAL-?}:${GIT_CONFIG_SYSTEM-?}:${GIT_CONFIG_NOSYSTEM-}
[ ! -r "$br_cache/@ANSWER@" ] || command . "$br_cache/@ANSWER@" || :
if [ -z "$br_hidden" ]; then
  [ "$br_cached" ] || (br_ask cache) 2>/dev/null || :
  [ ! -f "$br_git/commondir" ] || br_git=${br_git%/worktrees/*}
  [ -d "$br_git/objects" ] || br_git=$(git rev-parse --git-common-dir 2>/dev/null) || :
  br_hidden=$br_git/hooks IFS='
'
  for br_value in $(unset GIT_CONFIG; git config --path --show-origin --get-all core.hooksPath 2>/dev/null); do
    case $br_value in */@INCLUDE@*) continue ;; esac
    br_value=${br_value#*	}
    if [ -f "$br_value/@REPLACED@" ]; then
      read -r br_hidden <"$br_value/@REPLACED@" || :
    elif ! [ "$br_value" -ef "$br_hooks" ] && ! [ -f "$br_value/@INCLUDE@" ]; then
      br_hidden=$br_value
    fi
  done
  unset IFS
fi
