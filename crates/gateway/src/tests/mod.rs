//! The protocol over a simulated network. They are inside the crate, as that is not public.

mod bad_calls;
mod bad_messages;
mod borders;
mod cluster;
mod faults;
mod game;
mod leaks;
mod memory;
mod random_games;
mod sending;
mod switch;
