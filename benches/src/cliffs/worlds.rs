//! The cliffs whose control is a twin world, which gives the players the same scopes.

use fastrand::Rng;
use relevancy::{Group, GroupKind, Object, ObjectId, RepGraphControl};

use super::Outcome;
use super::game::{Game, side_for, somewhere};
use super::trial::{Played, Trial};

const TICKS: usize = 40;

const GRAPH: &str = r#"repgraph: (nodes: {
    "grid": (kind: "GridSpatialization2D", children: {
        "buckets": (kind: "FrequencyBuckets", settings: (buckets: 2)),
    }),
    "always": (kind: "AlwaysRelevant"),
    "owner": (kind: "AlwaysRelevantForConnection"),
    "levels": (kind: "ActorList"),
})"#;

const GRAPH_WITH_TEAMS: &str = r#"repgraph: (nodes: {
    "grid": (kind: "GridSpatialization2D"),
    "always": (kind: "AlwaysRelevant"),
    "owner": (kind: "AlwaysRelevantForConnection"),
    "teams": (kind: "Team"),
})"#;

/// Matches of 10 players and 100 `Always` objects, each in a room. On every tick, a tenth of the
/// matches replace an object. The control has `Manual` objects in inclusion groups.
pub(super) fn rooms(Trial { driver, size, is_control }: Trial) -> Outcome<Played> {
    let mut game = Game::new(driver, size)?;
    let class = game.net.class(if is_control { "Manual" } else { "Global" })?;
    let kind = if is_control { GroupKind::Inclusion } else { GroupKind::Room };
    let mut rooms = Vec::new();
    for room in 0..size / 10 {
        let players = room * 10..room * 10 + 10;
        let group = game.group_for(&format!("room{room}"), Some(kind), players)?;
        let first = game.spawn_into(group, class)?;
        for _ in 1..100 {
            game.spawn_into(group, class)?;
        }
        rooms.push((group, first));
    }
    for _ in 0..TICKS {
        game.random.shuffle(&mut rooms);
        for (group, object) in &mut rooms[..size / 100] {
            game.net.destroy(*object)?;
            *object = game.spawn_into(*group, class)?;
        }
        game.timed_tick();
    }
    Ok(game.finish())
}

/// A tenth of the objects change on every tick. The control has no replay connection.
pub(super) fn replay(Trial { driver, size, is_control }: Trial) -> Outcome<Played> {
    let mut game = Game::new(driver, size)?;
    let objects = game.populate(size, "Pawn", side_for(size, 20.0), 0.0)?;
    if !is_control {
        game.net.connect_replay()?;
    }
    for _ in 0..TICKS {
        game.walk()?;
        for &object in &objects[..size * 4] {
            game.net.mark_dirty(object)?;
        }
        game.timed_tick();
    }
    Ok(game.finish())
}

/// Everyone is in a town. The control lacks the sparse objects far outside it.
pub(super) fn town(Trial { driver, size, is_control }: Trial) -> Outcome<Played> {
    let mut game = Game::new(driver, size)?;
    let side = side_for(size, 10.0);
    if !is_control {
        let class = game.net.class("Pawn")?;
        let wilderness = 100_000.0 * (size as f32 / 1_000.0).sqrt();
        // A generator of their own leaves the town the same as the control's.
        let mut random = Rng::with_seed(2);
        for _ in 0..size * 20 {
            let position = somewhere(&mut random, wilderness, side + 500.0);
            game.net.spawn(Object::new(class).at(position))?;
        }
    }
    game.populate(size, "Pawn", side, 0.0)?;
    for _ in 0..TICKS {
        game.walk()?;
        game.timed_tick();
    }
    Ok(game.finish())
}

/// An `ActorList` level for each five players, while a party's group comes and goes on every tick.
/// The control's levels are inclusion groups.
pub(super) fn levels(Trial { driver, size, is_control }: Trial) -> Outcome<Played> {
    let mut game = Game::with_fields(driver, size, GRAPH)?;
    let class = game.net.class("Manual")?;
    for first in (0..size).step_by(5) {
        let name = format!("level{}", first / 5);
        let players = first..size.min(first + 5);
        let kind = is_control.then_some(GroupKind::Inclusion);
        let level = game.group_for(&name, kind, players.clone())?;
        let route = format!("levels/{name}");
        for _ in players {
            let object = game.net.spawn(Object::new(class))?;
            if is_control {
                game.net.add_to_group(level, object)?;
            } else {
                game.net.set_route(object, &[&route])?;
            }
        }
    }
    for _ in 0..TICKS {
        let party = game.net.create_group(Group::new(GroupKind::Inclusion).name("party"))?;
        game.net.destroy_group(party)?;
        game.timed_tick();
    }
    Ok(game.finish())
}

