//! Calls that say what has changed and how it is to be sent.

use relevancy::{Acks, Error, PacketId};

use super::{Clients, Server};
use crate::choose::Choose;

impl<C: Clients> Server<C> {
    pub(crate) fn change(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        self.clients.change(&mut self.net, object)?;
        if self.rng.one_in(8) {
            self.net.force_update(object).unwrap();
        }
        Ok(())
    }

    pub(crate) fn tune_delivery(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let connection = self.any_connection();
        let dormant = self.rng.one_in(3);
        let priority = self.rng.pick(&[0.0, 0.5, 1.0, 9.0, -1.0]);
        let period = self.rng.u32(..5);
        match self.rng.u8(..9) {
            0..3 => {
                self.net.set_dormant(object, dormant)?;
                assert_eq!(self.read(object).is_dormant_for(connection), dormant);
            }
            3 => {
                self.net.set_dormant_for(object, connection, dormant)?;
                assert_eq!(self.read(object).is_dormant_for(connection), dormant);
            }
            4 | 5 => self.net.flush(object)?,
            6 => {
                self.net.set_priority(object, Some(priority))?;
                assert_eq!(self.read(object).priority(), priority);
            }
            7 => {
                self.net.set_period(object, Some(period))?;
                assert_eq!(self.read(object).period(), period);
            }
            _ => {
                self.net.set_period_for(object, connection, Some(period))?;
                assert_eq!(self.read(object).period_for(connection), Some(period));
            }
        }
        Ok(())
    }

    /// Makes a report that is safe however untrue, or a multicast.
    pub(crate) fn report(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let connection = self.any_connection();
        let next = self.net.outbox(connection)?.packet_id().to_bits();
        let offset = self.rng.u64(..4);
        let earlier = PacketId::from_bits(next.wrapping_sub(offset));
        // The next packet itself may be open, and then its ack could be a true one.
        let unsent = PacketId::from_bits(next + 1 + offset);
        match self.rng.u8(..4) {
            0 => {
                self.net.lost(connection, earlier)?;
                self.clients.on_lost(connection);
            }
            1 => self.net.ack(connection, unsent)?,
            2 => self.net.receive_acks(connection, Acks { latest: unsent.wire(), earlier: !0 })?,
            _ => {
                for recipient in self.net.recipients(object)? {
                    assert_eq!(self.net.is_in_scope(recipient, object), Ok(true));
                }
            }
        }
        Ok(())
    }
}
