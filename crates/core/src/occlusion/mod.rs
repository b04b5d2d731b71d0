//! Which views are proved not to see which objects.
//!
//! A proof belongs to a view, and not to a connection that the view serves. So a group's view is
//! proved once for all its members, and a spectator or a replay uses the proofs of those it follows.
//! Each is made when some connection first asks, on whichever thread. It depends only on the world
//! and on the last tick's proof, so that order changes no result.

use std::sync::{Mutex, PoisonError};

use relevancy_groups::{Group, Groups};
use relevancy_index::{
    ConnectionId, ConnectionIndex, Error, Flag, GroupId, Index, Map, ObjectId, ObjectIndex,
    Occluded, Occluder, OccluderId, Occlusion, Viewpoint,
};
use relevancy_occlusion::{End, Level, Sightline, Track};
use smallvec::SmallVec;

use crate::{Config, World};

/// Sightlines that nobody asks about any more are looked for once in so many ticks.
const TICKS_BETWEEN_SWEEPS: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Connection(ConnectionId),
    Group(GroupId),
}

/// A body, and the object whose position it has. A verdict holds for one such track only.
type BodyKey = [ObjectId; 2];

/// One view.
struct Eye {
    track: Track,
    look_ahead: u32,
    /// The last tick on which the view existed.
    tick: u64,
    sightlines: Mutex<Map<BodyKey, Sightline>>,
}

pub(crate) struct Occluders {
    level: Level,
    /// By the view's holder and slot.
    eyes: Map<(Holder, u32), Eye>,
    /// Those of the live objects of occluded classes that have a position.
    bodies: Map<ObjectIndex, Track>,
}

/// The occluders themselves.
impl Occluders {
    /// Whether this build has the `occlusion` feature.
    pub(crate) const ARE_BUILT_IN: bool = true;

    pub(crate) fn new(config: &Config, index: &Index) -> Self {
        let up = config.up_axis;
        let level = Level::new(up.ground_axes(), up.index(), index.occluder_salt());
        Self { level, eyes: Map::default(), bodies: Map::default() }
    }

    pub(crate) fn add(&mut self, occluder: Occluder) -> Result<OccluderId, Error> {
        self.level.add(occluder)
    }

    pub(crate) fn set_enabled(&mut self, id: OccluderId, on: bool) -> Result<(), Error> {
        self.level.set_enabled(id, on)
    }

    pub(crate) fn remove(&mut self, id: OccluderId) -> Result<(), Error> {
        self.level.remove(id)
    }

    /// An occluder with its name, and whether it is enabled.
    pub(crate) fn get(&self, id: OccluderId) -> Result<(&Occluder, bool), Error> {
        self.level.get(id)
    }

    pub(crate) fn find(&self, name: &str) -> Option<OccluderId> {
        self.level.find(name)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = OccluderId> {
        self.level.ids()
    }
}

/// The steps of a tick.
impl Occluders {
    /// Follows the views and the bodies, once every object is in its page.
    pub(crate) fn begin_tick(&mut self, index: &Index, groups: &Groups, config: &Config) {
        if index.tick().is_multiple_of(TICKS_BETWEEN_SWEEPS) {
            for eye in self.eyes.values_mut() {
                let sightlines = eye.sightlines.get_mut().unwrap_or_else(PoisonError::into_inner);
                sightlines.retain(|_, sightline| sightline.is_current(&self.level));
            }
        }
        self.level.begin_tick();
        if let Some(settings) = &config.occlusion {
            self.follow_views(index, groups, settings);
            self.follow_bodies(index);
        }
    }

    fn follow_views(&mut self, index: &Index, groups: &Groups, settings: &Occlusion) {
        let Self { level, eyes, .. } = self;
        let mut follow = |holder, viewpoints: &[Viewpoint], look_ahead| {
            for Viewpoint { view, slot, .. } in viewpoints {
                let eye = eyes.entry((holder, *slot)).or_insert_with(|| Eye {
                    track: Track::new(level, [0.0; 2], view.space, view.position),
                    look_ahead,
                    tick: 0,
                    sightlines: Mutex::default(),
                });
                eye.track.update(level, view.space, view.position);
                eye.look_ahead = look_ahead;
                eye.tick = index.tick();
            }
        };
        let all = index.connections();
        for (connection, own) in all.iter() {
            let look_ahead = look_ahead_of(index, connection, settings);
            follow(Holder::Connection(all.id(connection)), own.viewpoints(), look_ahead);
        }
        for &group in groups.with_views() {
            let look_ahead = largest_look_ahead(index, &groups[group], settings);
            follow(Holder::Group(groups.id(group)), groups[group].viewpoints(), look_ahead);
        }
        eyes.retain(|_, eye| eye.tick == index.tick());
    }

    fn follow_bodies(&mut self, index: &Index) {
        let Self { level, bodies, .. } = self;
        let store = index.store();
        for page in store.changed().as_slice().iter().map(|&id| &store[id]) {
            if !page.traits().is_occluded {
                continue;
            }
            for object in page.objects(page.alive()) {
                if let Some(place) = index.place(index.root(object))
                    && let Some(Occluded { below, above, .. }) = index.class_of(object).occluded
                {
                    let new = || Track::new(level, [below, above], place.space, place.position);
                    bodies.entry(object).or_insert_with(new).update(
                        level,
                        place.space,
                        place.position,
                    );
                }
            }
        }
        if level.has_changed() {
            for track in bodies.values_mut() {
                track.stay(level);
            }
        }
    }

