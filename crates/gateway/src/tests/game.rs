//! A random game that makes each call both on a cluster and on one replicator, the *truth*.

use std::collections::{BTreeMap, BTreeSet};

use relevancy::{
    ConnectionId, GroupId, GroupKind, ObjectId, ObjectRef, Order, Relevance, Replicator, View,
};

use super::cluster::Cluster;
use crate::{Audience, Error, GlobalId, Object, PlayerId, Server, ServerId};

const CLASSES: [&str; 11] =
    ["Pawn", "Pawn", "Pawn", "Mate", "Mate", "Ring", "Chest", "Tower", "Score", "Mail", "Quest"];
const KINDS: [GroupKind; 3] = [GroupKind::Exclusion, GroupKind::Room, GroupKind::Inclusion];
const PLAYERS: u64 = 5;
const GROUPS: usize = 6;

pub(super) struct Game {
    pub(super) cluster: Cluster,
    truth: Replicator,
    players: BTreeMap<PlayerId, ConnectionId>,
    groups: Vec<GroupId>,
    objects: BTreeMap<GlobalId, ObjectId>,
    /// The number of each object's state. No two states have one number.
    versions: BTreeMap<GlobalId, u32>,
    next_version: u32,
    next_id: u64,
    /// Each state that a player was allowed at the end of some tick.
    allowed: BTreeSet<(PlayerId, u32)>,
    random: fastrand::Rng,
    pub(super) counts: Counts,
}

/// What has been exercised.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    pub(super) items: u64,
    pub(super) tear_offs: u64,
    pub(super) hand_overs: u64,
    pub(super) restarts: u64,
    pub(super) pairs_in_scope: u64,
}

impl Game {
    pub(super) fn new(seed: u64) -> Self {
        let driver = ["driver: Iris", "driver: RepGraph", "driver: Legacy"][seed as usize % 3];
        let cluster = Cluster::with(seed, driver, 3, 2);
        let mut game = Self {
            truth: Replicator::new(&cluster.config).unwrap(),
            cluster,
            players: BTreeMap::new(),
            groups: Vec::new(),
            objects: BTreeMap::new(),
            versions: BTreeMap::new(),
            next_version: 0,
            next_id: 0,
            allowed: BTreeSet::new(),
            random: fastrand::Rng::with_seed(seed),
            counts: Counts::default(),
        };
        for player in (0..PLAYERS).map(PlayerId) {
            game.players.insert(player, game.truth.connect().unwrap());
            game.reconnect(player);
        }
        for at in 0..GROUPS {
            let group = game.create_group(at);
            game.groups.push(group);
        }
        for _ in 0..30 {
            game.spawn();
        }
        game
    }

    /// Makes some calls, ticks, and checks every item.
    pub(super) fn step(&mut self, calls: usize) {
        (0..calls).for_each(|_| self.call());
        if calls > 0 && self.random.u32(..4) == 0 {
            self.emit();
        }
        self.truth.tick();
        for id in self.ids() {
            self.note_allowed(id, true);
        }
        self.cluster.run(1);
        self.check_items();
    }

    /// As `step`, for gateways that are being told lies.
    pub(super) fn step_with_gateways_unchecked(&mut self) {
        (0..6).for_each(|_| self.call());
        self.emit();
        self.truth.tick();
        self.cluster.run(1);
    }

    fn call(&mut self) {
        let player = self.player();
        let group = self.random.usize(..GROUPS);
        match self.random.u32(..400) {
            0..20 => {
                self.spawn();
            }
            20..40 => self.move_view(player),
            40..42 => self.reconnect(player),
            42..72 => {
                let allow = self.random.bool();
                self.truth.allow(self.groups[group], self.players[&player], allow).unwrap();
                self.on_all_servers(|server| server.allow(&name(group), player, allow));
            }
            72..76 => {
                let allow = self.random.bool();
                self.truth.set_group_default(self.groups[group], allow).unwrap();
                self.on_all_servers(|server| server.set_group_default(&name(group), allow));
            }
            76..79 if self.is_all_at_rest() => {
                self.truth.destroy_group(self.groups[group]).unwrap();
                self.on_all_servers(|server| server.destroy_group(&name(group)));
                self.groups[group] = self.create_group(group);
            }
            79..81 if self.is_all_at_rest() => self.restart_server(),
            _ => {
                if let Some((id, at)) = self.pick(None) {
                    self.call_on(id, at, player, group);
                }
            }
        }
    }

