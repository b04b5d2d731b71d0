//! A filter, a prioritizer or a node that answers at random can neither leak nor corrupt.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use relevancy::iris::{
    Admission, Area, Batch, Candidate, CellLayout, Filter, Iris, LANES, Lanes, Preparation,
    Prioritizer, Selection, Viewer,
};
use relevancy::repgraph::{Arrival, Node, Pacing, RepGraph};
use relevancy::{Audience, Drivers, IrisControl, ObjectId, RepGraphControl, View};

use crate::dice::Dice;
use crate::game::{Game, sorted};

const NUMBERS: [f32; 8] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0, 1e-40, 1e38, 50.0];

struct Chaos {
    rolls: AtomicU64,
    /// Every object that there has been, and one of another replicator.
    handles: Vec<ObjectId>,
}

impl Chaos {
    fn new(seed: u64) -> Self {
        let foreign = Game::iris(r#""Pawn": ()"#, "").add("Pawn", 0.0);
        Self { rolls: AtomicU64::new(seed << 32), handles: vec![foreign] }
    }

    fn dice(&self) -> Dice {
        Dice(self.rolls.fetch_add(1, Relaxed))
    }

    fn layout(&self) -> Option<CellLayout> {
        let (mut dice, mut layout) = (self.dice(), CellLayout::default());
        let mut pair = || [dice.pick(&NUMBERS), dice.pick(&NUMBERS)];
        (layout.size, layout.origin) = (Some(pair()), pair());
        dice.flip().then_some(layout)
    }

    fn select(&self, selection: &mut Selection<'_>) {
        let mut dice = self.dice();
        for _ in 0..dice.below(4) {
            let mut number = || dice.pick(&NUMBERS);
            let area = Area::new(0, [[number(), number()], [number(), number()]], number());
            match dice.below(6) {
                0 => selection.replace(self.handles.iter().chain(&self.handles).copied()),
                1 => self.handles.iter().for_each(|&object| selection.set(object, dice.flip())),
                2 => selection.retain_batches(|_| !0),
                3 => selection.retain_near([area], |_| !0),
                4 => selection.select_in_range(),
                _ => {
                    selection.with_state(|_: &mut u8, inner| inner.with_state(|_: &mut u16, _| ()))
                }
            }
        }
    }

    fn accept(&self) -> Result<(), String> {
        if self.dice().below(8) == 0 { Err("no".to_owned()) } else { Ok(()) }
    }

    fn collect(&mut self, preparation: &Preparation<'_>) {
        self.handles.extend(preparation.changed().flat_map(Batch::iter).map(|object| object.id()));
        self.handles.sort_unstable();
        self.handles.dedup();
    }
}

impl Filter for Chaos {
    fn filter(&self, selection: &mut Selection<'_>) {
        self.select(selection);
    }

    fn cells(&self) -> Option<CellLayout> {
        self.layout()
    }

    fn constant(&self) -> Option<bool> {
        self.dice().pick(&[None, None, None, None, None, None, Some(true), Some(false)])
    }

    fn only_reports_changes(&self) -> bool {
        self.dice().flip()
    }

    fn add_object(&mut self, _admission: Admission<'_>) -> Result<(), String> {
        self.accept()
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.collect(preparation);
    }
}

impl Prioritizer for Chaos {
    fn prioritize(&self, _viewer: Viewer<'_>, _batch: Batch<'_>, priorities: &mut Lanes) {
        *priorities = [(); LANES].map(|()| self.dice().pick(&NUMBERS));
    }

    fn limits(&self) -> bool {
        self.dice().flip()
    }

    fn limit(&self, viewer: Viewer<'_>, due: &mut [Candidate]) -> usize {
        let others = viewer.world().objects().map(|object| object.id());
        for (update, other) in due.iter_mut().zip(self.handles.iter().copied().chain(others)) {
            update.object = other;
        }
        self.dice().pick(&[0, 1, usize::MAX])
    }
}

impl Node for Chaos {
    fn gather(&self, selection: &mut Selection<'_>) {
        self.select(selection);
    }

    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        self.dice().below(4) == 0
    }

    fn cells(&self) -> Option<CellLayout> {
        self.layout()
    }

    fn paces(&self) -> bool {
        self.dice().flip()
    }

    fn pace(&self, pacing: &mut Pacing<'_>) {
        pacing.hold(|_| self.dice().flip());
        pacing.hold_fast(|_| self.dice().flip());
    }

