//! The net drivers' sections, which hold the tick rate, the bandwidth and the graph's class.

use super::account::Account;
use super::entry::{Entry, LineError, Table, normal_path, short_name};
use super::sections::Sections;
use super::setting::Setting;

pub(super) const ENGINE_SECTION: &str = "Engine.Engine";
pub(super) const GAME_DRIVER: &str = "gamenetdriver";

/// How much say a section has, from the least to the most. A class overrides its base class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Replay,
    /// The game's driver is known to be another one.
    Unused,
    Base,
    Ip,
    Game,
}

pub(super) struct NetDriver<'a>(Vec<(Rank, &'a Table)>);

impl<'a> NetDriver<'a> {
    pub(super) fn find(sections: &'a Sections) -> Self {
        let game = game_driver(sections);
        let rank = |name: &str| match short_name(name) {
            _ if game.as_deref() == Some(name) => Rank::Game,
            "netdriver" => Rank::Base,
            "ipnetdriver" => Rank::Ip,
            short if short.ends_with("demonetdriver") => Rank::Replay,
            _ if game.is_some() => Rank::Unused,
            _ => Rank::Game,
        };
        let drivers = sections.iter().filter(|(name, _)| name.ends_with("netdriver"));
        Self(drivers.map(|(name, table)| (rank(name), table)).collect())
    }

    /// A key's value in the section that has the most say, or in the last of those.
    pub(super) fn get(&self, key: &str, account: &mut Account) -> Option<&'a Entry> {
        let mut ranked: Vec<_> =
            self.0.iter().filter_map(|&(rank, table)| Some((rank, table.get(key)?))).collect();
        ranked.sort_by_key(|&(rank, entry)| (rank, &entry.location));
        let rising = ranked.into_iter().map(|(_, entry)| entry).collect();
        account.highest(rising, "the section of another net driver overrides these")
    }

    pub(super) fn tick_rate(
        &self,
        account: &mut Account,
    ) -> Result<Option<Setting<f32>>, LineError> {
        let rate = self.get("NetServerMaxTickRate", account);
        account.positive(rate)
    }

    /// The bytes a tick that a client on the internet may be sent.
    pub(super) fn budget(
        &self,
        tick_rate: f32,
        account: &mut Account,
    ) -> Result<Option<Setting<u32>>, LineError> {
        let mut rates = Vec::new();
        for key in ["MaxClientRate", "MaxInternetClientRate"] {
            let rate = self.get(key, account);
            rates.extend(account.positive(rate)?);
        }
        let why = "the budget follows the lower of the two client rates";
        let rate = rates.into_iter().reduce(|one, other| account.lesser(one, other, why));
        Ok(rate.map(|rate| rate.map(|rate| ((rate / tick_rate) as u32).max(1))))
    }
}

/// The class of the driver that players connect to, if the files say.
fn game_driver(sections: &Sections) -> Option<String> {
    let definitions = sections.get(ENGINE_SECTION).list("NetDriverDefinitions");
    let mut definitions = definitions.iter().filter_map(|line| line.fields().ok());
    let game = definitions
        .find(|fields| fields.get("DefName").is_some_and(|name| name.name() == GAME_DRIVER))?;
    Some(normal_path(game.get("DriverClassName")?.class_path()))
}
