//! What goes in a packet. The format is the game's own: Relevancy never sees it.
//!
//! To a client: a 16-bit packet id, then items. To the server: a heading, then any acks.

use relevancy::{Acks, ObjectId};

/// renet splits a message over 1200 bytes, and it adds a length to each.
pub(crate) const MAX_PACKET: usize = 1190;

const PUT: u8 = 0;
const REMOVE: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Pawn,
    Inventory,
    Trap,
    Critter,
    Chest,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Pawn, Self::Inventory, Self::Trap, Self::Critter, Self::Chest];
}

/// The replicated state of one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Thing {
    pub(crate) kind: Kind,
    /// Whose pawn, inventory or trap it is.
    pub(crate) player: u16,
    pub(crate) position: [f32; 2],
    pub(crate) gold: u32,
}

/// The length of an item that carries a state.
pub(crate) const PUT_LEN: usize = 24;

/// Writes an object's whole state, or with `None` its removal.
pub(crate) fn write_item(packet: &mut Vec<u8>, id: ObjectId, thing: Option<&Thing>) {
    packet.push(if thing.is_some() { PUT } else { REMOVE });
    packet.extend(id.to_bits().to_le_bytes());
    if let Some(thing) = thing {
        packet.push(thing.kind as u8);
        packet.extend(thing.player.to_le_bytes());
        packet.extend(thing.position.map(f32::to_le_bytes).as_flattened());
        packet.extend(thing.gold.to_le_bytes());
    }
}

pub(crate) fn read_item(packet: &mut &[u8]) -> Option<(ObjectId, Option<Thing>)> {
    let [tag] = take(packet)?;
    let id = ObjectId::from_bits(u64::from_le_bytes(take(packet)?));
    if tag == REMOVE {
        return Some((id, None));
    }
    let thing = Thing {
        kind: *Kind::ALL.get(usize::from(u8::from_le_bytes(take(packet)?)))?,
        player: u16::from_le_bytes(take(packet)?),
        position: [take(packet)?, take(packet)?].map(f32::from_le_bytes),
        gold: u32::from_le_bytes(take(packet)?),
    };
    Some((id, Some(thing)))
}

/// Writes a heading, in 256ths of a turn, and the acks.
pub(crate) fn write_input(heading: u8, acks: Option<Acks>) -> Vec<u8> {
    [heading].into_iter().chain(acks.into_iter().flat_map(Acks::to_bytes)).collect()
}

pub(crate) fn read_input(mut packet: &[u8]) -> Option<(u8, Option<Acks>)> {
    let [heading] = take(&mut packet)?;
    Some((heading, take(&mut packet).map(Acks::from_bytes)))
}

pub(crate) fn take<const N: usize>(packet: &mut &[u8]) -> Option<[u8; N]> {
    let (bytes, rest) = packet.split_first_chunk()?;
    *packet = rest;
    Some(*bytes)
}
