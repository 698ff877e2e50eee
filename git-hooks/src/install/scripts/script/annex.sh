# git-annex installs no hook where it finds one of ours.
if [ -d "$br_git/annex" ] && [ ! -x "$br_earlier" ] && command -v git-annex >/dev/null; then
  git annex smudge --update || exit
fi
