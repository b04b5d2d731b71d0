//! The client's side of acks.

/// The packets that a client has applied, in the usual compact form.
///
/// It is a wire format, so it never grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Acks {
    /// The low 16 bits of the id of the newest.
    pub latest: u16,
    /// Bit `n` is set if the packet `n + 1` before that was applied.
    pub earlier: u32,
}

impl Acks {
    /// The acks as bytes for the wire.
    pub fn to_bytes(self) -> [u8; 6] {
        let ([a, b], [c, d, e, f]) = (self.latest.to_le_bytes(), self.earlier.to_le_bytes());
        [a, b, c, d, e, f]
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes([a, b, c, d, e, f]: [u8; 6]) -> Self {
        Self { latest: u16::from_le_bytes([a, b]), earlier: u32::from_le_bytes([c, d, e, f]) }
    }
}

/// Tells a client which packets to apply, and what to ack.
///
/// A transport's own acks will not do: they also cover packets that came too late to be applied.
///
/// A receiver and its acks belong to one connection. After a reconnect ids start from 0, which an
/// old receiver takes for out of date, so make a new one.
#[derive(Clone, Debug, Default)]
pub struct PacketReceiver {
    acks: Option<Acks>,
}

impl PacketReceiver {
    /// A receiver that has seen no packet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to apply the packet with these low 16 bits of an id. If so, it will be acked.
    ///
    /// A packet is refused if it is not newer than every one accepted before.
    #[must_use]
    pub fn accept(&mut self, id: u16) -> bool {
        let earlier = match self.acks {
            None => 0,
            Some(acks) => match id.wrapping_sub(acks.latest) {
                0 | 0x8000.. => return false,
                ahead @ ..=32 => ((u64::from(acks.earlier) << 1 | 1) << (ahead - 1)) as u32,
                _ => 0,
            },
        };
        self.acks = Some(Acks { latest: id, earlier });
        true
    }

    /// What to send the server. `None` before the first packet.
    ///
    /// It covers only the newest 33 packets, so send it at least that often. A packet that no ack
    /// covers counts as lost, and its items are sent again.
    pub fn acks(&self) -> Option<Acks> {
        self.acks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acks_what_it_accepted_across_the_wrap() {
        let mut receiver = PacketReceiver::new();
        assert_eq!(receiver.acks(), None);
        let accepted = [65534, 65535, 65535, 2, 1, 65533].map(|id| receiver.accept(id));
        assert_eq!(accepted, [true, true, false, true, false, false]);
        assert_eq!(receiver.acks(), Some(Acks { latest: 2, earlier: 0b1100 }));
        assert!(receiver.accept(34));
        assert_eq!(receiver.acks(), Some(Acks { latest: 34, earlier: 1 << 31 }));
        assert!(receiver.accept(67));
        assert_eq!(receiver.acks(), Some(Acks { latest: 67, earlier: 0 }));
    }

    #[test]
    fn acks_survive_the_wire() {
        let acks = Acks { latest: 0x0102, earlier: 0x0304_0506 };
        assert_eq!(acks.to_bytes(), [2, 1, 6, 5, 4, 3]);
        assert_eq!(Acks::from_bytes(acks.to_bytes()), acks);
    }
}
