//! What the files say of each class.

use std::collections::HashMap;

use relevancy::Mobility;

use super::account::Account;
use super::entry::{Entry, normal_path, short_name};
use super::filters::GridId;
use super::setting::Setting;

/// Who sees a class, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Manual,
    OwnerOnly,
    Spatial,
    Always,
}

/// What one line says about who sees a class.
pub(super) struct Claim {
    pub(super) reach: Setting<Reach>,
    pub(super) by_graph: bool,
}

/// What one line says about a class's range.
#[derive(Clone, Default)]
pub(super) struct Spatial {
    /// Absent if the line names no grid.
    pub(super) grid: Option<GridId>,
    pub(super) profile: Option<Entry>,
}

#[derive(Default)]
pub(super) struct Class {
    path: String,
    /// The first line that names it.
    pub(super) mention: Option<Entry>,
    pub(super) claims: Vec<Claim>,
    pub(super) spatial: Vec<Spatial>,
    /// Unreal's name for it.
    pub(super) prioritizer: Option<Setting<String>>,
    pub(super) period: Option<Setting<u32>>,
    pub(super) mobility: Option<Setting<Mobility>>,
    pub(super) multicast_opens: Option<Setting<bool>>,
    /// Whether the graph sends its objects a few at a time, as it does player states.
    pub(super) is_limited: bool,
}

/// The files do not say what a class derives from, so these go by its name.
impl Class {
    /// Its name in lower case, without the `_C` of a Blueprint's class.
    fn stem(&self) -> String {
        let name = short_name(&self.path).to_lowercase();
        name.strip_suffix("_c").unwrap_or(&name).to_owned()
    }

    /// Whether every actor derives from it.
    pub(super) fn is_root(&self) -> bool {
        matches!(
            &*normal_path(&self.path),
            "actor" | "engine.actor" | "object" | "coreuobject.object"
        )
    }

    /// This guess hides a class, so it is generous.
    pub(super) fn may_be_controller(&self) -> bool {
        let stem = self.stem();
        stem.ends_with("controller")
            || stem.contains("playercontroller")
            || stem.contains("aicontroller")
    }

    /// This guess shows a class, so it is strict.
    pub(super) fn is_player_controller(&self) -> bool {
        self.stem().ends_with("playercontroller")
    }

    /// This guess is strict too.
    pub(super) fn is_player_state(&self) -> bool {
        self.stem().ends_with("playerstate")
    }
}

#[derive(Default)]
pub(super) struct Classes {
    all: Vec<Class>,
    by_path: HashMap<String, usize>,
}

impl Classes {
    /// The class that a field names. Every class is written to the config.
    pub(super) fn named_by(&mut self, field: &Entry, account: &mut Account) -> &mut Class {
        let path = account.carry(&Setting::new(field.class_path(), field));
        let index = *self.by_path.entry(normal_path(path)).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(Class {
                path: path.to_owned(),
                mention: Some(field.clone()),
                ..Class::default()
            });
        }
        &mut self.all[index]
    }

    /// Adds a class to start from, if the files name none.
    pub(super) fn or_actor(mut self) -> Self {
        if self.all.is_empty() {
            self.all.push(Class { path: "Actor".to_owned(), ..Class::default() });
        }
        self
    }

    /// Each class with its short name, or with its path if another has that name too.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Class)> {
        let mut uses = HashMap::<_, usize>::new();
        for class in &self.all {
            *uses.entry(short_name(&class.path).to_lowercase()).or_default() += 1;
        }
        self.all.iter().map(move |class| {
            let short = short_name(&class.path);
            let is_unique = uses[&short.to_lowercase()] == 1 && !short.is_empty();
            (if is_unique { short } else { &class.path }, class)
        })
    }
}