/// Doors wake and sleep, which reroutes them, and each player has an `OwnerOnly` bag. The
/// control's bags are `Manual`, which their owners see all the same.
pub(super) fn reroute(Trial { driver, size, is_control }: Trial) -> Outcome<Played> {
    let mut game = Game::with_fields(driver, size, GRAPH)?;
    let doors = game.populate(size, "Door", side_for(size, 20.0), 0.0)?;
    game.walk()?;
    let bag = game.net.class(if is_control { "Manual" } else { "Bag" })?;
    for &player in &game.players {
        game.net.spawn(Object::new(bag).owner(player))?;
    }
    for tick in 0..TICKS {
        for &door in &doors[tick / 2 * size..][..size / 10] {
            game.net.set_dormant(door, tick % 2 == 1)?;
        }
        game.timed_tick();
    }
    Ok(game.finish())
}

/// On every tick one player in 50 gets a new pawn, which `set_route` then shows to a team of five.
/// The control's teams are inclusion groups.
pub(super) fn respawn(Trial { driver, size, is_control }: Trial) -> Outcome<Played> {
    const ROUNDS: usize = 10;
    let mut game = Game::with_fields(driver, size, GRAPH_WITH_TEAMS)?;
    let class = game.net.class("Pawn")?;
    let side = side_for(size, 20.0);
    game.views = (0..size).map(|_| somewhere(&mut game.random, side, 0.0)).collect();
    game.walk()?;
    let mut groups = Vec::new();
    let mut routes = Vec::new();
    for first in (0..size).step_by(5) {
        let name = format!("team{}", first / 5);
        let players = first..size.min(first + 5);
        if is_control {
            groups.push(game.group_for(&name, Some(GroupKind::Inclusion), players)?);
        } else {
            for &player in &game.players[players] {
                game.net.set_team("teams", &name, player, true)?;
            }
            routes.push(format!("teams/{name}"));
        }
    }
    let spawn_pawn = |game: &mut Game, player: usize| -> Outcome<ObjectId> {
        let pawn = game.net.spawn(Object::new(class).at(game.views[player]))?;
        if is_control {
            game.net.add_to_group(groups[player / 5], pawn)?;
        } else {
            game.net.set_route(pawn, &["grid", &routes[player / 5]])?;
        }
        Ok(pawn)
    };
    let mut pawns: Vec<_> =
        (0..size).map(|player| spawn_pawn(&mut game, player)).collect::<Outcome<_>>()?;
    game.timed_tick();
    for round in 0..ROUNDS {
        for player in (round..size).step_by(50) {
            game.net.destroy(pawns[player])?;
            pawns[player] = spawn_pawn(&mut game, player)?;
        }
        game.timed_tick();
    }
    Ok(game.finish())
}

/// Spaces of 400 scattered objects, and no players. The control has them side by side in one space.
pub(super) fn instances(Trial { driver, size, is_control }: Trial) -> Outcome<Played> {
    // The heap is weighed at the end, so cells have all this time to widen.
    const SETTLING_TICKS: usize = 200;
    let mut game = Game::new(driver, 0)?;
    let class = game.net.class("Loot")?;
    for space in 0..size as u32 {
        let [left, top] = [space % 32, space / 32].map(|steps| steps as f32 * 1_200.0);
        for _ in 0..400 {
            let [x, y, z] = somewhere(&mut game.random, 1_000.0, 0.0);
            let loot = Object::new(class);
            game.net.spawn(if is_control {
                loot.at([left + x, top + y, z])
            } else {
                loot.at([x, y, z]).space(space)
            })?;
        }
    }
    for _ in 0..SETTLING_TICKS {
        game.timed_tick();
    }
    Ok(game.finish())
}
