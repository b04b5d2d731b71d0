//! Calls about groups.

use relevancy::{Error, Group, GroupId, GroupKind, GroupRef};

use super::{Clients, Server};
use crate::choose::Choose;

impl<C: Clients> Server<C> {
    pub(crate) fn add_group(&mut self, new: Group) -> Result<GroupId, Error> {
        let group = self.net.create_group(new)?;
        self.handles.add_group(group);
        Ok(group)
    }

    pub(crate) fn any_group_kind(&mut self) -> Option<GroupKind> {
        let kinds =
            [Some(GroupKind::Exclusion), Some(GroupKind::Room), Some(GroupKind::Inclusion), None];
        self.rng.pick(&kinds)
    }

    fn read_group(&self, group: GroupId) -> GroupRef<'_> {
        self.net.world().group(group).expect("a call about this group was accepted")
    }

    pub(crate) fn tend_group(&mut self) -> Result<(), Error> {
        let group = self.any_group();
        let on = self.rng.bool();
        let kind = self.any_group_kind();
        match self.rng.u8(..12) {
            0 => {
                self.net.destroy_group(group)?;
                assert!(self.net.world().group(group).is_err());
            }
            1 => {
                self.net.clear_group(group)?;
                assert_eq!(self.read_group(group).members().count(), 0);
            }
            2 | 3 => {
                self.net.set_group_kind(group, kind)?;
                assert_eq!(self.read_group(group).kind(), kind);
            }
            4 => {
                self.net.set_group_default(group, on)?;
                assert_eq!(self.read_group(group).allows_by_default(), on);
            }
            5 => {
                self.net.drop_destruction_records(on.then_some(group))?;
                self.clients.on_drop_records(self.net.world());
            }
            6 => {
                self.net.allow_all(group, on)?;
                for connection in self.net.world().connections() {
                    assert_eq!(self.read_group(group).status(connection.id()), Some(on));
                }
            }
            7 => self.add_many_members(group)?,
            _ => {
                let group = self.add_group(Group::new(kind).allow_by_default(on))?;
                let read = self.read_group(group);
                assert_eq!((read.kind(), read.allows_by_default()), (kind, on));
            }
        }
        Ok(())
    }

    /// Adds every second object of a small world, or about 150 of a large one.
    fn add_many_members(&mut self, group: GroupId) -> Result<(), Error> {
        let mut live = self.handles.objects().to_vec();
        live.retain(|&object| self.net.world().object(object).is_ok());
        let step = 2.max(live.len() / 150);
        live.into_iter().step_by(step).try_for_each(|object| self.net.add_to_group(group, object))
    }

    pub(crate) fn use_group(&mut self) -> Result<(), Error> {
        let group = self.any_group();
        let object = self.any_object();
        let connection = self.any_connection();
        let allow = !self.rng.one_in(3);
        match self.rng.u8(..4) {
            0 => {
                self.net.add_to_group(group, object)?;
                assert!(self.read_group(group).contains(object));
            }
            1 => {
                self.net.remove_from_group(group, object)?;
                assert!(!self.read_group(group).contains(object));
            }
            _ => {
                self.net.allow(group, connection, allow)?;
                assert_eq!(self.read_group(group).status(connection), Some(allow));
            }
        }
        Ok(())
    }
}
