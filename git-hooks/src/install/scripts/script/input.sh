br_read() {
  while IFS= read -r br_line || [ "$br_line" ]; do
    br_input="${br_input:+$br_input
}$br_line"
    [ ${#br_input} -lt 4096 ] ||
      br_input=$br_input$(while IFS= read -r l || [ "$l" ]; do printf '\n%s' "$l"; done)
  done
}
br_run() {
  br_read
  { trap '' PIPE; [ -z "$br_input" ] || printf '%s\n' "$br_input" 2>/dev/null || :; } | "$@"
}
