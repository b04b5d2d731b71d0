//! The teams, levels, subobjects, dependents and dormancy of a scene with rules.

use relevancy::{Error, Group, GroupId, GroupKind, Object, Order};
use relevancy_sim::scene::{self, Role, World};

use super::{Game, Outcome, spatial_object};

#[derive(Debug, Default)]
pub(super) struct Rules {
    levels: Vec<GroupId>,
    teams: Vec<GroupId>,
}

impl Rules {
    pub(super) fn new(game: &mut Game, world: &World) -> Outcome<Self> {
        let mut rules = Self::default();
        for level in 0..world.level_count() {
            let loaded_by_default = Group::new(GroupKind::Exclusion).allow_by_default(true);
            let group = game.net.create_group(loaded_by_default)?;
            rules.levels.push(group);
            for view in world.views().iter().filter(|view| !world.is_loaded(level, view.id)) {
                let connection = game.connection(view.id)?;
                game.net.allow(group, connection, false)?;
            }
        }
        for object in world.objects() {
            rules.spawn(game, &object)?;
        }
        Ok(rules)
    }

    /// Applies the last step's spawns, toggles and flushes.
    pub(super) fn follow(&mut self, game: &mut Game, world: &World) -> Outcome {
        for object in world.spawned() {
            self.spawn(game, object)?;
        }
        for toggle in world.toggled() {
            let connection = game.connection(toggle.connection)?;
            game.net.allow(self.levels[usize::from(toggle.level)], connection, toggle.loaded)?;
        }
        for &id in world.flushed() {
            game.net.mark_dirty(game.object(id))?;
            game.net.flush(game.object(id))?;
        }
        Ok(())
    }

    fn spawn(&mut self, game: &mut Game, new: &scene::Object) -> Outcome {
        let described = describe(game, new)?;
        let object = game.spawn(new.id, described)?;
        if let Some(level) = new.level {
            game.net.add_to_group(self.levels[usize::from(level)], object)?;
        }
        match new.role {
            Role::Pawn { owner, team, .. } => {
                let team = self.team(game, team)?;
                let owner = game.connection(owner)?;
                game.net.add_to_group(team, object)?;
                game.net.allow(team, owner, true)
            }
            Role::Dependent { on, .. } => {
                game.net.add_dependency(object, game.object(on), Order::After)
            }
            Role::Prop | Role::Subobject { .. } | Role::AlwaysRelevant => Ok(()),
            unknown => Err(unknown_role(unknown)),
        }
    }

    fn team(&mut self, game: &mut Game, team: u32) -> Outcome<GroupId> {
        while self.teams.len() <= team as usize {
            self.teams.push(game.net.create_group(Group::new(GroupKind::Inclusion))?);
        }
        Ok(self.teams[team as usize])
    }
}

fn describe(game: &mut Game, new: &scene::Object) -> Outcome<Object> {
    let of_class = |class| spatial_object(class, new.position, new.cull_distance);
    let without_position = |name| game.net.class(name).map(Object::new);
    Ok(match new.role {
        Role::Subobject { parent, .. } => {
            without_position("Subobject")?.parent(game.object(parent))
        }
        Role::Dependent { .. } => without_position("Dependent")?,
        Role::AlwaysRelevant => without_position("Always")?,
        Role::Pawn { owner, .. } => of_class(game.mover).owner(game.connection(owner)?),
        Role::Prop if new.dormant => of_class(game.net.class("Dormant")?).dormant(true),
        Role::Prop => of_class(game.mover),
        unknown => return Err(unknown_role(unknown)),
    })
}

/// Timing such an object as a prop would give a figure for the wrong work.
fn unknown_role(role: Role) -> Error {
    Error::Refused(format!("the benchmark has no rules for {role:?}"))
}
