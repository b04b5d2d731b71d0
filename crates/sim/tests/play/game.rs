//! A random live game that makes every call, and uses its outboxes in every way.

use std::collections::BTreeMap;
use std::sync::Mutex;

use fastrand::Rng;
use relevancy::{
    Acks, Audience, BudgetControl, ClassConfig, Config, ConnectionId, Delivery, DriverKind,
    Geometry, Group, GroupId, GroupKind, IrisControl, Item, Object, ObjectId, Occluder, OccluderId,
    Order, Outbox, PacketId, RepGraphControl, Replicator, Shape, View,
};
use relevancy_core::internal::ReplicatorInternals;

const CONFIG: &str = r#"(
    budget: 150, ack_timeout: 6, destruction_distance: 80, threads: 2,
    occlusion: (look_ahead: 1, view_speed: 60, view_climb: 0),
    classes: {
        "Pawn": (cull_distance: 60, linger: 2, leave_margin: 5),
        "Chest": (cull_distance: 90, mobility: Dormancy, dormancy: Dormant, on_leave: KeepIfDormant),
        "Sun": (cull_distance: inf, period: 2),
        "Bag": (relevance: OwnerOnly),
        "Part": (relevance: Manual),
        "Mech": (
            extends: "Pawn", radius: 4, own_range: true, reveals_carrier: true, linger_updates: false,
            cap_weight: inf, tiers: [(beyond: 15), (beyond: 40, period: 2)],
            occluded: (radius: 1, below: 0, above: 2, speed: 60, climb: 0),
        ),
    },
    iris: (hysteresis: (throttle: 1)),
    repgraph: (classes: {"Pawn": (fast_shared: true)}),
)"#;

/// For each connection's index: what entered, what left and what was sent, by index.
pub(crate) type Output = BTreeMap<usize, (Vec<usize>, Vec<usize>, Vec<String>)>;

pub(crate) fn describe(item: &Item, bytes: u32) -> String {
    format!("{:?} {} {:?} {} {bytes}", item.kind, item.object.index(), item.role, item.tier)
}

pub(crate) struct Game {
    pub(crate) net: Replicator,
    rng: Rng,
    objects: Vec<ObjectId>,
    connections: Vec<ConnectionId>,
    groups: Vec<GroupId>,
    packets: Vec<(ConnectionId, PacketId)>,
}

/// One of the latest handles, which may be stale.
fn pick<T: Copy>(rng: &mut Rng, all: &[T], latest: usize, stale: T) -> T {
    rng.choice(&all[all.len().saturating_sub(latest)..]).copied().unwrap_or(stale)
}

impl Game {
    pub(crate) fn new(seed: u64, driver: DriverKind, delivery: Delivery) -> Self {
        let mut config = Config::from_ron(CONFIG).unwrap();
        (config.driver, config.delivery) = (Some(driver), delivery);
        let mut net = Replicator::new(&config).unwrap();
        net.stress();
        let (objects, connections, groups, packets) = Default::default();
        let rng = Rng::with_seed(seed);
        Self { net, rng, objects, connections, groups, packets }
    }

    /// Makes calls, ticks and sends. With `interleave`, there are calls between the sends.
    pub(crate) fn frame(&mut self, interleave: bool) -> Output {
        (0..30).for_each(|_| self.call());
        self.net.tick();
        let mut output = Output::new();
        for changes in self.net.changes().filter(|it| it.entered.len() + it.left.len() > 0) {
            let [entered, left] = [changes.entered, changes.left]
                .map(|events| events.iter().map(|event| event.object.index()).collect());
            output.insert(changes.connection.index(), (entered, left, Vec::new()));
        }
        self.send(&mut output);
        if interleave {
            (0..4).for_each(|_| self.update());
            self.send(&mut output);
        }
        output
    }

    fn send(&mut self, output: &mut Output) {
        let (seed, shared) = (self.rng.u64(..), Mutex::new((output, &mut self.packets)));
        self.net.for_each_outbox(|mut outbox| {
            let connection = outbox.connection();
            let mut rng = Rng::with_seed(seed ^ connection.index() as u64);
            let (sent, closed) = use_outbox(&mut outbox, &mut rng);
            let (output, packets) = &mut *shared.lock().unwrap();
            packets.extend(closed.into_iter().map(|packet| (connection, packet)));
            if !sent.is_empty() {
                output.entry(connection.index()).or_default().2.extend(sent);
            }
        });
        self.packets.sort_by_key(|(connection, packet)| (connection.index(), *packet));
    }

    fn object(&mut self) -> ObjectId {
        pick(&mut self.rng, &self.objects, 40, ObjectId::from_bits(0))
    }

    fn connection(&mut self) -> ConnectionId {
        pick(&mut self.rng, &self.connections, 6, ConnectionId::from_bits(0))
    }

