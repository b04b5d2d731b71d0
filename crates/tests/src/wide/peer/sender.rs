//! Writes one outbox into packets, in each of the ways that the manual teaches.

use relevancy::{Delivery, Item, Outbox, PacketId, World};

use super::link::Packet;
use super::{Frame, Peer};
use crate::Condition;
use crate::choose::Choose;
use crate::wide::state::Message;

/// The bytes that `fill_packet` finds in a packet before the first item.
const HEADER_BYTES: usize = 2;

/// How well the game does its sending.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// It sends every item that it is offered.
    Diligent,
    /// It may skip items, stop early, or use packets that are too small for some.
    Erratic,
}

impl Peer {
    /// Takes items from an outbox, in one of the three ways.
    pub(crate) fn send(&mut self, outbox: &mut Outbox<'_>, frame: Frame<'_>, effort: Effort) {
        assert_eq!(outbox.connection(), self.connection);
        match self.rng.u8(..3) {
            0 => self.drain(outbox, frame),
            1 => self.fill_packets(outbox, frame, effort),
            _ => self.send_by_hand(outbox, frame, effort),
        }
    }

    /// Asks for the next item and writes it, but does not yet say whether it was sent.
    pub(crate) fn write_next(&mut self, outbox: &mut Outbox<'_>, frame: Frame<'_>) -> Option<Item> {
        let item = outbox.next_item();
        self.draft = None;
        let mut message = self.write(item?, outbox.world(), frame);
        self.account.check_offer(&message, outbox.world(), frame);
        if let Some(&other) = self.rng.choice(self.account.recent())
            && outbox.surely_holds(other)
        {
            message.reference = Some(frame.state.reference(other));
        }
        self.draft = Some(message);
        item
    }

    /// Whether an item has been written and not answered for. A resync withdraws it.
    pub(crate) fn has_draft(&self) -> bool {
        self.draft.is_some()
    }

    /// Says what became of the item that was written.
    pub(crate) fn answer(&mut self, outbox: &mut Outbox<'_>, effort: Effort) {
        let message = self.draft.take().expect("an item is on offer");
        if effort == Effort::Erratic && self.rng.one_in(12) {
            outbox.skip();
            self.tally.coverage.note(Condition::SkippedItem);
        } else if !self.open_packet.is_empty() && self.rng.one_in(8) {
            // The item does not fit. Closing the packet takes it back, and it is offered again.
            self.close_packet(outbox);
        } else {
            outbox.sent(message.bytes());
            self.put_in_packet(message);
        }
    }

    /// Ends a tick's sending. A packet that is still open goes out, and may be left for the next
    /// tick to close.
    pub(crate) fn flush(&mut self, outbox: &mut Outbox<'_>) {
        self.tally.coverage.note_if(self.account.items_on_this_tick() > 256, Condition::LongDrain);
        self.draft = None;
        if self.open_packet.is_empty() {
            return;
        }
        if self.rng.bool() {
            self.close_packet(outbox);
        } else {
            self.tally.coverage.note_if(is_acked(outbox.world()), Condition::PacketLeftOpen);
            self.post(outbox.packet_id(), outbox.world());
        }
    }

    fn write(&self, item: Item, world: &World, frame: Frame<'_>) -> Message {
        let predecessors = self.account.needed_before(item, world, frame);
        Message { predecessors, ..frame.state.write(item) }
    }

    fn drain(&mut self, outbox: &mut Outbox<'_>, frame: Frame<'_>) {
        let world = outbox.world();
        let items_before = self.tally.items;
        outbox.drain(|item| {
            let message = self.write(item, world, frame);
            let bytes = message.bytes();
            self.account.check_offer(&message, world, frame);
            self.put_in_packet(message);
            bytes
        });
        self.tally.coverage.note_if(self.tally.items > items_before, Condition::Drain);
    }

    fn fill_packets(&mut self, outbox: &mut Outbox<'_>, frame: Frame<'_>, effort: Effort) {
        let world = outbox.world();
        let max_len = match effort {
            Effort::Diligent => self.rng.pick(&[100, 1200]),
            Effort::Erratic => self.rng.pick(&[30, 100, 100, 1200, 1200]),
        };
        loop {
            let id = outbox.packet_id();
            let mut packet = vec![0; HEADER_BYTES];
            // An item may be cut off again, so each starts with its number among those written.
            let mut written = Vec::new();
            let is_filled = outbox.fill_packet(&mut packet, max_len, |item, packet| {
                let message = self.write(item, world, frame);
                let end = packet.len() + message.bytes();
                packet.extend((written.len() as u16).to_le_bytes());
                packet.resize(end, 0);
                written.push(message);
            });
            assert!(packet.len() <= max_len, "`fill_packet` made a packet that is too long");
            assert_eq!(is_filled, packet.len() > HEADER_BYTES);

            let mut rest = &packet[HEADER_BYTES..];
            while let [low, high, ..] = *rest {
                let message = written[usize::from(u16::from_le_bytes([low, high]))].clone();
                rest = &rest[message.bytes()..];
                self.account.check_offer(&message, outbox.world(), frame);
                self.put_in_packet(message);
            }
            self.post(id, outbox.world());
            if !is_filled {
                return;
            }
            self.tally.coverage.note(Condition::FillPacket);
        }
    }

    fn send_by_hand(&mut self, outbox: &mut Outbox<'_>, frame: Frame<'_>, effort: Effort) {
        while self.write_next(outbox, frame).is_some() {
            if effort == Effort::Erratic && self.rng.one_in(25) {
                self.tally.coverage.note(Condition::PartialDrain);
                return;
            }
            self.answer(outbox, effort);
        }
    }

    fn put_in_packet(&mut self, message: Message) {
        self.account.record_sent(&message);
        self.tally.items += 1;
        let Item { kind, key, class, role, .. } = message.item;
        let digest = &mut self.tally.digest;
        digest.add_list([message.written_on, key, class.index() as u64, role as u64]);
        digest.add_kind(kind);
        self.open_packet.push(message);
    }

    fn close_packet(&mut self, outbox: &mut Outbox<'_>) {
        let id = outbox.packet_id();
        let expected = is_acked(outbox.world()).then_some(id);
        assert_eq!(outbox.close_packet(), expected, "{}: a packet's id", self.connection);
        self.post(id, outbox.world());
    }

    /// Puts the open packet on the link, unless it is empty.
    fn post(&mut self, id: PacketId, world: &World) {
        if self.open_packet.is_empty() {
            return;
        }
        self.tally.digest.add(id.to_bits());
        let messages = std::mem::take(&mut self.open_packet);
        let packet = Packet { id: is_acked(world).then_some(id), messages };
        let will_arrive = self.link.send(packet, world.tick());
        self.tally.coverage.note_if(!will_arrive, Condition::PacketDropped);
    }
}

fn is_acked(world: &World) -> bool {
    world.config().delivery == Delivery::Acked
}
