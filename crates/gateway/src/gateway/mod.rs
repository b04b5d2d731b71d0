//! The side that holds the clients.
//!
//! On each tick, messages pass through these in turn:
//!
//! | | Holds |
//! |---|---|
//! | `feed`, `stream` | Each server's batches, until they can be read in order |
//! | `claims`, `rights` | What each server says of its objects, and of its groups |
//! | `mirror`, `replica` | The one record that counts for each id, and its object in the replicator |
//! | `vetting`, `outbox` | Nothing. They withhold each item whose rules may be out of date. |

mod claims;
mod feed;
mod feeds;
mod interest;
mod mirror;
mod outbox;
mod players;
mod replica;
mod rights;
mod states;
mod stream;
mod vetting;

use std::fmt;

use claims::Claims;
use feeds::Feeds;
use interest::Interest;
use mirror::Mirror;
pub use outbox::{Item, Outbox};
use players::Players;
use relevancy::{ConnectionId, ObjectId, Replicator};
use replica::Replica;
use rights::Rights;
use vetting::Vetting;

use crate::protocol::Channel;
use crate::{Error, GlobalId, Network, PlayerId, Settings, Stats};

/// A replicator that is fed by the servers, with as much of the world as its clients can see.
///
/// Each frame goes in this order:
///
/// 1. [`connect`](Self::connect) and [`disconnect`](Self::disconnect) players, and report views and
///    acks to [`replicator_mut`](Self::replicator_mut).
/// 2. Call [`tick`](Self::tick).
/// 3. Write each of the [`outboxes`](Self::outboxes) to its client.
pub struct Gateway {
    replicator: Replicator,
    known: Known,
    interest: Interest,
    network: Network,
    now: u64,
}

/// All that a gateway has heard, and has made of it.
struct Known {
    feeds: Feeds,
    claims: Claims,
    rights: Rights,
    mirror: Mirror,
    players: Players,
}

impl Known {
    fn vet<'a>(&'a self, outbox: relevancy::Outbox<'a>) -> Outbox<'a> {
        let player = self.players.name(outbox.connection());
        Outbox::new(
            outbox,
            player,
            Vetting::new(&self.feeds, &self.claims, &self.rights, &self.mirror),
        )
    }
}

impl Gateway {
    /// Starts a gateway around a new replicator, whose config has the servers' classes.
    pub fn new(
        replicator: Replicator,
        settings: &Settings,
        network: Network,
    ) -> Result<Self, Error> {
        let layout = settings.layout(replicator.world().config())?;
        network.set_subscribed(Channel::Directory, true);
        network.flush();
        let known = Known {
            feeds: Feeds::new(layout, settings),
            claims: Claims::default(),
            rights: Rights::default(),
            mirror: Mirror::new(settings.grace.into()),
            players: Players::default(),
        };
        Ok(Self { replicator, known, interest: Interest::new(layout), network, now: 0 })
    }

    /// Adds a player's client, with no view yet. It has all that the servers have given that player.
    pub fn connect(&mut self, player: PlayerId) -> Result<ConnectionId, Error> {
        let connection = self.known.players.connect(&mut self.replicator, player)?;
        self.known.rights.note_player(player);
        self.known.mirror.note_player(player);
        Ok(connection)
    }

    /// Removes a client. Its player's objects and rights stay with the servers.
    pub fn disconnect(&mut self, connection: ConnectionId) -> Result<(), Error> {
        Ok(self.replicator.disconnect(connection)?)
    }

    /// A player's connection, if it is to this gateway.
    pub fn connection(&self, player: PlayerId) -> Option<ConnectionId> {
        let connection = self.known.players.connection(player)?;
        self.replicator.world().connection(connection).is_ok().then_some(connection)
    }

    /// Whether a player is being sent despawns alone, because a server that has called `allow` for
    /// them is silent or has a gap.
    pub fn is_paused(&self, player: PlayerId) -> bool {
        self.known.rights.is_player_in_doubt(player)
    }

    /// Reads what the servers have sent, ticks the replicator, and follows the views to new regions.
    /// Returns the replicator's tick. It never waits for the network.
    pub fn tick(&mut self) -> u64 {
        self.now += 1;
        let Self { replicator, known, interest, network, now } = self;
        let Known { feeds, claims, rights, mirror, players } = known;

        players.forget_disconnected(replicator.world());
        interest.update(*now, replicator.world(), players, rights, feeds, network);
        feeds.read(*now, network, interest, claims, rights);
        rights.apply(replicator, players);
        mirror.update(*now, feeds, claims, &mut Replica { replicator, rights, players });

        let tick = replicator.tick();
        mirror.forget_released(replicator);
        rights.forget_unused(replicator);
        network.flush();
        tick
    }

    /// The outbox of each client that has items on offer. They can be sent to other threads.
    pub fn outboxes(&mut self) -> impl Iterator<Item = Outbox<'_>> {
        self.replicator.outboxes().map(|outbox| self.known.vet(outbox))
    }

    /// Hands the same outboxes to `write` on the replicator's own threads, in no fixed order.
    pub fn for_each_outbox(&mut self, write: impl Fn(Outbox<'_>) + Sync) {
        self.replicator.for_each_outbox(|outbox| write(self.known.vet(outbox)));
    }

    /// One client's outbox, which may be empty.
    pub fn outbox(&mut self, connection: ConnectionId) -> Result<Outbox<'_>, Error> {
        Ok(self.known.vet(self.replicator.outbox(connection)?))
    }

    /// An object's handle in the replicator, if this gateway has it. A player's own objects come a few
    /// ticks after `connect`, wherever they are, so a view can be put where its pawn is.
    pub fn object(&self, id: GlobalId) -> Option<ObjectId> {
        self.known.mirror.get(id)?.handle
    }

    /// The replicator, for `explain` and the other questions. An object's key is its global id.
    pub fn replicator(&self) -> &Replicator {
        &self.replicator
    }

    /// The replicator, for all that is about a connection or this machine: views, acks, budgets, caps,
    /// spectators, occluders and recording.
    ///
    /// Objects and groups are the servers'. Do not spawn or change them here, nor tick the
    /// replicator or take its outboxes, which would bypass the gateway's checks. So does
    /// `recipients`: have a server `emit` what is secret.
    pub fn replicator_mut(&mut self) -> &mut Replicator {
        &mut self.replicator
    }

    /// Its counts.
    pub fn stats(&self) -> Stats {
        let mut stats = self.known.feeds.stats();
        self.known.mirror.add_to(&mut stats);
        self.network.add_to(&mut stats);
        stats
    }
}

impl fmt::Debug for Gateway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gateway").field("tick", &self.now).finish_non_exhaustive()
    }
}
