//! Finds the deciding rule, from the last tick's masks and the present facts.

use relevancy_index::{Body, ConnectionIndex, Flag, ObjectIndex, OccluderId, View};

use super::{Range, Reason};
use crate::ObjectRef;
use crate::client::{ScopeRow, Sight, Sights, selected_on_path};
use crate::driver::{Source, Viewer};
use crate::rules::{Ban, Pin};

/// Where an object is, seen from one view. The nearer zone is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Zone {
    InRange,
    InMargin,
    OutsideShape,
    Beyond,
}

/// The rule that decides whether a connection has an object.
pub(crate) fn reason(
    sights: &Sights,
    connection: ConnectionIndex,
    object: ObjectRef<'_>,
) -> Reason {
    let mut inquiries = sights.each(object.world, connection).map(|(viewer, sight)| Inquiry {
        viewer,
        sight,
        object,
    });
    let (Some(own), borrowed) = (inquiries.next(), inquiries.next()) else {
        return Reason::Outdated;
    };
    let in_scope = |inquiry: &Inquiry<'_>| inquiry.is(|row| row.scope());
    match borrowed {
        _ if in_scope(&own) => own.reason(),
        Some(borrowed) if in_scope(&borrowed) => {
            Reason::Spectating { player: borrowed.viewer.connection().id() }
        }
        // The player has disconnected since the tick.
        _ if sights.scope().contains(object.slot) => Reason::Outdated,
        Some(borrowed) if own.reason().is_forbidden() && !borrowed.reason().is_forbidden() => {
            borrowed.reason()
        }
        _ => own.reason(),
    }
}

/// One of a connection's sights, and one object.
struct Inquiry<'a> {
    viewer: Viewer<'a>,
    sight: &'a Sight,
    object: ObjectRef<'a>,
}

