# A script says this itself. A global install also reaches repositories that it leaves alone.
[ -e "$dir/hooks/branchrule" ] || [ -e "$dir/branchrule-hooks" ] || case $br_global:$line in
  :*" refs/heads/"*" @NULL@"*) echo "branchrule: the program is missing, so branch names go unchecked" >&2 ;;
esac
