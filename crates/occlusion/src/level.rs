//! Every occluder, and what has changed among them.

use glam::{DVec3, Vec3};
use relevancy_index::{Error, Handle, Map, Occluder, OccluderId, check_geometry};
use slotmap::{Key, KeyData, SlotMap};

use crate::geometry::Bounds;
use crate::surface::{Surface, is_in_solid};
use crate::tree::Tree;

slotmap::new_key_type! {
    pub(crate) struct OccluderKey;
}

/// So many occluders may come or go in a space before its tree is built again. Smoke and rubble then
/// cost little in a level of thousands of boxes.
const MAX_OUTDATED: usize = 16;

/// Puts a game's coordinates in the order that this crate uses.
#[derive(Clone, Copy)]
pub(crate) struct Axes([usize; 3]);

impl Axes {
    pub(crate) fn up_last(self, point: [f32; 3]) -> Vec3 {
        self.0.map(|axis| point[axis]).into()
    }
}

pub(crate) struct Entry {
    /// It has a name.
    described: Occluder,
    is_enabled: bool,
    pub(crate) surface: Surface,
}

impl Entry {
    pub(crate) fn is_soft(&self) -> bool {
        self.described.soft
    }
}

/// The occluders of one space.
#[derive(Default)]
pub(crate) struct Space {
    /// By their numbers in the tree. Some may have been removed since.
    indexed: Vec<OccluderKey>,
    tree: Tree,
    /// Those that have been added since.
    recent: Vec<OccluderKey>,
    removed: usize,
    /// A bound on the size of their coordinates.
    pub(crate) largest_coordinate: f64,
    pub(crate) any_soft: bool,
}

/// Every occluder of a world. A change acts from the next [`begin_tick`](Self::begin_tick).
pub struct Level {
    axes: Axes,
    /// Added to the generation of each handle, so that another world's is refused.
    salt: u32,
    entries: SlotMap<OccluderKey, Entry>,
    by_name: Map<String, OccluderKey>,
    spaces: Map<u32, Space>,
    /// The space and the bounds of each occluder that has changed for this tick, and for the next.
    changes: Vec<(u32, Bounds)>,
    next_changes: Vec<(u32, Bounds)>,
    /// The number of occluders that were given a name.
    unnamed: u64,
    tick: u64,
}

impl Level {
    /// An empty level, in a world with these ground axes and this up axis.
    pub fn new([first, second]: [usize; 2], up: usize, salt: u32) -> Self {
        Self {
            axes: Axes([first, second, up]),
            salt,
            entries: SlotMap::default(),
            by_name: Map::default(),
            spaces: Map::default(),
            changes: Vec::new(),
            next_changes: Vec::new(),
            unnamed: 0,
            tick: 0,
        }
    }

    /// Adds an occluder, which is enabled.
    pub fn add(&mut self, mut described: Occluder) -> Result<OccluderId, Error> {
        check_geometry(&described.geometry)?;
        let name = match &described.name {
            Some(name) if self.by_name.contains_key(name) => {
                return Err(Error::DuplicateOccluder(name.clone()));
            }
            Some(name) => name.clone(),
            None => self.free_name(),
        };
        described.name = Some(name.clone());
        let surface = Surface::new(&described.geometry, self.axes);

        let space = self.spaces.entry(described.space).or_default();
        space.largest_coordinate =
            space.largest_coordinate.max(surface.bounds().largest_coordinate());
        space.any_soft |= described.soft;
        self.next_changes.push((described.space, *surface.bounds()));
        let key = self.entries.insert(Entry { described, is_enabled: true, surface });
        space.recent.push(key);
        self.by_name.insert(name, key);
        Ok(self.id(key))
    }

    fn free_name(&mut self) -> String {
        loop {
            self.unnamed += 1;
            let name = format!("#{}", self.unnamed);
            if !self.by_name.contains_key(&name) {
                return name;
            }
        }
    }

    /// Says whether an occluder blocks anything.
    pub fn set_enabled(&mut self, id: OccluderId, on: bool) -> Result<(), Error> {
        let key = self.key(id)?;
        let entry = &mut self.entries[key];
        if std::mem::replace(&mut entry.is_enabled, on) != on {
            self.next_changes.push((entry.described.space, *entry.surface.bounds()));
        }
        Ok(())
    }

    /// Removes an occluder.
    pub fn remove(&mut self, id: OccluderId) -> Result<(), Error> {
        let entry = self.entries.remove(self.key(id)?).ok_or(Error::StaleOccluder(id))?;
        self.by_name.remove(&entry.described.name.unwrap_or_default());
        self.next_changes.push((entry.described.space, *entry.surface.bounds()));
        self.spaces.entry(entry.described.space).or_default().removed += 1;
        Ok(())
    }

    /// An occluder with its name, and whether it is enabled.
    pub fn get(&self, id: OccluderId) -> Result<(&Occluder, bool), Error> {
        let entry = &self.entries[self.key(id)?];
        Ok((&entry.described, entry.is_enabled))
    }

