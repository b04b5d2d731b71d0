//! The C# package, under .NET and under Mono.

use anyhow::{Context, Result};

use super::Folders;
use super::tools::{Tool, command, find, run};
use crate::workspace;

pub(super) const TOOLS: &[Tool] = &[
    ("dotnet", "the .NET 10 SDK, such as conda-forge's dotnet-sdk"),
    ("mono", "Mono 6, such as conda-forge's mono"),
    ("cc", "a C compiler, such as Debian's gcc"),
];

/// Returns how to start its benchmarks.
pub(super) fn check(Folders { library, work }: &Folders) -> Result<Vec<String>> {
    let in_package = |program| {
        let mut command = command(program);
        command.current_dir(workspace::root().join("crates/capi/csharp"));
        command.env("LD_LIBRARY_PATH", library);
        command.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1").env("DOTNET_NOLOGO", "1");
        // Otherwise .NET does not start on a machine without ICU.
        command.env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        command
    };
    run(in_package("dotnet").args([
        "format",
        "whitespace",
        "--folder",
        ".",
        "--verify-no-changes",
    ]))?;

    let mono = find("mono").context("mono has gone")?.canonicalize()?;
    let mono_libraries = format!("-p:MonoLib={}", mono.with_file_name("../lib/mono/4.5").display());
    let mut benchmarks = Vec::new();
    for (name, runtime, property, extension) in [
        ("C# on .NET", "dotnet", "-p:Host=dotnet", "dll"),
        ("C# on Mono", "mono", &*mono_libraries, "exe"),
    ] {
        let output = work.join(runtime);
        let mut build = in_package("dotnet");
        build.args(["build", "Tests~/All.slnx", "--configuration", "Release", "-warnaserror"]);
        run(build.args(["--disable-build-servers", property, "--artifacts-path"]).arg(&output))?;

        let program = |name| output.join(format!("bin/{name}/release/{name}.{extension}"));
        run(in_package(runtime).arg(program("Tests")))?;
        run(in_package(runtime).arg(program("Example")))?;
        benchmarks.push(format!("{name}={runtime}={}", program("Bench").display()));
    }
    Ok(benchmarks)
}
