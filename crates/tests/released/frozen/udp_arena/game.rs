//! The game, which tells the replicator each fact as it changes.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use relevancy::{
    Config, ConnectionId, Group, GroupId, GroupKind, Object, ObjectId, Replicator, View,
};

use crate::Result;
use crate::wire::{Kind, Thing};

const SIZE: f32 = 1000.0;
const CRITTERS: usize = 3000;
const CHESTS: usize = 1000;
const TEAMS: u16 = 4;
/// In metres a tick.
const PAWN_SPEED: f32 = 1.0;
const REACH: f32 = 5.0;

pub(crate) fn team_of(player: u16) -> usize {
    usize::from(player % TEAMS)
}

struct Team {
    /// Shown to the team at any distance.
    pawns: GroupId,
    /// Hidden from everyone else.
    traps: GroupId,
}

pub(crate) struct Player {
    pub(crate) connection: ConnectionId,
    pub(crate) pawn: ObjectId,
    inventory: ObjectId,
    trap: ObjectId,
    pub(crate) heading: u8,
}

pub(crate) struct Game {
    pub(crate) net: Replicator,
    pub(crate) things: BTreeMap<ObjectId, Thing>,
    pub(crate) players: BTreeMap<u16, Player>,
    teams: Vec<Team>,
    rng: fastrand::Rng,
}

impl Game {
    pub(crate) fn new(config: &Config) -> Result<Self> {
        let mut net = Replicator::new(config)?;
        let mut teams = Vec::new();
        for _ in 0..TEAMS {
            let pawns = net.create_group(Group::new(GroupKind::Inclusion))?;
            teams.push(Team { pawns, traps: net.create_group(Group::new(GroupKind::Exclusion))? });
        }
        let rng = fastrand::Rng::with_seed(1);
        let mut game = Self { net, things: BTreeMap::new(), players: BTreeMap::new(), teams, rng };
        for kind in [Kind::Critter; CRITTERS].into_iter().chain([Kind::Chest; CHESTS]) {
            game.spawn(kind, None)?;
        }
        Ok(game)
    }

    fn spawn(&mut self, kind: Kind, owner: Option<(u16, ConnectionId)>) -> Result<ObjectId> {
        let [x, y] = [self.rng.f32() * SIZE, self.rng.f32() * SIZE];
        let mut object = Object::new(self.net.class(&format!("{kind:?}"))?).at([x, y, 0.0]);
        if let Some((_, owner)) = owner {
            object = object.owner(owner);
        }
        let id = self.net.spawn(object)?;
        let player = owner.map_or(0, |(player, _)| player);
        self.things.insert(id, Thing { kind, player, position: [x, y], gold: 100 });
        Ok(id)
    }

    fn destroy(&mut self, id: ObjectId) -> Result<()> {
        self.things.remove(&id);
        Ok(self.net.destroy(id)?)
    }

    pub(crate) fn join(&mut self, player: u16) -> Result<()> {
        let connection = self.net.connect()?;
        let owner = Some((player, connection));
        let pawn = self.spawn(Kind::Pawn, owner)?;
        let inventory = self.spawn(Kind::Inventory, owner)?;
        let trap = self.spawn(Kind::Trap, owner)?;
        let team = &self.teams[team_of(player)];
        for (group, member) in [(team.pawns, pawn), (team.traps, trap)] {
            self.net.add_to_group(group, member)?;
            self.net.allow(group, connection, true)?;
        }
        self.players.insert(player, Player { connection, pawn, inventory, trap, heading: 0 });
        Ok(())
    }

    pub(crate) fn leave(&mut self, player: u16) -> Result<()> {
        let Some(player) = self.players.remove(&player) else { return Ok(()) };
        for id in [player.pawn, player.inventory, player.trap] {
            self.destroy(id)?;
        }
        Ok(self.net.disconnect(player.connection)?)
    }

    /// Plays one tick.
    pub(crate) fn step(&mut self) -> Result<()> {
        for (&id, critter) in self.things.iter_mut().filter(|(_, it)| it.kind == Kind::Critter) {
            self.net.set_position(id, walk(critter, self.rng.u8(..), 0.5))?;
        }
        let mut finds = Vec::new();
        for player in self.players.values() {
            let Some(pawn) = self.things.get_mut(&player.pawn) else { continue };
            let position = walk(pawn, player.heading, PAWN_SPEED);
            self.net.set_position(player.pawn, position)?;
            self.net.set_view(player.connection, View::at(position).target(player.pawn))?;

            let pawn = *pawn;
            let near = self.things.iter().filter(|(_, thing)| within(REACH, thing, &pawn));
            finds.extend(near.map(|(&id, _)| (id, player.inventory)));
        }
        finds.into_iter().try_for_each(|(id, inventory)| self.loot(id, inventory))
    }

    /// Catches a critter, or takes a coin from a chest.
    fn loot(&mut self, id: ObjectId, inventory: ObjectId) -> Result<()> {
        match self.things.get_mut(&id) {
            Some(Thing { kind: Kind::Critter, .. }) => {
                self.destroy(id)?;
                self.spawn(Kind::Critter, None)?;
            }
            Some(Thing { kind: Kind::Chest, gold: gold @ 1.., .. }) => {
                *gold -= 1;
                self.net.mark_dirty(id)?;
                // A chest is dormant, so its change is held back without this.
                self.net.flush(id)?;
            }
            _ => return Ok(()),
        }
        self.things.entry(inventory).and_modify(|inventory| inventory.gold += 1);
        Ok(self.net.mark_dirty(inventory)?)
    }
}

/// Moves a thing, wrapping round at the arena's edge, and returns its new position.
fn walk(thing: &mut Thing, heading: u8, distance: f32) -> [f32; 3] {
    let (sin, cos) = (f32::from(heading) / 256.0 * TAU).sin_cos();
    let [x, y] = thing.position;
    thing.position = [x + cos * distance, y + sin * distance].map(|it| it.rem_euclid(SIZE));
    [thing.position[0], thing.position[1], 0.0]
}

pub(crate) fn within(range: f32, a: &Thing, b: &Thing) -> bool {
    let (dx, dy) = (a.position[0] - b.position[0], a.position[1] - b.position[1]);
    dx * dx + dy * dy <= range * range
}