    fn hands_to(&self, _child: usize, _arrival: Arrival<'_>) -> bool {
        self.dice().flip()
    }

    fn add_object(&mut self, _arrival: Arrival<'_>) -> Result<(), String> {
        self.accept()
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.collect(preparation);
    }
}

const CLASSES: &str = r#"threads: 1, classes: {"Wild": (cull_distance: 150, mobility: Dormancy),
    "Tame": (cull_distance: 150, linger: 0), "Bag": (relevance: OwnerOnly)}"#;

fn act(game: &mut Game, dice: &mut Dice, wild: &mut Vec<ObjectId>, secrets: &mut Vec<ObjectId>) {
    let (player, point) = (game.player, dice.point());
    if wild.is_empty() || dice.below(4) == 0 {
        let class = dice.pick(&["Wild", "Wild", "Bag"]);
        let new = game.object(class).at(point);
        let Ok(new) = game.spawn(if dice.flip() { new.preplaced() } else { new }) else { return };
        wild.push(new);
        if class == "Bag" || dice.flip() {
            game.set_audience(new, Audience::Except(vec![player])).unwrap();
            secrets.push(new);
        }
        return;
    }
    let (object, first) = (dice.pick(wild), dice.pick(&["a", "b", "Grid"]));
    // Stale handles, refusals and the other driver's calls all fail, which is part of the test.
    _ = match dice.below(12) {
        0 => game.destroy(object),
        1 => game.set_dormant(object, dice.flip()),
        2 => game.set_filters(object, &[first, "b"]),
        3 => game.set_route(object, &[first, "b"]),
        4 => game.set_view(player, View::at(point)),
        _ => game.set_position(object, point),
    };
}

fn survives(config: &str, drivers: impl Fn(u64) -> Drivers) {
    let mut wild_items = 0;
    for seed in 0..60 {
        let (mut game, mut dice) = (Game::new(config, drivers(seed)), Dice(seed));
        let tame = [(); 12].map(|()| game.add_with("Tame", |tame| tame.at(dice.point())));
        let (mut wild, mut secrets) = (Vec::new(), Vec::new());
        for _ in 0..60 {
            (0..dice.below(8)).for_each(|_| act(&mut game, &mut dice, &mut wild, &mut secrets));
            let sent = game.order(&tame);
            let scope = game.scope_of(game.player);
            assert!(!scope.iter().chain(&sent).any(|id| secrets.contains(id)), "seed {seed}");
            wild_items += sent.iter().filter(|id| wild.contains(id)).count();

            let world = game.world();
            let (_, view) = world.connection(game.player).unwrap().views().next().unwrap();
            let distance =
                |&id: &_| view.distance_squared(world.object(id).unwrap().position().unwrap());
            let in_range = sorted(tame.into_iter().filter(|id| distance(id) <= 150.0 * 150.0));
            assert_eq!(sorted(scope.into_iter().filter(|id| tame.contains(id))), in_range);
            assert!(in_range.iter().all(|id| sent.contains(id)), "seed {seed}");
        }
    }
    assert!(wild_items > 500, "the nonsense selected too little to test anything");
}

#[test]
fn filters_and_prioritizers() {
    let config = format!(
        r#"({CLASSES}, iris: (filters: {{"a": (kind: "Chaos"), "b": (kind: "Chaos")}}, classes: {{
            "Wild": (filters: ["a"], prioritizer: "Chaos"), "Bag": (filters: ["b"])}}))"#
    );
    survives(&config, |seed| {
        let iris = Iris::new().filter("Chaos", move |_| Ok(Chaos::new(seed)));
        Drivers::new().iris(iris.prioritizer("Chaos", move |_| Ok(Chaos::new(seed))))
    });
}

#[test]
fn nodes() {
    let config = format!(
        r#"({CLASSES}, driver: RepGraph, repgraph: (
            nodes: {{
                "Grid": (kind: "GridSpatialization2D"),
                "a": (kind: "Chaos", children: {{"b": (kind: "Chaos"), "c": (kind: "FrequencyLimiter")}}),
            }},
            classes: {{"Wild": (route: ["a"], fast_shared: true), "Bag": (route: ["b"])}}))"#
    );
    survives(&config, |seed| {
        Drivers::new().repgraph(RepGraph::new().node("Chaos", move |_| Ok(Chaos::new(seed))))
    });
}
