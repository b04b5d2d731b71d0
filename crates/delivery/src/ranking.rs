//! How many items go before one, for explanations.

use std::sync::{Mutex, PoisonError};

use relevancy_index::lanes::LANES;

use crate::row::Place;
use crate::{Backlog, Context, Ledger, queue};

/// The last full ranking, since a tool asks about many objects in a row.
#[derive(Default)]
pub(crate) struct Ranking(Mutex<Option<Box<Ranks>>>);

struct Ranks {
    /// The items that had been taken when it was made.
    taken: usize,
    /// By place.
    ahead: Vec<u32>,
}

impl Ranking {
    #[inline]
    pub(crate) fn forget(&mut self) {
        *self.0.get_mut().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

impl Ledger {
    /// The number of due items that go before one.
    pub(crate) fn count_ahead(&self, cx: &Context<'_>, place: Place) -> usize {
        let mut kept = self.ranking.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|ranks| ranks.taken != self.offer.taken);
        let ranks = kept.get_or_insert_with(|| Box::new(self.rank_all(cx)));
        ranks.ahead.get(place.0 as usize).map_or(0, |&ahead| ahead as usize)
    }

    fn rank_all(&self, cx: &Context<'_>) -> Ranks {
        let mut waits = self.waits.to_vec();
        for entry in self.offer.stack.unbooked() {
            waits[entry.place.wait()].due &= !entry.place.bit();
        }
        let mut ahead = vec![0; waits.len() * LANES];
        let (rows, last_sent) = (&self.rows, &*self.last_sent);
        let backlog = Backlog { waits: &mut waits, rows, last_sent, now: cx.clock.now() };
        for (place, number) in queue::in_order(cx, backlog).zip(0..) {
            ahead[place.0 as usize] = number;
        }
        Ranks { taken: self.offer.taken, ahead }
    }
}
