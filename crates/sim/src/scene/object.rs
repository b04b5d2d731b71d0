//! The objects of a scene.

use super::random::Random;
use crate::Placement;

const CULL_DISTANCE: f32 = 15_000.0;
const TEAM_SIZE: u32 = 4;
const SUBOBJECTS_PER_PLAYER: usize = 10;
const DEPENDENTS_PER_PLAYER: usize = 2;

/// What a game needs to know to spawn one object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its number. A destroyed object's number is used again, but not on the same tick.
    pub id: u32,
    /// Where it is. Only props and pawns have a position; for the others this is the origin.
    pub position: [f32; 3],
    /// How far away it can be seen.
    pub cull_distance: f32,
    /// Whether it moves on every tick. If not, it never does.
    pub moves: bool,
    /// Whether it is dormant for its whole life.
    pub dormant: bool,
    /// The streaming level that a connection must have loaded to see it.
    pub level: Option<u8>,
    /// What makes it relevant.
    pub role: Role,
}

/// What makes an object relevant. Scenes with neither rules nor occluders have only props.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Seen within its cull distance.
    Prop,
    /// A player's body, at or under the player's view. The owners of a team's pawns always see them all.
    #[non_exhaustive]
    Pawn {
        /// The player's connection.
        owner: u32,
        /// The player's team, counted from 0.
        team: u32,
    },
    /// A part of a pawn that only its owner sees.
    #[non_exhaustive]
    Subobject {
        /// The pawn.
        parent: u32,
        /// The pawn's owner.
        owner: u32,
    },
    /// Seen by whoever sees a pawn, and by nobody else.
    #[non_exhaustive]
    Dependent {
        /// The pawn.
        on: u32,
    },
    /// Seen by everyone.
    AlwaysRelevant,
}

impl Object {
    pub(super) fn new(id: u32, role: Role, position: [f32; 3]) -> Self {
        let cull_distance = CULL_DISTANCE;
        Self { id, position, cull_distance, moves: false, dormant: false, level: None, role }
    }

    pub(super) fn placement(&self) -> Placement {
        Placement { id: self.id, position: self.position }
    }
}

pub(super) fn mixed_cull_distance(random: &mut Random) -> f32 {
    match random.below(100) {
        0..60 => 5_000.0,
        60..98 => CULL_DISTANCE,
        _ => 50_000.0,
    }
}

/// Adds a pawn at `view`, then its subobjects and dependents.
pub(super) fn add_player(objects: &mut Vec<Object>, view: &Placement) {
    let pawn = objects.len() as u32;
    let owner = view.id;
    let role = Role::Pawn { owner, team: owner / TEAM_SIZE };
    objects.push(Object { moves: true, ..Object::new(pawn, role, view.position) });
    add_without_position(objects, Role::Subobject { parent: pawn, owner }, SUBOBJECTS_PER_PLAYER);
    add_without_position(objects, Role::Dependent { on: pawn }, DEPENDENTS_PER_PLAYER);
}

pub(super) fn add_without_position(objects: &mut Vec<Object>, role: Role, count: usize) {
    for _ in 0..count {
        objects.push(Object::new(objects.len() as u32, role, [0.0; 3]));
    }
}
