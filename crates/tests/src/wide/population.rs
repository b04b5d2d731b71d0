//! What is in a world from the start, and the steady traffic between its random calls.

use relevancy::{ClassId, Error, Object, Relevance, View};

use super::network::Network;
use crate::choose::Choose;
use crate::server::{Clients, Server};

const PLAYERS: usize = 112;
const SCATTERED_OBJECTS: usize = 1400;
/// A pile is objects of one class on one spot, which is what fills pages.
const PILES: usize = 14;
const OBJECTS_IN_A_PILE: usize = 80;
/// The spaces of the towns, with the first the busiest. The herd has one of its own.
const SPACES: [u32; 6] = [0, 0, 0, 1, 2, 3];

/// Gives a cramped world something to send from its first tick on.
pub(super) fn fill_cramped_world(server: &mut Server<Network>) {
    for _ in 0..3 {
        server.call(|server| add_player(server, 0));
    }
    for _ in 0..20 {
        server.call(Server::spawn);
    }
}

pub(super) fn fill_large_world(server: &mut Server<Network>) {
    for _ in 0..PLAYERS {
        let space = server.rng.pick(&SPACES);
        server.call(|server| add_player(server, space));
    }
    for _ in 0..SCATTERED_OBJECTS {
        let object = any_town_object(server);
        server.call(|server| server.add_object(object).map(drop));
    }
    for _ in 0..PILES {
        let object = any_town_object(server);
        for _ in 0..OBJECTS_IN_A_PILE {
            server.call(|server| server.add_object(object.clone()).map(drop));
        }
    }
}

/// Changes the oldest objects, which have had time to reach the clients. So several items for one
/// object are on their way at once, and reports on old ones come in between new ones.
pub(super) fn change_the_oldest(server: &mut Server<Network>) {
    let oldest = Vec::from_iter(server.handles.objects().iter().copied().take(16));
    for object in oldest {
        if server.rng.bool() {
            server.call(|server| server.clients.change(&mut server.net, object));
        }
    }
}

/// Moves a share of a large world's objects and views, and changes others.
pub(super) fn bustle(server: &mut Server<Network>) {
    let movers = Vec::from_iter((0..300).map(|_| server.any_object()));
    server.call(|server| server.move_together(&movers));
    for _ in 0..100 {
        server.call(Server::change);
    }
    for connection in server.heads() {
        if let Ok(Some(mut view)) = server.view_in(connection, 0)
            && server.rng.one_in(3)
        {
            view.position = server.terrain.step(view.position, &mut server.rng);
            server.call(|server| server.net.set_view(connection, view));
        }
    }
}

/// Disconnects four clients in five at once.
pub(super) fn disconnect_most(server: &mut Server<Network>) {
    for connection in server.heads() {
        if !server.rng.one_in(5) {
            server.call(|server| server.disconnect(connection));
        }
    }
}

/// A class whose objects are seen only from nearby.
pub(super) fn any_local_class(server: &mut Server<Network>) -> ClassId {
    let local = server.net.world().classes().filter(|(_, class)| {
        class.relevance == Relevance::Spatial && class.cull_distance.is_finite()
    });
    let classes = Vec::from_iter(local.map(|(id, _)| id));
    server.rng.pick(&classes)
}

fn any_town_object(server: &mut Server<Network>) -> Object {
    let object = Object::new(any_local_class(server))
        .at(server.terrain.anywhere(&mut server.rng))
        .space(server.rng.pick(&SPACES));
    if server.rng.one_in(8) { object.preplaced() } else { object }
}

/// Adds a connection with a pawn, which is its view's target.
fn add_player(server: &mut Server<Network>, space: u32) -> Result<(), Error> {
    let player = server.net.connect().unwrap();
    server.welcome(player);
    let position = server.terrain.anywhere(&mut server.rng);
    let pawn = Object::new(any_local_class(server)).at(position).space(space).owner(player);
    let pawn = server.add_object(pawn).unwrap();
    let view = View::at(position).space(space).target(pawn).facing([1.0, 0.0, 0.0]);
    server.net.set_view(player, view)
}
