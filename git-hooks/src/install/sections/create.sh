# A line of input is OLD-ID NEW-ID REF. The new id may be that of a deletion, or name another ref.
[ "$1" = prepared ] && [ "${BRANCHRULE_SKIP-}" != 1 ] || exit 0;
set +eu;
while read -r line || exit 0; do
  case $line in
  # Only `git branch -m` and `git gc` delete the branch that is checked out.
  *" @NULL@"*" refs/heads/"*)
    { read -r head <"${GIT_DIR:-.git}/HEAD"; } 2>/dev/null;
    [ "ref: ${line##* }" != "$head" ] || break ;;
  *" ref:"*) ;;
  @NULL@*" refs/heads/"*) break ;;
  esac;
done;
