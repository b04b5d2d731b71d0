//! The configs that the manual shows.

use relevancy::{Config, Replicator};

use crate::in_repository;

#[test]
fn the_configs_in_the_drivers_pages_load() {
    for page in ["docs/iris.md", "docs/repgraph.md"] {
        let text = std::fs::read_to_string(in_repository(page)).unwrap();
        let blocks: Vec<_> =
            text.split("```").filter_map(|part| part.strip_prefix("ron")).collect();
        assert!(blocks.len() >= 2, "{page}");
        for block in blocks {
            let made = Config::from_ron(block).and_then(|config| Replicator::new(&config));
            assert_eq!(made.err(), None, "{page}: {block}");
        }
    }
}
