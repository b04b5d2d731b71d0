//! Keeps a connection in the replicator for each client that replicon sends to.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use relevancy::{ConnectionId, Error, GroupId, Replicator, View};

use crate::components::Anchor;
use crate::positions::Positions;
use crate::state::{Client, note_refusal};
use crate::visibility::Visibilities;
use crate::{NetViewer, Relevancy, SeesGroups};

type ClientComponents<'a> = (Entity, Option<&'a NetViewer>, Option<&'a SeesGroups>);

pub(crate) fn add_observers(app: &mut App) {
    app.add_observer(connect).add_observer(disconnect);
}

/// Hides everything from a new client at once, since replicon would show it everything.
fn connect(
    insert: On<Insert, ClientVisibility>,
    mut relevancy: ResMut<Relevancy>,
    mut visibilities: Visibilities,
) {
    let client = insert.entity;
    let relevancy = &mut *relevancy;
    visibilities.hide(client, relevancy.entities.keys().copied());
    // A game may give a client things before it is authorized.
    let owned = relevancy.entities.iter().filter(|(_, tracked)| tracked.owner == Some(client));
    relevancy.outdated.extend(owned.map(|(&entity, _)| entity));

    match relevancy.net.connect() {
        Ok(connection) => {
            let state = Client { connection, copies: default(), groups: vec![], refusal: None };
            relevancy.clients.insert(client, state);
        }
        Err(error) => tracing::warn!("client {client} will see no entity with a class: {error}"),
    }
}

fn disconnect(discard: On<Discard, ClientVisibility>, mut relevancy: ResMut<Relevancy>) {
    let Relevancy { net, clients, groups, .. } = &mut *relevancy;
    let Some(mut client) = clients.remove(&discard.entity) else { return };
    // Neither can fail, since the handles are live.
    let _ = groups.replace(net, &mut client.groups, &[], permission(client.connection));
    let _ = net.disconnect(client.connection);
}

pub(crate) fn read_views(
    mut relevancy: ResMut<Relevancy>,
    viewers: Query<ClientComponents, (With<ClientVisibility>, Allow<Disabled>)>,
    positions: Positions,
) {
    for (entity, viewer, sees) in &viewers {
        let view = viewer.and_then(|viewer| view(viewer, &relevancy, &positions));
        let Relevancy { net, clients, groups, .. } = &mut *relevancy;
        let Some(client) = clients.get_mut(&entity) else { continue };
        let connection = client.connection;

        let viewing = set_or_clear_view(net, connection, view);
        let wanted = sees.map_or(&[][..], |sees| &sees.0);
        let allowing = groups.replace(net, &mut client.groups, wanted, permission(connection));
        note_refusal(entity, &mut client.refusal, viewing.and(allowing));
    }
}

/// A view that is refused removes the old one, so that the client does not go on seeing from there.
fn set_or_clear_view(
    net: &mut Replicator,
    connection: ConnectionId,
    view: Option<View>,
) -> Result<(), Error> {
    let outcome = net.set_view_slot(connection, 0, view);
    if outcome.is_err() {
        net.set_view_slot(connection, 0, None)?;
    }
    outcome
}

fn view(viewer: &NetViewer, relevancy: &Relevancy, positions: &Positions) -> Option<View> {
    let view = match viewer.anchor {
        Anchor::Point(point, space) => View::at(positions.project(point)).space(space.0),
        Anchor::Entity(entity) => {
            let view = View::at(positions.position(entity)?).space(positions.space(entity));
            relevancy.object(entity).map_or(view, |object| view.target(object))
        }
    };
    Some(view.scale(viewer.scale))
}

fn permission(
    connection: ConnectionId,
) -> impl Fn(&mut Replicator, GroupId, bool) -> Result<(), Error> {
    move |net, group, allow| net.allow(group, connection, allow)
}
