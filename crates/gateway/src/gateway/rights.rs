//! The groups of all servers, and their copies in the replicator.

use std::collections::BTreeMap;

use relevancy::{GroupId, GroupKind, Replicator};

use super::players::Players;
use crate::maps::{Map, MultiMap, Set};
use crate::protocol::{GroupSettings, Name};
use crate::{PlayerId, ServerId};

/// What a group is while no server defines it, or two disagree on its kind.
const SEALED: GroupSettings =
    GroupSettings { kind: GroupKind::Exclusion, allow_by_default: false, tier: 0 };

#[derive(Default)]
pub(super) struct Rights {
    groups: Map<Name, Group>,
    /// Who has set a status for each player, and in which group.
    naming: MultiMap<PlayerId, (ServerId, Name)>,
    /// The servers whose directory has a gap or is silent.
    in_doubt: Set<ServerId>,
    /// The last tick on which each server may have destroyed a group.
    destroyed_at: Map<ServerId, u64>,

    /// What the replicator has yet to be told.
    stale_groups: Set<Name>,
    stale_statuses: Vec<(Name, PlayerId)>,
    /// The groups that exist only because objects are in them.
    undefined: Set<Name>,
}

#[derive(Default)]
struct Group {
    definitions: BTreeMap<ServerId, Definition>,
    /// Its handle, and what the replicator was last told: `None` for sealed.
    copy: Option<(GroupId, Option<GroupSettings>)>,
}

/// What one server says of a group.
struct Definition {
    settings: GroupSettings,
    statuses: Map<PlayerId, bool>,
    /// The server's tick.
    changed_at: u64,
}

impl Group {
    /// The strictest reading of all definitions.
    fn settings(&self) -> Option<GroupSettings> {
        let mut all = self.definitions.values().map(|definition| definition.settings);
        let first = all.next()?;
        all.try_fold(first, |strictest, next| {
            (next.kind == strictest.kind).then(|| GroupSettings {
                kind: next.kind,
                allow_by_default: next.allow_by_default && strictest.allow_by_default,
                tier: next.tier.max(strictest.tier),
            })
        })
    }

    fn apply_status(
        &self,
        replicator: &mut Replicator,
        players: &Players,
        player: PlayerId,
    ) -> Result<(), relevancy::Error> {
        let (Some((handle, settings)), Some(connection)) = (self.copy, players.connection(player))
        else {
            return Ok(());
        };
        let allows = |own: &Definition| {
            own.statuses.get(&player).copied().unwrap_or(own.settings.allow_by_default)
        };
        let allow = settings.is_some() && self.definitions.values().all(allows);
        if replicator.world().group(handle)?.allows(connection) != allow {
            replicator.allow(handle, connection, allow)?;
        }
        Ok(())
    }

    fn apply_settings(
        &mut self,
        name: &str,
        replicator: &mut Replicator,
        players: &Players,
    ) -> Result<GroupId, relevancy::Error> {
        let new = self.settings();
        let handle = match self.copy {
            Some((handle, old)) if old == new => return Ok(handle),
            Some((handle, _)) => handle,
            None => replicator.create_group(relevancy::Group::new(SEALED.kind).name(name))?,
        };
        let existed = self.copy.replace((handle, new)).is_some();
        let settings = new.unwrap_or(SEALED);
        replicator.set_group_kind(handle, Some(settings.kind))?;
        replicator.set_group_default(handle, settings.allow_by_default)?;
        replicator.set_group_tier(handle, settings.tier)?;
        // A new group is cheap to fill, as only those whom it names can differ from its default.
        // `apply` does not cover them if the replicator had no room for the group at first.
        let named =
            self.definitions.values().flat_map(|definition| definition.statuses.keys().copied());
        let affected: Vec<_> = if existed {
            players.iter().map(|(player, _)| player).collect()
        } else {
            named.collect()
        };
        for player in affected {
            self.apply_status(replicator, players, player)?;
        }
        Ok(handle)
    }
}

impl Rights {
    /// Takes in a server's group, or with `None` its end.
    pub(super) fn define(
        &mut self,
        server: ServerId,
        tick: u64,
        name: Name,
        settings: Option<GroupSettings>,
    ) {
        let Some(settings) = settings else {
            self.destroyed_at.insert(server, tick);
            return self.undefine(server, &name);
        };
        let new = || Definition { settings, statuses: Map::default(), changed_at: tick };
        let definition = self
            .groups
            .entry(name.clone())
            .or_default()
            .definitions
            .entry(server)
            .or_insert_with(new);
        definition.settings = settings;
        definition.changed_at = tick;
        self.stale_groups.insert(name);
    }

    fn undefine(&mut self, server: ServerId, name: &Name) {
        let group = self.groups.get_mut(name);
        let Some(definition) = group.and_then(|group| group.definitions.remove(&server)) else {
            return;
        };
        for player in definition.statuses.into_keys() {
            self.naming.remove(&player, &(server, name.clone()));
            self.stale_statuses.push((name.clone(), player));
        }
        self.stale_groups.insert(name.clone());
    }