    fn call_on(&mut self, id: GlobalId, at: usize, player: PlayerId, group: usize) {
        let own = self.objects[&id];
        let (other, _) = self.pick(Some(at)).unwrap();
        let other_handle = self.objects[&other];
        let position = self.position_near(self.truth.world().object(own).unwrap().position());
        let audience = self.audience();
        let true_audience = self.true_audience(&audience);
        let owner = self.random.bool().then_some(player);
        let distance = [None, Some(150.0), Some(490.0), Some(900.0)][self.random.usize(..4)];
        let (flag, space) = (self.random.bool(), self.random.u32(..5) / 4);
        let (truth, server) = (&mut self.truth, &mut self.cluster.servers[at]);

        let (expected, outcome) = match self.random.u32(..100) {
            0..30 => (truth.set_position(own, position), server.set_position(id, position)),
            30..45 => return self.change_state(id, at),
            45..52 => (truth.set_audience(own, true_audience), server.set_audience(id, audience)),
            52..57 => (
                truth.set_owner(own, owner.map(|owner| self.players[&owner])),
                server.set_owner(id, owner),
            ),
            57..61 => {
                (truth.add_to_group(self.groups[group], own), server.add_to_group(&name(group), id))
            }
            61..69 => (
                truth.remove_from_group(self.groups[group], own),
                server.remove_from_group(&name(group), id),
            ),
            69..72 => (truth.attach(own, other_handle), server.attach(id, other)),
            72..77 => (truth.detach(own), server.detach(id)),
            77..79 => (
                truth.add_dependency(own, other_handle, Order::After),
                server.add_dependency(id, other, Order::After),
            ),
            79..83 => {
                (truth.remove_dependency(own, other_handle), server.remove_dependency(id, other))
            }
            83..85 => {
                (truth.set_cull_distance(own, distance), server.set_cull_distance(id, distance))
            }
            85..87 => (truth.set_space(own, space), server.set_space(id, space)),
            87..89 => (truth.set_dormant(own, flag), server.set_dormant(id, flag)),
            89..94 => (truth.destroy(own), server.destroy(id)),
            _ => {
                let to = ServerId((at as u32 + self.random.u32(1..3)) % 3);
                server.hand_over(id, to, &[]).unwrap();
                self.counts.hand_overs += 1;
                return;
            }
        };
        // A server lets a call pass that would change nothing, such as detaching a subobject.
        assert!(outcome.is_ok() || expected.is_err(), "{outcome:?}");
        self.forget_ended();
        // Each new rule has a secret to keep.
        if self.objects.contains_key(&id) && self.random.bool() {
            self.change_state(id, at);
        }
    }

    fn spawn(&mut self) -> (GlobalId, usize) {
        // An id that is free is sometimes used again, on any server.
        let reused = GlobalId(self.random.u64(..=self.next_id));
        self.next_id += 1;
        let id = if self.objects.contains_key(&reused) { GlobalId(self.next_id) } else { reused };
        let class = CLASSES[self.random.usize(..CLASSES.len())];
        let mut object = Object::new(class);
        let mut true_object = relevancy::Object::new(self.truth.class(class).unwrap()).key(id.0);
        let mut at = self.random.usize(..3);
        if let Some((parent, home)) = self.pick(None).filter(|_| self.random.u32(..4) == 0) {
            at = home;
            object = object.parent(parent);
            true_object = true_object.parent(self.objects[&parent]);
        } else if self.random.u32(..8) != 0 {
            let position = self.position_near(None);
            object = object.at(position);
            true_object = true_object.at(position);
        }
        self.cluster.servers[at].spawn(id, object).unwrap();
        self.objects.insert(id, self.truth.spawn(true_object).unwrap());
        self.change_state(id, at);
        (id, at)
    }

