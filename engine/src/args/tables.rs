//! git's options, as of git 2.56. A new option is a new entry; [`Table`] gives the notation.

use super::options::Table;

/// Before the subcommand.
pub(super) const GIT: Table = "
    -C= -c= --config-env= --git-dir= --work-tree= --namespace= --attr-source= --exec-path?
    -p|--paginate -P|--no-pager --bare --no-replace-objects --no-lazy-fetch --no-optional-locks
    --no-advice --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs";

pub(super) const CHECKOUT: Table = "
    -b= -B= --orphan= -t|--track? -d|--detach --guess -l
    -f|--force -m|--merge --conflict= --recurse-submodules? --overwrite-ignore --ignore-other-worktrees
    -q|--quiet --progress --overlay --auto-advance -2|--ours -3|--theirs -p|--patch -U|--unified=
    --inter-hunk-context= --ignore-skip-worktree-bits --pathspec-from-file= --pathspec-file-nul";

pub(super) const SWITCH: Table = "
    -c|--create= -C|--force-create= --orphan= -t|--track? -d|--detach --guess
    -f|--force --discard-changes -m|--merge --conflict= --recurse-submodules? --overwrite-ignore
    --ignore-other-worktrees -q|--quiet --progress";

/// Filters such as `--contains` take a value, but they make the command a listing whatever follows.
pub(super) const BRANCH: Table = "
    -m|--move -M -c|--copy -C -d|--delete -D -f|--force -t|--track? --create-reflog --recurse-submodules
    -l|--list -r|--remotes -a|--all --show-current --edit-description --delete-merged= --dry-run
    -u|--set-upstream-to= --unset-upstream --set-upstream
    --contains? --no-contains? --with? --without? --merged? --no-merged? --forked= --points-at=
    -v|--verbose -q|--quiet --color? --abbrev? --column? --sort= --format= --omit-empty -i|--ignore-case";

/// With one of these, `git branch` names no new branch.
pub(super) const BRANCH_OTHER_MODES: &[&str] = &[
    "--list",
    "--show-current",
    "--edit-description",
    "--delete-merged",
    "--dry-run",
    "--set-upstream-to",
    "--unset-upstream",
    "--set-upstream",
    "--contains",
    "--no-contains",
    "--with",
    "--without",
    "--merged",
    "--no-merged",
    "--forked",
    "--points-at",
];

pub(super) const WORKTREE_ADD: Table = "
    -b= -B= --orphan -d|--detach -f|--force --checkout --lock --reason= -q|--quiet --track?
    --guess-remote --relative-paths";

pub(super) const FETCH: Table = "
    --all -m|--multiple --dry-run --prefetch --negotiate-only --stdin --refmap=
    -v|--verbose -q|--quiet --set-upstream -a|--append --atomic --upload-pack= -f|--force -t|--tags -n
    -j|--jobs= -p|--prune -P|--prune-tags --recurse-submodules? --porcelain --write-fetch-head -k|--keep
    -u|--update-head-ok --progress --depth= --shallow-since= --shallow-exclude= --deepen= --unshallow
    --refetch --submodule-prefix= --recurse-submodules-default= --update-shallow -o|--server-option=
    -4|--ipv4 -6|--ipv6 --negotiation-restrict= --negotiation-tip= --negotiation-include= --filter=
    --auto-maintenance --auto-gc --show-forced-updates --write-commit-graph";

pub(super) const PULL: Table = "
    --all --dry-run --refmap=
    -v|--verbose -q|--quiet --progress --recurse-submodules? -r|--rebase? -n --stat --summary
    --compact-summary --log? --signoff? --squash --commit --edit --cleanup= --ff --ff-only --verify
    --verify-signatures --autostash -s|--strategy= -X|--strategy-option= -S|--gpg-sign?
    --allow-unrelated-histories -a|--append --upload-pack= -f|--force -t|--tags -p|--prune -j|--jobs?
    -k|--keep --depth= --shallow-since= --shallow-exclude= --deepen= --unshallow --update-shallow
    -o|--server-option= -4|--ipv4 -6|--ipv6 --negotiation-restrict= --negotiation-tip=
    --negotiation-include= --show-forced-updates --set-upstream";

pub(super) const PUSH: Table = "
    --repo= --branches|--all --mirror -d|--delete --tags -n|--dry-run -u|--set-upstream
    -v|--verbose -q|--quiet --porcelain -f|--force --force-with-lease? --force-if-includes
    --recurse-submodules= --thin --receive-pack= --exec= --progress --prune --verify --follow-tags
    --signed? --atomic -o|--push-option= -4|--ipv4 -6|--ipv6";

pub(super) const REMOTE_ADD: Table = "-f|--fetch --tags -t|--track= -m|--master= --mirror?";

pub(super) const STASH_EXPORT: Table = "--print --to-ref=";

pub(super) const UPDATE_REF: Table = "-d --stdin -m= --deref -z --create-reflog -0|--batch-updates";

pub(super) const REFS: Table = "--message= --deref --create-reflog";

pub(super) const REPLAY: Table =
    "--ref= --ref-action= --onto= --advance= --revert= --contained --linearize";

pub(super) const SYMBOLIC_REF: Table = "-d|--delete -q|--quiet --short --recurse -m=";

pub(super) const SUBTREE: Table = "
    -b|--branch= -P|--prefix= -q|--quiet -d|--debug --annotate= --ignore-joins --onto= --rejoin --squash
    -m|--message= -S|--gpg-sign?";

pub(super) const TAG: Table = "
    -a|--annotate -m|--message= -F|--file= --trailer= -e|--edit -s|--sign --cleanup= -u|--local-user=
    -f|--force --create-reflog";

pub(super) const INIT: Table = "
    -b|--initial-branch= --template= --bare --shared? -q|--quiet --separate-git-dir= --object-format=
    --ref-format=";

/// Only those that take a value or change the folder's name.
pub(super) const CLONE: Table = "
    --bare --mirror -o|--origin= -b|--branch= --revision= -u|--upload-pack= -c|--config= -j|--jobs=
    --template= --reference= --reference-if-able= --depth= --shallow-since= --shallow-exclude=
    --separate-git-dir= --ref-format= --server-option= --filter= --bundle-uri=";

/// Only the options of the forms that write, so that a form that reads does not parse.
pub(super) const CONFIG_WRITE: Table = "
    --global --system --local --worktree -f|--file= --add --append --replace-all --all --unset --unset-all
    --remove-section --rename-section -t|--type= --bool --int --bool-or-int --path --value= --fixed-value
    --comment=";
