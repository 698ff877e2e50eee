//! Link settings that shorten start-up. They live here because `cargo install` ignores `.cargo/config.toml`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        // A position-independent program relocates every table of pointers each time it starts.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, libc is the only library left to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    if target("OS") == "macos" {
        // sysinfo asks for IOKit and CoreFoundation, but reads processes without them. Left in the
        // program, they would be loaded at every start.
        println!("cargo::rustc-link-arg-bins=-Wl,-dead_strip_dylibs");
    }
    if target("ENV") == "msvc" {
        // Reading a deeply nested command takes the stack that other systems give by default.
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
}
