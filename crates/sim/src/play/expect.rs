//! Checks `expect` lines.

use std::collections::BTreeSet;
use std::fmt;

use relevancy::{ConnectionId, ObjectId, Stage};
use relevancy_core::driver::unknown_name;

use super::{Name, PlayError, Player};

const KINDS: [&str; 5] = ["spawn", "update", "despawn", "tear_off", "fast_shared"];
const MAX_LISTED: usize = 40;
const MAX_EXPLAINED: usize = 8;

pub(super) struct Expected {
    pub(super) scope: Option<Vec<Name>>,
    pub(super) holds: Option<Vec<Name>>,
    pub(super) pending: Option<Vec<Name>>,
    pub(super) sent: Option<Vec<String>>,
    pub(super) ordered: Option<bool>,
    pub(super) tiers: Option<Vec<(Name, u8)>>,
}

/// An `expect` line that did not hold. It prints, on several lines and without the line number,
/// what was expected, what was found and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    line: u64,
    report: Vec<String>,
}

impl Failure {
    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report.join("\n"))
    }
}

/// One field of an `expect` that did not hold.
struct Mismatch {
    field: &'static str,
    expected: String,
    found: String,
    /// The objects that are on one side only.
    differing: Vec<Name>,
}

impl Player<'_> {
    pub(super) fn expect(&mut self, conn: &Name, expected: Expected) -> Result<(), PlayError> {
        let connection = self.connection(conn)?;
        expected.check()?;
        let net = &self.net;
        let mut mismatches = Vec::new();
        if let Some(scope) = expected.scope {
            mismatches.extend(self.compare("scope", scope, net.scope(connection)?));
        }
        if let Some(holds) = expected.holds {
            let all = self.names.objects().map(|(id, _)| id);
            let held = all.filter(|&id| net.holds(connection, id) == Ok(true));
            mismatches.extend(self.compare("holds", holds, held));
        }
        if let Some(pending) = expected.pending {
            let found = net.stage(connection, Stage::Pending)?;
            mismatches.extend(self.compare("pending", pending, found.into_iter()));
        }
        if let Some(sent) = expected.sent {
            mismatches.extend(self.compare_sent(connection, sent, expected.ordered == Some(true)));
        }
        if let Some(tiers) = expected.tiers {
            mismatches.extend(self.compare_tiers(connection, &tiers));
        }
        self.expectations += 1;
        if !mismatches.is_empty() {
            let report = mismatches.iter().flat_map(|each| self.describe(conn, connection, each));
            self.failures.push(Failure { line: self.line.unwrap_or(0), report: report.collect() });
        }
        Ok(())
    }

    fn compare(
        &self,
        field: &'static str,
        expected: Vec<Name>,
        found: impl Iterator<Item = ObjectId>,
    ) -> Option<Mismatch> {
        let expected = BTreeSet::from_iter(expected);
        let found: BTreeSet<_> =
            found.map(|id| self.names.objects.known_name(id).clone()).collect();
        (expected != found).then(|| Mismatch {
            field,
            differing: expected.symmetric_difference(&found).cloned().collect(),
            expected: list(expected),
            found: list(found),
        })
    }

    /// Only the objects that are named are looked at.
    fn compare_tiers(&self, connection: ConnectionId, expected: &[(Name, u8)]) -> Option<Mismatch> {
        let tier_of = |name: &Name| self.net.tier(connection, self.names.object(name)?).ok()?;
        let wrong: Vec<_> =
            expected.iter().filter(|(name, tier)| tier_of(name) != Some(*tier)).collect();
        let describe = |name: &Name, tier: Option<u8>| match tier {
            Some(tier) => format!("{name} at {tier}"),
            None => format!("{name} out of scope"),
        };
        (!wrong.is_empty()).then(|| Mismatch {
            field: "tiers",
            expected: list(wrong.iter().map(|(name, tier)| describe(name, Some(*tier)))),
            found: list(wrong.iter().map(|(name, _)| describe(name, tier_of(name)))),
            differing: wrong.iter().map(|(name, _)| name.clone()).collect(),
        })
    }

    fn compare_sent(
        &self,
        connection: ConnectionId,
        expected: Vec<String>,
        ordered: bool,
    ) -> Option<Mismatch> {
        let sent = self.tick.connection(connection).into_iter().flat_map(|tick| &tick.sent);
        let found: Vec<_> =
            sent.map(|sent| format!("{} {}", sent.item.kind, sent.name.to_plain())).collect();
        let sets = [&expected, &found].map(BTreeSet::from_iter);
        let is_as_expected = if ordered { expected == found } else { sets[0] == sets[1] };
        if is_as_expected {
            return None;
        }
        let odd = sets[0].symmetric_difference(&sets[1]).filter_map(|item| item.split_once(' '));
        let differing: BTreeSet<_> = odd.map(|(_, name)| self.parse_name(name)).collect();
        let [expected, found] =
            [&expected, &found].map(|items| list(items.iter().map(|item| Name::from(&**item))));
        Some(Mismatch { field: "sent", expected, found, differing: Vec::from_iter(differing) })
    }

    /// In `"spawn 7"`, nothing says whether the name is an integer or a string. The integer is
    /// taken if an object has it.
    fn parse_name(&self, text: &str) -> Name {
        let number = serde_json::from_str(text).ok();
        number.filter(|name| self.names.object(name).is_some()).unwrap_or_else(|| text.into())
    }

    fn describe(&self, conn: &Name, connection: ConnectionId, mismatch: &Mismatch) -> Vec<String> {
        let Mismatch { field, expected, found, differing } = mismatch;
        let mut lines = vec![
            format!("`{field}` of {conn} is not as expected on tick {}", self.net.world().tick()),
            format!("  expected: {expected}"),
            format!("  found:    {found}"),
        ];
        lines.extend(differing.iter().take(MAX_EXPLAINED).map(|name| {
            let why = match self.names.object(name).map(|id| self.net.explain(connection, id)) {
                Some(Ok(explanation)) => self.names.translate(&explanation.to_string()),
                Some(Err(_)) => "it was destroyed".to_owned(),
                None => "no object has this name".to_owned(),
            };
            format!("  {name}: {why}")
        }));
        lines
    }
}

impl Expected {
    /// Refuses a line that could never fail, or never pass.
    fn check(&self) -> Result<(), PlayError> {
        if self.sent.is_none() {
            if self.ordered == Some(true) {
                return Err(PlayError::new("`ordered` needs `sent`"));
            }
            let has_names =
                [&self.scope, &self.holds, &self.pending].iter().any(|names| names.is_some());
            if !has_names && self.tiers.as_ref().is_none_or(Vec::is_empty) {
                return Err(PlayError::new("give `scope`, `holds`, `pending`, `sent` or `tiers`"));
            }
        }
        if let Some((name, tier)) = self.tiers.iter().flatten().find(|&&(_, tier)| tier > 3) {
            return Err(PlayError::new(format!(
                "the tier of {name} must be from 0 to 3, not {tier}"
            )));
        }
        for item in self.sent.iter().flatten() {
            let Some((kind, _)) = item.split_once(' ') else {
                return Err(PlayError::new(format!(
                    r#"`sent` takes a kind and a name, such as "spawn door", not {item:?}"#
                )));
            };
            if !KINDS.contains(&kind) {
                return Err(unknown_name("kind of item", kind, KINDS).into());
            }
        }
        Ok(())
    }
}

fn list(names: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(MAX_LISTED).map(|name| name.to_string()).collect();
    match names.count() {
        0 => format!("[{}]", shown.join(", ")),
        more => format!("[{}, and {more} more]", shown.join(", ")),
    }
}
