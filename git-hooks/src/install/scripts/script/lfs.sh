# git-lfs installs no hook where it finds one of ours.
if [ -d "$br_git/lfs" ] && command -v git-lfs >/dev/null; then
  grep -qsE '^[[:space:]]*git lfs @NAME@ "[$]@"' "$0" @OTHERS@ || git lfs @NAME@ "$@" || exit
fi
