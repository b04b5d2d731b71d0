//! What holds under every driver, with exact values. Random games are in the `soak` package.

mod acks;
mod bad_calls;
mod booking;
mod config;
mod dormancy;
mod explain;
mod extremes;
mod leaving;
mod order;
mod outbox;
mod scope;
mod stage;
