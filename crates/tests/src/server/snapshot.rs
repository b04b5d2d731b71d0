//! The facts that can be read back, in a form to compare.

use relevancy::World;

pub(super) fn of(world: &World) -> impl PartialEq + use<> {
    let objects = world.objects().map(|object| {
        let place = (object.position(), object.space(), object.cull_distance());
        let rules = (object.owner(), object.audience(), object.groups().count());
        let links = (object.attached_to(), object.dependencies().count());
        let pace = (object.priority(), object.period(), object.is_dormant());
        (object.id(), place, rules, links, pace)
    });
    let connections = world.connections().map(|connection| {
        let views = Vec::from_iter(connection.views());
        (connection.id(), views, connection.cap(), connection.budget())
    });
    let groups = world.groups().map(|group| (group.id(), group.kind(), group.members().count()));
    let occluders = Vec::from_iter(world.occluders().map(|it| (it.id(), it.is_enabled())));
    (Vec::from_iter(objects), Vec::from_iter(connections), Vec::from_iter(groups), occluders)
}
