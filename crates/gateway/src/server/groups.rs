//! The groups that a server has created, and whom they allow.

use relevancy::GroupKind;

use crate::maps::{Map, MultiMap};
use crate::protocol::{BatchWriter, GroupSettings, Name, Notice, check_name};
use crate::{Error, PlayerId};

#[derive(Default)]
pub(super) struct Groups {
    all: Map<Name, Group>,
    /// The groups that have a status for each player.
    naming: MultiMap<PlayerId, Name>,
    /// Since the last tick.
    changes: Vec<Notice>,
}

struct Group {
    settings: GroupSettings,
    statuses: Map<PlayerId, bool>,
}

impl Groups {
    pub(super) fn create(&mut self, name: Name, kind: GroupKind) -> Result<(), Error> {
        check_name(&name)?;
        if self.all.contains_key(&name) {
            return Err(relevancy::Error::DuplicateGroup(name.to_string()).into());
        }
        let settings = GroupSettings { kind, allow_by_default: false, tier: 0 };
        self.all.insert(name.clone(), Group { settings, statuses: Map::default() });
        self.changes.push(Notice::Group { name, settings: Some(settings) });
        Ok(())
    }

    pub(super) fn destroy(&mut self, name: Name) -> Result<(), Error> {
        let group = self.all.remove(&name).ok_or_else(|| unknown(&name))?;
        for player in group.statuses.keys() {
            self.naming.remove(player, &name);
        }
        self.changes.push(Notice::Group { name, settings: None });
        Ok(())
    }

    pub(super) fn edit(
        &mut self,
        name: Name,
        edit: impl FnOnce(&mut GroupSettings),
    ) -> Result<(), Error> {
        let group = self.all.get_mut(&name).ok_or_else(|| unknown(&name))?;
        let before = group.settings;
        edit(&mut group.settings);
        if group.settings != before {
            self.changes.push(Notice::Group { name, settings: Some(group.settings) });
        }
        Ok(())
    }

    pub(super) fn allow(&mut self, name: Name, player: PlayerId, allow: bool) -> Result<(), Error> {
        let group = self.all.get_mut(&name).ok_or_else(|| unknown(&name))?;
        if group.statuses.insert(player, allow) != Some(allow) {
            self.naming.insert(player, name.clone());
            self.changes.push(Notice::Status { group: name, player, allow: Some(allow) });
        }
        Ok(())
    }

    pub(super) fn forget(&mut self, player: PlayerId) {
        for name in self.naming.take(&player) {
            if let Some(group) = self.all.get_mut(&name) {
                group.statuses.remove(&player);
            }
            self.changes.push(Notice::Status { group: name, player, allow: None });
        }
    }

    pub(super) fn write_changes(&mut self, directory: &mut BatchWriter) {
        for notice in self.changes.drain(..) {
            directory.push(&notice);
        }
    }

    pub(super) fn write_all(&self, snapshot: &mut BatchWriter) {
        for (name, group) in &self.all {
            snapshot.push(&Notice::Group { name: name.clone(), settings: Some(group.settings) });
            for (&player, &allow) in &group.statuses {
                snapshot.push(&Notice::Status { group: name.clone(), player, allow: Some(allow) });
            }
        }
    }
}

fn unknown(name: &str) -> Error {
    Error::UnknownGroup(name.to_owned())
}