    fn position(&mut self) -> [f32; 3] {
        [self.rng.f32() * 150.0, self.rng.f32() * 150.0, self.rng.f32()]
    }

    fn call(&mut self) {
        match self.rng.u8(..14) {
            0 | 1 => self.spawn(),
            2 => self.client_call(),
            3 => self.group_call(),
            4..7 => self.rule_call(),
            7 => self.gameplay_call(),
            8 => self.occluder_call(),
            _ => self.update(),
        }
    }

    fn spawn(&mut self) {
        let class =
            self.rng.choice(["Pawn", "Pawn", "Mech", "Chest", "Sun", "Bag", "Part", "Late"]);
        let class = class.unwrap();
        if self.net.class(class).is_err() {
            let settings = ClassConfig::new().extends("Pawn").cull_distance(75.0);
            self.net.add_class(class, settings).unwrap();
        }
        // Keys repeat, so that some cannot serve as names.
        let new = Object::new(self.net.class(class).unwrap()).key(self.rng.u64(..60));
        let new = match self.rng.u8(..7) {
            0 => new.parent(self.object()),
            1 => new.at(self.position()).owner(self.connection()),
            2 => new.at(self.position()).preplaced(),
            3 => new.at(self.position()).cull_distance(33.3).dormant(self.rng.bool()).space(1),
            _ => new.at(self.position()),
        };
        self.objects.extend(self.net.spawn(new));
    }

    fn client_call(&mut self) {
        let (connection, target, at) = (self.connection(), self.object(), self.position());
        let (net, rng) = (&mut self.net, &mut self.rng);
        let fancy = View::at(at).facing([1.0, 0.5, 0.0]).fov(70.0).scale(1.5).target(target);
        let mut keep = |id| self.connections.push(id);
        let _ = match rng.u8(..20) {
            0..3 => net.connect().map(&mut keep),
            3 => net.connect_child(connection).map(&mut keep),
            4 => net.connect_replay().map(&mut keep),
            5 => net.disconnect(connection),
            6 => net.set_cap(connection, rng.bool().then_some(5)),
            7 => net.set_budget(connection, rng.bool().then_some(60)),
            8 => net.resync(connection),
            9..12 => {
                net.set_view_slot(connection, 2, rng.bool().then(|| fancy.space(rng.u32(..2))))
            }
            _ => net.set_view(connection, View::at(at)),
        };
    }

    fn group_call(&mut self) {
        let (object, connection, on) = (self.object(), self.connection(), self.rng.bool());
        let (net, rng) = (&mut self.net, &mut self.rng);
        let group = pick(rng, &self.groups, 4, GroupId::from_bits(0));
        let kind = rng.choice([GroupKind::Exclusion, GroupKind::Room, GroupKind::Inclusion]);
        let _ = match rng.u8(..16) {
            0 | 1 => net
                .create_group(Group::new(kind).allow_by_default(on))
                .map(|id| self.groups.push(id)),
            2 => net.destroy_group(group),
            3 => net.clear_group(group),
            4 => net.set_group_kind(group, kind.filter(|_| on)),
            5 => net.set_group_default(group, on),
            6 => net.allow_all(group, on),
            7 => net.drop_destruction_records(on.then_some(group)),
            8 => net.remove_from_group(group, object),
            9 | 10 => net.allow(group, connection, on),
            _ => net.add_to_group(group, object),
        };
    }

    fn rule_call(&mut self) {
        let (object, other, connection) = (self.object(), self.object(), self.connection());
        let (net, rng) = (&mut self.net, &mut self.rng);
        let (on, set) = (rng.bool(), vec![connection]);
        let audiences = [Audience::Only(set.clone()), Audience::Except(set), Audience::Owner];
        let _ = match rng.u8(..25) {
            0 => net.destroy(object),
            1 => net.tear_off(object),
            2 => net.tear_off_for(object, connection),
            3 => net.set_space(object, on.into()),
            4 => net.set_owner(object, on.then_some(connection)),
            5 => net.set_role_swap(object, on),
            6 => net.set_audience(object, rng.choice(audiences).filter(|_| on).unwrap_or_default()),
            7 => net.set_cull_distance(object, on.then_some(f32::INFINITY)),
            8 => net.set_cull_distance_for(object, connection, on.then_some(20.1)),
            9 => net.attach(object, other),
            10 => net.detach(object),
            11 => net.add_dependency(object, other, if on { Order::Before } else { Order::After }),
            12 => {
                let link = net.world().object(object).ok().and_then(|it| it.dependencies().next());
                net.remove_dependency(object, link.map_or(other, |link| link.0))
            }
            13 => net.set_priority(object, on.then(|| rng.u8(..4).into())),
            14 => net.set_period(object, on.then_some(3)),
            15 => net.set_period_for(object, connection, on.then_some(4)),
            16 => net.set_dormant(object, on),
            17 => net.set_dormant_for(object, connection, on),
            18 => net.set_filters(object, &["FilterOut"]),
            19 => net.set_route(object, &[]),
            20 => net.set_linger(object, on.then_some(5)),
            21 => net.set_bias(object, on.then_some(-0.3)),
            22 => net.set_fast_shared(object, on),
            23 => {
                net.set_cull(!rng.u8(..).is_multiple_of(4));
                Ok(())
            }
            _ => net.flush(object),
        };
    }