    fn change_state(&mut self, id: GlobalId, at: usize) {
        self.next_version += 1;
        self.versions.insert(id, self.next_version);
        set_version(&mut self.cluster.servers[at], id, self.next_version);
    }

    /// It is the last call of a tick, so that what is allowed can be read just before it.
    fn emit(&mut self) {
        let Some((mut id, mut at)) = self.pick(None) else { return };
        let is_new = self.random.bool();
        if is_new {
            let carrier = id;
            (id, at) = self.spawn();
            if self.cluster.servers[at].attach(id, carrier).is_ok() {
                self.truth.attach(self.objects[&id], self.objects[&carrier]).unwrap();
            }
        }
        self.change_state(id, at);
        // A client that has an object in scope gets its end by its own rules, and not its carrier's.
        let asks_carriers = is_new && id.0 == self.next_id;
        let mut ending = vec![self.objects[&id]];
        while let Some(object) = ending.pop() {
            let object = self.truth.world().object(object).unwrap();
            ending.extend(object.subobjects());
            self.note_allowed(GlobalId(object.key()), asks_carriers);
        }
        let (own, server) = (self.objects[&id], &mut self.cluster.servers[at]);
        if self.random.bool() { server.emit(id, 5) } else { server.tear_off(id) }.unwrap();
        self.truth.destroy(own).unwrap();
        self.forget_ended();
    }

    /// Replaces a server by one that restores all that it had.
    fn restart_server(&mut self) {
        let at = self.random.usize(..3);
        let mut ids = self.ids();
        ids.retain(|&id| self.cluster.servers[at].contains(id));
        let mut server = self.cluster.start_server(at);
        let world = self.truth.world();
        for group in world.groups() {
            server.create_group(group.name(), group.kind().unwrap()).unwrap();
            server.set_group_default(group.name(), group.allows_by_default()).unwrap();
            for (&player, &connection) in &self.players {
                if let Some(allow) = group.status(connection) {
                    server.allow(group.name(), player, allow).unwrap();
                }
            }
        }
        let object = |id: &GlobalId| world.object(self.objects[id]).unwrap();
        let parent =
            |child: &ObjectRef<'_>| child.parent().map(|parent| world.object(parent).unwrap());
        ids.sort_by_key(|id| std::iter::successors(Some(object(id)), parent).count());
        for id in &ids {
            self.restore(&mut server, object(id)).unwrap();
        }
        for id in &ids {
            let key = |other| GlobalId(world.object(other).unwrap().key());
            if let Some(carrier) = object(id).attached_to() {
                server.attach(*id, key(carrier)).unwrap();
            }
            for (on, order) in object(id).dependencies() {
                server.add_dependency(*id, key(on), order).unwrap();
            }
        }
        self.cluster.servers[at] = server;
        self.counts.restarts += 1;
    }

    fn restore(&self, server: &mut Server, object: ObjectRef<'_>) -> Result<(), Error> {
        let world = self.truth.world();
        let id = GlobalId(object.key());
        let player =
            |connection| *self.players.iter().find(|(_, own)| **own == connection).unwrap().0;
        let new = Object::new(&object.class().name);
        if let Some(parent) = object.parent() {
            server.spawn(id, new.parent(GlobalId(world.object(parent)?.key())))?;
        } else {
            server.spawn(id, new.space(object.space()).dormant(object.is_dormant()))?;
            object.position().map_or(Ok(()), |position| server.set_position(id, position))?;
            server.set_owner(id, object.owner().map(player))?;
            server.set_cull_distance(id, object.own_cull_distance())?;
        }
        let audience = if let relevancy::Audience::Only(list) = object.audience() {
            Audience::Only(list.into_iter().map(player).collect())
        } else if let relevancy::Audience::Except(list) = object.audience() {
            Audience::Except(list.into_iter().map(player).collect())
        } else if object.audience() == relevancy::Audience::Owner {
            Audience::Owner
        } else {
            Audience::Everyone
        };
        server.set_audience(id, audience)?;
        for group in object.groups() {
            server.add_to_group(world.group(group)?.name(), id)?;
        }
        set_version(server, id, self.versions[&id]);
        Ok(())
    }

