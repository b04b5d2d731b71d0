//! Where entities are.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::NetSpace;
use crate::plugin::Settings;

/// Bevy lets `ChildOf` form a cycle. Past this many, the position is one that will be refused.
const MAX_ANCESTORS: usize = 1024;

type Node = (Option<&'static Transform>, Option<&'static ChildOf>, Option<&'static NetSpace>);

/// Works positions out from [`Transform`]s.
///
/// `GlobalTransform` will not do: it is the origin until it is propagated, which a server with
/// `MinimalPlugins` never does, and that would show a new entity to the wrong clients.
#[derive(SystemParam)]
pub(crate) struct Positions<'w, 's> {
    nodes: Query<'w, 's, Node, Allow<Disabled>>,
    settings: Res<'w, Settings>,
}

impl Positions<'_, '_> {
    pub(crate) fn position(&self, entity: Entity) -> Option<[f32; 3]> {
        let (transform, mut parent, _) = self.nodes.get(entity).ok()?;
        let mut point = transform?.translation;
        for _ in 0..MAX_ANCESTORS {
            let Some((transform, next, _)) = parent.and_then(|it| self.nodes.get(it.0).ok()) else {
                return Some(self.project(point));
            };
            point = transform.map_or(point, |transform| transform.transform_point(point));
            parent = next;
        }
        Some([f32::NAN; 3])
    }

    pub(crate) fn space(&self, entity: Entity) -> u32 {
        self.nodes.get(entity).ok().and_then(|(.., space)| space).map_or(0, |space| space.0)
    }

    pub(crate) fn project(&self, point: Vec3) -> [f32; 3] {
        [point.x, point.y, if self.settings.flat { 0.0 } else { point.z }]
    }
}
