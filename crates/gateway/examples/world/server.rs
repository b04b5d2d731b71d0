//! A simulation server. An object's state is the number of the step, as text.

use anyhow::Result;
use relevancy_gateway::relevancy::{Config, GroupKind};
use relevancy_gateway::{
    Audience, GlobalId, Network, Object, PlayerId, Server, ServerId, Settings,
};

use crate::cluster::Setup;
use crate::script::{self, TEAMS, Thing};

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let me = setup.number;
    let network = Network::open(&setup.server_options())?;
    let mut server = Server::new(
        ServerId(me),
        &Config::from_ron(script::CONFIG)?,
        &Settings::default(),
        network,
    )?;

    // Each server creates the teams, so a change of sides holds from the very tick on which it is made.
    for team in TEAMS {
        server.create_group(team, GroupKind::Exclusion)?;
    }
    // A successor restores whatever its predecessor may have had.
    let now = setup.step().min(script::LAST_STEP);
    for thing in Thing::all() {
        if (now.saturating_sub(90)..=now).any(|step| thing.server(step) == me) {
            spawn(&mut server, thing, now)?;
        }
    }

    for (step, _) in setup.frames() {
        simulate(&mut server, me, step.min(script::LAST_STEP))?;
        server.tick();
    }
    Ok(())
}

fn spawn(server: &mut Server, thing: Thing, step: u32) -> Result<()> {
    let id = GlobalId(thing.id());
    let object = match thing {
        Thing::Pawn(bot) => Object::new("Walker").owner(PlayerId(bot)),
        Thing::Backpack(bot) => Object::new("Backpack").parent(GlobalId(Thing::Pawn(bot).id())),
        Thing::Letter(bot) => Object::new("Letter").owner(PlayerId(bot)),
        Thing::Monster(_) | Thing::Plan(_) => Object::new("Walker"),
        Thing::Clock(_) => Object::new("Clock"),
    };
    server.spawn(id, object.state(step.to_string().as_bytes()))?;
    match thing {
        Thing::Backpack(_) => server.set_audience(id, Audience::Owner)?,
        Thing::Plan(number) => server.add_to_group(TEAMS[number as usize % 2], id)?,
        _ => {}
    }
    Ok(())
}

fn simulate(server: &mut Server, me: u32, step: u32) -> Result<()> {
    for bot in 0..script::BOTS {
        if let Some(team) = script::team(bot, step) {
            server.allow(TEAMS[team], PlayerId(bot), true)?;
            server.allow(TEAMS[1 - team], PlayerId(bot), false)?;
        }
    }
    let state = step.to_string();
    for thing in Thing::all() {
        let id = GlobalId(thing.id());
        if !server.contains(id) {
            continue;
        }
        server.set_state(id, state.as_bytes())?;
        if let Some(position) = thing.position(step) {
            server.set_position(id, position)?;
        }
        // A pawn takes its backpack along.
        if thing.server(step) != me {
            server.hand_over(id, ServerId(1 - me), &[])?;
        }
    }
    Ok(())
}
