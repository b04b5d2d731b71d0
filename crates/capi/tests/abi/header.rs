//! The committed header is what cbindgen makes of the source.

use std::{env, fs};

use crate::{HEADER, PROGRAMS};

const WIDTH: usize = 100;

/// cbindgen cannot put a macro between a function's type and its name. Long lines are broken here too,
/// since that moves their arguments.
fn with_calling_convention(line: &str) -> String {
    let line = if line.starts_with("RLV_API ") {
        line.replacen("rlv_", "RLV_CALL rlv_", 1)
    } else if line.starts_with("typedef ") && line.contains("(*Rlv") {
        line.replacen("(*Rlv", "(RLV_CALL *Rlv", 1)
    } else {
        return format!("{line}\n");
    };
    match line.rsplit_once('(').filter(|_| line.len() > WIDTH) {
        Some((head, arguments)) => format!("{head}(\n    {}\n", arguments.replace(", ", ",\n    ")),
        None => format!("{line}\n"),
    }
}

#[test]
fn the_header_is_fresh() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate();
    let mut fresh = Vec::new();
    bindings.unwrap().write(&mut fresh);
    let fresh =
        String::from_iter(str::from_utf8(&fresh).unwrap().lines().map(with_calling_convention));

    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(HEADER, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(HEADER).unwrap().lines().eq(fresh.lines()),
        "{HEADER} is stale: run `UPDATE_HEADER=1 cargo test -p relevancy-capi`"
    );
}

#[test]
fn the_c_tests_call_every_function() {
    let header = fs::read_to_string(HEADER).unwrap();
    let sources = PROGRAMS.iter().chain(&["tests/abi/game.h"]);
    let tests = String::from_iter(sources.map(|path| fs::read_to_string(path).unwrap()));
    let words = header.split(|it: char| !it.is_alphanumeric() && it != '_');
    let functions: Vec<_> = words.filter(|word| word.starts_with("rlv_")).collect();
    assert!(functions.len() > 50);
    for function in functions {
        assert!(tests.contains(&format!("{function}(")), "no test calls {function}");
    }
}
