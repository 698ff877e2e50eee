for br_file in "$br_hooks"/*.@DISPLACED@; do [ ! -f "$br_file" ] || br_ask restore; done
