//! Keeps an object in the replicator for each entity that the plugin manages.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_replicon::prelude::Replicated;
use relevancy::{
    Audience, ClassConfig, ClassId, Error, GroupId, Object, ObjectId, OnLeave, Relevance,
    Replicator,
};

use crate::positions::Positions;
use crate::state::note_refusal;
use crate::{AttachedTo, InGroups, NetClass, NetSpace, OwnedBy, Relevancy};

type RuleComponents = (OwnedBy, InGroups, NetSpace, AttachedTo, Transform, ChildOf);
type Rules<'a> = (Option<&'a OwnedBy>, Option<&'a InGroups>, Option<&'a AttachedTo>);
/// A child moves with its ancestors, without a change of its own.
type MayHaveMoved = (Managed, Or<(Changed<Transform>, With<ChildOf>)>, Allow<Disabled>);
type Managed = Or<(With<NetClass>, With<AttachedTo>, With<InGroups>)>;

/// The name of the class that stands in for a missing [`NetClass`].
const NO_CLASS: &str = "(no class)";

pub(crate) fn add_observers(app: &mut App) {
    app.add_observer(mark_outdated::<Insert>).add_observer(mark_outdated::<Remove>);
}

fn mark_outdated<E: EntityEvent>(event: On<E, RuleComponents>, mut relevancy: ResMut<Relevancy>) {
    if relevancy.entities.contains_key(&event.event_target()) {
        relevancy.outdated.insert(event.event_target());
    }
}

pub(crate) fn read_moves(
    mut relevancy: ResMut<Relevancy>,
    moved: Query<Entity, MayHaveMoved>,
    positions: Positions,
) {
    for entity in &moved {
        if let Some((object, position)) = relevancy.object(entity).zip(positions.position(entity))
            && relevancy.net.set_position(object, position).is_err()
        {
            relevancy.outdated.insert(entity);
        }
    }
}

pub(crate) fn read_rules(
    mut relevancy: ResMut<Relevancy>,
    rules: Query<Rules, Allow<Disabled>>,
    attached: Query<(Entity, &AttachedTo, Has<NetClass>), Allow<Disabled>>,
    replicated: Query<(), (With<Replicated>, Allow<Disabled>)>,
    positions: Positions,
) {
    // All objects come first, since an attachment may name one that is new on this tick.
    let mut outcomes = EntityHashMap::new();
    for entity in std::mem::take(&mut relevancy.outdated) {
        outcomes.insert(entity, relevancy.renew_object(entity, &positions));
    }
    for (entity, AttachedTo(carrier), has_class) in &attached {
        let is_known = || relevancy.entities.contains_key(carrier) || replicated.contains(*carrier);
        if !has_class && !is_known() {
            // It has no range to fall back on, and would go to every client.
            let cause = "it has no class, and its carrier is despawned or not replicated";
            outcomes.insert(entity, Err(Error::Refused(cause.to_owned())));
        } else if outcomes.contains_key(carrier)
            && let Some(object) = relevancy.object(entity)
        {
            // An outdated carrier may have a new object, so what is attached to it is read again.
            outcomes.insert(entity, Ok(object));
        }
    }
    for (entity, object) in outcomes {
        let outcome = object.and_then(|object| {
            let disabled = |_| Error::Refused("the entity is disabled".to_owned());
            relevancy.apply_position(entity, object, &positions)?;
            relevancy.apply_rules(entity, object, rules.get(entity).map_err(disabled)?)
        });
        relevancy.record_outcome(entity, outcome);
    }
}

impl Relevancy {
    /// An entity's object, attached to nothing, and made anew if need be.
    fn renew_object(&mut self, entity: Entity, positions: &Positions) -> Result<ObjectId, Error> {
        if let Some(object) = self.object(entity) {
            // An object cannot lose its position, so an entity that has lost its own starts again.
            let had_position = self.net.world().object(object)?.position().is_some();
            if !had_position || positions.position(entity).is_some() {
                self.net.detach(object)?;
                return Ok(object);
            }
            self.drop_object(entity);
        }
        let tracked = self.entities.get_mut(&entity).ok_or_else(untracked)?;
        let class = match &tracked.class {
            Some(class) => self.net.class(class.name())?,
            None => stand_in_class(&mut self.net)?,
        };
        let object = self.net.spawn(Object::new(class).key(entity.to_bits()))?;
        tracked.object = Some(object);
        // replicon spawns an entity whatever its priority, and the replicator must count it as held.
        if self.net.world().object(object)?.priority() == 0.0 {
            self.net.set_priority(object, Some(1.0))?;
        }
        Ok(object)
    }

    pub(crate) fn drop_object(&mut self, entity: Entity) {
        let Some(tracked) = self.entities.get_mut(&entity) else { return };
        let Some(object) = tracked.object.take() else { return };
        // Neither can fail, since the handles are live.
        let _ = self.groups.replace(&mut self.net, &mut tracked.groups, &[], membership(object));
        let _ = self.net.destroy(object);
    }

    fn apply_position(
        &mut self,
        entity: Entity,
        object: ObjectId,
        positions: &Positions,
    ) -> Result<(), Error> {
        self.net.set_space(object, positions.space(entity))?;
        if let Some(position) = positions.position(entity) {
            self.net.set_position(object, position)?;
        }
        Ok(())
    }

    fn apply_rules(&mut self, entity: Entity, object: ObjectId, rules: Rules) -> Result<(), Error> {
        let (owner, groups, carrier) = rules;
        let owner = owner.map(|owner| owner.0);
        self.net.set_owner(object, owner.and_then(|owner| self.connection(owner)))?;
        if let Some(carrier) = carrier.and_then(|carrier| self.entities.get(&carrier.0)) {
            let unknown = || Error::Refused("its carrier was refused".to_owned());
            self.net.attach(object, carrier.object.ok_or_else(unknown)?)?;
        }
        let tracked = self.entities.get_mut(&entity).ok_or_else(untracked)?;
        tracked.owner = owner;
        let groups = groups.map_or(&[][..], |groups| &groups.0);
        self.groups.replace(&mut self.net, &mut tracked.groups, groups, membership(object))
    }

    /// Hides an entity whose rules could not all be applied, and has the next tick try again.
    fn record_outcome(&mut self, entity: Entity, outcome: Result<(), Error>) {
        let Some(tracked) = self.entities.get_mut(&entity) else { return };
        let audience =
            if outcome.is_ok() { Audience::Everyone } else { Audience::Only(Vec::new()) };
        if outcome.is_err() {
            self.outdated.insert(entity);
        }
        let hidden = match tracked.object {
            Some(object) => self.net.set_audience(object, audience),
            None => Ok(()),
        };
        note_refusal(entity, &mut tracked.refusal, outcome.and(hidden));
    }
}

/// A class that every client wants, so that only a carrier or groups hide its objects. They are kept
/// for as long as their carriers are.
fn stand_in_class(net: &mut Replicator) -> Result<ClassId, Error> {
    net.class(NO_CLASS).or_else(|_| {
        let class = ClassConfig::new().relevance(Relevance::Always).on_leave(OnLeave::Keep);
        net.add_class(NO_CLASS, class).map_err(|error| Error::Refused(error.to_string()))
    })
}

fn untracked() -> Error {
    Error::Refused("the plugin does not manage the entity".to_owned())
}

fn membership(object: ObjectId) -> impl Fn(&mut Replicator, GroupId, bool) -> Result<(), Error> {
    move |net, group, member| {
        if member { net.add_to_group(group, object) } else { net.remove_from_group(group, object) }
    }
}
