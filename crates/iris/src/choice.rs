//! Each object's filters, profile and prioritizer, and the routes that those make.

use std::collections::HashMap;

use relevancy_core::driver::{Plan, Reach, Roster, Route, Routing, Source, unknown_name};
use relevancy_core::internal::ObjectInternals;
use relevancy_core::{Error, ObjectRef, Relevance};

use crate::pipeline::NamedFilter;
use crate::{Admission, Iris, Profile};

/// What a class or an object has chosen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub(crate) chain: Vec<usize>,
    pub(crate) profile: Option<String>,
    pub(crate) overruled: Overruled,
    /// What the profile comes to.
    pub(crate) settings: Profile,
    pub(crate) prioritizer: usize,
    /// For a root and for a subobject, once one has needed it.
    pub(crate) routes: [Option<Route>; 2],
}

/// The parts of an inherited profile that a subclass has replaced with fields of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Overruled {
    pub(crate) cull_distance: bool,
    pub(crate) linger: bool,
}

/// One filter, after a given run of earlier ones.
pub(crate) struct Stage {
    pub(crate) filter: usize,
    pub(crate) source: Source,
    after: Option<Source>,
}

/// Objects with the same key are treated alike.
#[derive(Clone, PartialEq, Eq, Hash)]
struct RouteKey {
    /// `None` for subobjects, which no filter sees.
    chain: Option<Vec<usize>>,
    owner_only: bool,
    prioritizer: usize,
}

#[derive(Default)]
pub(crate) struct Routes {
    /// Each comes after the one that it narrows.
    pub(crate) stages: Vec<Stage>,
    /// Finds `OwnerOnly` objects from their owners, so that nobody looks at those of others.
    pub(crate) owner_only: Option<(Source, Roster<()>)>,
    /// The prioritizers in use that limit.
    pub(crate) limiters: Vec<usize>,
    keys: Vec<RouteKey>,
    by_key: HashMap<RouteKey, Route>,
}

impl Routes {
    #[inline]
    pub(crate) fn prioritizer_of(&self, route: Route) -> usize {
        self.keys[route.index()].prioritizer
    }

    fn find_or_add(
        &mut self,
        key: RouteKey,
        filters: &[NamedFilter],
        plan: &mut Plan,
    ) -> Result<Route, Error> {
        if let Some(&route) = self.by_key.get(&key) {
            return Ok(route);
        }
        let admits_any = |chain: &&Vec<usize>| {
            chain.iter().all(|&at| filters[at].filter.constant() != Some(false))
        };
        let path = key.chain.as_ref().filter(admits_any).map(|chain| {
            let dynamic = chain.iter().filter(|&&at| filters[at].filter.constant().is_none());
            let last =
                dynamic.fold(None, |after, &at| Some(self.stage(at, after, &filters[at], plan)));
            last.or_else(|| key.owner_only.then(|| self.owners(plan)))
        });
        let route = plan.add_route(path.as_slice())?;
        self.keys.push(key.clone());
        self.by_key.insert(key, route);
        Ok(route)
    }

    fn stage(
        &mut self,
        filter: usize,
        after: Option<Source>,
        named: &NamedFilter,
        plan: &mut Plan,
    ) -> Source {
        if let Some(stage) =
            self.stages.iter().find(|stage| (stage.filter, stage.after) == (filter, after))
        {
            return stage.source;
        }
        let reach = named.filter.cells().map_or(Reach::Listed, Reach::Grid);
        let source = plan.add_source(&format!("the filter {:?}", named.name), after, reach);
        self.stages.push(Stage { filter, source, after });
        source
    }

    fn owners(&mut self, plan: &mut Plan) -> Source {
        let add = || (plan.add_source("ownership", None, Reach::Listed), Roster::default());
        self.owner_only.get_or_insert_with(add).0
    }
}

impl Iris {
    pub(crate) fn find_filter(&self, name: &str) -> Result<usize, Error> {
        let names = || self.filters.iter().map(|filter| filter.name.as_str());
        names().position(|known| known == name).ok_or_else(|| unknown_name("filter", name, names()))
    }

    pub(crate) fn find_prioritizer(&self, name: &str) -> Result<usize, Error> {
        let names = || self.prioritizers.iter().map(|(name, _)| name.as_str());
        names()
            .position(|known| known == name)
            .ok_or_else(|| unknown_name("prioritizer", name, names()))
    }

    /// Looks filters and a profile up by name.
    pub(crate) fn choose(
        &self,
        filters: &[String],
        profile: Option<&str>,
        overruled: Overruled,
        prioritizer: usize,
    ) -> Result<Choice, Error> {
        let mut chain = Vec::new();
        for name in filters {
            let filter = self.find_filter(name)?;
            chain.extend((!chain.contains(&filter)).then_some(filter));
        }
        let mut settings =
            profile.map(|name| self.profile(&chain, name)).transpose()?.unwrap_or_default();
        settings.cull_distance = settings.cull_distance.filter(|_| !overruled.cull_distance);
        settings.linger = settings.linger.filter(|_| !overruled.linger);
        if self.lingers.is_none() {
            settings.linger = Some(0);
        }
        Ok(Choice {
            chain,
            profile: profile.map(str::to_owned),
            overruled,
            settings,
            prioritizer,
            routes: [None; 2],
        })
    }

