//! Which items a user can reach: the facades' own, and those that they re-export.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::listing::{Line, Listing};
use crate::workspace;

const FACADES: [&str; 7] = ["iris", "repgraph", "relevancy", "sim", "replicon", "capi", "gateway"];

/// What no `use` names: the type behind each facade's alias, and the log's ops.
const UNNAMED: [(&str, &str); 2] = [("core", "Replicator"), ("core", "ops")];

/// The listing of each library, by its folder.
pub(super) struct Surface(BTreeMap<&'static str, Listing>);

impl Surface {
    pub(super) fn read() -> Result<Self> {
        let read = |name: &'static str| {
            let package = workspace::root().join("crates").join(name);
            Ok((name, Listing::of(&package, name == "sim")?))
        };
        workspace::LAYERS
            .into_iter()
            .filter(|&name| name != "cli")
            .map(read)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// The name and the lines of each list.
    pub(super) fn lists(&self) -> Vec<(&'static str, Vec<&Line>)> {
        let shared = self
            .shared()
            .into_iter()
            .flat_map(|(home, name)| self.0[home].lines().filter(move |line| line.owner == name));
        // A name that leaves `api` is gone from every facade.
        let common =
            self.0["core"].lines().filter(|line| line.owner == "use" && line.module == "api");
        let own = FACADES.map(|name| (name, self.0[name].lines().collect()));
        own.into_iter().chain([("shared", shared.chain(common).collect())]).collect()
    }

    /// The re-exported items, each as its crate and its name, since two crates may use one name.
    fn shared(&self) -> BTreeSet<(&str, &str)> {
        let common = self.0["core"].exports.iter().filter(|(module, _)| module == "api");
        let further = FACADES.iter().flat_map(|name| &self.0[name].exports);
        let further = further.filter(|(_, path)| path[0] == "relevancy_core");
        common.chain(further).map(|(_, path)| self.home(path)).chain(UNNAMED).collect()
    }

    /// Follows a path in core, or into it, to the crate that defines the item.
    fn home<'a>(&'a self, path: &'a [String]) -> (&'a str, &'a str) {
        let lower =
            |path: &'a [String]| path[0].strip_prefix("relevancy_").filter(|&name| name != "core");
        let passed_on = || {
            let exports = self.0["core"].exports.iter();
            exports
                .filter(|(_, other)| other.last() == path.last())
                .find_map(|(_, other)| lower(other))
        };
        (lower(path).or_else(passed_on).unwrap_or("core"), &path[path.len() - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::tokens::words;

    /// Bounds that a user can neither implement nor call.
    const SEALED: [&str; 2] = ["Driver", "Handle"];

    #[test]
    fn nothing_that_can_be_reached_is_hidden_or_cannot_be_named() {
        let surface = Surface::read().unwrap();

        let lower = surface.0.iter().filter(|(name, _)| !FACADES.contains(name));
        let mut unnameable: BTreeSet<_> =
            lower.flat_map(|(_, own)| &own.types).map(String::as_str).collect();
        let shared = surface.shared().into_iter().map(|(_, name)| name);
        shared.chain(SEALED).for_each(|name| _ = unnameable.remove(name));

        let mut faults = Vec::new();
        for (list, lines) in surface.lists() {
            let is_own =
                |word: &str| surface.0.get(list).is_some_and(|own| own.types.contains(word));
            for Line { text, .. } in lines.into_iter().filter(|line| line.owner != "ops") {
                // A variant's name is not a type's.
                let mut named = words(text).zip([""].into_iter().chain(words(text)));
                let leaks = |(word, before): (&str, &str)| {
                    before != "variant" && unnameable.contains(word) && !is_own(word)
                };
                if text.contains("doc(hidden)") || named.any(leaks) {
                    faults.push(format!("{list}: {text}"));
                }
            }
        }
        assert_eq!(faults, [""; 0]);
    }
}
