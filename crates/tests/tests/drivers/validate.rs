//! The `validate` setting of each driver.

use relevancy::iris::Iris;
use relevancy::repgraph::RepGraph;
use relevancy::{Config, ConfigError, Error, ObjectRef};
use relevancy_core::Replicator;
use relevancy_core::driver::{Driver, Plan, Routing, Selector, Setup, Tuning};

/// Starts a driver, and checks what it asks of the replicator.
struct Expecting<D>(D, bool);

impl<D: Driver> Driver for Expecting<D> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn start(&mut self, setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
        self.0.start(setup).inspect(|tuning| assert_eq!(tuning.validate, self.1))
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        self.0.route(object, plan)
    }

    fn select(&self, _selector: &mut Selector<'_>) {}
}

#[test]
fn each_section_turns_validation_on_for_its_own_driver() {
    for (text, iris, graph) in [
        ("()", false, false),
        ("(iris: (validate: true))", true, false),
        ("(repgraph: (validate: true))", false, true),
    ] {
        let config = Config::from_ron(text).unwrap();
        assert!(Replicator::with_driver(&config, Expecting(Iris::new(), iris)).is_ok());
        assert!(Replicator::with_driver(&config, Expecting(RepGraph::new(), graph)).is_ok());
    }
}
