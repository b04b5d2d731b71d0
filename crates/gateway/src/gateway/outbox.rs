use std::fmt;

use relevancy::{ClassId, ConnectionId, ItemKind, ObjectId, PacketId, Role};

use super::vetting::Vetting;
use crate::{GlobalId, PlayerId};

/// One thing to tell a client: a [`relevancy::Item`], with its bytes and its global id.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item<'a> {
    /// What to tell. An update's `since` does not matter, as the state is always whole.
    pub kind: ItemKind,
    /// The object's name on every machine.
    pub id: GlobalId,
    /// Its handle on this gateway. Name it on the wire by that, as with a replicator: one id can have
    /// a despawn and a new spawn on their way at once.
    pub object: ObjectId,
    /// Its class.
    pub class: ClassId,
    /// The client's role for it.
    pub role: Role,
    /// The client's detail tier for it.
    pub tier: u8,
    /// The newest bytes that its server set for that tier. A despawn has none.
    pub state: &'a [u8],
}

/// The items that one client is offered on this tick. It works as a [`relevancy::Outbox`] does.
///
/// An item whose rules may be out of date is left out, and stays pending.
pub struct Outbox<'a> {
    inner: relevancy::Outbox<'a>,
    vetting: Vetting<'a>,
    player: Option<PlayerId>,
    is_paused: bool,
}

impl<'a> Outbox<'a> {
    pub(super) fn new(
        inner: relevancy::Outbox<'a>,
        player: Option<PlayerId>,
        vetting: Vetting<'a>,
    ) -> Self {
        let is_paused = player.is_some_and(|player| vetting.is_paused(player));
        Self { inner, vetting, player, is_paused }
    }

    /// The client.
    pub fn connection(&self) -> ConnectionId {
        self.inner.connection()
    }

    /// Its player, unless it was connected through the replicator, as a replay is.
    pub fn player(&self) -> Option<PlayerId> {
        self.player
    }

    /// The item to write next, while there is one and any budget is left.
    #[inline]
    pub fn next_item(&mut self) -> Option<Item<'a>> {
        loop {
            let item = self.inner.next_item()?;
            let state = if matches!(item.kind, ItemKind::Despawn { .. }) {
                Some(&[][..])
            } else if self.is_paused {
                // Despawns come first, so none is left.
                return None;
            } else {
                self.vetting.state(&item, self.inner.world())
            };
            let relevancy::Item { kind, object, key, class, role, tier, .. } = item;
            match state {
                Some(state) => {
                    return Some(Item {
                        kind,
                        id: GlobalId(key),
                        object,
                        class,
                        role,
                        tier,
                        state,
                    });
                }
                None => self.inner.skip(),
            }
        }
    }

    /// Says that the item on offer was written, in so many bytes.
    #[inline]
    pub fn sent(&mut self, bytes: usize) {
        self.inner.sent(bytes);
    }

    /// Passes over the item on offer, which stays pending.
    pub fn skip(&mut self) {
        self.inner.skip();
    }

    /// Takes the game's other traffic to this client out of this tick's budget.
    pub fn charge(&mut self, bytes: usize) {
        self.inner.charge(bytes);
    }

    /// Hands every item that the budget allows to `write`, which returns the bytes that it wrote.
    pub fn drain(&mut self, mut write: impl FnMut(Item<'a>) -> usize) {
        while let Some(item) = self.next_item() {
            self.sent(write(item));
        }
    }

    /// The id that the packet being written will have, for its header.
    pub fn packet_id(&self) -> PacketId {
        self.inner.packet_id()
    }

    /// Ends the packet being written, and returns its id, if it has one.
    pub fn close_packet(&mut self) -> Option<PacketId> {
        self.inner.close_packet()
    }

    /// As [`relevancy::Outbox::fill_packet`]: call it until it returns false.
    pub fn fill_packet(
        &mut self,
        packet: &mut Vec<u8>,
        max_len: usize,
        mut write: impl FnMut(Item<'a>, &mut Vec<u8>),
    ) -> bool {
        let mut has_items = false;
        while let Some(item) = self.next_item() {
            let before = packet.len();
            write(item, packet);
            if packet.len() <= max_len {
                self.sent(packet.len().saturating_sub(before));
                has_items = true;
                continue;
            }
            packet.truncate(before);
            if has_items {
                break;
            }
            tracing::warn!("the {} of {} does not fit in {max_len} bytes", item.kind, item.id);
            self.skip();
        }
        self.close_packet();
        has_items
    }
}

impl fmt::Debug for Outbox<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}
