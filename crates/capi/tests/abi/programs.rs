//! Programs built with the system's compilers, against both forms of the library.
//!
//! With `VALGRIND=1` each runs under valgrind, and any error or leak fails it.

use std::env::{self, consts};
use std::path::Path;
use std::process::Command;

use crate::PROGRAMS;

const WARNINGS: [&str; 6] =
    ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"];

const EXAMPLE_OUTPUT: &str = "\
packet 0: [spawn 1] [spawn 10] [spawn 11]
packet 1: [update 1]
packet 2: [despawn 10] [update 1] lost
packet 3: [update 1]
packet 4: [despawn 10] [update 1]
packet 5: [update 1]
hidden: exclusion group \"Vault\" does not allow this connection
";

#[derive(Clone, Copy, Debug)]
enum Link {
    Static,
    Shared,
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{errors}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

fn build_and_run(source: &str, link: Link) -> String {
    output_of(&mut build("include", source, link))
}

/// Builds a program with the header in `folder`, and returns the command that runs it.
fn build(folder: &str, source: &str, link: Link) -> Command {
    let (variable, compiler, standard) = match source.ends_with(".cpp") {
        true => ("CXX", "c++", "-std=c++11"),
        false => ("CC", "cc", "-std=c99"),
    };
    let suffix = match link {
        Link::Static => ".a",
        Link::Shared => consts::DLL_SUFFIX,
    };
    // Cargo leaves the libraries beside the test.
    let library = env::current_exe().unwrap().with_file_name(format!("librelevancy_capi{suffix}"));
    let name = format!("{folder}-{source}-{link:?}").replace(['/', '.'], "-");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);

    let mut compile = Command::new(env::var_os(variable).unwrap_or(compiler.into()));
    compile.args([standard, "-g", "-I", folder, source]).args(WARNINGS).arg(library);
    output_of(compile.args(["-lpthread", "-ldl", "-lm", "-o"]).arg(&program));

    if env::var_os("VALGRIND").is_none() {
        return Command::new(program);
    }
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--leak-check=full", "--error-exitcode=1"]);
    if source.ends_with("senders.c") {
        // A thread pool leaves blocks that only tagged pointers lead to, which count as possibly lost.
        valgrind.arg("--errors-for-leak-kinds=definite,indirect");
    }
    valgrind.arg(program);
    valgrind
}

#[test]
fn the_example_resends_what_was_lost_with_either_library() {
    for link in [Link::Static, Link::Shared] {
        let output = build_and_run("examples/server.c", link);
        let (start, last) = output.trim_end().rsplit_once('\n').unwrap();
        assert_eq!(start, EXAMPLE_OUTPUT.trim_end());
        assert!(last.starts_with("hidden: ") && last.contains("90"), "{last}");
    }
}

#[test]
fn each_c_test_passes() {
    for source in PROGRAMS {
        assert_eq!(build_and_run(source, Link::Shared), "passed\n", "{source}");
    }
}

/// The released header's structs are shorter, and valgrind finds any access beyond them.
#[test]
fn the_released_programs_run_with_their_own_header_and_with_todays() {
    let programs = "tests/abi/released/programs";
    let run = |folder, name| {
        let source = format!("{programs}/{name}");
        output_of(build(folder, &source, Link::Shared).current_dir(programs))
    };
    for folder in ["tests/abi/released", "include"] {
        assert_eq!(run(folder, "calls.c"), "passed\n");
        assert_eq!(run(folder, "manual.c"), "spawn 7\n");
        assert!(run(folder, "server.c").starts_with(EXAMPLE_OUTPUT));
    }
    // It makes up a field after its header's last, which is unknown only if that header is today's.
    assert_eq!(run("include", "errors.c"), "passed\n");
}

#[test]
fn cpp_links_and_finds_the_released_layout() {
    let version = build_and_run("tests/abi/layout.cpp", Link::Shared);
    assert_eq!(version.trim_end(), env!("CARGO_PKG_VERSION"));
}
