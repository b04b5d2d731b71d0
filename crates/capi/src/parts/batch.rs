//! What a part's callbacks are shown.

use relevancy::ConnectionId;
use relevancy::iris::{Batch, Lanes, Viewer};
use smallvec::SmallVec;

use crate::types::{RLV_UNSET, RlvConnection, RlvObject};
use crate::world::RlvWorld;

/// The lanes of a batch.
pub const RLV_LANES: usize = 32;

/// One of the views that serve a connection. This struct never grows.
#[repr(C)]
pub struct RlvEye {
    /// Where it is.
    pub position: [f32; 3],
    /// Where it looks, at a length of 1, or all 0.
    pub forward: [f32; 3],
    /// The factor on every cull distance.
    pub scale: f32,
    /// The space that it is in.
    pub space: u32,
}

/// The connection that a callback decides for.
#[repr(C)]
pub struct RlvViewer {
    /// The library's sizeof(RlvViewer). An older library has no fields beyond it.
    pub size: u32,
    /// The connection.
    pub connection: RlvConnection,
    /// For any further facts.
    pub world: *const RlvWorld,
    /// Its own views, its children's, and those that it shares.
    pub eyes: *const RlvEye,
    /// Their number.
    pub eye_count: usize,
    /// The connection and its split-screen children.
    pub family: *const RlvConnection,
    /// Their number.
    pub family_count: usize,
}

/// Up to RLV_LANES objects. Each array has an entry for each lane, and in each mask bit n is for lane
/// n.
#[repr(C)]
pub struct RlvBatch {
    /// The library's sizeof(RlvBatch). An older library has no fields beyond it.
    pub size: u32,
    /// The lanes that have an object. The others' entries mean nothing.
    pub mask: u32,
    /// Those that have a position.
    pub placed: u32,
    /// Those that the viewer owns.
    pub owned: u32,
    /// The space of those that have a position, or RLV_UNSET if they need not share one.
    pub space: u32,
    /// Their handles.
    pub objects: *const RlvObject,
    /// The game's keys for them.
    pub keys: *const u64,
    /// The x of their positions.
    pub x: *const f32,
    /// The y.
    pub y: *const f32,
    /// The z.
    pub z: *const f32,
}

/// A viewer, with the arrays that its form in C points to.
pub(super) struct Onlooker<'a> {
    viewer: Viewer<'a>,
    eyes: SmallVec<[RlvEye; 8]>,
    family: SmallVec<[RlvConnection; 4]>,
}

impl<'a> Onlooker<'a> {
    pub(super) fn new(viewer: Viewer<'a>) -> Self {
        let eyes = viewer.views().map(|view| RlvEye {
            position: view.position,
            forward: view.forward().unwrap_or_default(),
            scale: view.scale,
            space: view.space,
        });
        let family = viewer.family().map(ConnectionId::to_bits);
        Self { viewer, eyes: eyes.collect(), family: family.collect() }
    }

    /// Lends itself and a batch to `take`, in C's forms.
    pub(super) fn show<T>(
        &self,
        batch: Batch<'_>,
        take: impl FnOnce(&RlvViewer, &RlvBatch) -> T,
    ) -> T {
        let mut objects = [0; RLV_LANES];
        let mut keys = [0; RLV_LANES];
        for object in batch.iter() {
            objects[object.lane()] = object.id().to_bits();
            keys[object.lane()] = object.key();
        }
        let gathered;
        let (placed, [x, y, z]) = if batch.space().is_some() {
            (batch.mask(), batch.positions())
        } else {
            gathered = positions_of_roots(batch);
            (gathered.0, &gathered.1)
        };
        let viewer = RlvViewer {
            size: size_of::<RlvViewer>() as u32,
            connection: self.viewer.connection().id().to_bits(),
            world: RlvWorld::of(self.viewer.world()),
            eyes: self.eyes.as_ptr(),
            eye_count: self.eyes.len(),
            family: self.family.as_ptr(),
            family_count: self.family.len(),
        };
        let batch = RlvBatch {
            size: size_of::<RlvBatch>() as u32,
            mask: batch.mask(),
            placed,
            owned: self.viewer.owned(batch).mask(),
            space: batch.space().unwrap_or(RLV_UNSET),
            objects: objects.as_ptr(),
            keys: keys.as_ptr(),
            x: x.as_ptr(),
            y: y.as_ptr(),
            z: z.as_ptr(),
        };
        take(&viewer, &batch)
    }
}

/// For a page that stores no positions, as those of subobjects do not.
fn positions_of_roots(batch: Batch<'_>) -> (u32, [Lanes; 3]) {
    let mut placed = 0;
    let mut axes = [[0.0; RLV_LANES]; 3];
    for object in batch.iter() {
        let Some(position) = object.position() else { continue };
        placed |= 1 << object.lane();
        for (axis, coordinate) in axes.iter_mut().zip(position) {
            axis[object.lane()] = coordinate;
        }
    }
    (placed, axes)
}
