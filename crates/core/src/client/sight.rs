//! What one connection sees: by itself, and through the player that it spectates.
//!
//! A spectator's two sights are worked out apart, since neither may lend its permissions to the
//! other's views. Only the cap looks at both. Its scope is their union.

use relevancy_bitset::SparseSet;
use relevancy_index::{
    ConnectionId, ConnectionIndex, Dirty, Features, ObjectIndex, PageId, Viewpoint,
};
use tracing::trace_span;

use super::scope::{self, Outcome};
use super::{EventLog, Hidden, Scope, Sources, Upcoming, Views, selected_on_path};
use crate::World;
use crate::driver::{Selector, Source, Viewer};
use crate::spans::enter_if_traced;
use crate::tick::Tick;

/// The lists that one thread reuses from connection to connection.
#[derive(Default)]
pub(super) struct Scratch {
    /// The pages whose part of the scope is to be worked out again. One can come twice.
    dirty_pages: Vec<PageId>,
    sets: [SparseSet<PageId>; 2],
    /// For the scope that the connection ends up with.
    scope: scope::Scratch,
    /// For the two that a spectator's is made of.
    parts: [scope::Scratch; 2],
    /// Takes the events of those two, which nobody reads.
    ignored: EventLog,
}

impl Scratch {
    /// What the last connection's tick has changed.
    #[inline]
    pub(super) fn outcome(&self) -> &Outcome {
        self.scope.outcome()
    }
}

/// The world through the views and the rules of one connection.
#[derive(Default)]
#[repr(C)] // Keeps the fields that every tick reads first.
pub(crate) struct Sight {
    sources: Sources,
    views: Views,
    scope: Scope,
}

impl Sight {
    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Takes the tick's changes, and has the driver select.
    #[inline(always)]
    fn select(
        &mut self,
        tick: &Tick<'_>,
        [connection, recipient]: [ConnectionIndex; 2],
        dirty: Dirty,
        upcoming: Upcoming<'_>,
        (dirty_pages, sets): (&mut Vec<PageId>, &mut [SparseSet<PageId>; 2]),
        scratch: &mut scope::Scratch,
    ) {
        // There is no `..`, so that a new part is not left out. One that keeps anything by lane
        // must follow the objects that have changed page, before it reads a page.
        let Self { sources, views, scope } = self;
        let world = tick.world;
        views.update(world, connection, dirty);
        let viewer = views.viewer(world, connection, recipient);

        upcoming.prefetch_lists(world);
        {
            let _span = enter_if_traced(|| trace_span!("changes"));
            scope.take_changes(tick, viewer, dirty, dirty_pages, scratch);
            sources.follow_relocations(world, dirty_pages);
        }
        upcoming.prefetch_tested_pages(world);
        if world.config.cull {
            let _span = enter_if_traced(|| trace_span!("select"));
            tick.driver.select(&mut Selector {
                viewer,
                dirty,
                rerouted: tick.summary.rerouted(),
                scope,
                views,
                sources: sources.one_for_each(&world.plan),
                dirty_pages,
                spare: sets,
            });
            if world.index.features().contains(Features::OCCLUSION) {
                let _span = enter_if_traced(|| trace_span!("occlude"));
                sources.hide(viewer, scope, dirty_pages);
            }
        } else {
            // They miss every change from now on, so they start over once culling is back.
            *sources = Sources::default();
        }
        upcoming.prefetch_ledger();
    }
}

/// What a spectator has beside its own sight.
struct Spectating {
    /// Absent on the tick on which it stops.
    player: Option<ConnectionId>,
    borrowed: Sight,
    union: Scope,
    /// The views of both sights.
    viewpoints: Vec<Viewpoint>,
}

/// All that one connection sees.
#[derive(Default)]
#[repr(C)] // Keeps the fields that every tick reads first.
pub(crate) struct Sights {
    spectating: Option<Box<Spectating>>,
    own: Sight,
}

impl Sights {
    /// The connection's scope.
    #[inline]
    pub(crate) fn scope(&self) -> &Scope {
        self.spectating.as_ref().map_or(&self.own.scope, |spectating| &spectating.union)
    }

    /// The sources of its own sight.
    #[inline]
    pub(super) fn sources(&self) -> &Sources {
        &self.own.sources
    }

    pub(super) fn sources_mut(&mut self) -> &mut Sources {
        &mut self.own.sources
    }

    #[inline]
    pub(super) fn is_spectating(&self) -> bool {
        self.spectating.is_some()
    }

    #[inline]
    pub(super) fn has_lingers(&self) -> bool {
        self.own.scope.has_lingers()
            || self.spectating.as_ref().is_some_and(|it| it.borrowed.scope.has_lingers())
    }

    /// What occluders hide from each sight, once the game has an occluded class.
    #[inline]
    pub(super) fn hidden(&self) -> impl Iterator<Item = &Hidden> {
        let borrowed = self.spectating.as_ref().and_then(|it| it.borrowed.sources.hidden());
        self.own.sources.hidden().into_iter().chain(borrowed)
    }

