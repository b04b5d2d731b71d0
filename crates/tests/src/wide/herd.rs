//! A herd that scatters and gathers, so that the grid merges and splits its cells.
//!
//! A scattered herd leaves cells nearly empty, and they are merged. In camps it fills cells almost to
//! the point where they split, and the latecomers take them past it. Those then change page twice on
//! one tick. All on one spot, the herd is a crowd whose cell gets a wide overhang.

use relevancy::{Group, GroupId, GroupKind, Object, ObjectId, View};

use super::network::Network;
use super::population::any_local_class;
use crate::choose::Choose;
use crate::server::Server;

const MEMBERS: usize = 750;
const MEMBERS_IN_A_ROW: usize = 30;
const LATECOMERS: usize = 120;
const CAMPS: usize = 8;
const SCOUTS: usize = 5;
/// Each is in a space of its own, and so in a page of its own.
const BEACONS: u32 = 300;
/// No town is in this space, so the herd has the grid's layers there to itself.
const WILDS: u32 = 9;

#[derive(Clone, Copy)]
enum Move {
    /// Each member goes to a cell of its own, and the latecomers go back to town.
    Scatter,
    /// The members meet in a few camps.
    Camp,
    /// The latecomers join them.
    Reinforce,
    /// The members meet on one spot.
    Gather,
}

pub(super) struct Herd {
    members: Vec<ObjectId>,
    latecomers: Vec<ObjectId>,
    /// The inclusion group of the beacons, if it could be made.
    beacons: Option<GroupId>,
    /// The distance between scattered members. No cell of a new layer is wider.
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
        let spacing = 16.0 * (settings.cull_distance + settings.leave_margin);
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
        let beacons = server.add_group(Group::new(GroupKind::Inclusion)).ok();
        for space in 100..100 + BEACONS {
            let beacon = Object::new(class).at(meeting_point).space(space);
            server.call(|server| {
                let beacon = server.add_object(beacon)?;
                beacons.map_or(Ok(()), |group| server.net.add_to_group(group, beacon))
            });
        }
        Self {
            members,
            latecomers,
            beacons,
            spacing,
            meeting_point,
            next_move: Move::Scatter,
            pause: 0,
        }
    }

    /// Makes the herd's calls for one tick.
    pub(super) fn advance(&mut self, server: &mut Server<Network>) {
        if self.pause > 0 {
            self.pause -= 1;
            return;
        }
        self.pause = server.rng.u32(..2);
        self.next_move = match self.next_move {
            Move::Scatter => {
                self.send_scouts(server);
                self.scatter(server);
                // A cell is merged on the tick after the one that leaves it nearly empty.
                self.pause += 1;
                Move::Camp
            }
            Move::Camp => {
                let members = self.members.iter().enumerate();
                let moves = Vec::from_iter(members.map(|(n, &it)| (it, self.camp(server, n))));
                server.call(|server| server.set_positions(&moves));
                self.pause = 0;
                Move::Reinforce
            }
            Move::Reinforce => {
                for (number, &object) in self.latecomers.iter().enumerate() {
                    let camp = self.camp(server, number);
                    server.call(|server| server.teleport_to(object, WILDS, camp));
                }
                Move::Gather
            }
            Move::Gather => {
                let moves = Vec::from_iter(self.members.iter().map(|&it| (it, self.meeting_point)));
                server.call(|server| server.set_positions(&moves));
                Move::Scatter
            }
        };
    }

    /// The camp of the member or the latecomer with a number.
    fn camp(&self, server: &Server<Network>, number: usize) -> [f32; 3] {
        server
            .terrain
            .on_the_ground((number % CAMPS) as f32 * 3.0 * self.spacing, -9.0 * self.spacing)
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

    /// Gives some connections a second view in the wilds. The widest sees the whole herd. With
    /// the beacons, each has more rows than a table scans.
    fn send_scouts(&self, server: &mut Server<Network>) {
        for _ in 0..SCOUTS {
            let scout = server.any_connection();
            let scale = server.rng.pick(&[1.0, 150.0, 1e4, 1e4]);
            let view = View::at(self.meeting_point).space(WILDS).scale(scale);
            let budget = server.rng.pick(&[None, None, Some(500)]);
            server.call(|server| server.net.set_view_slot(scout, 2, Some(view)));
            server.call(|server| server.net.set_budget(scout, budget));
            server.call(|server| server.net.set_budget_control(scout, None));
            if let Some(beacons) = self.beacons {
                server.call(|server| server.net.allow(beacons, scout, true));
            }
        }
    }
}