    pub(super) fn set_status(
        &mut self,
        server: ServerId,
        tick: u64,
        name: Name,
        player: PlayerId,
        allow: Option<bool>,
    ) {
        let group = self.groups.get_mut(&name);
        let Some(definition) = group.and_then(|group| group.definitions.get_mut(&server)) else {
            return;
        };
        definition.changed_at = tick;
        if let Some(allow) = allow {
            definition.statuses.insert(player, allow);
            self.naming.insert(player, (server, name.clone()));
        } else {
            definition.statuses.remove(&player);
            self.naming.remove(&player, &(server, name.clone()));
        }
        self.stale_statuses.push((name, player));
    }

    /// Makes way for a snapshot of a server's directory.
    pub(super) fn start_over(&mut self, server: ServerId, tick: u64) {
        self.forget_server(server);
        self.destroyed_at.insert(server, tick);
    }

    pub(super) fn forget_server(&mut self, server: ServerId) {
        self.destroyed_at.remove(&server);
        let defined =
            self.groups.iter().filter(|(_, group)| group.definitions.contains_key(&server));
        for name in defined.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.undefine(server, &name);
        }
    }

    /// Has the next `apply` set the statuses of a player who has just connected.
    pub(super) fn note_player(&mut self, player: PlayerId) {
        self.stale_statuses
            .extend(self.naming.get(&player).map(|(_, name)| (name.clone(), player)));
    }

    pub(super) fn apply(&mut self, replicator: &mut Replicator, players: &Players) {
        for name in std::mem::take(&mut self.stale_groups) {
            // If the replicator has no room for it, each of its members is refused for that.
            let _ = self.handle(&name, replicator, players);
            // One server's default decides for the players whom only another has named.
            if let Some(group) = self.groups.get(&name) {
                let named =
                    group.definitions.values().flat_map(|definition| definition.statuses.keys());
                self.stale_statuses.extend(named.map(|&player| (name.clone(), player)));
            }
        }
        for (name, player) in self.stale_statuses.drain(..) {
            if let Some(group) = self.groups.get(&name)
                && let Err(error) = group.apply_status(replicator, players, player)
            {
                tracing::error!("the game has changed the gateway's group {name:?}: {error}");
            }
        }
    }

    /// A group's handle in the replicator. One that no server defines is made, and sealed.
    pub(super) fn handle(
        &mut self,
        name: &Name,
        replicator: &mut Replicator,
        players: &Players,
    ) -> Result<GroupId, relevancy::Error> {
        let group = self.groups.entry(name.clone()).or_default();
        if group.definitions.is_empty() {
            self.undefined.insert(name.clone());
        }
        group.apply_settings(name, replicator, players)
    }

    /// Destroys the undefined groups that have no member. It must come after the replicator's tick,
    /// since an event is no member any more, and is judged by its groups on that tick.
    pub(super) fn forget_unused(&mut self, replicator: &mut Replicator) {
        self.undefined.retain(|name| {
            let Some(group) = self.groups.get(name).filter(|group| group.definitions.is_empty())
            else {
                return false;
            };
            if let Some(copy) =
                group.copy.and_then(|(handle, _)| replicator.world().group(handle).ok())
            {
                if copy.members().next().is_some() {
                    return true;
                }
                let destroyed = replicator.destroy_group(copy.id());
                debug_assert!(destroyed.is_ok());
            }
            self.groups.remove(name);
            false
        });
    }

    pub(super) fn groups_naming(&self, player: PlayerId) -> impl Iterator<Item = GroupId> {
        self.naming.get(&player).filter_map(|(_, name)| Some(self.groups.get(name)?.copy?.0))
    }

    pub(super) fn set_in_doubt(&mut self, servers: Set<ServerId>) {
        self.in_doubt = servers;
    }

    pub(super) fn is_any_in_doubt(&self) -> bool {
        !self.in_doubt.is_empty()
    }

    pub(super) fn is_server_in_doubt(&self, server: ServerId) -> bool {
        self.in_doubt.contains(&server)
    }

    pub(super) fn is_player_in_doubt(&self, player: PlayerId) -> bool {
        self.naming.get(&player).any(|&(server, _)| self.is_server_in_doubt(server))
    }

    pub(super) fn is_group_in_doubt(&self, name: &Name) -> bool {
        let definers = self.groups.get(name).into_iter().flat_map(|group| group.definitions.keys());
        definers.copied().any(|server| self.is_server_in_doubt(server))
    }

    /// Whether a server has changed a group since one of its ticks.
    pub(super) fn has_changed(&self, name: &Name, server: ServerId, since: u64) -> bool {
        let definition = self.groups.get(name).and_then(|group| group.definitions.get(&server));
        let changed_at = definition.map(|definition| &definition.changed_at);
        changed_at.or(self.destroyed_at.get(&server)).is_some_and(|&tick| tick > since)
    }
}
