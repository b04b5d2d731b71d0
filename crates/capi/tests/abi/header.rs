//! The committed header is what cbindgen makes of the source.

use std::{env, fs};

const HEADER: &str = "include/relevancy.h";

#[test]
fn the_header_is_fresh() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate();
    let mut fresh = Vec::new();
    bindings.unwrap().write(&mut fresh);
    let fresh = String::from_utf8(fresh).unwrap();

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
    let tests = [include_str!("calls.c"), include_str!("errors.c")].concat();
    let words = header.split(|it: char| !it.is_alphanumeric() && it != '_');
    let functions: Vec<_> = words.filter(|word| word.starts_with("rlv_")).collect();
    assert!(functions.len() > 50);
    for function in functions {
        assert!(tests.contains(&format!("{function}(")), "no test calls {function}");
    }
}
