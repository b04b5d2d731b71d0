//! Which of Unreal's replication systems the game ran.

use super::account::Account;
use super::entry::LineError;
use super::net_driver::{ENGINE_SECTION, GAME_DRIVER, NetDriver};
use super::report::Reason;
use super::sections::{CONSOLE_VARIABLES, GRAPH, Sections};
use super::setting::{Setting, flag};
use super::{bridge, graph};

pub(super) const NOT_IN_USE: &str = "these belong to a system that the game does not use";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum System {
    Iris,
    /// Iris may have run instead, since the command line can switch it on.
    Graph,
    /// Iris is switched off and there is no graph, so the net driver chose for itself.
    Neither,
}

impl System {
    pub(super) fn read(
        sections: &Sections,
        driver: &NetDriver<'_>,
        account: &mut Account,
    ) -> Result<Self, LineError> {
        let iris = iris_switch(sections, account)?;
        let disabled = flag(sections.get(GRAPH).get("bDisableReplicationGraph"))?;
        let graph_class = driver.get("ReplicationDriverClassName", account);
        let default_class = sections.get(GRAPH).get("DefaultReplicationGraphClass");
        for entry in
            disabled.iter().flat_map(Setting::sources).chain(graph_class).chain(default_class)
        {
            account.unless_carried(entry, NOT_IN_USE);
        }
        if account.carry_some(iris.clone()) == Some(true) {
            return Ok(Self::Iris);
        }

        let graph_class = graph_class.filter(|class| !class.is_none());
        let iris_may_run = iris.is_none() && bridge::is_configured(sections);
        let is_implied = graph_class.is_some() || (graph::is_configured(sections) && !iris_may_run);
        if account.carry_some(disabled).map_or(is_implied, |disabled| !disabled) {
            for class in graph_class.into_iter().chain(default_class) {
                let why =
                    "a graph's nodes and routes are in its code: add those that `repgraph` lacks";
                account.remark(class, Reason::to_do(why));
            }
            return Ok(Self::Graph);
        }

        let Some(off) = iris else { return Ok(Self::Iris) };
        for entry in off.sources() {
            let why = "Iris is off and there is no graph, so no line makes a class Always or widens its range: import without this line if the game runs Iris";
            account.remark(entry, Reason::to_do(why));
        }
        Ok(Self::Neither)
    }
}

/// Whether Iris is on, if the files say. It needs the console variable, and a driver that allows it.
fn iris_switch(
    sections: &Sections,
    account: &mut Account,
) -> Result<Option<Setting<bool>>, LineError> {
    let switch = flag(sections.get(CONSOLE_VARIABLES).get("net.Iris.UseIrisReplication"))?;
    let mut permission = None;
    for line in sections.get(ENGINE_SECTION).list("IrisNetDriverConfigs") {
        let fields = line.fields()?;
        let mut names =
            ["NetDriverDefinition", "NetDriverName"].into_iter().filter_map(|key| fields.get(key));
        if names.any(|name| name.name() == GAME_DRIVER)
            && let Some(can_use) = fields.get("bCanUseIris")
        {
            account.unless_carried(line, "Iris also needs net.Iris.UseIrisReplication=1");
            account.replace(&mut permission, Setting::new(can_use.flag()?, line));
        }
    }
    Ok(match (switch, permission) {
        (switch, Some(refusal)) if !refusal.peek() => {
            if let Some(switch) = &switch {
                account.pass_over(switch, "the game's net driver has bCanUseIris=false");
            }
            Some(refusal)
        }
        (Some(on), Some(permission)) if *on.peek() => Some(on.because(permission.sources())),
        (switch, _) => switch,
    })
}