    /// Forgets the objects that have ended, before any is released.
    pub(crate) fn end_tick(&mut self, index: &Index) {
        if !self.bodies.is_empty() {
            for object in index.destroyed() {
                self.bodies.remove(object);
            }
        }
    }
}

/// Questions.
impl Occluders {
    /// The bodies that must all be hidden for an object to be: its own, and the occluded ones that
    /// it carries. It is `None` if nothing can hide the object.
    pub(crate) fn bodies<'a>(
        &'a self,
        world: &'a World,
        object: ObjectIndex,
    ) -> Option<Bodies<'a>> {
        let index = &world.index;
        let track = self.bodies.get(&object).filter(|it| self.level.has_any_in(it.space()))?;
        let own = end_of(world, object, track)?;
        let mut ends = SmallVec::from_iter([([index.id(object); 2], own)]);
        if index.has(object, Flag::Leads) {
            let mut carriers = SmallVec::<[_; 16]>::from_slice(&[object]);
            while let Some(carrier) = carriers.pop() {
                for carried in index.subobjects(carrier).chain(index.attachments(carrier)) {
                    ends.extend(self.carried_body(world, carried, (object, own)));
                    carriers.push(carried);
                }
            }
        }
        Some(Bodies { world, ends })
    }

    /// One that has no position in its carrier's space is at its carrier, as a client would draw it.
    fn carried_body<'a>(
        &'a self,
        world: &World,
        object: ObjectIndex,
        (carrier, carriers_end): (ObjectIndex, End<'a>),
    ) -> Option<(BodyKey, End<'a>)> {
        let id = world.index.id(object);
        let space = carriers_end.track.space();
        if let Some(track) = self.bodies.get(&object).filter(|it| it.space() == space) {
            return Some(([id; 2], end_of(world, object, track)?));
        }
        let mut end = end_of(world, object, carriers_end.track)?;
        // A reach must hold the middle of the body that its track was made for.
        end.heights = [0, 1].map(|side| end.heights[side].max(carriers_end.heights[side]));
        Some(([id, world.index.id(carrier)], end))
    }

    fn eye(&self, world: &World, viewpoint: &Viewpoint) -> Option<&Eye> {
        let holder = match viewpoint.group {
            Some(group) => Holder::Group(world.groups.id(group)),
            None => Holder::Connection(world.index.connections().id(viewpoint.holder)),
        };
        self.eyes.get(&(holder, viewpoint.slot))
    }
}

/// What can be seen of one object.
pub(crate) struct Bodies<'a> {
    world: &'a World,
    /// The object's own comes first.
    ends: SmallVec<[(BodyKey, End<'a>); 2]>,
}

impl Bodies<'_> {
    /// What hides the object from a view in its space, if all of it is proved hidden on this tick.
    pub(crate) fn hidden_from(&self, viewpoint: &Viewpoint) -> Option<OccluderId> {
        let World { occluders, config, .. } = self.world;
        let (eye, settings) =
            occluders.eye(self.world, viewpoint).zip(config.occlusion.as_ref())?;
        let own = End {
            track: &eye.track,
            radius: settings.view_radius,
            heights: [settings.view_radius; 2],
            top_step: steps([settings.view_speed, settings.view_climb], config),
        };
        let mut sightlines = eye.sightlines.lock().unwrap_or_else(PoisonError::into_inner);
        let mut proofs = self.ends.iter().map(|&(key, body)| {
            sightlines.entry(key).or_default().update(&occluders.level, [own, body], eye.look_ahead)
        });
        let first = proofs.next()??;
        proofs.all(|proof| proof.is_some()).then_some(first)
    }
}

/// It is `None` unless the object is alive, and of an occluded class.
fn end_of<'a>(world: &World, object: ObjectIndex, track: &'a Track) -> Option<End<'a>> {
    let index = &world.index;
    let own = index.class_of(object).occluded.filter(|_| !index.has(object, Flag::Destroyed))?;
    let mut speeds = [own.speed, own.climb];
    if index.has(object, Flag::Carried) {
        // A passenger goes as fast as its vehicle.
        let carriers = std::iter::successors(Some(object), |&it| index.carried_by(it));
        for carrier in carriers.filter_map(|it| index.class_of(it).occluded) {
            speeds = [speeds[0].max(carrier.speed), speeds[1].max(carrier.climb)];
        }
    }
    let top_step = steps(speeds, &world.config);
    Some(End { track, radius: own.radius, heights: [own.below, own.above], top_step })
}

#[inline]
fn steps([ground, climb]: [f32; 2], config: &Config) -> [f64; 2] {
    let rate = f64::from(config.tick_rate);
    [f64::from(ground) / rate, f64::from(climb) / rate]
}

fn look_ahead_of(index: &Index, connection: ConnectionIndex, settings: &Occlusion) -> u32 {
    let all = index.connections();
    let own = all[all.recipient(connection)].look_ahead();
    own.unwrap_or(settings.look_ahead).min(settings.max_look_ahead)
}

/// Among the connections that a group's views serve.
fn largest_look_ahead(index: &Index, group: &Group, settings: &Occlusion) -> u32 {
    let all = index.connections();
    let heads = all.iter().filter(|(_, own)| own.parent().is_none()).map(|(head, _)| head);
    let by_default =
        group.allows_by_default().then(|| heads.filter(|&head| group.allows(all, head)));
    let members = group.allowed_by_status().chain(by_default.into_iter().flatten());
    members.map(|member| look_ahead_of(index, member, settings)).max().unwrap_or(0)
}
