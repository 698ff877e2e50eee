case $1:${BRANCHRULE_SKIP-} in
prepared:1) ;;
prepared:*)
  br_read
  case $br_input in *" refs/heads/"*)
    case $br_input in *0000000000000000*) br_ask reference-transaction "$@" ;; esac
  esac ;;
committed:*)
  [ ! -f "$br_hooks/pre-push.@DISPLACED@" ] || br_ask restore ;;
esac
