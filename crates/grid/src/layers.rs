//! Every layer, by what it holds and by its space.

use std::ops::{Index, IndexMut};

use relevancy_index::Map;
use slotmap::{SlotMap, new_key_type};

use crate::layer::{Band, Layer, LayerKind};

new_key_type! {
    pub(crate) struct LayerId;
}

#[derive(Default)]
pub(crate) struct Layers {
    all: SlotMap<LayerId, Layer>,
    by_kind: Map<LayerKind, LayerId>,
    /// Only the layers that views ask for by range.
    by_space: Map<u32, Vec<LayerId>>,
}

/// The space in which views search a layer, if they do.
pub(crate) fn searched_space(kind: LayerKind) -> Option<u32> {
    kind.space.filter(|_| kind.band != Band::Unranged)
}

impl Layers {
    pub(crate) fn get(&self, id: LayerId) -> Option<&Layer> {
        self.all.get(id)
    }

    pub(crate) fn find(&self, kind: LayerKind) -> Option<LayerId> {
        self.by_kind.get(&kind).copied()
    }

    /// The layers of a space that views ask for by range.
    pub(crate) fn in_space(&self, space: u32) -> impl Iterator<Item = (LayerId, &Layer)> {
        self.by_space.get(&space).into_iter().flatten().map(|&id| (id, &self.all[id]))
    }

    pub(crate) fn insert(&mut self, layer: Layer) -> LayerId {
        let kind = layer.kind();
        let id = self.all.insert(layer);
        self.by_kind.insert(kind, id);
        if let Some(space) = searched_space(kind) {
            self.by_space.entry(space).or_default().push(id);
        }
        id
    }

    pub(crate) fn remove(&mut self, id: LayerId) {
        let Some(layer) = self.all.remove(id) else { return };
        self.by_kind.remove(&layer.kind());
        if let Some(space) = searched_space(layer.kind())
            && let Some(layers) = self.by_space.get_mut(&space)
        {
            layers.retain(|&other| other != id);
            if layers.is_empty() {
                self.by_space.remove(&space);
            }
        }
    }
}

impl Index<LayerId> for Layers {
    type Output = Layer;

    #[inline]
    fn index(&self, id: LayerId) -> &Layer {
        &self.all[id]
    }
}

impl IndexMut<LayerId> for Layers {
    #[inline]
    fn index_mut(&mut self, id: LayerId) -> &mut Layer {
        &mut self.all[id]
    }
}
