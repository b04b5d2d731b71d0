//! Looks for the signs that a world is as large as it is meant to be.
//!
//! Pages are private, but an object's lane in its page can be read, and that tells enough.

use relevancy::iris::LANES;
use relevancy::{ObjectId, Replicator};

use crate::{Condition, Coverage, Map};

#[derive(Clone, Copy)]
struct Sighting {
    position: Option<[f32; 3]>,
    space: u32,
    lane: usize,
}

#[derive(Default)]
pub(super) struct Survey {
    last_tick: Map<ObjectId, Sighting>,
}

impl Survey {
    /// Looks at the world just after a tick.
    pub(super) fn look(&mut self, net: &Replicator, coverage: &mut Coverage) {
        let sightings = net.world().objects().map(|object| {
            let sighting = Sighting {
                position: object.position(),
                space: object.space(),
                lane: object.lane(),
            };
            (object.id(), sighting)
        });
        let sightings = Map::from_iter(sightings);
        let clients = net.stats().connections;
        coverage.note_if(sightings.len() >= 3000 && clients.len() >= 100, Condition::LargeWorld);

        let in_last_lane = sightings.values().filter(|it| it.lane == LANES - 1).count();
        coverage.note_if(in_last_lane >= 10, Condition::FullPages);

        let repacked = sightings.iter().filter(|(object, now)| {
            self.last_tick.get(object).is_some_and(|then| {
                (then.position, then.space) == (now.position, now.space) && then.lane != now.lane
            })
        });
        coverage.note_if(repacked.count() >= 200, Condition::Repacking);

        for client in clients {
            coverage.note_if(client.pending > 256, Condition::LongBacklog);
            // Objects that have the same lane are in different pages.
            let scope = net.scope(client.connection).unwrap();
            let in_first_lane = scope.filter(|object| sightings[object].lane == 0).count();
            coverage.note_if(in_first_lane > 256, Condition::ManyPages);
        }
        self.last_tick = sightings;
    }
}
