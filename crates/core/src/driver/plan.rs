//! Which sources must select the objects of each route.

use relevancy_grid::CellLayout;
use relevancy_index::{Error, RouteIndex};
use smallvec::SmallVec;

/// A driver's tag for objects that it treats alike. The objects of a batch share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route(pub(crate) RouteIndex);

impl Route {
    /// Where the destruction records of preplaced objects go.
    pub(crate) const RECORDS: Self = Self(RouteIndex::MAX);

    /// The number of routes that were added before it.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A set of objects that a driver keeps up for each connection, as one filter or node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source(pub(crate) usize);

/// How a source finds its objects.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reach {
    /// By anything but distance.
    Listed,
    /// By distance, and by its own means. Its objects count against a connection's cap, and do
    /// not linger in a space without a view.
    Ranged,
    /// By distance, with its objects laid out in these cells.
    Grid(CellLayout),
}

#[derive(Debug)]
pub(crate) struct SourcePlan {
    pub(crate) name: String,
    pub(crate) parent: Option<Source>,
    pub(crate) routes: Vec<RouteIndex>,
    reach: Reach,
}

#[derive(Debug, Default)]
pub(crate) struct RoutePlan {
    /// The last source of each path, and whether that path goes by distance.
    pub(crate) paths: SmallVec<[(Source, bool); 2]>,
    /// Whether every connection wants every object.
    pub(crate) open: bool,
    pub(crate) ranged: bool,
    pub(crate) cells: Option<CellLayout>,
}

/// A driver's sources and routes. It only ever grows.
#[derive(Debug, Default)]
pub struct Plan {
    pub(crate) sources: Vec<SourcePlan>,
    pub(crate) routes: Vec<RoutePlan>,
    records: RoutePlan,
}

impl Plan {
    /// Adds a source, which sees only what its parent has selected. Explanations use its name.
    pub fn add_source(&mut self, name: &str, parent: Option<Source>, reach: Reach) -> Source {
        let parent = parent.filter(|parent| parent.0 < self.sources.len());
        self.sources.push(SourcePlan { name: name.to_owned(), parent, routes: Vec::new(), reach });
        Source(self.sources.len() - 1)
    }

    /// Adds a route. An object on it is wanted when, for any of `paths`, that source and all its
    /// parents select it. A path of `None` has no source to ask, so everyone wants the object.
    pub fn add_route(&mut self, paths: &[Option<Source>]) -> Result<Route, Error> {
        let id = self.routes.len() as RouteIndex;
        if id == Route::RECORDS.0 {
            return Err(Error::Refused(format!("there can be at most {id} different routes")));
        }
        let mut route = RoutePlan { open: paths.contains(&None), ..RoutePlan::default() };
        let known = self.sources.len();
        for &last in paths.iter().flatten().filter(|source| source.0 < known) {
            let mut ranged = false;
            for source in self.path(last).collect::<Vec<_>>() {
                let source = &mut self.sources[source.0];
                source.routes.extend((source.routes.last() != Some(&id)).then_some(id));
                ranged |= source.reach != Reach::Listed;
                if let Reach::Grid(cells) = source.reach {
                    route.cells = Some(cells);
                }
            }
            route.paths.push((last, ranged));
            route.ranged |= ranged;
        }
        self.routes.push(route);
        Ok(Route(id))
    }

    /// A source, then its parents.
    #[inline]
    pub(crate) fn path(&self, last: Source) -> impl Iterator<Item = Source> {
        std::iter::successors(Some(last), |source| self.sources[source.0].parent)
    }

    #[inline]
    pub(crate) fn route(&self, route: RouteIndex) -> &RoutePlan {
        self.routes.get(usize::from(route)).unwrap_or(&self.records)
    }

    /// Whether a source is asked about the objects of a route.
    #[inline]
    pub(crate) fn serves(&self, source: Source, route: RouteIndex) -> bool {
        self.sources[source.0].routes.binary_search(&route).is_ok()
    }

    pub(crate) fn is_ranged(&self, source: Source) -> bool {
        self.sources[source.0].reach != Reach::Listed
    }
}
