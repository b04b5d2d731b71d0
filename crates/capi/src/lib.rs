//! Relevancy as a C library. Its interface is `include/relevancy.h`; Rust games use `relevancy`.
//!
//! The ABI only grows: a function's signature, a constant's value and a field's offset never change.
//! Enums and booleans cross as integers, since C can pass any value.

#![warn(clippy::wildcard_enum_match_arm)]
#![expect(unsafe_code, reason = "exporting symbols and reading C's pointers is this crate's job")]
#![expect(unreachable_pub, reason = "cbindgen declares the `pub` items, and Rust gets none")]

// The header follows this order.
mod status;

mod types;

mod config;

mod replicator;

mod objects;

mod rules;

mod connections;

mod views;

mod groups;

mod occluders;

mod questions;

mod delivery;

mod outbox;

mod senders;

mod acks;

mod world;

mod facts;

mod statistics;

mod recording;

mod warnings;

mod iris;

mod repgraph;

mod call;

mod parts;

mod access;

mod memory;

mod structs;