    fn create_group(&mut self, at: usize) -> GroupId {
        let kind = KINDS[self.random.usize(..KINDS.len())];
        self.on_all_servers(|server| server.create_group(&name(at), kind));
        self.truth.create_group(relevancy::Group::new(kind).name(name(at))).unwrap()
    }

    fn reconnect(&mut self, player: PlayerId) {
        self.cluster.join(player, self.random.usize(..2), View::at([0.0; 3]));
        self.move_view(player);
    }

    fn move_view(&mut self, player: PlayerId) {
        let connection = self.players[&player];
        let before = self.truth.world().connection(connection).unwrap().views().next();
        let view = View::at(self.position_near(before.map(|(_, view)| view.position)));
        let view = view
            .scale([1.0, 1.0, 0.5, 3.0][self.random.usize(..4)])
            .space(self.random.u32(..8) / 7);
        self.truth.set_view(connection, view).unwrap();
        self.cluster.look(player, view);
    }

    /// Mostly a step away, and sometimes anywhere.
    fn position_near(&mut self, before: Option<[f32; 3]>) -> [f32; 3] {
        let mut within = |range: i32| self.random.i32(-range..=range) as f32;
        match before.filter(|_| within(3) != 0.0) {
            Some([x, y, _]) => [x + within(200), y + within(200), 0.0],
            None => [within(3000), within(500), 0.0],
        }
    }

    fn player(&mut self) -> PlayerId {
        PlayerId(self.random.u64(..PLAYERS))
    }

    fn audience(&mut self) -> Audience {
        let players = vec![self.player(), self.player()];
        match self.random.u32(..7) {
            0 => Audience::Only(players),
            1 | 2 => Audience::Except(players),
            3 => Audience::Owner,
            _ => Audience::Everyone,
        }
    }

    fn true_audience(&self, audience: &Audience) -> relevancy::Audience {
        let connections =
            |list: &[PlayerId]| list.iter().map(|player| self.players[player]).collect();
        match audience {
            Audience::Everyone => relevancy::Audience::Everyone,
            Audience::Only(list) => relevancy::Audience::Only(connections(list)),
            Audience::Except(list) => relevancy::Audience::Except(connections(list)),
            Audience::Owner => relevancy::Audience::Owner,
        }
    }

    /// An object that is not in mid-flight, and its server.
    fn pick(&mut self, on: Option<usize>) -> Option<(GlobalId, usize)> {
        let homes = self.objects.keys().filter_map(|&id| Some((id, self.home(id)?)));
        let homes: Vec<_> = homes.filter(|&(_, at)| on.is_none_or(|on| on == at)).collect();
        self.random.choice(homes)
    }

    fn home(&self, id: GlobalId) -> Option<usize> {
        let mut homes = (0..3).filter(|&at| self.cluster.servers[at].contains(id));
        let home = homes.next();
        assert_eq!(homes.next(), None, "two servers have {id}");
        home
    }

    fn is_all_at_rest(&self) -> bool {
        self.cluster.servers.iter().all(|server| server.stats().hand_overs == 0)
    }

    fn on_all_servers(&mut self, call: impl Fn(&mut Server) -> Result<(), Error>) {
        self.cluster.servers.iter_mut().try_for_each(call).unwrap();
    }

