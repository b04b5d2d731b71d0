//! Finds the deciding rule, from the last tick's masks and the present facts.

use relevancy_index::Flag;

use super::{Range, Reason};
use crate::ObjectRef;
use crate::client::{Client, ScopeRow, picked_on_path};
use crate::driver::Viewer;
use crate::rules::{Ban, Pin};

/// One connection and one object.
pub(crate) struct Inquiry<'a> {
    pub(crate) viewer: Viewer<'a>,
    pub(crate) client: &'a Client,
    pub(crate) object: ObjectRef<'a>,
}

impl Inquiry<'_> {
    pub(crate) fn reason(&self) -> Reason {
        let (Viewer { world, connection, .. }, object) = (self.viewer, self.object.index());
        if world.index.connections[connection].parent.is_some() {
            Reason::ChildConnection
        } else if self.is(|row| row.scope) {
            self.why_in_scope().unwrap_or(Reason::Outdated)
        } else if world.index.has(object, Flag::Dead) {
            Reason::Destroyed
        } else {
            self.why_hidden().unwrap_or(Reason::Outdated)
        }
    }

    fn is(&self, mask: impl FnOnce(&ScopeRow) -> u32) -> bool {
        let slot = self.object.slot;
        self.client.rows.get(slot.page()).is_some_and(|row| mask(row) & slot.bit() != 0)
    }

    fn pin(&self) -> Option<Pin> {
        self.viewer.world.pin(self.object.index(), self.viewer.connection, &self.client.targets)
    }

    fn leader_in_scope(&self) -> Option<u32> {
        let index = &self.viewer.world.index;
        index.leaders(self.object.index()).find(|&leader| self.client.sees(index.slot(leader)))
    }

    fn why_in_scope(&self) -> Option<Reason> {
        let (world, object) = (self.viewer.world, self.object.index());
        if world.index.has(object, Flag::Carried) {
            return Some(Reason::Carried { carrier: world.index.tag(self.leader_in_scope()?).id });
        }
        if !world.config.cull {
            return Some(Reason::CullingOff);
        }
        match self.pin() {
            _ if self.is(|row| row.picked & !row.displaced & (row.listed | !row.pinned)) => {
                self.why_selected()
            }
            Some(Pin::Owned) => Some(Reason::Owned),
            Some(Pin::Target) => Some(Reason::ViewTarget),
            Some(Pin::Included(group)) => {
                Some(Reason::Included { group: world.groups[group].name.clone() })
            }
            None => match self.leader_in_scope() {
                Some(leader) => Some(Reason::Dependent { on: world.index.tag(leader).id }),
                None => {
                    let ticks_left = self
                        .client
                        .linger
                        .deadline(self.object.slot)?
                        .checked_sub(world.tick() + 1)?;
                    Some(Reason::Lingering { ticks_left, range: self.range().map(|found| found.0) })
                }
            },
        }
    }

    fn why_selected(&self) -> Option<Reason> {
        let (world, slot) = (self.viewer.world, self.object.slot);
        let route = world.plan.route(world.index.store[slot.page()].route);
        if route.open {
            return Some(Reason::Always);
        }
        let selects = |&&(last, _): &&_| {
            picked_on_path(world, &self.client.picks, last, slot.page()).outer & slot.bit() != 0
        };
        let &(last, ranged) = route.paths.iter().filter(selects).min_by_key(|path| path.1)?;
        let class = self.object.class();
        Some(match self.range().filter(|_| ranged) {
            Some((range, true, _)) => Reason::InRange(range),
            Some((range, false, true)) => Reason::InMargin(range),
            None if class.relevance == crate::Relevance::OwnerOnly => Reason::Owned,
            _ => Reason::Selected { by: world.plan.sources[last.0].name.clone() },
        })
    }

    fn why_hidden(&self) -> Option<Reason> {
        let (Viewer { world, connection, .. }, object) = (self.viewer, self.object.index());
        if let Some(ban) = world.ban(object, connection) {
            return Some(match ban {
                Ban::NotOwner => Reason::NotOwner,
                Ban::Audience => Reason::NotInAudience,
                Ban::Excluded(group) => {
                    Reason::Excluded { group: world.groups[group].name.clone() }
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
            return Some(Reason::CarrierHidden { carrier: world.index.tag(carrier).id });
        }
        if self.is(|row| row.displaced) {
            return world.index.connections[connection].cap.map(|cap| Reason::Capped { cap });
        }
        if self.pin().is_some() || !world.config.cull { None } else { self.why_not_selected() }
    }

    fn why_not_selected(&self) -> Option<Reason> {
        let (world, slot) = (self.viewer.world, self.object.slot);
        let route = world.plan.route(world.index.store[slot.page()].route);
        let Some(&(last, _)) = route.paths.first() else {
            return (!route.open).then_some(Reason::NotWanted);
        };
        let rejects = |source: &crate::driver::Source| {
            self.client
                .picks
                .get(source.0)
                .is_none_or(|picks| picks.get(slot.page()).inner & slot.bit() == 0)
        };
        let first = world.plan.path(last).filter(rejects).last()?;
        let name = || Reason::NotSelected { by: world.plan.sources[first.0].name.clone() };
        Some(match self.range() {
            _ if !world.plan.is_ranged(first) => name(),
            _ if self.object.position().is_none() => Reason::NoPosition,
            None => Reason::NoViewInSpace { space: self.object.space() },
            Some((range, false, _)) => Reason::OutOfRange(range),
            Some(_) if world.index.store.changed().contains(slot.page()) => return None,
            Some(_) => name(),
        })
    }

    /// The best view's range, and whether the object is within it, without and with its margin.
    fn range(&self) -> Option<(Range, bool, bool)> {
        let (position, margin) = (self.object.position()?, self.object.class().leave_margin);
        let views = self
            .viewer
            .cull_distances(self.object)
            .filter(|(view, _)| view.space == self.object.space());
        let ranges = views.map(|(view, cull)| {
            let squared = view.distance_squared(position);
            let [inner, outer] = [cull, cull + margin].map(|bound| bound * view.scale);
            let range = Range { distance: squared.sqrt(), cull_distance: inner };
            (range, squared <= inner * inner, squared <= outer * outer)
        });
        let ratio = |range: &Range| range.distance / range.cull_distance;
        ranges.min_by(|a, b| (b.1, b.2).cmp(&(a.1, a.2)).then(ratio(&a.0).total_cmp(&ratio(&b.0))))
    }
}