impl Inquiry<'_> {
    fn reason(&self) -> Reason {
        let Viewer { world, connection, .. } = self.viewer;
        if world.index.connections()[connection].parent().is_some() {
            Reason::ChildConnection
        } else if self.is(|row| row.scope()) {
            self.why_in_scope().unwrap_or(Reason::Outdated)
        } else if world.index.has_ended(self.object.index()) {
            Reason::Destroyed
        } else {
            self.why_hidden().unwrap_or(Reason::Outdated)
        }
    }

    fn is(&self, mask: impl FnOnce(&ScopeRow) -> u32) -> bool {
        self.sight.scope().test(self.object.slot, mask)
    }

    fn pin(&self) -> Option<Pin> {
        let targets = self.sight.scope().targets();
        self.viewer.world.pin(self.object.index(), self.viewer.connection, targets)
    }

    fn leader_in_scope(&self) -> Option<ObjectIndex> {
        let index = &self.viewer.world.index;
        let mut leaders = index.leaders(self.object.index());
        leaders.find(|&leader| self.sight.scope().contains(index.slot(leader)))
    }

    /// What kept it from being wanted by range on the last tick.
    fn occluder(&self) -> Option<OccluderId> {
        self.sight.sources().hidden()?.occluder_of(self.object.id())
    }

    fn occluder_name(&self) -> Option<String> {
        Some(self.viewer.world.occluder(self.occluder()?).ok()?.name().to_owned())
    }

    // Each `why_` method gives `None` if the present facts no longer bear out the last tick.

    fn why_in_scope(&self) -> Option<Reason> {
        let world = self.viewer.world;
        if world.index.has(self.object.index(), Flag::Carried) {
            return Some(Reason::Carried { carrier: world.index.id(self.leader_in_scope()?) });
        }
        if !world.config.cull {
            return Some(Reason::CullingOff);
        }
        // A pin says more than range does, since it would hold at any distance.
        if self.is(|row| row.selected() & !row.displaced() & (row.listed() | !row.pinned())) {
            return self.why_selected();
        }
        if let Some(pin) = self.pin() {
            return Some(match pin {
                Pin::Owned => Reason::Owned,
                Pin::Target => Reason::ViewTarget,
                Pin::Included(group) => {
                    Reason::Included { group: world.groups[group].name().into() }
                }
            });
        }
        if let Some(leader) = self.leader_in_scope() {
            return Some(Reason::Dependent { on: world.index.id(leader) });
        }
        let deadline = self.sight.scope().linger_deadline(self.object.slot)?;
        let ticks_left = deadline.checked_sub(world.tick() + 1)?;
        let range = self.range().map(|(range, _)| range);
        Some(Reason::Lingering { ticks_left, range, behind: self.occluder_name() })
    }

    fn why_selected(&self) -> Option<Reason> {
        let world = self.viewer.world;
        let slot = self.object.slot;
        let route = world.plan.route(world.index.store()[slot.page()].route());
        if route.is_open() {
            return Some(Reason::Always);
        }
        let sources = self.sight.sources().as_slice();
        let selecting = route.paths().iter().filter(|path| {
            slot.is_in(selected_on_path(world, sources, path.last, slot.page()).outer)
                && self.occluder().is_none()
        });
        let Some(path) = selecting.min_by_key(|path| path.is_ranged) else {
            let rider = self.sight.scope().revealed_by(self.object.index())?;
            return Some(Reason::Revealed { by: world.index.id(rider) });
        };
        Some(match self.range().filter(|_| path.is_ranged) {
            Some((range, Zone::InRange)) => Reason::InRange(range),
            Some((range, Zone::InMargin)) => Reason::InMargin(range),
            None if self.object.class().relevance == crate::Relevance::OwnerOnly => Reason::Owned,
            Some((_, Zone::OutsideShape | Zone::Beyond)) | None => {
                Reason::Selected { by: world.plan.name(path.last).into() }
            }
        })
    }

    fn why_hidden(&self) -> Option<Reason> {
        let Viewer { world, recipient, .. } = self.viewer;
        let object = self.object.index();
        if let Some(ban) = self.viewer.ban(object) {
            return Some(match ban {
                Ban::NotOwner => Reason::NotOwner,
                Ban::Audience => Reason::NotInAudience,
                Ban::Excluded(group) => {
                    Reason::Excluded { group: world.groups[group].name().into() }
                }
                Ban::NoRoom => Reason::NoRoom,
            });
        }
        if world.index.is_torn_off_for(object, recipient) {
            return Some(Reason::TornOff);
        }
        if self.leader_in_scope().is_some() {
            return self.why_not_led();
        }
        if let Some(carrier) = world.index.carried_by(object) {
            return Some(Reason::CarrierHidden { carrier: world.index.id(carrier) });
        }
        if self.is(|row| row.displaced()) {
            return world.index.connections()[recipient].cap().map(|cap| Reason::Capped { cap });
        }
        if self.pin().is_some() || !world.config.cull {
            return None;
        }
        match self.occluder() {
            Some(occluder) => Some(Reason::Occluded { occluder, name: self.occluder_name()? }),
            None => self.why_not_selected(),
        }
    }

    fn why_not_led(&self) -> Option<Reason> {
        let index = &self.viewer.world.index;
        let object = self.object.index();
        let class = self.object.class();
        if !class.own_range || !index.has(object, Flag::Carried) {
            return None;
        }
        let Some(place) = index.place(index.last_carrier(object)) else {
            return Some(Reason::BeyondOwnRange { range: None });
        };
        let is_root = index.root(object) == object;
        let views = self.viewer.cull_distances(self.object);
        let views =
            views.map(|(view, own)| (view, if is_root { own } else { class.cull_distance }));
        match nearest_zone(index.body_at(object, place), views, class.leave_margin) {
            Some((_, Zone::InRange)) => None,
            Some((_, Zone::OutsideShape)) => Some(Reason::OutsideShape),
            found => Some(Reason::BeyondOwnRange { range: found.map(|(range, _)| range) }),
        }
    }

    fn why_not_selected(&self) -> Option<Reason> {
        let world = self.viewer.world;
        let slot = self.object.slot;
        let route = world.plan.route(world.index.store()[slot.page()].route());
        let Some(path) = route.paths().first() else {
            return (!route.is_open()).then_some(Reason::NotWanted);
        };
        let rejects = |source: &Source| {
            let selected = self.sight.sources().as_slice().get(source.0);
            selected.is_none_or(|selected| !slot.is_in(selected.get(world, slot.page()).inner))
        };
        let first = world.plan.with_parents(path.last).filter(rejects).last()?;
        let by_name = Reason::NotSelected { by: world.plan.name(first).into() };
        if !world.plan.is_ranged(first) {
            return Some(by_name);
        }
        if self.object.position().is_none() {
            return Some(Reason::NoPosition);
        }
        match self.range() {
            None => Some(Reason::NoViewInSpace { space: self.object.space() }),
            Some((range, Zone::InMargin | Zone::Beyond)) => Some(Reason::OutOfRange(range)),
            Some((_, Zone::OutsideShape)) => Some(Reason::OutsideShape),
            // It may have come into range since the tick.
            Some((_, Zone::InRange)) if world.index.store().changed().contains(slot.page()) => None,
            Some((_, Zone::InRange)) => Some(by_name),
        }
    }

    fn range(&self) -> Option<(Range, Zone)> {
        let views = self.viewer.cull_distances(self.object);
        nearest_zone(self.object.body()?, views, self.object.class().leave_margin)
    }
}

/// A body's range and zone, from the view that it is most nearly in range of. Each view comes with
/// the body's cull distance for it.
fn nearest_zone<'a>(
    body: Body<'_>,
    views: impl Iterator<Item = (&'a View, f32)>,
    margin: f32,
) -> Option<(Range, Zone)> {
    let ranges = views.filter(|(view, _)| view.space == body.place.space).map(|(view, cull)| {
        let [inner, outer] =
            [cull, cull + margin].map(|bound| bound * body.traits.scale(view.scale));
        let zone = if !body.is_within(view, outer) {
            Zone::Beyond
        } else if !body.touches_shape(view) {
            Zone::OutsideShape
        } else if body.is_within(view, inner) {
            Zone::InRange
        } else {
            Zone::InMargin
        };
        (Range { distance: body.distance(view.position), cull_distance: inner }, zone)
    });
    let ratio = |range: &Range| range.distance / range.cull_distance;
    ranges.min_by(|(a, a_zone), (b, b_zone)| a_zone.cmp(b_zone).then(ratio(a).total_cmp(&ratio(b))))
}
