//! The leak that docs/leaks.md gives for gateways, open and closed.

use relevancy::{GroupKind, View};

use super::cluster::{ALICE, Cluster};
use crate::{GlobalId, Object};

const PLAN: GlobalId = GlobalId(1);

/// What Alice has of server 1's plan, which changes as her right is revoked and server 0 is cut off.
fn after_revoking(creators: &[usize]) -> Option<String> {
    let mut cluster = Cluster::new(2, 1);
    for &at in creators {
        cluster.servers[at].create_group("red", GroupKind::Exclusion).unwrap();
        cluster.servers[at].allow("red", ALICE, true).unwrap();
    }
    cluster.servers[1].spawn(PLAN, Object::new("Pawn").at([0.0; 3]).state(b"old")).unwrap();
    cluster.servers[1].add_to_group("red", PLAN).unwrap();
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    cluster.run(15);
    assert_eq!(cluster.copy(ALICE, PLAN).as_deref(), Some("old"));

    cluster.switch.cut = Box::new(|from, _| from == 0);
    for &at in creators {
        cluster.servers[at].allow("red", ALICE, false).unwrap();
    }
    cluster.servers[1].set_state(PLAN, b"new").unwrap();
    cluster.run(1);
    cluster.copy(ALICE, PLAN)
}

#[test]
fn a_revocation_is_late_unless_the_members_server_has_the_group_too() {
    assert_eq!(after_revoking(&[0]).as_deref(), Some("new"));
    assert_eq!(after_revoking(&[0, 1]), None);
}
