//! Which sources must select the objects of each route.

use fixedbitset::FixedBitSet;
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
struct SourcePlan {
    name: String,
    parent: Option<Source>,
    /// The routes whose objects it is asked about.
    routes: FixedBitSet,
    reach: Reach,
}

/// A source that, with all its parents, must select an object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub(crate) last: Source,
    /// Whether any of them goes by distance.
    pub(crate) is_ranged: bool,
}

#[derive(Debug, Default)]
pub(crate) struct RoutePlan {
    paths: SmallVec<[Path; 2]>,
    is_open: bool,
    is_ranged: bool,
    cells: Option<CellLayout>,
}

impl RoutePlan {
    /// An object is wanted if any of these selects it.
    #[inline]
    pub(crate) fn paths(&self) -> &[Path] {
        &self.paths
    }

    /// Whether every connection wants every object.
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.is_open
    }

    /// Whether any path goes by distance.
    #[inline]
    pub(crate) fn is_ranged(&self) -> bool {
        self.is_ranged
    }

    /// The cells that its objects are laid out in, if a source searches them by range.
    pub(crate) fn cells(&self) -> Option<CellLayout> {
        self.cells
    }
}

/// A driver's sources and routes. It only ever grows.
#[derive(Debug, Default)]
pub struct Plan {
    sources: Vec<SourcePlan>,
    routes: Vec<RoutePlan>,
    /// Stands for [`Route::RECORDS`], which nobody wants.
    unwanted: RoutePlan,
}

impl Plan {
    /// Adds a source, which sees only what its parent has selected. Explanations use its name.
    pub fn add_source(&mut self, name: &str, parent: Option<Source>, reach: Reach) -> Source {
        let parent = parent.filter(|parent| parent.0 < self.sources.len());
        let routes = FixedBitSet::new();
        self.sources.push(SourcePlan { name: name.to_owned(), parent, routes, reach });
        Source(self.sources.len() - 1)
    }

    /// Adds a route. An object on it is wanted when, for any of `paths`, that source and all its
    /// parents select it. A path of `None` has no source to ask, so everyone wants the object.
    pub fn add_route(&mut self, paths: &[Option<Source>]) -> Result<Route, Error> {
        let id = self.routes.len() as RouteIndex;
        if id == Route::RECORDS.0 {
            return Err(Error::Refused(format!("there can be at most {id} different routes")));
        }
        let mut route = RoutePlan { is_open: paths.contains(&None), ..RoutePlan::default() };
        let known = self.sources.len();
        for &last in paths.iter().flatten().filter(|source| source.0 < known) {
            let mut is_ranged = false;
            for source in self.with_parents(last).collect::<Vec<_>>() {
                is_ranged |= self.is_ranged(source);
                let source = &mut self.sources[source.0];
                source.routes.grow_and_insert(id.into());
                if let Reach::Grid(cells) = source.reach {
                    route.cells = Some(cells);
                }
            }
            route.paths.push(Path { last, is_ranged });
            route.is_ranged |= is_ranged;
        }
        self.routes.push(route);
        Ok(Route(id))
    }

    pub(crate) fn routes(&self) -> impl Iterator<Item = RouteIndex> + use<> {
        0..self.routes.len() as RouteIndex
    }

    #[inline]
    pub(crate) fn route(&self, route: RouteIndex) -> &RoutePlan {
        self.routes.get(usize::from(route)).unwrap_or(&self.unwanted)
    }

    #[inline]
    pub(crate) fn source_count(&self) -> usize {
        self.sources.len()
    }

    pub(crate) fn name(&self, source: Source) -> &str {
        &self.sources[source.0].name
    }

    #[inline]
    pub(crate) fn parent(&self, source: Source) -> Option<Source> {
        self.sources[source.0].parent
    }

    /// A source, then its parents.
    #[inline]
    pub(crate) fn with_parents(&self, source: Source) -> impl Iterator<Item = Source> {
        std::iter::successors(Some(source), |&source| self.parent(source))
    }

    /// The routes whose objects a source is asked about.
    pub(crate) fn routes_of(&self, source: Source) -> impl Iterator<Item = RouteIndex> {
        self.sources[source.0].routes.ones().map(|route| route as RouteIndex)
    }

    /// Whether a source is asked about the objects of a route.
    #[inline]
    pub(crate) fn serves(&self, source: Source, route: RouteIndex) -> bool {
        self.sources[source.0].routes.contains(route.into())
    }

    pub(crate) fn is_ranged(&self, source: Source) -> bool {
        self.sources[source.0].reach != Reach::Listed
    }
}
