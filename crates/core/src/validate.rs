//! Checks the incremental sets against a full recomputation.

use relevancy_bitset::ones;
use relevancy_grid::{InRange, test_page};
use relevancy_index::{Flag, Page, PageId};

use crate::client::{Client, viewer, want};
use crate::driver::{Source, Viewer};
use crate::tick::Engine;

impl Engine {
    /// Visits every object for every connection, just after a tick.
    pub(crate) fn validate(&self) -> Result<(), String> {
        for (connection, client) in self.active_clients() {
            let viewer = viewer(&self.world, connection, &client.merged_eyes);
            for (id, page) in self.world.index.store.iter() {
                check_range(viewer, client, id, page)
                    .and_then(|()| check_scope(viewer, client, id, page))
                    .map_err(|(lanes, fault)| {
                        let object = page.tag(lanes.trailing_zeros() as usize).id;
                        format!(
                            "tick {}, {:?}, {object}: {fault}",
                            self.world.tick(),
                            viewer.connection()
                        )
                    })?;
            }
        }
        Ok(())
    }
}

type Fault = (u32, &'static str);

fn same(kept: u32, recomputed: u32, fault: &'static str) -> Result<(), Fault> {
    if kept == recomputed { Ok(()) } else { Err((kept ^ recomputed, fault)) }
}

fn check_range(viewer: Viewer<'_>, client: &Client, id: PageId, page: &Page) -> Result<(), Fault> {
    let plan = &viewer.world.plan;
    let views = viewer
        .views()
        .filter(|view| Some(view.space) == page.space() && plan.route(page.route).cells.is_some());
    let tests =
        views.map(|view| test_page(viewer.world.instructions, page, view.position, view.scale));
    let fresh = tests.fold(InRange::default(), |a, b| InRange {
        inner: a.inner | b.inner,
        outer: a.outer | b.outer,
    });
    for (source, picks) in client.picks.iter().enumerate() {
        if picks.probe.is_active() && plan.serves(Source(source), page.route) {
            let kept = picks.probe.get(id);
            same(
                kept.inner & page.alive(),
                fresh.inner & page.alive(),
                "its range is out of date",
            )?;
            same(
                kept.outer & page.alive(),
                fresh.outer & page.alive(),
                "its margin is out of date",
            )?;
        }
    }
    Ok(())
}

fn check_scope(viewer: Viewer<'_>, client: &Client, id: PageId, page: &Page) -> Result<(), Fault> {
    let Viewer { world, connection, .. } = viewer;
    let row = client.rows.get(id).copied().unwrap_or_default();
    let lanes_where = |test: &dyn Fn(u32) -> bool| {
        ones(page.alive())
            .filter(|&lane| test(page.object(lane)))
            .fold(0u32, |mask, lane| mask | 1 << lane)
    };
    let sees = |object| client.sees(world.index.slot(object));
    let orphans = lanes_where(&|object| {
        world.index.data(object).parent().is_some_and(|parent| !sees(parent))
    });
    same(row.scope & orphans, 0, "it is in scope without its parent")?;

    let (allowed, roots) =
        (lanes_where(&|object| world.admits(object, connection)), !page.flagged(Flag::Carried));
    let picked = want(world, &client.picks, id).given(row.picked) & allowed & roots;
    same(row.picked, picked, "its selection is out of date")?;
    same(
        row.lingering,
        lanes_where(&|object| client.linger.deadline(world.index.slot(object)).is_some()),
        "its timer is wrong",
    )?;
    let pinned = lanes_where(&|object| world.pin(object, connection, &client.targets).is_some());
    let led = lanes_where(&|object| world.index.leaders(object).any(sees));
    let wanted = ((picked | row.lingering) & !row.displaced | pinned) & roots | led;
    same(row.scope, wanted & allowed, "its scope is out of date")
}
