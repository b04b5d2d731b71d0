//! The other ways to move an object.

use relevancy::{Error, ObjectId};

use crate::choose::Choose;
use crate::server::Server;
use crate::wide::network::Network;
use crate::{Condition, Map};

impl Server<Network> {
    /// Calls `set_positions`, which must refuse just the bad entries and apply the others in order.
    pub(crate) fn set_positions(&mut self, moves: &[(ObjectId, [f32; 3])]) -> Result<(), Error> {
        let (good, bad): (Vec<_>, Vec<_>) =
            moves.iter().copied().partition(|&(object, position)| self.can_move(object, position));
        let refused = self.net.set_positions(moves.iter().copied());
        let refused = Vec::from_iter(refused.into_iter().map(|(object, _)| object));
        assert_eq!(refused, Vec::from_iter(bad.iter().map(|&(object, _)| object)));
        let is_mixed = !good.is_empty() && !bad.is_empty();
        self.clients.tally.coverage.note_if(is_mixed, Condition::BulkMove);
        for (object, last_position) in Map::from_iter(good) {
            assert_eq!(self.read(object).position(), Some(last_position));
        }
        Ok(())
    }

    /// Gives each of some objects its next position, in one call.
    pub(crate) fn move_together(&mut self, objects: &[ObjectId]) -> Result<(), Error> {
        let moves = Vec::from_iter(objects.iter().map(|&it| (it, self.next_position(it))));
        self.set_positions(&moves)
    }

    pub(crate) fn teleport_to(
        &mut self,
        object: ObjectId,
        space: u32,
        position: [f32; 3],
    ) -> Result<(), Error> {
        self.net.set_space(object, space)?;
        self.net.set_position(object, position).unwrap();
        let read = self.read(object);
        assert_eq!((read.space(), read.position()), (space, Some(position)));
        Ok(())
    }

    pub(super) fn move_several(&mut self) -> Result<(), Error> {
        let objects = Vec::from_iter((0..self.rng.u8(..10)).map(|_| self.any_object()));
        self.move_together(&objects)
    }

    /// Moves an object far away, and then on or back, before a tick has seen it there.
    pub(super) fn move_twice(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let start = self.net.world().object(object)?.position();
        self.net.set_position(object, self.terrain.anywhere(&mut self.rng))?;
        let end = match start {
            Some(start) if self.rng.bool() => start,
            _ => self.terrain.anywhere(&mut self.rng),
        };
        self.net.set_position(object, end).unwrap();
        assert_eq!(self.read(object).position(), Some(end));
        Ok(())
    }

    pub(super) fn teleport(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let space = self.rng.pick(&[0, 0, 0, 1, 2]);
        let position = self.terrain.anywhere(&mut self.rng);
        self.teleport_to(object, space, position)
    }

    /// Marks an object dirty, and keeps its new position until the tick asks for it.
    pub(super) fn move_on_the_tick(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let position = self.next_position(object);
        self.net.mark_dirty(object)?;
        self.clients.next_tick.positions.insert(object, position);
        Ok(())
    }

    pub(super) fn tick_with_positions(&mut self, positions: &Map<ObjectId, [f32; 3]>) {
        let refused = self.net.tick_with_positions(|object| {
            assert_eq!(object.parent(), None, "the position of the subobject {object:?} was asked");
            positions.get(&object.id()).copied()
        });
        let mut invalid = Vec::new();
        for (&object, &position) in positions {
            if self.can_move(object, position) {
                assert_eq!(self.read(object).position(), Some(position));
                self.clients.tally.coverage.note(Condition::PulledPosition);
            } else if self.is_live_root(object) {
                invalid.push(object);
            }
        }
        let mut refused = Vec::from_iter(refused.into_iter().map(|(object, _)| object));
        refused.sort_unstable();
        invalid.sort_unstable();
        assert_eq!(refused, invalid, "what `tick_with_positions` refused");
    }

    fn can_move(&self, object: ObjectId, position: [f32; 3]) -> bool {
        self.is_live_root(object) && position.into_iter().all(f32::is_finite)
    }

    fn is_live_root(&self, object: ObjectId) -> bool {
        self.net.world().object(object).is_ok_and(|object| object.parent().is_none())
    }
}
