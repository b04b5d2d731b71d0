use crate::Traits;

bitflags::bitflags! {
    /// The features that cost every connection some work once a game uses them. None is ever
    /// switched off again.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u8 {
        /// A class, a group or a change has a tier.
        const TIERS = 1;
        /// A class has `linger_updates: false`.
        const QUIET_LINGER = 1 << 1;
        /// A class has `own_range`.
        const OWN_RANGE = 1 << 2;
        /// A class has `reveals_carrier`.
        const REVEALS = 1 << 3;
        /// A group has had a view.
        const SHARED_VIEWS = 1 << 4;
        /// A class is `occluded`.
        const OCCLUSION = 1 << 5;
        /// Those for which a connection keeps how much of each object it is sent.
        const DETAIL = Self::TIERS.bits() | Self::QUIET_LINGER.bits();
    }
}

impl Features {
    /// Those that a class with some traits needs.
    pub(super) fn of(traits: &Traits) -> Self {
        let mut features = Self::empty();
        features.set(Self::TIERS, traits.has_tiers());
        features.set(Self::QUIET_LINGER, !traits.linger_updates);
        features.set(Self::OWN_RANGE, traits.own_range.is_some());
        features.set(Self::REVEALS, traits.reveals_carrier);
        features.set(Self::OCCLUSION, traits.is_occluded);
        features
    }
}