    /// The occluder with a name.
    pub fn find(&self, name: &str) -> Option<OccluderId> {
        self.by_name.get(name).map(|&key| self.id(key))
    }

    /// The handle of every occluder.
    pub fn ids(&self) -> impl Iterator<Item = OccluderId> {
        self.entries.keys().map(|key| self.id(key))
    }

    /// Whether a space has any occluder, as of this tick.
    pub fn has_any_in(&self, space: u32) -> bool {
        self.spaces.contains_key(&space)
    }

    /// Makes the changes so far those of a new tick.
    pub fn begin_tick(&mut self) {
        self.tick += 1;
        self.changes.clear();
        std::mem::swap(&mut self.changes, &mut self.next_changes);
        for &(number, _) in &self.changes {
            let Some(space) = self.spaces.get_mut(&number) else { continue };
            if space.removed == space.indexed.len() + space.recent.len() {
                self.spaces.remove(&number);
            } else if space.recent.len() + space.removed > MAX_OUTDATED {
                *space = Space::of(space.indexed.iter().chain(&space.recent), &self.entries);
            }
        }
        // Every pair reads this list, so a level that loads at once must not leave a long one.
        if self.changes.len() > MAX_OUTDATED {
            self.changes.sort_unstable_by_key(|&(space, _)| space);
            self.changes.dedup_by(|(space, bounds), (kept_space, all)| {
                let is_same = space == kept_space;
                if is_same {
                    *all = all.and(*bounds);
                }
                is_same
            });
        }
    }

    /// Whether any occluder has changed for this tick.
    pub fn has_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    pub(crate) fn has_changed_in(&self, space: u32, bounds: impl Fn() -> Bounds) -> bool {
        self.changes.iter().any(|(other, changed)| *other == space && changed.meets(&bounds()))
    }

    /// The number of ticks that have begun.
    pub(crate) fn tick(&self) -> u64 {
        self.tick
    }

    pub(crate) fn point(&self, position: [f32; 3]) -> DVec3 {
        self.axes.up_last(position).as_dvec3()
    }

    pub(crate) fn space(&self, number: u32) -> Option<&Space> {
        self.spaces.get(&number)
    }

    /// An occluder, if it is still there, is enabled and is in a space. A key that was kept from an
    /// earlier proof may be none of these.
    #[inline]
    pub(crate) fn enabled_in(&self, space: u32, key: OccluderKey) -> Option<&Entry> {
        self.entries.get(key).filter(|entry| entry.is_enabled && entry.described.space == space)
    }

    /// Whether a point is inside a box, or on a blocked tile.
    pub(crate) fn is_in_solid(&self, entry: &Entry, point: DVec3) -> bool {
        is_in_solid(&entry.described.geometry, self.axes, point)
    }

    pub(crate) fn id(&self, key: OccluderKey) -> OccluderId {
        let (index, version) = OccluderId::from_bits(key.data().as_ffi()).split();
        OccluderId::join(index, version.wrapping_add(self.salt))
    }

    fn key(&self, id: OccluderId) -> Result<OccluderKey, Error> {
        let (index, generation) = id.split();
        let bits = OccluderId::join(index, generation.wrapping_sub(self.salt)).to_bits();
        let key = KeyData::from_ffi(bits).into();
        // Making a key rounds an even version up, so the handle is compared too.
        let is_live = self.entries.contains_key(key) && self.id(key) == id;
        if is_live { Ok(key) } else { Err(Error::StaleOccluder(id)) }
    }
}

impl Space {
    fn of<'a>(
        keys: impl Iterator<Item = &'a OccluderKey>,
        entries: &SlotMap<OccluderKey, Entry>,
    ) -> Self {
        let indexed: Vec<_> = keys.copied().filter(|&key| entries.contains_key(key)).collect();
        let boxes = || indexed.iter().map(|&key| *entries[key].surface.bounds());
        let largest_coordinate = boxes().fold(Bounds::EMPTY, Bounds::and).largest_coordinate();
        Self {
            tree: Tree::new(boxes(), largest_coordinate, true),
            any_soft: indexed.iter().any(|&key| entries[key].is_soft()),
            indexed,
            recent: Vec::new(),
            removed: 0,
            largest_coordinate,
        }
    }

    /// Visits every occluder that meets some bounds, and some more.
    #[inline]
    pub(crate) fn each_in(&self, bounds: Bounds, mut visit: impl FnMut(OccluderKey)) {
        self.tree.each_in(bounds, |at| visit(self.indexed[at as usize]));
        self.recent.iter().copied().for_each(visit);
    }

    /// As [`Tree::each_along`].
    #[inline]
    pub(crate) fn each_along(
        &self,
        ends: [DVec3; 2],
        mut visit: impl FnMut(OccluderKey) -> bool,
    ) -> bool {
        self.tree.each_along(ends, |at| visit(self.indexed[at as usize]))
            && self.recent.iter().copied().all(visit)
    }
}
