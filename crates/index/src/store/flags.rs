//! The lasting yes-or-no facts about an object, which a page holds as one mask each.

/// Defines [`Flag`] and counts its variants, so that a page always has a mask for each.
macro_rules! flags {
    ($($(#[$doc:meta])* $flag:ident,)*) => {
        /// A yes or no about an object.
        ///
        /// Those that say "may" are never cleared: they only steer objects onto a slower, exact
        /// path.
        #[derive(Clone, Copy, Debug)]
        pub enum Flag {
            $($(#[$doc])* $flag,)*
        }

        impl Flag {
            /// The masks of a page. They fill whole cache lines, and a visit prefetches the first.
            pub(super) const MASKS: usize = [$(Self::$flag),*].len().next_multiple_of(16);
        }
    };
}

flags! {
    /// It is a tombstone: it has been destroyed, and a client may still have to hear of that.
    Destroyed,
    /// It was torn off or emitted. Without `Destroyed`, it is [`ending`](crate::Page::ending).
    TornOff,
    /// It is the destruction record of a preplaced object: a tombstone that later clients get too.
    Record,
    /// It is a subobject or is attached, so its carrier decides whether it is wanted.
    Carried,
    /// It may have subobjects, attachments or dependents.
    Leads,
    /// It may be a subobject, an attachment or a dependent.
    Follows,
    /// It may be forbidden to someone. Rules are read only in these lanes: see [`Rule`](crate::Rule).
    HasRules,
    /// It has an owner.
    Owned,
    /// It, or its root, may have overrides for single connections.
    Overridden,
    /// It is dormant, except where a connection's override says otherwise.
    Dormant,
    /// Its priority, or that of one of its parents, is 0.
    ZeroPriority,
    /// Clients have it from the level.
    Preplaced,
    /// It is preplaced, and no longer as the level has it.
    Altered,
    /// Its linger is not its class's.
    OwnLinger,
    /// It has been seen to move, or is expected to, so it is stored among others that do.
    Moving,
    /// It is a root object, not preplaced, that a client may keep out of scope.
    Keepable,
}
