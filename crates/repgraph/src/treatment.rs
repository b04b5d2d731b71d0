//! Trails, reduced to the nodes that a tick has to call.

use std::collections::HashMap;

use relevancy_core::Error;
use relevancy_core::driver::{Plan, Reach, Route, Source};

use crate::graph::Vertex;
use crate::membership::Key;
use crate::routes::Trail;
use crate::urgency::Scales;

/// One node, below a given run of nodes that gather.
pub(crate) struct Gatherer {
    pub(crate) node: usize,
    pub(crate) source: Source,
    below: Option<Source>,
}

/// What a tick needs of a trail.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Path {
    /// The last node on it that does not gather everything.
    pub(crate) source: Option<Source>,
    pub(crate) pacers: Vec<usize>,
}

/// What a tick needs of a route. Entries play no part, so that all teams share their pages.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Treatment {
    pub(crate) paths: Vec<Path>,
    pub(crate) scales: Scales,
}

impl Treatment {
    #[inline]
    pub(crate) fn is_paced(&self) -> bool {
        self.scales.fast_shared || self.paths.iter().any(|path| !path.pacers.is_empty())
    }
}

#[derive(Default)]
pub(crate) struct Routes {
    /// Each comes after the one that it narrows.
    pub(crate) gatherers: Vec<Gatherer>,
    pub(crate) any_paced: bool,
    treatments: Vec<Treatment>,
    by_treatment: HashMap<Treatment, Route>,
}

impl Routes {
    #[inline]
    pub(crate) fn treatment(&self, route: Route) -> &Treatment {
        &self.treatments[route.index()]
    }

    pub(crate) fn find_or_add(
        &mut self,
        key: &Key,
        nodes: &[Vertex],
        plan: &mut Plan,
    ) -> Result<Route, Error> {
        let mut treatment = Treatment { paths: Vec::new(), scales: key.scales };
        for trail in &key.trails {
            let path = self.path(trail, nodes, plan);
            treatment.paths.extend((!treatment.paths.contains(&path)).then_some(path));
        }
        if let Some(&route) = self.by_treatment.get(&treatment) {
            return Ok(route);
        }
        let sources: Vec<_> = treatment.paths.iter().map(|path| path.source).collect();
        let route = plan.add_route(&sources)?;
        self.any_paced |= treatment.is_paced();
        self.treatments.push(treatment.clone());
        self.by_treatment.insert(treatment, route);
        Ok(route)
    }

    fn path(&mut self, trail: &Trail, nodes: &[Vertex], plan: &mut Plan) -> Path {
        let selective =
            trail.iter().filter(|stop| !nodes[stop.node].node.gathers_all(stop.entry.as_deref()));
        let source =
            selective.fold(None, |below, stop| Some(self.source(stop.node, below, nodes, plan)));
        let pacers = trail.iter().map(|stop| stop.node).filter(|&node| nodes[node].node.paces());
        Path { source, pacers: pacers.collect() }
    }

    fn source(
        &mut self,
        node: usize,
        below: Option<Source>,
        nodes: &[Vertex],
        plan: &mut Plan,
    ) -> Source {
        let mut known = self.gatherers.iter();
        if let Some(known) = known.find(|known| (known.node, known.below) == (node, below)) {
            return known.source;
        }
        let reach = nodes[node].node.cells().map_or(Reach::Listed, Reach::Grid);
        let source = plan.add_source(&format!("the node {:?}", nodes[node].name), below, reach);
        self.gatherers.push(Gatherer { node, source, below });
        source
    }
}
