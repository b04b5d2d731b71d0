//! The library as C and C++ programs meet it.

mod coverage;
mod header;
#[cfg(unix)]
mod programs;

const HEADER: &str = "include/relevancy.h";

/// The C tests. Each prints "passed".
const PROGRAMS: [&str; 8] = [
    "tests/abi/calls.c",
    "tests/abi/drivers.c",
    "tests/abi/errors.c",
    "tests/abi/gameplay.c",
    "tests/abi/observing.c",
    "tests/abi/occluders.c",
    "tests/abi/parts.c",
    "tests/abi/senders.c",
];
