//! The answers of `stats`, `connection_stats` and `is_stalled`.

use relevancy::ConnectionStats;

use crate::Condition;
use crate::server::Server;
use crate::wide::Game;

impl Game {
    pub(super) fn ask_about_world(&mut self) {
        let stats = self.server.net.stats();
        let listed = Vec::from_iter(stats.connections.iter().map(|it| it.connection));
        assert_eq!(listed, self.server.heads(), "the connections in `stats`");
        for connection in &stats.connections {
            self.check_connection_stats(connection);
        }

        let Server { net, clients: network, .. } = &mut self.server;
        assert_eq!(stats.objects, net.world().objects().count());
        assert_eq!(stats.objects + stats.destroyed, network.state.count());
        let digest = &mut network.tally.digest;
        digest.add(stats.longest_wait.into());
        for class in &stats.classes {
            digest.add_list([class.objects, class.in_scope, class.pending].map(|it| it as u64));
        }
    }

    pub(super) fn check_connection_stats(&mut self, stats: &ConnectionStats) {
        let place = self.place(stats.connection);
        let scope = self.model.scope(stats.connection);
        assert_eq!(stats.selected, scope.selected().len(), "{place}: `selected`");
        assert_eq!(stats.lingering, scope.lingering().len(), "{place}: `lingering`");
        assert_eq!(stats.displaced, scope.displaced().len(), "{place}: `displaced`");
        assert_eq!(stats.in_scope, scope.objects().len(), "{place}: `in_scope`");
        let Server { net, clients: network, .. } = &mut self.server;
        let traffic = network.peers[&stats.connection].account.traffic();
        assert_eq!((stats.items, stats.bytes), traffic, "{place}: `items` and `bytes`");

        let is_stalled = net.is_stalled(stats.connection).unwrap();
        let tally = &mut network.tally;
        tally.digest.add_list([stats.forbidden as u64, stats.pending as u64]);
        tally.digest.add_list([stats.longest_wait.into(), is_stalled.into()]);
        tally.coverage.note_if(stats.lingering > 0, Condition::Lingering);
        tally.coverage.note_if(stats.displaced > 0, Condition::Displaced);
        tally.coverage.note_if(is_stalled, Condition::Stalled);
    }
}