    /// The connection, with the views of both sights.
    #[inline]
    pub(crate) fn viewer<'a>(
        &'a self,
        world: &'a World,
        connection: ConnectionIndex,
    ) -> Viewer<'a> {
        let own = self.own.views.viewer(world, connection, connection);
        self.spectating.as_ref().map_or(own, |it| Viewer { viewpoints: &it.viewpoints, ..own })
    }

    /// Its own sight, and then the one through its player while that is connected.
    pub(crate) fn each<'a>(
        &'a self,
        world: &'a World,
        connection: ConnectionIndex,
    ) -> impl Iterator<Item = (Viewer<'a>, &'a Sight)> {
        let borrowed = self.spectating.as_ref().and_then(|spectating| {
            let player = world.index.connections().resolve(spectating.player?).ok()?;
            Some((player, &spectating.borrowed))
        });
        let both = std::iter::once((connection, &self.own)).chain(borrowed);
        both.map(move |(through, sight)| (sight.views.viewer(world, through, connection), sight))
    }

    /// Whether the rules of either sight allow an object and all its parents.
    pub(crate) fn allows(
        &self,
        world: &World,
        connection: ConnectionIndex,
        object: ObjectIndex,
    ) -> bool {
        let mut viewers = self.each(world, connection).map(|(viewer, _)| viewer);
        viewers.any(|viewer| {
            world.index.with_parents(object).all(|member| viewer.ban(member).is_none())
        })
    }

    /// The lanes of a page that a source and its parents have selected in either sight.
    #[inline]
    pub(crate) fn selected_by(&self, world: &World, source: Source, page: PageId) -> u32 {
        let selected = |sight: &Sight| match sight.sources.as_slice() {
            sources if source.0 < sources.len() => {
                selected_on_path(world, sources, source, page).outer
            }
            _ => 0,
        };
        selected(&self.own) | self.spectating.as_ref().map_or(0, |it| selected(&it.borrowed))
    }

    #[inline]
    pub(super) fn prefetch_lists(&self) {
        self.own.sources.prefetch_lists();
        self.own.scope.prefetch_lists();
    }

    /// Works out the connection's scope. What has changed is then in the scratch's outcome.
    #[inline]
    pub(super) fn update(
        &mut self,
        tick: &Tick<'_>,
        connection: ConnectionIndex,
        dirty: Dirty,
        upcoming: Upcoming<'_>,
        scratch: &mut Scratch,
        events: &mut EventLog,
    ) {
        let world = tick.world;
        let player = world.index.connections().spectated(connection);
        if player.is_some() || self.spectating.is_some() {
            return self.update_spectator(
                tick,
                [connection, player.unwrap_or(connection)],
                dirty,
                scratch,
                events,
            );
        }

        let Scratch { dirty_pages, sets, scope: scratch, .. } = scratch;
        self.own.select(tick, [connection; 2], dirty, upcoming, (dirty_pages, sets), scratch);

        let _span = enter_if_traced(|| trace_span!("scope"));
        let Sight { sources, views, scope } = &mut self.own;
        let viewer = views.viewer(world, connection, connection);
        scope.select(tick, viewer, sources, dirty_pages, scratch);
        Scope::apply_cap(viewer, [(scope, scratch)]);
        scope.resolve(viewer, sources, scratch);
        scope.conclude(world, scratch, events);
        sources.drop_ending(world, dirty_pages);
    }

    /// As [`update`](Self::update). A spectator that has just stopped is given as its own player.
    #[inline(never)]
    fn update_spectator(
        &mut self,
        tick: &Tick<'_>,
        [connection, player]: [ConnectionIndex; 2],
        dirty: Dirty,
        Scratch { dirty_pages, sets, scope: union_scratch, parts, ignored }: &mut Scratch,
        events: &mut EventLog,
    ) {
        let world = tick.world;
        let Self { own, spectating } = self;
        let Spectating { player: last_player, borrowed, union, viewpoints } = &mut **spectating
            .get_or_insert_with(|| {
                let union = own.scope.start_union();
                Box::new(Spectating {
                    player: None,
                    borrowed: Sight::default(),
                    union,
                    viewpoints: Vec::new(),
                })
            });
        let player_id = (player != connection).then(|| world.index.connections().id(player));
        if std::mem::replace(last_player, player_id) != player_id {
            debug_assert!(dirty.is_all(), "a new sight has to start over");
            *borrowed = Sight::default();
        }

        let [own_scratch, borrowed_scratch] = parts;
        borrowed_scratch.clear();
        let mut sights = [(connection, own, own_scratch), (player, borrowed, borrowed_scratch)];
        let in_use = if player_id.is_some() { 2 } else { 1 };
        viewpoints.clear();
        for (through, sight, scratch) in &mut sights[..in_use] {
            sight.select(
                tick,
                [*through, connection],
                dirty,
                Upcoming::new(&[]),
                (dirty_pages, sets),
                scratch,
            );
            let viewer = sight.views.viewer(world, *through, connection);
            sight.scope.select(tick, viewer, &sight.sources, dirty_pages, scratch);
            viewpoints.extend(viewer.viewpoints);
        }

        let _span = enter_if_traced(|| trace_span!("scope"));
        let viewer = Viewer { world, connection, recipient: connection, viewpoints };
        Scope::apply_cap(
            viewer,
            sights.each_mut().map(|(_, sight, scratch)| (&mut sight.scope, &mut **scratch)),
        );
        for (through, sight, scratch) in &mut sights[..in_use] {
            let viewer = sight.views.viewer(world, *through, connection);
            sight.scope.resolve(viewer, &sight.sources, scratch);
        }
        union.unite(world, sights.each_ref().map(|(_, sight, _)| &sight.scope), union_scratch);
        union.conclude(world, union_scratch, events);
        for (_, sight, scratch) in &mut sights[..in_use] {
            ignored.reset(0);
            sight.scope.conclude(world, scratch, ignored);
            sight.sources.drop_ending(world, dirty_pages);
        }
        if player_id.is_none() {
            *spectating = None;
        }
    }
}
