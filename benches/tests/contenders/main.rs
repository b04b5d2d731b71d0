//! The contenders do the same work, and the command reports it.

mod acked;
mod command;
mod rules;
mod scope;
