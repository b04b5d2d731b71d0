use crate::{GlobalId, PlayerId, ServerId};

/// Why a call was refused. A call that fails changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A replicator would have refused the same call.
    #[error(transparent)]
    Replicator(#[from] relevancy::Error),
    /// The config is not valid.
    #[error(transparent)]
    Config(#[from] relevancy::ConfigError),
    /// The server has no such object.
    #[error("{0} is not on this server: it was never spawned, has ended, or was handed over")]
    UnknownObject(GlobalId),
    /// The server has an object with that id already.
    #[error("{0} is on this server already")]
    DuplicateObject(GlobalId),
    /// The server has not created that group.
    #[error("this server has not created a group named {0:?}")]
    UnknownGroup(String),
    /// The player has a connection to this gateway already.
    #[error("{0} is connected to this gateway already")]
    DuplicatePlayer(PlayerId),
    /// A server was asked to hand an object to itself.
    #[error("this is {0}: an object can only be handed to another server")]
    HandOverToSelf(ServerId),
    /// A value is not of the kind that it must be.
    #[error("{what} must be {expected}")]
    #[non_exhaustive]
    Invalid {
        /// The value's name.
        what: &'static str,
        /// What would be valid.
        expected: &'static str,
    },
    /// Something would not fit in a message, or in a queue.
    #[error("{what} may be at most {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// The network's options are not valid, or Zenoh could not start with them.
    #[error("cannot open the network: {0}")]
    Network(String),
}

impl Error {
    pub(crate) fn unless(
        is_valid: bool,
        what: &'static str,
        expected: &'static str,
    ) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(Self::Invalid { what, expected }) }
    }

    pub(crate) fn unless_within(what: &'static str, size: usize, limit: usize) -> Result<(), Self> {
        if size <= limit { Ok(()) } else { Err(Self::TooLarge { what, limit }) }
    }
}
