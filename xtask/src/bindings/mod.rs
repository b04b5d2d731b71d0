//! Builds, lints and tests the packages for other languages.

mod cpp;
mod csharp;
mod tools;
mod windows;

use std::path::PathBuf;

use anyhow::Result;

use crate::workspace;
use tools::{cargo, run};

/// What `cargo xtask bindings` is to do.
#[derive(clap::Args)]
pub(crate) struct Bindings {
    /// The packages to check.
    #[arg(default_values = ["cpp", "csharp"])]
    packages: Vec<Package>,
    /// Use a release build of the library, and then time royale's acked job from C++ and C#.
    #[arg(long)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Package {
    /// The C++ header and the CMake package.
    Cpp,
    /// The C# package, under .NET and Mono.
    Csharp,
    /// The C library, cross-built with MinGW and run under Wine.
    Windows,
}

/// Where a package is built.
struct Folders {
    /// Has the library, in both forms.
    library: PathBuf,
    /// For its own output.
    work: PathBuf,
}

fn target_folder() -> PathBuf {
    workspace::root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

impl Bindings {
    pub(crate) fn run(&self) -> Result<()> {
        // A missing tool should not show only after minutes of building.
        for package in &self.packages {
            tools::require(match package {
                Package::Cpp => cpp::TOOLS,
                Package::Csharp => csharp::TOOLS,
                Package::Windows => windows::TOOLS,
            })?;
        }
        let (profile, output) = if self.bench { ("release", "release") } else { ("dev", "debug") };
        let folders = |name| Folders {
            library: target_folder().join(output),
            work: target_folder().join("bindings").join(name),
        };
        if self.packages.iter().any(|&package| package != Package::Windows) {
            run(cargo().args(["build", "--package", "relevancy-capi", "--profile", profile]))?;
        }

        let mut benchmarks = Vec::new();
        for package in &self.packages {
            match package {
                Package::Cpp => benchmarks.extend(cpp::check(&folders("cpp"))?),
                Package::Csharp => benchmarks.extend(csharp::check(&folders("csharp"))?),
                Package::Windows => windows::check(&target_folder(), &folders("windows").work)?,
            }
        }
        if self.bench {
            let mut bench = cargo();
            bench.args(["bench", "--package", "relevancy-benches", "--bench", "bindings", "--"]);
            bench.env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
            run(bench.args(benchmarks).env("LD_LIBRARY_PATH", target_folder().join(output)))?;
        }
        Ok(())
    }
}
