//! The last check of each item: whether the rules that let it through are known to be current.

use relevancy::{ItemKind, World};

use super::claims::{Claims, Ending, Source};
use super::feeds::Feeds;
use super::mirror::{Mirror, Mirrored};
use super::rights::Rights;
use super::states::Standing;
use crate::maps::{Map, Set};
use crate::{GlobalId, PlayerId};

#[derive(Clone, Copy)]
pub(super) struct Vetting<'a> {
    feeds: &'a Feeds,
    claims: &'a Claims,
    rights: &'a Rights,
    mirror: &'a Mirror,
    /// Whether every stream is up to date, as on nearly every tick.
    is_calm: bool,
}

impl<'a> Vetting<'a> {
    pub(super) fn new(
        feeds: &'a Feeds,
        claims: &'a Claims,
        rights: &'a Rights,
        mirror: &'a Mirror,
    ) -> Self {
        let is_calm = !feeds.is_any_behind() && !rights.is_any_in_doubt();
        Self { feeds, claims, rights, mirror, is_calm }
    }

    /// Whether a player may be sent despawns alone, as a right of theirs may have been revoked.
    pub(super) fn is_paused(self, player: PlayerId) -> bool {
        !self.is_calm && self.rights.is_player_in_doubt(player)
    }

    /// The bytes for an item that is not a despawn, unless it must be withheld.
    #[inline]
    pub(super) fn state(self, item: &relevancy::Item, world: &World) -> Option<&'a [u8]> {
        let (standing, state) = self.mirror.states().get(item.object)?;
        let is_current = || {
            let own =
                self.mirror.get(GlobalId(item.key)).filter(|own| own.handle == Some(item.object));
            debug_assert!(own.is_none_or(|own| own.record.state == *state));
            own.is_some_and(|own| {
                self.holds_throughout(own, world, |member| self.is_current(member))
            })
        };
        let may_go = match standing {
            Standing::Plain if self.is_calm => {
                debug_assert!(is_current());
                true
            }
            Standing::Plain | Standing::Guarded => is_current(),
            Standing::Ended => item.kind == ItemKind::TearOff,
        };
        may_go.then(|| state.at_tier(item.tier))
    }

    /// Splits endings into those whose last state clients may be left with, and those to destroy.
    ///
    /// The replicator judges an ending by the rules of now, which may be some ticks later. So they
    /// must be sure to be the same.
    pub(super) fn split_endings<'e>(
        self,
        endings: &'e [Ending],
        world: &World,
    ) -> (Vec<&'e Ending>, Vec<&'e Ending>) {
        let has_last_record = |ending: &&Ending| {
            self.mirror.get(ending.id).is_some_and(|own| Some(&own.record) == ending.end.record())
        };
        let ticks: Map<_, _> = endings
            .iter()
            .filter(has_last_record)
            .map(|ending| (ending.id, ending.at.tick))
            .collect();
        let ending_ids: Set<_> = endings.iter().map(|ending| ending.id).collect();

        endings.iter().partition(|ending| {
            let is_as_it_was = |member: &Mirrored| {
                let (id, rules) = (member.record.id, &member.record.rules);
                let is_known = if ending_ids.contains(&id) {
                    ticks.get(&id) == Some(&ending.at.tick)
                } else {
                    self.is_current(member)
                };
                // The replicator detaches what an ending carrier holds, and with that its rules go.
                let keeps_its_carrier =
                    rules.carrier.is_none_or(|carrier| !ending_ids.contains(&carrier));
                let has_changed = |group| {
                    self.rights.is_group_in_doubt(group)
                        || self.rights.has_changed(group, ending.server, ending.at.tick)
                };
                is_known
                    && keeps_its_carrier
                    && rules.since <= ending.at.tick
                    && !rules.groups.iter().any(has_changed)
            };
            let own = self.mirror.get(ending.id).filter(|_| has_last_record(ending));
            own.is_some_and(|own| self.holds_throughout(own, world, is_as_it_was))
        })
    }

    /// Whether something holds of an object, and of each parent and carrier, whose rules guard it too.
    /// They must all be of one server, and be linked in the replicator as their records say.
    fn holds_throughout(
        self,
        object: &Mirrored,
        world: &World,
        holds: impl Fn(&Mirrored) -> bool,
    ) -> bool {
        let mut member = object;
        while member.server == object.server && holds(member) {
            let Some(holder) = member.record.rules.holder() else { return true };
            let copy = member.handle.and_then(|handle| world.object(handle).ok());
            let linked = copy.and_then(|copy| copy.parent().or(copy.attached_to()));
            match self.mirror.get(holder) {
                Some(next) if linked.is_some() && next.handle == linked => member = next,
                _ => return false,
            }
        }
        false
    }

    fn is_current(self, object: &Mirrored) -> bool {
        if object.orphaned_at.is_some() {
            return false;
        }
        if self.is_calm {
            return true;
        }
        let server = object.server;
        let claim = self.claims.of(object.record.id).iter().find(|claim| claim.server == server);
        let mut topics = claim.into_iter().flat_map(|claim| &claim.topics);
        !self.rights.is_server_in_doubt(server)
            && topics.any(|&topic| !self.feeds.is_behind(Source { server, topic }))
            && !object.record.rules.groups.iter().any(|group| self.rights.is_group_in_doubt(group))
    }
}
