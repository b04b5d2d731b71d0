//! The routes and sources that the objects' settings need, which is all that a tick reads.
//!
//! Both are made when the first object needs them, so a filter that no object has is never run.

use relevancy_core::driver::{Plan, Reach, Roster, Route, Selector, Source};
use relevancy_core::internal::enter_if_traced;
use relevancy_core::{Error, ObjectRef, Relevance};
use relevancy_index::Map;
use tracing::trace_span;

use crate::filter_set::{FilterId, FilterSet};
use crate::object_settings::ObjectSettings;
use crate::prioritizer_set::{PrioritizerId, PrioritizerSet};

/// One filter, run on what the filters before it in a chain have selected. Chains that start alike
/// share the sources of their common start.
struct FilterSource {
    filter: FilterId,
    /// The source of the filter before it.
    parent: Option<Source>,
    source: Source,
}

/// Finds unfiltered `OwnerOnly` objects through their owners, so that no connection looks at those
/// of the others.
struct OwnerSource {
    source: Source,
    /// Has no lists. It is here because it knows how to follow changes of owner.
    roster: Roster<()>,
}

/// Objects with the same key share a route.
#[derive(Clone, PartialEq, Eq, Hash)]
struct RouteKey {
    /// `None` for subobjects, which no filter sees.
    chain: Option<Vec<FilterId>>,
    owner_only: bool,
    prioritizer: PrioritizerId,
}

#[derive(Default)]
pub(crate) struct Routes {
    /// Each comes after its parent, which is the order in which they must run.
    filter_sources: Vec<FilterSource>,
    owner_source: Option<OwnerSource>,
    /// The prioritizer of each route, by the route's index.
    prioritizers: Vec<PrioritizerId>,
    /// The prioritizers in use that limit the number of updates.
    limiters: Vec<PrioritizerId>,
    by_key: Map<RouteKey, Route>,
}

impl Routes {
    #[inline]
    pub(crate) fn prioritizer_of(&self, route: Route) -> PrioritizerId {
        self.prioritizers[route.index()]
    }

    pub(crate) fn limiters(&self) -> &[PrioritizerId] {
        &self.limiters
    }

    /// The filters that a tick runs. One that several chains share may come more than once.
    pub(crate) fn active_filters(&self) -> impl Iterator<Item = FilterId> {
        self.filter_sources.iter().map(|source| source.filter)
    }

    /// Brings each source of one connection up to date.
    #[inline]
    pub(crate) fn select(&self, selector: &mut Selector<'_>, filters: &FilterSet) {
        for &FilterSource { filter, source, .. } in &self.filter_sources {
            let _span = enter_if_traced(|| trace_span!("filter", name = filters.name(filter)));
            selector.run(source, |selection| filters.get(filter).filter(selection));
        }
        if let Some(OwnerSource { source, roster }) = &self.owner_source {
            selector.run(*source, |selection| roster.select(selection, |_| true));
        }
    }

    /// The route of an object with these settings.
    pub(crate) fn find_or_add(
        &mut self,
        object: ObjectRef<'_>,
        settings: &ObjectSettings,
        filters: &FilterSet,
        prioritizers: &PrioritizerSet,
        plan: &mut Plan,
    ) -> Result<Route, Error> {
        let prioritizer = settings.prioritizer();
        if prioritizers.get(prioritizer).limits() && !self.limiters.contains(&prioritizer) {
            self.limiters.push(prioritizer);
        }

        let is_root = object.parent().is_none();
        let key = RouteKey {
            chain: is_root.then(|| settings.chain().to_vec()),
            owner_only: is_root && object.class().relevance == Relevance::OwnerOnly,
            prioritizer,
        };
        if let Some(&route) = self.by_key.get(&key) {
            return Ok(route);
        }

        let rejects_all = |&filter: &FilterId| filters.get(filter).constant() == Some(false);
        let route = match &key.chain {
            Some(chain) if !chain.iter().any(rejects_all) => {
                let source = self.last_source(chain, key.owner_only, filters, plan);
                plan.add_route(&[source])?
            }
            // With no path, no connection selects the object.
            _ => plan.add_route(&[])?,
        };
        debug_assert_eq!(route.index(), self.prioritizers.len(), "only this adds routes");
        self.prioritizers.push(prioritizer);
        self.by_key.insert(key, route);
        Ok(route)
    }

    /// The source at the end of a chain, or `None` if every connection wants its objects.
    fn last_source(
        &mut self,
        chain: &[FilterId],
        owner_only: bool,
        filters: &FilterSet,
        plan: &mut Plan,
    ) -> Option<Source> {
        let mut last = None;
        for &filter in chain {
            // A constant filter that gets this far admits everything, so it need not run.
            if filters.get(filter).constant().is_none() {
                last = Some(self.filter_source(filter, last, filters, plan));
            }
        }
        if last.is_none() && owner_only {
            last = Some(self.owner_source(plan));
        }
        last
    }

    fn filter_source(
        &mut self,
        filter: FilterId,
        parent: Option<Source>,
        filters: &FilterSet,
        plan: &mut Plan,
    ) -> Source {
        let is_same = |known: &&FilterSource| known.filter == filter && known.parent == parent;
        if let Some(known) = self.filter_sources.iter().find(is_same) {
            return known.source;
        }
        let reach = filters.get(filter).cells().map_or(Reach::Listed, Reach::Grid);
        let name = format!("the filter {:?}", filters.name(filter));
        let source = plan.add_source(&name, parent, reach);
        self.filter_sources.push(FilterSource { filter, parent, source });
        source
    }

    fn owner_source(&mut self, plan: &mut Plan) -> Source {
        let owners = self.owner_source.get_or_insert_with(|| OwnerSource {
            source: plan.add_source("ownership", None, Reach::Listed),
            roster: Roster::default(),
        });
        owners.source
    }
}
