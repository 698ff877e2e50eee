# git-lfs installs no hook where it finds one of ours, and would push pointers without their files.
br_uses_lfs() {
  if ! command -v git-lfs >/dev/null; then
    (set +f; set -- "$br_git"/lfs/objects/*; [ -e "$1" ]) && git config filter.lfs.clean >/dev/null || return 1
    echo "branchrule: this repository uses Git LFS, but git-lfs is not on PATH" >&2
    exit 2
  fi
  [ -d "$br_git/lfs" ] && return
  while read -r br_key; do [ "$br_key" = '[lfs]' ] && return; done <"$br_git/config"
  return 1
}
if br_uses_lfs; then
  grep -qsE '^[[:space:]]*git lfs pre-push "[$]@"' "$0" @OTHERS@ || br_run git lfs pre-push "$@" || exit
fi
