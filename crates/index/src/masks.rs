//! What a page says of its lanes, one bit for each.

/// A yes or no about an object, which a page holds as one mask.
///
/// Those that say "may" are never cleared: they only steer objects onto a slower, exact path.
#[derive(Clone, Copy, Debug)]
pub enum Flag {
    /// It is a ghost.
    Dead,
    /// It is a ghost that was torn off.
    Torn,
    /// It is the destruction record of a preplaced object.
    Record,
    /// It is a subobject or is attached, so its carrier decides whether it is wanted.
    Carried,
    /// It may have subobjects, attachments or dependents.
    Leads,
    /// It may be a subobject, an attachment or a dependent.
    Follows,
    /// It may have an owner, an audience, a group or another rule of its own.
    Ruled,
    /// It has an owner.
    Owned,
    /// It, or its root, may have settings for single connections.
    Personal,
    /// It is dormant, but for connections that say otherwise.
    Dormant,
    /// Its priority, or that of one of its parents, is 0.
    Muted,
    /// Clients have it from the level.
    Preplaced,
    /// It is preplaced, and no longer as the level has it.
    Altered,
    /// The driver has given it another linger than its class has.
    OwnLinger,
    /// The game has given it a cull distance of its own.
    OwnRadius,
    /// It has been seen to move, or is expected to, so it is stored among others that do.
    Roaming,
}

pub(crate) const FLAGS: usize = Flag::Roaming as usize + 1;

/// What has happened in a page since the last tick.
#[derive(Clone, Copy, Debug)]
pub struct Changes {
    /// Lanes with a new position. For a root object, that is new state too.
    pub moved: u32,
    /// The square of the farthest that a lane has moved.
    pub step_squared: f32,
    /// Lanes with new state for clients. A tick adds the root objects that have moved.
    pub changed: u32,
    /// Lanes to be sent ahead of others.
    pub forced: u32,
    /// Lanes whose changes pass, dormant or not.
    pub flushed: u32,
    /// Lanes that have been awake for a moment.
    pub stirred: u32,
    /// Lanes for which each connection must look at the rules again.
    pub touched: u32,
    /// Lanes of objects that no tick has seen.
    pub born: u32,
    /// Lanes whose object has gone. They keep its handle, and stay unused until the tick ends.
    pub vacated: u32,
}

impl Changes {
    pub(crate) const NONE: Self = Self {
        moved: 0,
        step_squared: 0.0,
        changed: 0,
        forced: 0,
        flushed: 0,
        stirred: 0,
        touched: 0,
        born: 0,
        vacated: 0,
    };

    /// The masks that go with an object to another page.
    pub(crate) fn portable(&mut self) -> [&mut u32; 7] {
        let Self { moved, changed, forced, flushed, stirred, touched, born, .. } = self;
        [moved, changed, forced, flushed, stirred, touched, born]
    }
}
