//! Vector code, with the instruction set chosen at run time.

mod instructions;
mod kernel;
pub mod lanes;