    fn gameplay_call(&mut self) {
        let (object, connection, player) = (self.object(), self.connection(), self.connection());
        let view = View::at(self.position()).facing([0.0, 1.0, 0.0]);
        let (net, rng) = (&mut self.net, &mut self.rng);
        let (on, group) = (rng.bool(), pick(rng, &self.groups, 4, GroupId::from_bits(0)));
        let shape = if rng.bool() {
            Shape::Cone { degrees: 100.5 }
        } else {
            Shape::Box { half_extents: [40.0, 30.5, 9.0] }
        };
        let _ = match rng.u8(..9) {
            0 => net.emit(object, rng.u32(1..4)),
            1 => net.set_radius(object, on.then_some(12.5)),
            2 => net.mark_dirty_at_tier(object, rng.u8(..3)),
            3 => net.set_view(connection, view.shape(shape)),
            4 => net.set_group_tier(group, rng.u8(..4)),
            5 => net.set_group_view(group, 1, on.then_some(view.shape(shape))),
            6 => net.spectate(connection, on.then_some(player)),
            7 => net.set_budget_control(connection, on.then_some(BudgetControl::new(30, 120))),
            _ => net.outbox(connection).map(|mut outbox| outbox.charge(70)),
        };
    }

    fn occluder_call(&mut self) {
        let (connection, [a, b, c]) = (self.connection(), [(); 3].map(|()| self.position()));
        let (net, rng) = (&mut self.net, &mut self.rng);
        let all = Vec::from_iter(net.world().occluders().map(|it| it.id()));
        let (on, old) = (rng.bool(), pick(rng, &all, 9, OccluderId::from_bits(0)));
        let blocked = (0..6).map(|_| rng.bool()).collect();
        let forms = [
            Geometry::Walls(vec![[a[0], a[1], b[0], b[1]], [b[0], b[1], c[0], c[1]]]),
            Geometry::Tiles { origin: [a[0], a[1]], size: 12.1, width: 3, blocked },
            Geometry::Box { min: a.map(|it| it - 9.0), max: a.map(|it| it + 9.0) },
            Geometry::Mesh { vertices: vec![a, b, c], triangles: vec![[0, 2, 1]] },
        ];
        let new = Occluder::new(rng.choice(forms).unwrap()).soft(on).space(rng.u32(..5) / 4);
        let _ = match rng.u8(..5) {
            0 => net.add_occluder(new).map(drop),
            1 => net.add_occluder(new.name(format!("#{}", rng.u8(..20)))).map(drop),
            2 => net.remove_occluder(old),
            3 => net.set_occluder_enabled(old, on),
            _ => net.set_look_ahead(connection, on.then_some(3)),
        };
    }

    fn update(&mut self) {
        let (object, at) = (self.object(), self.position());
        let (net, rng) = (&mut self.net, &mut self.rng);
        let packet = rng.choice(0..self.packets.len()).filter(|_| rng.bool());
        let _ = match (packet.map(|at| self.packets.remove(at)), rng.u8(..6)) {
            (Some((connection, packet)), 0) => net.lost(connection, packet),
            (Some((connection, packet)), 1 | 2) => net.ack(connection, packet),
            (Some((connection, packet)), _) => {
                net.receive_acks(connection, Acks { latest: packet.wire(), earlier: rng.u32(..) })
            }
            (None, 0) => net.force_update(object),
            (None, 1) => net.recipients(object).map(drop),
            (None, 2) => net.mark_dirty(object),
            (None, _) => net.set_position(object, at),
        };
    }
}

fn use_outbox(outbox: &mut Outbox<'_>, rng: &mut Rng) -> (Vec<String>, Vec<PacketId>) {
    let (mut sent, mut closed) = (Vec::new(), Vec::new());
    while let Some(item) = outbox.next_item() {
        match rng.u32(..30) {
            0 => break,
            1 | 2 => outbox.skip(),
            3 | 4 => closed.extend(outbox.close_packet()),
            5 => outbox.charge(9),
            bytes => {
                outbox.sent(bytes as usize);
                sent.push(describe(&item, bytes));
            }
        }
    }
    if rng.u8(..4) > 0 {
        closed.extend(outbox.close_packet());
    }
    (sent, closed)
}
