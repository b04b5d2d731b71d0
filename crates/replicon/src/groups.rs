//! Groups, which exist for as long as an entity or a client names them.

use std::borrow::Cow;
use std::collections::HashMap;

use relevancy::{Error, Group, GroupId, GroupKind, Replicator};

/// A group, known by its kind and name. Entities join it with [`InGroups`](crate::InGroups), and it
/// allows the clients that list it in [`SeesGroups`](crate::SeesGroups).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NetGroup {
    kind: GroupKind,
    name: Cow<'static, str>,
}

impl NetGroup {
    /// Shows its members at any distance to the clients that it allows, as a team does.
    pub fn inclusion(name: impl Into<Cow<'static, str>>) -> Self {
        Self { kind: GroupKind::Inclusion, name: name.into() }
    }

    /// Hides its members from the clients that it does not allow, as a streaming level does.
    pub fn exclusion(name: impl Into<Cow<'static, str>>) -> Self {
        Self { kind: GroupKind::Exclusion, name: name.into() }
    }

    /// Hides its members from each client that none of their rooms allows.
    pub fn room(name: impl Into<Cow<'static, str>>) -> Self {
        Self { kind: GroupKind::Room, name: name.into() }
    }
}

/// The groups in use, each with its number of users.
#[derive(Debug, Default)]
pub(crate) struct Groups(HashMap<NetGroup, (GroupId, usize)>);

impl Groups {
    /// Changes the groups that one entity or client holds. `link` adds it to a group when given
    /// true, and removes it when given false.
    pub(crate) fn replace(
        &mut self,
        net: &mut Replicator,
        held: &mut Vec<NetGroup>,
        wanted: &[NetGroup],
        link: impl Fn(&mut Replicator, GroupId, bool) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if held == wanted {
            return Ok(());
        }
        for group in held.extract_if(.., |group| !wanted.contains(group)) {
            self.release(net, &group, &link)?;
        }
        for group in wanted {
            if !held.contains(group) {
                let id = self.acquire(net, group)?;
                held.push(group.clone());
                link(net, id, true)?;
            }
        }
        // Kept in the order of `wanted`, so that the next call's comparison succeeds at once.
        held.sort_by_cached_key(|group| wanted.iter().position(|other| other == group));
        Ok(())
    }

    fn acquire(&mut self, net: &mut Replicator, group: &NetGroup) -> Result<GroupId, Error> {
        if let Some((id, users)) = self.0.get_mut(group) {
            *users += 1;
            return Ok(*id);
        }
        // The replicator's names are unique across kinds.
        let name = format!("{:?}/{}", group.kind, group.name);
        let id = net.create_group(Group::new(group.kind).name(name))?;
        self.0.insert(group.clone(), (id, 1));
        Ok(id)
    }

    fn release(
        &mut self,
        net: &mut Replicator,
        group: &NetGroup,
        link: impl Fn(&mut Replicator, GroupId, bool) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some((id, users)) = self.0.get_mut(group) else { return Ok(()) };
        let id = *id;
        *users -= 1;
        if *users > 0 {
            return link(net, id, false);
        }
        self.0.remove(group);
        net.destroy_group(id)
    }
}