    fn ids(&self) -> Vec<GlobalId> {
        self.objects.keys().copied().collect()
    }

    fn forget_ended(&mut self) {
        self.objects.retain(|_, &mut object| self.truth.world().object(object).is_ok());
    }

    fn note_allowed(&mut self, id: GlobalId, asks_carriers: bool) {
        for (&player, &connection) in &self.players {
            if is_allowed(&self.truth, connection, self.objects[&id], asks_carriers) {
                self.allowed.insert((player, self.versions[&id]));
            }
        }
    }

    fn check_items(&mut self) {
        for player in (0..PLAYERS).map(PlayerId) {
            for item in self.cluster.news(player).into_iter().filter(|item| !item.is_despawn()) {
                let (version, tier) = read_version(&item.state);
                assert_eq!(tier, item.tier.min(1));
                assert!(self.allowed.contains(&(player, version)), "{item:?} leaked to {player}");
                self.counts.items += 1;
                self.counts.tear_offs += u64::from(item.kind == relevancy::ItemKind::TearOff);
            }
        }
    }

    /// Checks that each client has the truth's scope, with the last state of each object.
    pub(super) fn check_copies(&mut self) {
        let served: usize = self.cluster.servers.iter().map(|server| server.stats().objects).sum();
        assert_eq!(served, self.objects.len());
        for (&player, &connection) in &self.players {
            let key = |object| GlobalId(self.truth.world().object(object).unwrap().key());
            let scope = self.truth.scope(connection).unwrap().map(key);
            let expected: BTreeMap<_, _> = scope.map(|id| (id, self.versions[&id])).collect();
            let copies = self.cluster.copies(player).into_iter();
            let copies: BTreeMap<_, _> =
                copies.map(|(id, state)| (id, read_version(&state).0)).collect();
            assert_eq!(copies, expected, "{player}");
            self.counts.pairs_in_scope += copies.len() as u64;
        }
        for gateway in &self.cluster.gateways {
            let stats = gateway.stats();
            assert_eq!((stats.late_streams, stats.refused_objects, stats.malformed), (0, 0, 0));
        }
    }
}

fn name(group: usize) -> String {
    format!("group {group}")
}

fn set_version(server: &mut Server, id: GlobalId, version: u32) {
    let [fine, coarse] = [0, 1].map(|tier| [&version.to_le_bytes()[..], &[tier]].concat());
    server.set_state_by_tier(id, &[&fine, &coarse]).unwrap();
    server.flush(id).unwrap();
}

fn read_version(state: &[u8]) -> (u32, u8) {
    (u32::from_le_bytes(state[..4].try_into().unwrap()), state[4])
}

/// The manual's table of what is allowed, written out.
fn is_allowed(
    truth: &Replicator,
    connection: ConnectionId,
    object: ObjectId,
    asks_carriers: bool,
) -> bool {
    let world = truth.world();
    let object = world.object(object).unwrap();
    let owns = object.owner() == Some(connection);
    let is_in_audience = if let relevancy::Audience::Only(list) = object.audience() {
        list.contains(&connection)
    } else if let relevancy::Audience::Except(list) = object.audience() {
        !list.contains(&connection)
    } else {
        owns || object.audience() == relevancy::Audience::Everyone
    };
    let verdicts = |kind| -> Vec<bool> {
        let groups = object.groups().map(|group| world.group(group).unwrap());
        groups
            .filter(|group| group.kind() == Some(kind))
            .map(|group| group.allows(connection))
            .collect()
    };
    let rooms = verdicts(GroupKind::Room);
    let holder = object.parent().or(object.attached_to().filter(|_| asks_carriers));
    (owns || object.class().relevance != Relevance::OwnerOnly)
        && is_in_audience
        && !verdicts(GroupKind::Exclusion).contains(&false)
        && (rooms.is_empty() || rooms.contains(&true))
        && holder.is_none_or(|holder| is_allowed(truth, connection, holder, asks_carriers))
}
