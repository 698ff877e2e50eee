[ -z "$br_input" ] || command exec <<END || :
$br_input
END
