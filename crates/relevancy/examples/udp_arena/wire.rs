//! What goes in a packet. The format is the game's own: Relevancy never sees it.
//!
//! To a client: a 16-bit packet id, then items. To the server: a heading, then any acks.

use relevancy::{Acks, ObjectId};

/// renet splits a message over 1200 bytes, and it adds a length to each.
pub(crate) const MAX_PACKET: usize = 1190;

const PUT: u8 = 0;
const PUT_WITH_GOLD: u8 = 1;
const REMOVE: u8 = 2;
const SPARK: u8 = 3;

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
    /// Only tier 0 has it.
    pub(crate) gold: Option<u32>,
}

impl Thing {
    pub(crate) fn at_tier(self, tier: u8) -> Self {
        Self { gold: self.gold.filter(|_| tier == 0), ..self }
    }
}

/// One item. An `id` is the object's [`ObjectId::wire`], and takes three bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Message {
    Put {
        id: u32,
        thing: Thing,
    },
    Remove {
        id: u32,
    },
    /// A one-off event. It may arrive twice, so it has the whole handle, which is never reused.
    Spark {
        handle: ObjectId,
        position: [f32; 2],
    },
}

/// The length of a `Put` with every field.
pub(crate) const PUT_LEN: usize = 19;

impl Message {
    pub(crate) fn write(self, packet: &mut Vec<u8>) {
        match self {
            Self::Put { id, thing } => {
                packet.push(if thing.gold.is_some() { PUT_WITH_GOLD } else { PUT });
                packet.extend(&id.to_le_bytes()[..3]);
                packet.push(thing.kind as u8);
                packet.extend(thing.player.to_le_bytes());
                packet.extend(thing.position.map(f32::to_le_bytes).as_flattened());
                if let Some(gold) = thing.gold {
                    packet.extend(gold.to_le_bytes());
                }
            }
            Self::Remove { id } => {
                packet.push(REMOVE);
                packet.extend(&id.to_le_bytes()[..3]);
            }
            Self::Spark { handle, position } => {
                packet.push(SPARK);
                packet.extend(handle.to_bits().to_le_bytes());
                packet.extend(position.map(f32::to_le_bytes).as_flattened());
            }
        }
    }

    pub(crate) fn read(packet: &mut &[u8]) -> Option<Self> {
        let [tag] = take(packet)?;
        match tag {
            PUT | PUT_WITH_GOLD => Some(Self::Put {
                id: take_id(packet)?,
                thing: Thing {
                    kind: *Kind::ALL.get(usize::from(u8::from_le_bytes(take(packet)?)))?,
                    player: u16::from_le_bytes(take(packet)?),
                    position: take_position(packet)?,
                    gold: if tag == PUT { None } else { Some(u32::from_le_bytes(take(packet)?)) },
                },
            }),
            REMOVE => Some(Self::Remove { id: take_id(packet)? }),
            SPARK => Some(Self::Spark {
                handle: ObjectId::from_bits(u64::from_le_bytes(take(packet)?)),
                position: take_position(packet)?,
            }),
            _ => None,
        }
    }
}

fn take_id(packet: &mut &[u8]) -> Option<u32> {
    take(packet).map(|[low, middle, high]| u32::from_le_bytes([low, middle, high, 0]))
}

fn take_position(packet: &mut &[u8]) -> Option<[f32; 2]> {
    Some([take(packet)?, take(packet)?].map(f32::from_le_bytes))
}

/// Writes a heading, in 256ths of a turn, and the acks.
pub(crate) fn write_input(heading: u8, acks: Option<Acks>) -> Vec<u8> {
    let mut packet = vec![heading];
    if let Some(acks) = acks {
        packet.extend(acks.to_bytes());
    }
    packet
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
