//! Errors in a driver's section of a config are as exact as those outside it.

use relevancy::{Config, Replicator};
use relevancy_core::internal::config_from_json;

use crate::config::refusal;

#[test]
fn a_section_survives_ron_and_json() {
    let json = config_from_json(
        r#"{"op":"config","repgraph":{"nodes":{"n":{"kind":"Team","settings":{"size":4}}}}}"#,
    )
    .unwrap();
    for config in [Config::from_ron(&json.to_ron()).unwrap(), json] {
        assert_eq!(
            Replicator::new(&config).unwrap_err().message(),
            "repgraph: node \"n\": unknown field \"size\""
        );
    }
}

#[test]
fn an_error_in_a_section_has_its_line_its_cause_and_the_nearest_name() {
    assert_eq!(
        refusal("horizon", "horizn"),
        "line 11: repgraph: unknown field \"horizn\"; did you mean \"horizon\"?"
    );
}
