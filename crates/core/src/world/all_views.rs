//! The views of all connections, sorted so that those near a place are quick to find.
//!
//! A replay connection is served by all of them, and would otherwise measure every waiting page
//! against every view.

use std::cmp::Ordering;

use relevancy_index::{Index, Viewpoint};

/// As of the last tick, like a replay's own list. It is empty while there is no replay.
#[derive(Default)]
pub(crate) struct AllViews {
    axis: usize,
    /// By space, then along the axis.
    sorted: Vec<Viewpoint>,
    max_scale: f32,
}

impl AllViews {
    pub(crate) fn update(&mut self, index: &Index, shared: &[Viewpoint], [axis, _]: [usize; 2]) {
        self.axis = axis;
        self.sorted.clear();
        if index.connections().any_replay() {
            let all = index.connections().iter();
            self.sorted
                .extend(all.flat_map(|(_, connection)| connection.viewpoints()).chain(shared));
            self.max_scale = self.sorted.iter().fold(0.0, |most, it| it.view.scale.max(most));
            self.sorted.sort_unstable_by(|a, b| {
                let (a, b) = (&a.view, &b.view);
                a.space.cmp(&b.space).then(a.position[axis].total_cmp(&b.position[axis]))
            });
        }
    }

    pub(crate) fn max_scale(&self) -> f32 {
        self.max_scale
    }

    /// Some views of a space, among which are all that lie in a box.
    pub(crate) fn around(&self, space: u32, [low, high]: [[f32; 3]; 2]) -> &[Viewpoint] {
        let count_before = |is_before: &dyn Fn(f32) -> bool| {
            self.sorted.partition_point(|Viewpoint { view, .. }| match view.space.cmp(&space) {
                Ordering::Equal => is_before(view.position[self.axis]),
                Ordering::Less => true,
                Ordering::Greater => false,
            })
        };
        let start = count_before(&|at| at < low[self.axis]);
        let end = count_before(&|at| at <= high[self.axis]);
        self.sorted.get(start..end).unwrap_or_default()
    }
}
