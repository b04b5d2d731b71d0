//! The calls of `IrisControl`. A ready config lacks the filter `Guests`, and refuses it.

use relevancy::{Error, IrisControl};

use crate::choose::Choose;
use crate::server::Server;
use crate::wide::network::Network;

const CHAINS: [&[&str]; 9] = [
    &[],
    &["Grid"],
    &["Nop", "Grid"],
    &["Grid", "FilterOut"],
    &["Connection"],
    &["Grid", "Connection"],
    &["Connection", "Grid"],
    &["Guests", "Nop", "Connection"],
    &["Grid", "Guests"],
];
const PROFILES: [Option<&str>; 5] =
    [None, Some("ShortRange"), Some("LongRange"), Some("Decoration"), Some("Important")];
const PRIORITIZERS: [&str; 5] =
    ["Static", "Sphere", "SphereWithOwnerBoost", "FieldOfView", "CountLimiter"];

impl Server<Network> {
    pub(super) fn call_iris(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        match self.rng.u8(..10) {
            0..3 => {
                let filters = self.rng.pick(&CHAINS);
                self.net.set_filters(object, filters)?;
                assert_eq!(self.net.filters_of(object).unwrap(), filters);
                self.clients.rules.set_filters(object, filters);
            }
            3 => {
                let profile = self.rng.pick(&PROFILES);
                self.net.set_profile(object, profile)?;
                assert_eq!(self.net.profile_of(object), profile);
                self.clients.rules.set_profile(object, profile);
            }
            4 => {
                let prioritizer = self.rng.pick(&PRIORITIZERS);
                self.net.set_prioritizer(object, prioritizer)?;
                assert_eq!(self.net.prioritizer_of(object), Some(prioritizer));
            }
            _ => return self.set_filter_status(),
        }
        Ok(())
    }

    fn set_filter_status(&mut self) -> Result<(), Error> {
        let filter = self.rng.pick(&["Connection", "Connection", "Guests"]);
        let object = self.any_object_that(|net, object| {
            net.filters_of(object).is_some_and(|filters| filters.contains(&filter))
        });
        let connection = self.any_connection();
        let admit = !self.rng.one_in(4);
        self.net.set_filter_status(filter, object, connection, admit)?;
        assert_eq!(self.net.filter_status(filter, object, connection), Some(admit));
        self.clients.rules.set_listed(filter, object, connection, admit);
        Ok(())
    }
}
