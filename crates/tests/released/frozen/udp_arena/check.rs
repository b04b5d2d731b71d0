//! What each client ought to hold, worked out from the game's rules without asking Relevancy.

use crate::bot::Bot;
use crate::game::{Game, team_of, within};
use crate::wire::{Kind, Thing};

/// Whether a player must never hear of a thing.
pub(crate) fn is_secret(thing: &Thing, player: u16) -> bool {
    match thing.kind {
        Kind::Inventory => thing.player != player,
        Kind::Trap => team_of(thing.player) != team_of(player),
        Kind::Pawn | Kind::Critter | Kind::Chest => false,
    }
}

fn is_wanted(thing: &Thing, pawn: &Thing) -> bool {
    match thing.kind {
        Kind::Inventory => true,
        Kind::Pawn => team_of(thing.player) == team_of(pawn.player) || within(150.0, thing, pawn),
        Kind::Trap => thing.player == pawn.player || within(300.0, thing, pawn),
        Kind::Critter | Kind::Chest => within(100.0, thing, pawn),
    }
}

/// Every way in which a bot's copy is wrong, once the world has settled.
pub(crate) fn faults(game: &Game, bot: &Bot) -> Vec<String> {
    let Some(player) = game.players.get(&bot.player) else {
        return vec!["is not connected".to_owned()];
    };
    let pawn = &game.things[&player.pawn];
    let due = |thing: &Thing| !is_secret(thing, bot.player) && is_wanted(thing, pawn);
    let mut faults = Vec::new();
    if bot.leaks > 0 {
        faults.push(format!("was sent secrets {} times", bot.leaks));
    }
    for (id, thing) in game.things.iter().filter(|(_, thing)| due(thing)) {
        match bot.things.get(id) {
            None => faults.push(format!("lacks {thing:?}")),
            Some(copy) if copy != thing => faults.push(format!("has {copy:?} for {thing:?}")),
            Some(_) => {}
        }
    }
    let extra = bot.things.iter().filter(|(id, _)| !game.things.get(id).is_some_and(due));
    faults.extend(extra.map(|(_, copy)| format!("should not have {copy:?}")));
    faults
}
