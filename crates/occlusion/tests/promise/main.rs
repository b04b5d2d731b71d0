//! Nothing that could be seen is hidden, and what is plainly behind a wall is.

mod awkward;
mod levels;
mod plain_cases;
mod random_games;
mod rays;
mod stage;
