//! The answers of `holds`, `surely_holds` and `explain`, about one client and one object.

use relevancy::{ConnectionId, Delivery, Explanation, ObjectId, Reason, SendStatus};

use crate::server::{Handles, Server};
use crate::wide::Game;
use crate::{Condition, Digest};

/// What the library says of a pair. A failure prints it whole.
#[derive(Debug)]
struct Answers {
    connection: ConnectionId,
    object: ObjectId,
    key: u64,
    holds: bool,
    surely_holds: bool,
    /// Whether `Stage::Pending` lists the object.
    is_pending: bool,
    why: Explanation,
}

impl Game {
    /// Asks all that can be asked about one client and one object, which may have ended.
    pub(super) fn ask_about_pair(
        &mut self,
        connection: ConnectionId,
        object: ObjectId,
        is_pending: bool,
    ) {
        let Server { net, clients: network, handles, .. } = &mut self.server;
        let holds = net.holds(connection, object).unwrap();
        let why = net.explain(connection, object);
        // Taking the outbox applies the acks that are queued, which must not change an answer.
        let surely_holds = net.outbox(connection).unwrap().surely_holds(object);
        assert_eq!(net.explain(connection, object), why, "{connection} and {object}");
        assert_eq!(net.holds(connection, object), Ok(holds), "{connection} and {object}");
        let Ok(why) = why else {
            assert!(network.state.find(object).is_none(), "`explain` does not know {object}");
            assert!(!holds && !surely_holds, "{connection} holds {object} after its release");
            return;
        };
        let key = handles.key(object);
        let answers = Answers { connection, object, key, holds, surely_holds, is_pending, why };
        answers.hash(&mut network.tally.digest, handles);
        let is_up_to_date = answers.why.delivery == Some(SendStatus::UpToDate);
        network.tally.coverage.note_if(is_up_to_date, Condition::UpToDate);

        network
            .tally
            .coverage
            .note_if(answers.why.delivery == Some(SendStatus::Quiet), Condition::Quiet);
        network
            .tally
            .coverage
            .note_if(matches!(answers.why.reason, Reason::Revealed { .. }), Condition::Revealed);
        network.tally.coverage.note_if(
            matches!(answers.why.reason, Reason::BeyondOwnRange { .. }),
            Condition::BeyondOwnRange,
        );
        match answers.why.reason {
            Reason::Occluded { .. } => network.tally.coverage.note(Condition::Occluded),
            Reason::Lingering { behind: Some(_), .. } => {
                network.tally.coverage.note(Condition::LingeringBehindAWall);
            }
            _ => {}
        }
        let fault = self
            .fault_in_holding(&answers)
            .or_else(|| self.fault_in_explanation(&answers))
            .or_else(|| self.fault_in_copy(&answers));
        if let Some(fault) = fault {
            panic!("{}: {fault}: {answers:?}", self.place(connection));
        }
    }

    fn fault_in_holding(&self, answers: &Answers) -> Option<&'static str> {
        let &Answers { connection, object, holds, surely_holds, .. } = answers;
        let state = &self.server.clients.state;
        let account = &self.server.clients.peers[&connection].account;
        let delivery = self.server.net.world().config().delivery;
        let is_acked = delivery == Delivery::Acked;

        let should_hold = delivery != Delivery::Off && account.holds(state.reference(object));
        let entity = state.find(object).unwrap();
        let is_torn_off = state.is_torn_off(object, connection);
        // Once its record is dropped, a preplaced object counts as gone for those who were not told.
        let may_lack = !should_hold || entity.may_have_lost_its_record();
        // A tear-off that is lost, and then forbidden, leaves the level's copy where it was.
        let may_hold = should_hold || is_acked && is_torn_off && entity.in_level().is_some();
        if holds && !may_hold || !holds && !may_lack {
            return Some("`holds` does not follow from what was sent");
        }
        // Whether a yes is true shows when the client looks up the references in its messages.
        // A kept copy that was forbidden waits for a spawn, even on a reliable link.
        let may_start_over =
            self.server.net.world().classes().any(|(_, class)| class.keep_when_forbidden);
        let may_be_unsure = holds && (is_acked || is_torn_off || may_start_over);
        (surely_holds != holds && !may_be_unsure).then_some("`surely_holds` contradicts `holds`")
    }

    fn fault_in_explanation(&self, answers: &Answers) -> Option<&'static str> {
        let &Answers { connection, object, holds, is_pending, ref why, .. } = answers;
        let in_scope = self.model.scope(connection).contains(object);
        if why.in_scope != in_scope {
            return Some("`explain` has the wrong scope");
        }
        if why.delivery.is_none() != (self.server.net.world().config().delivery == Delivery::Off) {
            return Some("`explain` must have a status unless delivery is off");
        }
        let status = why.delivery?;
        if status.is_waiting() != is_pending {
            return Some("`explain` and `Stage::Pending` disagree");
        }
        let account = &self.server.clients.peers[&connection].account;
        let was_just_sent = account.was_just_sent(object);
        let fits = match status {
            SendStatus::Sent => was_just_sent,
            // An item that is lost on its own tick is pending again.
            SendStatus::NextTick => true,
            _ if was_just_sent && !account.was_just_resynced() => false,
            SendStatus::Absent => !holds,
            SendStatus::Kept => holds && !in_scope,
            SendStatus::Quiet => in_scope && self.model.scope(connection).tier(object).is_none(),
            SendStatus::UpToDate | SendStatus::Dormant => holds && in_scope,
            SendStatus::Queued { over_budget, .. } => over_budget != account.has_budget_left(),
            _ => true,
        };
        (!fits).then_some("the status does not follow from what was sent")
    }

    /// A client that is said to be up to date has every change up to the last tick.
    fn fault_in_copy(&self, answers: &Answers) -> Option<&'static str> {
        if answers.why.delivery != Some(SendStatus::UpToDate) {
            return None;
        }
        let Server { net, clients: network, .. } = &self.server;
        let entity = network.state.find(answers.object).unwrap();
        let client = &network.peers[&answers.connection].client;
        match client.copy_of(answers.object, entity.in_level()) {
            None => Some("the client lacks the object"),
            Some(copy) => entity
                .stale_field(&copy, answers.why.tier, net.world().tick())
                .map(|_| "the client has a stale field"),
        }
    }
}

impl Answers {
    fn hash(&self, digest: &mut Digest, handles: &Handles) {
        digest.add_list([self.key, self.holds.into(), self.surely_holds.into()]);
        digest.add_variant(&self.why.reason);
        digest.add_list(self.why.reason.other_object().map(|other| handles.key(other)));
        match self.why.reason {
            Reason::InRange(range) | Reason::InMargin(range) | Reason::OutOfRange(range) => {
                digest
                    .add_list([range.distance, range.cull_distance].map(|it| it.to_bits().into()));
            }
            Reason::Lingering { ticks_left, .. } => digest.add(ticks_left),
            _ => {}
        }
        let Some(status) = self.why.delivery else { return };
        digest.add_variant(&status);
        match status {
            SendStatus::NotDue { ticks, .. } => digest.add(ticks.into()),
            SendStatus::Queued { kind, behind, .. } => {
                digest.add_kind(kind);
                digest.add(behind as u64);
            }
            _ => {}
        }
    }
}
