//! A built-in scene as ops.

use fixedbitset::FixedBitSet;
use relevancy::{ClassConfig, Config, GroupKind, Mobility, Occluded, Occlusion, Relevance};
use relevancy_core::log::{Distance, Op, Point, occluder_ops};

use super::Name;
use super::script::{TICK, connect, move_to, view};
use crate::scene::{Object, Role, Scene, TOP_STEP, World};

const CULL_DISTANCE: f32 = 15_000.0;
/// Room for 64 items of the default size.
const BUDGET: u32 = 2048;

/// The config of a scene that is given none.
pub(super) fn config(scene: &Scene) -> Config {
    let spatial = ClassConfig::new().cull_distance(CULL_DISTANCE);
    let mut config = Config::default();
    config.budget = Some(BUDGET);
    if scene.has_occluders() {
        let [speed, climb] = TOP_STEP.map(|step| step * config.tick_rate);
        config.occlusion = Some(Occlusion::new(speed, climb));
        let body = Occluded::new(40.0, 0.0, 180.0, speed, climb);
        return config.with_class("Pawn", spatial.occluded(body));
    }
    let config = config
        .with_class("Mover", spatial.clone())
        .with_class("Prop", spatial.clone().mobility(Mobility::Static));
    if !scene.has_rules() {
        return config;
    }
    config
        .with_class("Pawn", spatial)
        .with_class("Inventory", ClassConfig::new().relevance(Relevance::OwnerOnly))
        .with_class("Weapon", ClassConfig::new().relevance(Relevance::Manual))
        .with_class("Global", ClassConfig::new().relevance(Relevance::Always))
}

pub(super) struct SceneOps {
    world: Box<World>,
    started: bool,
    /// The teams whose group has been made.
    teams: FixedBitSet,
    has_team_vision: bool,
    /// The occluders that have been disabled.
    disabled: FixedBitSet,
}

impl SceneOps {
    pub(super) fn new(scene: &Scene) -> Self {
        let world = Box::new(scene.start());
        Self {
            disabled: FixedBitSet::with_capacity(world.occluders().count()),
            world,
            started: false,
            teams: FixedBitSet::new(),
            has_team_vision: scene.has_team_vision(),
        }
    }

    pub(super) fn next_tick(&mut self, emit: &mut impl FnMut(Op)) {
        if self.started {
            self.step(emit);
        } else {
            self.started = true;
            self.start(emit);
        }
        for viewer in self.world.views() {
            emit(view(viewer.id.into(), viewer.position, None));
        }
        if self.has_team_vision {
            self.share_views(emit);
        }
        for (at, (occluder, value)) in self.world.occluders().enumerate() {
            if self.disabled.contains(at) == value {
                self.disabled.toggle(at);
                let name = occluder.name.as_deref().unwrap_or_default().into();
                emit(Op::OccluderEnabled { name, value });
            }
        }
        emit(TICK);
    }

    fn share_views(&self, emit: &mut impl FnMut(Op)) {
        for pawn in self.world.objects() {
            let Role::Pawn { owner, team } = pawn.role else { continue };
            emit(Op::GroupView {
                group: team_name(team),
                pos: Some(Point::Space(self.world.views()[owner as usize].position)),
                slot: Some(owner),
                dir: None,
                fov: None,
                scale: None,
                target: None,
                space: None,
                r#box: None,
                cone: None,
            });
        }
    }

    fn start(&mut self, emit: &mut impl FnMut(Op)) {
        let world = &self.world;
        for viewer in world.views() {
            emit(connect(viewer.id.into()));
        }
        for level in 0..world.level_count() {
            let kind = Some(GroupKind::Exclusion);
            emit(Op::Group { group: level_name(level), kind, default: Some(true) });
            for viewer in world.views() {
                if !world.is_loaded(level, viewer.id) {
                    emit(allow(level_name(level), viewer.id, false));
                }
            }
        }
        for (occluder, _) in world.occluders() {
            occluder_ops(occluder).for_each(&mut *emit);
        }
        for object in world.objects() {
            add(&object, &mut self.teams, emit);
        }
    }

    fn step(&mut self, emit: &mut impl FnMut(Op)) {
        let world = &mut self.world;
        world.step();
        for &id in world.destroyed() {
            emit(Op::Destroy { obj: id.into() });
        }
        for object in world.spawned() {
            add(object, &mut self.teams, emit);
        }
        for moved in world.moves() {
            emit(move_to(moved.id.into(), moved.position));
        }
        for toggle in world.toggled() {
            emit(allow(level_name(toggle.level), toggle.connection, toggle.loaded));
        }
        for &id in world.flushed() {
            emit(Op::Dirty { obj: id.into(), tier: None });
            emit(Op::Flush { obj: id.into() });
        }
    }
}

fn add(object: &Object, teams: &mut FixedBitSet, emit: &mut impl FnMut(Op)) {
    let obj = Name::from(object.id);
    emit(spawn(object));
    if let Some(level) = object.level {
        emit(Op::Add { group: level_name(level), obj: obj.clone() });
    }
    match object.role {
        Role::Dependent { on } => emit(Op::Depend { obj, on: on.into(), order: None }),
        Role::Pawn { owner, team } => {
            let group = team_name(team);
            if !teams.contains(team as usize) {
                teams.grow_and_insert(team as usize);
                let kind = Some(GroupKind::Inclusion);
                emit(Op::Group { group: group.clone(), kind, default: None });
            }
            emit(allow(group.clone(), owner, true));
            emit(Op::Add { group, obj });
        }
        Role::Prop | Role::Subobject { .. } | Role::AlwaysRelevant => {}
    }
}

fn spawn(object: &Object) -> Op {
    let position = Some(Point::Space(object.position));
    let (class, pos, owner, parent) = match object.role {
        Role::Prop if object.moves => ("Mover", position, None, None),
        Role::Prop => ("Prop", position, None, None),
        Role::Pawn { owner, .. } => ("Pawn", position, Some(owner.into()), None),
        Role::Subobject { parent, .. } => ("Inventory", None, None, Some(parent.into())),
        Role::Dependent { .. } => ("Weapon", None, None, None),
        Role::AlwaysRelevant => ("Global", None, None, None),
    };
    Op::Spawn {
        obj: object.id.into(),
        class: class.to_owned(),
        pos,
        owner,
        parent,
        cull: (object.cull_distance != CULL_DISTANCE).then_some(Distance(object.cull_distance)),
        dormant: object.dormant.then_some(true),
        space: None,
        preplaced: None,
        bytes: None,
    }
}

fn team_name(team: u32) -> Name {
    Name::from(&*format!("team {team}"))
}

fn level_name(level: u8) -> Name {
    Name::from(&*format!("level {level}"))
}

fn allow(group: Name, connection: u32, value: bool) -> Op {
    Op::Allow { group, conn: connection.into(), value }
}
