//! A herd that scatters and gathers, so that the grid's cells widen and narrow under it.
//!
//! Cells widen once a layer of the grid has 512 of them and they are nearly empty. They narrow as
//! soon as a crowded layer gains a page, which can be halfway through a tick's placing. An object
//! that is placed before and after that moment changes page twice on one tick.

use relevancy::{Object, ObjectId, View};

use super::network::Network;
use super::population::any_local_class;
use crate::choose::Choose;
use crate::server::Server;

const MEMBERS: usize = 750;
const MEMBERS_IN_A_ROW: usize = 30;
const LATECOMERS: usize = 120;
const SCOUTS: usize = 5;
/// No town is in this space, so the herd has the grid's layers there to itself.
const WILDS: u32 = 9;

#[derive(Clone, Copy)]
enum Move {
    /// Each member goes to a cell of its own, and the latecomers go back to town.
    Scatter,
    /// The members meet on one spot, which leaves one wide cell with many pages.
    Gather,
    /// The latecomers join them. Each is placed once for its new space and once for its position.
    Crowd,
}

pub(super) struct Herd {
    members: Vec<ObjectId>,
    latecomers: Vec<ObjectId>,
    /// The distance between scattered members. No cell of the usual width is wider.
    spacing: f32,
    meeting_point: [f32; 3],
    next_move: Move,
    /// The calls of `advance` until that move.
    pause: u32,
}

impl Herd {
    pub(super) fn new(server: &mut Server<Network>) -> Self {
        let class = any_local_class(server);
        let settings = server.net.world().class(class).unwrap();
        let spacing = 4.0 * (settings.cull_distance + settings.leave_margin);
        let meeting_point = server.terrain.on_the_ground(-20.3 * spacing, -20.3 * spacing);
        let mut spawn = |count: usize, space: u32| {
            let mut herd = Vec::new();
            for _ in 0..count {
                let position = server.terrain.anywhere(&mut server.rng);
                let object = Object::new(class).at(position).space(space);
                server.call(|server| server.add_object(object).map(|id| herd.push(id)));
            }
            herd
        };
        let members = spawn(MEMBERS, WILDS);
        let latecomers = spawn(LATECOMERS, 0);
        Self { members, latecomers, spacing, meeting_point, next_move: Move::Scatter, pause: 0 }
    }

    /// Makes the herd's calls for one tick.
    pub(super) fn advance(&mut self, server: &mut Server<Network>) {
        if self.pause > 0 {
            self.pause -= 1;
            return;
        }
        self.pause = server.rng.u32(..3);
        self.next_move = match self.next_move {
            Move::Scatter => {
                self.send_scouts(server);
                self.scatter(server);
                // The cells widen on the tick after the one that finds them nearly empty.
                self.pause += 1;
                Move::Gather
            }
            Move::Gather => {
                let moves = Vec::from_iter(self.members.iter().map(|&it| (it, self.meeting_point)));
                server.call(|server| server.set_positions(&moves));
                // A stray member would soon make the cells narrow, before the latecomers could.
                self.pause = 0;
                Move::Crowd
            }
            Move::Crowd => {
                for &object in &self.latecomers {
                    server.call(|server| server.teleport_to(object, WILDS, self.meeting_point));
                }
                Move::Scatter
            }
        };
    }

    fn scatter(&self, server: &mut Server<Network>) {
        let spot = |number: usize| {
            let column = (number % MEMBERS_IN_A_ROW) as f32;
            let row = (number / MEMBERS_IN_A_ROW) as f32;
            server.terrain.on_the_ground(column * self.spacing, row * self.spacing)
        };
        let moves = Vec::from_iter(self.members.iter().enumerate().map(|(n, &it)| (it, spot(n))));
        server.call(|server| server.set_positions(&moves));
        for &object in &self.latecomers {
            let position = server.terrain.anywhere(&mut server.rng);
            server.call(|server| server.teleport_to(object, 0, position));
        }
    }

    /// Gives some connections a second view in the wilds. The widest sees the whole herd, and so
    /// has a row for each of its pages.
    fn send_scouts(&self, server: &mut Server<Network>) {
        for _ in 0..SCOUTS {
            let scout = server.any_connection();
            let scale = server.rng.pick(&[1.0, 150.0, 1e4, 1e4]);
            let view = View::at(self.meeting_point).space(WILDS).scale(scale);
            let budget = server.rng.pick(&[None, None, Some(500)]);
            server.call(|server| server.net.set_view_slot(scout, 2, Some(view)));
            server.call(|server| server.net.set_budget(scout, budget));
        }
    }
}
