//! The library as C and C++ programs meet it.

mod header;
#[cfg(unix)]
mod programs;
