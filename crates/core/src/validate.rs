//! Checks every part against its own rules, and the scopes against a full recomputation.

use relevancy_bitset::ones_where;
use relevancy_grid::{InRange, test_page};
use relevancy_index::{Flag, ObjectIndex, Page, PageId, Slot};

use crate::client::{Client, Sight, own_range};
use crate::driver::{Source, Viewer};
use crate::tick::Engine;

impl Engine {
    /// Visits every object for every connection, just after a tick.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let world = &self.world;
        let on_this_tick = |fault| format!("tick {}, {fault}", world.tick());
        world
            .index
            .check()
            .and_then(|()| world.groups.check(&world.index))
            .map_err(on_this_tick)?;
        for (connection, client) in self.clients.active() {
            let viewer = client.sights().viewer(world, connection);
            check_client(viewer, client)
                .map_err(|fault| on_this_tick(format!("{:?}, {fault}", viewer.connection())))?;
        }
        let ledgers = self.clients.active().filter_map(|(_, client)| client.ledger());
        let retained = ledgers.flat_map(|ledger| ledger.retained());
        let retained = retained.map(|slot| world.index.store().object(slot));
        self.tombstones.check(world, retained).map_err(on_this_tick)
    }
}

fn check_client(viewer: Viewer<'_>, client: &Client) -> Result<(), String> {
    let Viewer { world, connection, .. } = viewer;
    let index = &world.index;
    for (viewer, sight) in client.sights().each(world, connection) {
        // This comes first, since the rest takes each lane of a row to hold an object.
        sight.scope().check(viewer)?;
        for (id, page) in index.store().iter() {
            check_range(viewer, sight, id, page)
                .and_then(|()| check_scope(viewer, sight, id, page))
                .map_err(|Fault { lanes, what }| {
                    format!("{}: {what}", page.id(lanes.trailing_zeros() as usize))
                })?;
        }
    }

    let Some(ledger) = client.ledger() else { return Ok(()) };
    for slot in ledger.kept() {
        let object = index.store().object(slot);
        let is_excluded =
            |member| world.groups.excluding(index.connections(), member, connection).is_some();
        let may_wait = index.class_of(index.root(object)).keep_when_forbidden
            && !index.with_parents(object).any(is_excluded);
        if !index.has(object, Flag::Preplaced)
            && !may_wait
            && !client.sights().allows(world, connection, object)
        {
            return Err(format!(
                "{}: the client keeps it, and is not allowed it",
                index.id(object)
            ));
        }
    }
    ledger.check(index, client.scope().rows().map(|(page, row)| (page, row.scope())))
}

struct Fault {
    lanes: u32,
    what: &'static str,
}

fn expect_same(kept: u32, recomputed: u32, what: &'static str) -> Result<(), Fault> {
    if kept == recomputed { Ok(()) } else { Err(Fault { lanes: kept ^ recomputed, what }) }
}

fn check_range(viewer: Viewer<'_>, sight: &Sight, id: PageId, page: &Page) -> Result<(), Fault> {
    let world = viewer.world;
    let has_cells = world.plan.route(page.route()).cells().is_some();
    let fresh = viewer
        .views()
        .filter(|view| has_cells && Some(view.space) == page.space())
        .map(|view| test_page(world.instructions, page, view))
        .fold(InRange::default(), |all, lanes| all | lanes)
        .among(page.alive());
    for (source, selected) in sight.sources().as_slice().iter().enumerate() {
        if world.plan.serves(Source(source), page.route())
            && let Some(kept) = selected.probed(world, id)
        {
            let kept = kept.among(page.alive());
            expect_same(kept.inner, fresh.inner, "its range is out of date")?;
            expect_same(kept.outer, fresh.outer, "its margin is out of date")?;
        }
    }
    Ok(())
}

fn check_scope(viewer: Viewer<'_>, sight: &Sight, id: PageId, page: &Page) -> Result<(), Fault> {
    let Viewer { world, connection, .. } = viewer;
    let scope = sight.scope();
    let row = scope.row(id);
    let lanes_where = |test: &dyn Fn(ObjectIndex) -> bool| {
        ones_where(page.alive(), |lane| test(page.object(lane)))
    };
    let is_in_scope = |object| scope.contains(world.index.slot(object));

    let orphans = lanes_where(&|object| {
        world.index.data(object).parent().is_some_and(|parent| !is_in_scope(parent))
    });
    expect_same(row.scope() & orphans, 0, "it is in scope without its parent")?;

    // Every lane's rules are read here, flagged or not.
    let allowed = lanes_where(&|object| viewer.admits(object));
    let roots = !page.flagged(Flag::Carried);
    let selected = scope.want(world, sight.sources(), id).lanes(row.selected()) & allowed & roots;
    expect_same(row.selected(), selected, "its selection is out of date")?;

    let timed =
        ones_where(page.alive(), |lane| scope.linger_deadline(Slot::new(id, lane)).is_some());
    expect_same(row.lingering(), timed, "its timer is wrong")?;

    let pinned = lanes_where(&|object| world.pin(object, connection, scope.targets()).is_some());
    let led = lanes_where(&|object| world.index.leaders(object).any(is_in_scope));
    let led = led & !own_range::too_far(viewer, page, led, row.scope());
    let wanted = ((selected | row.lingering()) & !row.displaced() | pinned) & roots | led;
    expect_same(row.scope(), wanted & allowed, "its scope is out of date")
}
