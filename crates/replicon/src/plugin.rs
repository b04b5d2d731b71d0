//! Setting up.

use std::sync::Mutex;

use bevy::prelude::*;
use bevy_replicon::prelude::{ServerState, ServerSystems};
use bevy_replicon::server::server_tick::ServerTick;
use relevancy::{Config, ConfigError, Delivery, OnLeave, Replicator, UpAxis};

use crate::visibility::Bits;
use crate::{Relevancy, changes, clients, clock, copies, entities, priority, tracking};

/// Drives replicon's visibility and priorities, on each of its ticks. Add it to the server.
#[derive(Debug)]
pub struct RelevancyPlugin {
    /// `build` takes it, through a shared reference.
    net: Mutex<Option<Replicator>>,
    settings: Settings,
}

#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) flat: bool,
    pub(crate) far_period: Option<u32>,
}

/// The systems that read transforms and decide what is visible.
///
/// They run in [`PostUpdate`], just before replicon sends.
#[derive(SystemSet, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RelevancySystems;

impl RelevancyPlugin {
    /// For a 3D game, whose config most likely wants `up_axis: Y` and `units_per_meter: 1`.
    ///
    /// replicon does the sending, so the config's `delivery` and `budget` are not used.
    pub fn new(config: &Config) -> Result<Self, ConfigError> {
        Self::with(config.clone(), false)
    }

    /// For a 2D game, in which z is a sprite's layer and is ignored.
    pub fn new_2d(config: &Config) -> Result<Self, ConfigError> {
        let mut config = config.clone();
        config.up_axis = UpAxis::Z;
        Self::with(config, true)
    }

    fn with(mut config: Config, flat: bool) -> Result<Self, ConfigError> {
        config.delivery = Delivery::Off;
        let mut net = Replicator::new(&config)?;
        // Only with delivery does the replicator know which copies a client keeps, and until when.
        if keeps(&net) {
            config.delivery = Delivery::Reliable;
            config.budget = None;
            config.budget_control = None;
            net = Replicator::new(&config)?;
        }
        let net = Mutex::new(Some(net));
        Ok(Self { net, settings: Settings { flat, far_period: Some(4) } })
    }

    /// Sets the ticks between updates of an entity at its cull distance. Nearer ones are updated
    /// more often, in proportion. Default 4. With 1 or less, distance has no effect.
    #[must_use]
    pub fn with_far_period(mut self, ticks: u32) -> Self {
        self.settings.far_period = Some(ticks);
        self
    }

    /// Leaves each client's `PriorityMap` to the game.
    #[must_use]
    pub fn without_priorities(mut self) -> Self {
        self.settings.far_period = None;
        self
    }
}

/// Whether any class lets clients keep what leaves their scope.
fn keeps(net: &Replicator) -> bool {
    net.world().classes().any(|(_, class)| class.on_leave != OnLeave::Despawn)
}

impl Plugin for RelevancyPlugin {
    fn build(&self, app: &mut App) {
        let Some(net) = self.net.lock().ok().and_then(|mut net| net.take()) else { return };
        if let Some((_, class)) = net.world().classes().find(|(_, it)| it.occluded.is_some()) {
            let name = &class.name;
            tracing::warn!("class {name:?} is `occluded`, but the plugin has no walls to hide it");
        }
        let has_quiet_class = net.world().classes().any(|(_, class)| !class.linger_updates);
        let bits = Bits::register(app.world_mut(), has_quiet_class || keeps(&net));
        app.insert_resource(Relevancy::new(net)).insert_resource(self.settings);
        app.insert_resource(bits).init_resource::<changes::ReplicatedComponents>();
        app.add_observer(copies::drop_unreplicated);
        tracking::add_observers(app);
        entities::add_observers(app);
        clients::add_observers(app);

        let set = RelevancySystems
            .after(ServerSystems::IncrementTick)
            .before(ServerSystems::Send)
            .run_if(resource_exists_and_changed::<ServerTick>)
            .run_if(in_state(ServerState::Running));
        let paces = |settings: Res<Settings>| settings.far_period.is_some();
        let systems = (
            tracking::warn_of_missing_classes,
            entities::read_moves,
            entities::read_rules,
            clients::read_views,
            clock::tick,
            copies::update,
            changes::find.pipe(priority::pace).run_if(paces),
        );
        app.configure_sets(PostUpdate, set);
        app.add_systems(PostUpdate, systems.chain().in_set(RelevancySystems));
    }

    fn finish(&self, app: &mut App) {
        changes::watch(app.world_mut());
    }
}
