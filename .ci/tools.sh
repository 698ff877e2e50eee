# Installs tools into target/ci-tools. The scripts beside this one source it, from the top of the checkout.
# shellcheck shell=bash

tools=$PWD/target/ci-tools
mkdir -p "$tools"

step() { printf '\n==> %s\n' "$*"; }

# debian PACKAGE...
debian() {
    dpkg -s "$@" > /dev/null 2>&1 && return
    local sudo=sudo
    [ "$(id -u)" != 0 ] || sudo=
    $sudo apt-get update -qq
    $sudo apt-get install -y -qq "$@"
}

# conda FOLDER PACKAGE...
conda() {
    [ -d "$tools/$1/conda-meta" ] || micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:2}"
}

# pip PACKAGE...
pip() {
    [ -x "$tools/python/bin/pip" ] || python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install -q --disable-pip-version-check "$@"
}

# with_only_git FOLDER COMMAND...
# Runs a command with a PATH that has all the programs of ours, but no git other than the one in FOLDER.
with_only_git() {
    local programs=$tools/only-$1 folders folder
    rm -rf "$programs"
    mkdir "$programs"
    ln -s "$tools/$1/bin/git" "$programs"
    IFS=: read -ra folders <<< "$PATH"
    for folder in "${folders[@]}"; do
        # ln fails for a name that is there already, so the first program of each name wins.
        ln -s "$folder"/* "$programs" 2> /dev/null || true
    done
    PATH=$programs "${@:2}"
}

# Puts first on PATH a Rust that can build for other systems, with zig as its C compiler and linker.
use_cross_toolchain() {
    conda cross rust=1.96 rust-src rust-std-aarch64-apple-darwin rust-std-x86_64-pc-windows-msvc
    pip 'maturin>=1.9,<2' ziglang cargo-zigbuild
    export PATH=$tools/cross/bin:$tools/python/bin:$PATH
    export CARGO_TARGET_DIR=$PWD/target/cross
}
