//! A hash of a game's output.

use std::fmt::Debug;

use relevancy::ItemKind;

/// A hash of a sequence of numbers, which is the same on every machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest(u64);

impl Digest {
    /// Takes in the next number.
    pub fn add(&mut self, value: u64) {
        self.0 = (self.0.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// The hash of the numbers so far.
    pub fn value(self) -> u64 {
        self.0
    }

    /// Takes in a list and its length, so that no entry can pass for one of the next list.
    pub(crate) fn add_list(&mut self, values: impl IntoIterator<Item = u64>) {
        let mut length = 0;
        for value in values {
            self.add(value);
            length += 1;
        }
        self.add(length);
    }

    /// Takes in the name of an enum's variant, which stays the same when others are added.
    pub(crate) fn add_variant(&mut self, value: &impl Debug) {
        let text = format!("{value:?}");
        self.add_list(text.bytes().take_while(u8::is_ascii_alphanumeric).map(u64::from));
    }

    pub(crate) fn add_kind(&mut self, kind: ItemKind) {
        self.add(match kind {
            ItemKind::Spawn => 1,
            ItemKind::Despawn { reason } => 2 + reason as u64,
            ItemKind::TearOff => 4,
            ItemKind::FastShared => 5,
            ItemKind::Update { since } => 6 + since,
        });
    }
}