    fn profile(&self, chain: &[usize], name: &str) -> Result<Profile, Error> {
        let tables = || chain.iter().map(|&filter| &self.filters[filter].profiles);
        let names = || {
            tables()
                .flat_map(|table| table.names())
                .chain(self.linger_names.iter().map(String::as_str))
        };
        if names().all(|known| known != name) {
            return Err(unknown_name("profile", name, names()));
        }
        let found = || tables().filter_map(|table| table.get(name));
        let own_linger = self.lingers.as_ref().and_then(|lingers| lingers.get(name)).copied();
        Ok(Profile {
            cull_distance: found().filter_map(|profile| profile.cull_distance).reduce(f32::max),
            linger: found().filter_map(|profile| profile.linger).chain(own_linger).max(),
        })
    }

    pub(crate) fn choice_of(&self, object: ObjectRef<'_>) -> &Choice {
        self.by_object.get(&object.id()).unwrap_or(&self.by_class[object.class_id().index()])
    }

    pub(crate) fn has_filter(&self, object: ObjectRef<'_>, filter: usize) -> bool {
        object.parent().is_none() && self.choice_of(object).chain.contains(&filter)
    }

    pub(crate) fn check_distance(&self, choice: &Choice, distance: f32) -> Result<(), Error> {
        check_distance(&self.filters, choice, distance)
    }

    pub(crate) fn admit_new(&mut self, object: ObjectRef<'_>) -> Result<(), Error> {
        let choice = &self.by_class[object.class_id().index()];
        if object.parent().is_some() {
            Ok(())
        } else {
            switch(&mut self.filters, object, &Choice::default(), choice)
        }
    }

    pub(crate) fn dismiss(&mut self, object: ObjectRef<'_>) {
        let own = self.by_object.remove(&object.id());
        if object.parent().is_none() {
            let choice = own.as_ref().unwrap_or(&self.by_class[object.class_id().index()]);
            choice
                .chain
                .iter()
                .for_each(|&filter| self.filters[filter].filter.remove_object(object));
        }
    }

    pub(crate) fn routing(
        &mut self,
        object: ObjectRef<'_>,
        plan: &mut Plan,
    ) -> Result<Routing, Error> {
        let choice = self
            .by_object
            .get_mut(&object.id())
            .unwrap_or(&mut self.by_class[object.class_id().index()]);
        let (is_root, prioritizer) = (object.parent().is_none(), choice.prioritizer);
        let route = match choice.routes[usize::from(is_root)] {
            Some(route) => route,
            None => {
                let owner_only = is_root && object.class().relevance == Relevance::OwnerOnly;
                let key = RouteKey {
                    chain: is_root.then(|| choice.chain.clone()),
                    owner_only,
                    prioritizer,
                };
                if self.prioritizers[prioritizer].1.limits()
                    && !self.routes.limiters.contains(&prioritizer)
                {
                    self.routes.limiters.push(prioritizer);
                }
                self.routes.find_or_add(key, &self.filters, plan)?
            }
        };
        choice.routes[usize::from(is_root)] = Some(route);
        let mut routing = Routing::from(route);
        (routing.cull_distance, routing.linger) =
            (choice.settings.cull_distance, choice.settings.linger);
        Ok(routing)
    }
}

fn refusal(filter: &NamedFilter, reason: &str) -> Error {
    Error::Refused(format!("the filter {:?} refuses the object: {reason}", filter.name))
}

fn check_distance(filters: &[NamedFilter], choice: &Choice, distance: f32) -> Result<(), Error> {
    let mut chain = choice.chain.iter().map(|&at| &filters[at]);
    chain.try_for_each(|named| {
        named.filter.check_cull_distance(distance).map_err(|reason| refusal(named, &reason))
    })
}

/// Hands a root object from one chain of filters to another, or leaves it where it was.
pub(crate) fn switch(
    filters: &mut [NamedFilter],
    object: ObjectRef<'_>,
    old: &Choice,
    new: &Choice,
) -> Result<(), Error> {
    // An override can be cleared at any time, so the distance under it must pass too.
    let usual = new.settings.cull_distance.unwrap_or(object.class().cull_distance);
    let mut distances = object.cull_overrides().chain([usual]);
    distances.try_for_each(|distance| check_distance(filters, new, distance))?;
    for (told, &at) in new.chain.iter().enumerate() {
        let Err(reason) =
            filters[at].filter.add_object(Admission { object, profile: new.profile.as_deref() })
        else {
            continue;
        };
        for &at in &new.chain[..told] {
            if old.chain.contains(&at) {
                let _ = filters[at]
                    .filter
                    .add_object(Admission { object, profile: old.profile.as_deref() });
            } else {
                filters[at].filter.remove_object(object);
            }
        }
        return Err(refusal(&filters[at], &reason));
    }
    let dropped = old.chain.iter().filter(|at| !new.chain.contains(at));
    dropped.for_each(|&at| filters[at].filter.remove_object(object));
    Ok(())
}
