//! The C library on Windows, as far as Linux can check it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::tools::{Tool, cargo, command, run};
use crate::workspace;

const TARGET: &str = "x86_64-pc-windows-gnu";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";

pub(super) const TOOLS: &[Tool] =
    &[(COMPILER, "Debian's gcc-mingw-w64-x86-64"), ("wine", "Debian's wine and wine64")];

/// What Rust's standard library calls.
const SYSTEM_LIBRARIES: [&str; 4] = ["-lws2_32", "-luserenv", "-lntdll", "-ldbghelp"];

/// Runs each C test against the DLL, and the example against the static library.
pub(super) fn check(target_folder: &Path, work: &Path) -> Result<()> {
    run(cargo().args(["build", "--package", "relevancy-capi", "--target", TARGET]))
        .with_context(|| format!("if the target is missing, run `rustup target add {TARGET}`"))?;
    let library = target_folder.join(TARGET).join("debug");
    let capi = workspace::root().join("crates/capi");
    fs::create_dir_all(work)?;
    fs::copy(library.join("relevancy_capi.dll"), work.join("relevancy_capi.dll"))?;
    let mut shim = command(COMPILER);
    shim.args(["-shared", "crates/capi/tests/wine/bcryptprimitives.c", "-o"]);
    run(shim.arg(work.join("bcryptprimitives.dll")))?;

    let build_and_run = |source: &Path, library: &Path, flags: &[&str]| {
        let program = work.join(source.file_name().unwrap_or_default()).with_extension("exe");
        let mut compile = command(COMPILER);
        compile.args(["-std=c99", "-Wall", "-Wextra", "-Werror", "-Icrates/capi/include"]);
        compile.args([source, library]).args(flags).args(["-static", "-lpthread", "-o"]);
        run(compile.arg(&program))?;
        println!("{} under Wine", program.display());
        let mut wine = command("wine");
        wine.env("WINEPREFIX", work.join("wine")).env("WINEDEBUG", "-all");
        run(wine.current_dir(&capi).arg(program))
    };
    for entry in fs::read_dir(capi.join("tests/abi"))? {
        let source = entry?.path();
        if source.extension().is_some_and(|extension| extension == "c") {
            build_and_run(&source, &library.join("librelevancy_capi.dll.a"), &["-DRLV_SHARED"])?;
        }
    }
    let example = capi.join("examples/server.c");
    build_and_run(&example, &library.join("librelevancy_capi.a"), &SYSTEM_LIBRARIES)
}
