//! A build that cannot hide anything says so, and does not show everything in silence.

use relevancy_core::{Config, Geometry, Occluder};

use crate::stage::on_each_driver;

#[test]
fn a_config_and_an_occluder_are_refused_with_the_name_of_the_feature() {
    let error = Config::from_ron("(occlusion: (view_speed: 1, view_climb: 1))").unwrap_err();
    assert!(error.to_string().contains("cargo feature `occlusion`"), "{error}");
    on_each_driver("", |game| {
        let error = game.add_occluder(Occluder::new(Geometry::Walls(Vec::new()))).unwrap_err();
        assert!(error.to_string().contains("cargo feature `occlusion`"), "{error}");
    });
}
