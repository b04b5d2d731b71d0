//! Finds the deciding rule, from the last tick's masks and the present facts.

use relevancy_index::{Flag, ObjectIndex};

use super::{Range, Reason};
use crate::ObjectRef;
use crate::client::{Client, ScopeRow, selected_on_path};
use crate::driver::{Source, Viewer};
use crate::rules::{Ban, Pin};

/// Where an object is, seen from one view. The nearer zone is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Zone {
    InRange,
    InMargin,
    Beyond,
}

/// One connection and one object.
pub(crate) struct Inquiry<'a> {
    pub(crate) viewer: Viewer<'a>,
    pub(crate) client: &'a Client,
    pub(crate) object: ObjectRef<'a>,
}

impl Inquiry<'_> {
    pub(crate) fn reason(&self) -> Reason {
        let Viewer { world, connection, .. } = self.viewer;
        if world.index.connections()[connection].parent().is_some() {
            Reason::ChildConnection
        } else if self.is(|row| row.scope()) {
            self.why_in_scope().unwrap_or(Reason::Outdated)
        } else if world.index.has(self.object.index(), Flag::Destroyed) {
            Reason::Destroyed
        } else {
            self.why_hidden().unwrap_or(Reason::Outdated)
        }
    }

    fn is(&self, mask: impl FnOnce(&ScopeRow) -> u32) -> bool {
        self.client.scope().test(self.object.slot, mask)
    }

    fn pin(&self) -> Option<Pin> {
        let targets = self.client.scope().targets();
        self.viewer.world.pin(self.object.index(), self.viewer.connection, targets)
    }

    fn leader_in_scope(&self) -> Option<ObjectIndex> {
        let index = &self.viewer.world.index;
        let mut leaders = index.leaders(self.object.index());
        leaders.find(|&leader| self.client.scope().contains(index.slot(leader)))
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
        let deadline = self.client.scope().linger_deadline(self.object.slot)?;
        let ticks_left = deadline.checked_sub(world.tick() + 1)?;
        Some(Reason::Lingering { ticks_left, range: self.range().map(|(range, _)| range) })
    }

    fn why_selected(&self) -> Option<Reason> {
        let world = self.viewer.world;
        let slot = self.object.slot;
        let route = world.plan.route(world.index.store()[slot.page()].route());
        if route.is_open() {
            return Some(Reason::Always);
        }
        let sources = self.client.sources().as_slice();
        let selecting = route.paths().iter().filter(|path| {
            slot.is_in(selected_on_path(world, sources, path.last, slot.page()).outer)
        });
        let path = selecting.min_by_key(|path| path.is_ranged)?;
        Some(match self.range().filter(|_| path.is_ranged) {
            Some((range, Zone::InRange)) => Reason::InRange(range),
            Some((range, Zone::InMargin)) => Reason::InMargin(range),
            None if self.object.class().relevance == crate::Relevance::OwnerOnly => Reason::Owned,
            Some((_, Zone::Beyond)) | None => {
                Reason::Selected { by: world.plan.name(path.last).into() }
            }
        })
    }

    fn why_hidden(&self) -> Option<Reason> {
        let Viewer { world, connection, .. } = self.viewer;
        let object = self.object.index();
        if let Some(ban) = world.ban(object, connection) {
            return Some(match ban {
                Ban::NotOwner => Reason::NotOwner,
                Ban::Audience => Reason::NotInAudience,
                Ban::Excluded(group) => {
                    Reason::Excluded { group: world.groups[group].name().into() }
                }
                Ban::NoRoom => Reason::NoRoom,
            });
        }
        if world.index.is_torn_off_for(object, connection) {
            return Some(Reason::TornOff);
        }
        if self.leader_in_scope().is_some() {
            return None;
        }
        if let Some(carrier) = world.index.carried_by(object) {
            return Some(Reason::CarrierHidden { carrier: world.index.id(carrier) });
        }
        if self.is(|row| row.displaced()) {
            return world.index.connections()[connection].cap().map(|cap| Reason::Capped { cap });
        }
        if self.pin().is_some() || !world.config.cull { None } else { self.why_not_selected() }
    }

    fn why_not_selected(&self) -> Option<Reason> {
        let world = self.viewer.world;
        let slot = self.object.slot;
        let route = world.plan.route(world.index.store()[slot.page()].route());
        let Some(path) = route.paths().first() else {
            return (!route.is_open()).then_some(Reason::NotWanted);
        };
        let rejects = |source: &Source| {
            let selected = self.client.sources().as_slice().get(source.0);
            selected.is_none_or(|selected| !slot.is_in(selected.get(slot.page()).inner))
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
            // It may have come into range since the tick.
            Some((_, Zone::InRange)) if world.index.store().changed().contains(slot.page()) => None,
            Some((_, Zone::InRange)) => Some(by_name),
        }
    }

    /// The object's range and zone, from the view that it is most nearly in range of.
    fn range(&self) -> Option<(Range, Zone)> {
        let position = self.object.position()?;
        let margin = self.object.class().leave_margin;
        let views = self.viewer.cull_distances(self.object);
        let ranges =
            views.filter(|(view, _)| view.space == self.object.space()).map(|(view, cull)| {
                let squared = view.distance_squared(position);
                let [inner, outer] = [cull, cull + margin].map(|bound| bound * view.scale);
                let zone = if squared <= inner * inner {
                    Zone::InRange
                } else if squared <= outer * outer {
                    Zone::InMargin
                } else {
                    Zone::Beyond
                };
                (Range { distance: squared.sqrt(), cull_distance: inner }, zone)
            });
        let ratio = |range: &Range| range.distance / range.cull_distance;
        ranges.min_by(|(a, a_zone), (b, b_zone)| {
            a_zone.cmp(b_zone).then(ratio(a).total_cmp(&ratio(b)))
        })
    }
}
