//! What a peer has to supply, and the layering by cull distance that all of them share.

use super::geometry::{Point, Range};
use super::hits::Hits;
use crate::job::{Changes, Placement, Setup, Spawn};

/// A spatial index of objects that have one cull distance.
pub(super) trait Index {
    fn new(range: Range, id_bound: usize) -> Self;
    fn insert(&mut self, point: Point, moves: bool);
    fn remove(&mut self, id: u32);
    /// Applies `moves` and gets ready for queries. Called once a tick, after the two above.
    fn update(&mut self, moves: &[Placement]);
    fn query(&self, eye: [f32; 3], hits: &mut Hits);
}

/// An index for each cull distance, so that the largest does not set the search radius for all.
pub(super) struct Layers<I> {
    layers: Vec<Layer<I>>,
    /// By id.
    layer_of: Vec<u8>,
    hits: Hits,
}

struct Layer<I> {
    cull_distance: f32,
    index: I,
    moves: Vec<Placement>,
}

impl<I: Index> Layers<I> {
    pub(super) fn new(setup: &Setup) -> Self {
        let mut layers = Self {
            layers: Vec::new(),
            layer_of: vec![0; setup.id_bound],
            hits: Hits::with_id_bound(setup.id_bound),
        };
        for object in &setup.objects {
            layers.spawn(object);
        }
        layers.update(&[]);
        layers
    }

    pub(super) fn apply(&mut self, changes: &Changes) {
        for &id in changes.destroyed {
            self.layers[usize::from(self.layer_of[id as usize])].index.remove(id);
        }
        for object in changes.spawned {
            self.spawn(object);
        }
        self.update(changes.moves);
    }

    /// The ids in range of `eye`.
    #[inline]
    pub(super) fn query(&mut self, eye: [f32; 3]) -> &[u32] {
        self.hits.clear();
        for layer in &self.layers {
            layer.index.query(eye, &mut self.hits);
        }
        self.hits.ids()
    }

    /// The range whose cells make neighbours of viewers.
    pub(super) fn typical_range(&self) -> Range {
        Range::new(self.layers.first().map_or(1.0, |layer| layer.cull_distance))
    }

    fn spawn(&mut self, &Spawn { id, position, cull_distance, moves }: &Spawn) {
        let existing = self.layers.iter().position(|layer| layer.cull_distance == cull_distance);
        let layer_index = existing.unwrap_or_else(|| {
            let index = I::new(Range::new(cull_distance), self.layer_of.len());
            self.layers.push(Layer { cull_distance, index, moves: Vec::new() });
            self.layers.len() - 1
        });
        self.layer_of[id as usize] =
            layer_index.try_into().expect("a world has few cull distances");
        self.layers[layer_index].index.insert(Point { position, id }, moves);
    }

    fn update(&mut self, moves: &[Placement]) {
        if let [only] = &mut self.layers[..] {
            return only.index.update(moves);
        }
        for moved in moves {
            self.layers[usize::from(self.layer_of[moved.id as usize])].moves.push(*moved);
        }
        for layer in &mut self.layers {
            layer.index.update(&layer.moves);
            layer.moves.clear();
        }
    }
}
