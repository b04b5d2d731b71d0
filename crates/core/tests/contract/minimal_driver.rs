//! The least that a driver must do: select by relevance, and order by priority times wait.

use relevancy_core::driver::{
    Backlog, CellLayout, Driver, Plan, Reach, Route, Routing, Selector, Setup, Source, Tuning,
};
use relevancy_core::{ConfigError, Error, ObjectRef, Relevance};

#[derive(Default)]
pub(crate) struct Minimal {
    /// A driver first sees the plan when it routes an object, so this is empty until then.
    layout: Option<Layout>,
}

#[derive(Clone, Copy)]
struct Layout {
    range: Source,
    in_range: Route,
    for_everyone: Route,
    for_nobody: Route,
}

impl Layout {
    fn new(plan: &mut Plan) -> Result<Self, Error> {
        let range = plan.add_source("range", None, Reach::Grid(CellLayout::default()));
        Ok(Self {
            range,
            in_range: plan.add_route(&[Some(range)])?,
            for_everyone: plan.add_route(&[None])?,
            for_nobody: plan.add_route(&[])?,
        })
    }
}

impl Driver for Minimal {
    fn name(&self) -> &'static str {
        "Minimal"
    }

    fn start(&mut self, _setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
        Ok(Tuning::default())
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        let layout = match self.layout {
            Some(layout) => layout,
            None => *self.layout.insert(Layout::new(plan)?),
        };
        Ok(Routing::from(match object.class().relevance {
            _ if object.parent().is_some() => layout.for_nobody,
            Relevance::Spatial => layout.in_range,
            // Core forbids an `OwnerOnly` object to all but its owner, whoever selects it.
            Relevance::Always | Relevance::OwnerOnly => layout.for_everyone,
            _ => layout.for_nobody,
        }))
    }

    fn select(&self, selector: &mut Selector<'_>) {
        if let Some(layout) = self.layout {
            selector.run(layout.range, |selection| selection.select_in_range());
        }
    }

    fn pace(&self, backlog: &mut Backlog<'_>) {
        for mut pending in backlog.iter_mut() {
            let mut sums = pending.priority_sums();
            for object in pending.batch().iter() {
                sums[object.lane()] += object.priority();
            }
            pending.set_priority_sums(&sums);
        }
    }
}
