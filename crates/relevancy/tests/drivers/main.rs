//! What each driver adds to the rules that all of them share.

mod files;
mod game;
mod model;
mod nonsense;
mod swap;
mod validate;

mod iris {
    mod filters;
    mod grid;
    mod hysteresis;
    mod own_filters;
    mod prioritizers;
    mod settings;
}

mod repgraph {
    mod fast_shared;
    mod faults;
    mod gathering;
    mod own_nodes;
    mod pacing;
    mod routes;
    mod settings;
    mod urgency;
}
