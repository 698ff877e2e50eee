use super::recorder::assert_writes;
use crate::shell::Dialect::{Bash, PowerShell};

#[test]
fn redirections_write() {
    assert_writes(
        Bash,
        &[
            ("a > x; b >> lib/y 2> z; c &> w", "lib/y w x z"),
            ("a < x 2>&1 > /dev/null; b > \"$(name)\"", ""),
            ("a >& x; b >&2 3>&- 2>&1; n=2; c >&$n", "x"),
            ("cd lib; a > ../x", "lib/../x"),
        ],
    );
}

#[test]
fn a_glob_writes_the_files_that_it_matches() {
    assert_writes(
        Bash,
        &[
            ("rm -f .env*", ".env .env.local"),
            ("rm -f .en? [a].txt */a.txt", ".env a.txt lib/a.txt"),
            ("rm -r *", "a.txt b.txt lib out"),
            ("rm *", "a.txt b.txt"),
            ("rm '.env*' .env\\* none*", ".env* .env* none*"),
            ("g='.e*v'; sudo rm $g; : > .env.l*", ".env .env.local"),
            ("for f in .env.*; do rm \"$f\"; done", ".env.local"),
            ("del() { rm \"$@\"; }; del ~/*.rs", "lib/c.rs"),
            ("cat .env*; cp .env* out", "out/.env out/.env.local"),
        ],
    );
}

#[test]
fn a_copy_writes_only_its_destination() {
    assert_writes(
        Bash,
        &[
            (
                "cp .env x; cp .env new/; cp a.txt b.txt new",
                "new/.env new/a.txt new/b.txt x",
            ),
            (
                "cp -t out a.txt .env; cp --target-directory=new .env",
                "new/.env out/.env out/a.txt",
            ),
            ("cp -n a.txt .env; cp -S .env a.txt x", "x"),
            (
                "cp -r lib/. .; cp -r lib out; cp lib out",
                "a.txt c.rs out/lib",
            ),
            ("install -m 600 -t out .env; install -d lib", "out/.env"),
            ("ln -s .env link; ln -s ../main/.env", ".env link"),
            (
                "mv a.txt out; mv -t lib .env",
                ".env a.txt lib/.env out/a.txt",
            ),
        ],
    );
}

#[test]
fn rsync_leaves_alone_what_it_excludes() {
    assert_writes(
        Bash,
        &[
            ("rsync -a lib/ new --exclude .env", "new"),
            ("rsync -a --exclude a.txt -e ssh lib/ ./", "c.rs"),
            ("rsync -a --exclude='*.txt' a.txt .env out", "out/.env"),
            ("rsync -a --exclude-from .env lib/ .", ""),
            (
                "rsync -a . host:app/.env; rsync -an a.txt .env; rsync .env",
                "",
            ),
            (
                "rsync host:app/.env .; rsync --remove-source-files a.txt host:",
                ".env a.txt",
            ),
        ],
    );
}

#[test]
fn an_editor_writes_only_in_place() {
    assert_writes(
        Bash,
        &[
            (
                "sed -n 1p .env; perl -Mstrict -ne print .env; ruby -Ilib -rtime x.rb .env",
                "",
            ),
            (
                "perl -I lib -wE 'say' .env; perl x.pl -i .env; ruby -W:no-deprecated x.rb .env",
                "",
            ),
            (
                "sed -i s/a/b/ a.txt; sed -i '' -e s/a/b/ b.txt; sed -Ei.bak -f .env lib/c.rs",
                "a.txt b.txt lib/c.rs",
            ),
            (
                "perl -0777 -pi -e s/a/b/ a.txt; ruby -i.bak -p .env b.txt",
                "a.txt b.txt",
            ),
        ],
    );
}

#[test]
fn the_value_of_an_option_is_not_written() {
    assert_writes(
        Bash,
        &[
            (
                "chmod --reference .env a.txt; chmod 600 b.txt; chmod -x lib/c.rs lib",
                "a.txt b.txt lib/c.rs",
            ),
            (
                "truncate -r .env a.txt; dd if=.env of=x; shred --random-source .env y",
                "a.txt x y",
            ),
            ("tee -a x < .env; rm -- -y", "-y x"),
        ],
    );
}

#[test]
fn cmdlets_write_their_paths() {
    assert_writes(
        PowerShell,
        &[
            ("'' > .\\x; a 2>> y; a > $null; a 2>&1", "x y"),
            (
                "Set-Content -Value .env -Path x; Add-Content y .env; a | Out-File -Enc utf8 z",
                "x y z",
            ),
            (
                "Remove-Item .env*; rm -Force a.txt, lib\\c.rs",
                ".env .env.local a.txt lib/c.rs",
            ),
            (
                "Remove-Item * -Exclude .env*, lib,out; Remove-Item .env -WhatIf",
                "a.txt b.txt",
            ),
            (
                "Copy-Item -Destination x -Path .env; cp .env out",
                "out/.env x",
            ),
            (
                "Move-Item a.txt out; Rename-Item lib\\c.rs d.rs",
                "a.txt lib/c.rs lib/d.rs out/a.txt",
            ),
            (
                "New-Item -ItemType Directory lib; New-Item -Path lib -Name x",
                "lib/x",
            ),
            (
                "rm -Confirm:$false x; rm -Path:y,z -WhatIf:$false; rm w -WhatIf:$true",
                "x y z",
            ),
            ("Get-Content .env; Select-String x .env", ""),
        ],
    );
}
