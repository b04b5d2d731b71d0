//! The C++ header and the CMake package.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::Folders;
use super::tools::{Tool, command, run};
use crate::workspace;

pub(super) const TOOLS: &[Tool] = &[
    ("c++", "a C++17 compiler, such as Debian's g++"),
    ("cmake", "Debian's cmake"),
    ("make", "Debian's make"),
    ("clang-format", "Debian's clang-format"),
    ("clang-tidy", "Debian's clang-tidy"),
];

/// The files with an extension, in some of the package's folders.
fn files(folders: &[&str], extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(workspace::root().join("crates/capi/cpp").join(folder))? {
            files.push(entry?.path());
        }
    }
    files.retain(|path| path.extension().is_some_and(|own| own == extension));
    Ok(files)
}

/// Returns how to start its benchmark.
pub(super) fn check(Folders { library, work }: &Folders) -> Result<Vec<String>> {
    let sources = files(&["bench", "examples", "tests", "tests/consumer"], "cpp")?;
    let headers = files(&["include", "tests"], "hpp")?;
    run(command("clang-format").args(["--dry-run", "-Werror"]).args(&sources).args(headers))?;
    let flags = ["--", "-std=c++17", "-Icrates/capi/cpp/include", "-Icrates/capi/include"];
    run(command("clang-tidy").arg("--quiet").args(sources).args(flags))?;

    let mut cmake = command("cmake");
    cmake.arg(format!("-DRELEVANCY_LIBRARY={}", library.join("librelevancy_capi.a").display()));
    cmake.arg(format!("-DWORK={}", work.display()));
    run(cmake.args(["-P", "crates/capi/cpp/check.cmake"]))?;
    Ok(vec![format!("C++={}", work.join("royale").display())])
}
