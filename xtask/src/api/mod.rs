//! Holds the public API to what has been released.
//!
//! `xtask/api/released/` lists the facts that released programs may rely on, and changes only with
//! a release. `xtask/api/added/` lists those that have come since. They may still change, and are
//! on record so that each shows in a diff.

mod attributes;
#[cfg(test)]
mod auto_traits;
mod breaks;
mod data;
mod listing;
mod macros;
mod ops;
mod surface;
mod tokens;
mod traits;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::workspace;
use surface::Surface;

/// The facts about one crate, or about what the crates share.
struct List {
    name: &'static str,
    released: BTreeSet<String>,
    actual: BTreeSet<String>,
}

impl List {
    fn added(&self) -> BTreeSet<String> {
        &self.actual - &self.released
    }
}

/// Rewrites the lists of additions. With `release`, the additions count as released from now on.
pub(crate) fn update(release: bool) -> Result<()> {
    let mut lists = lists()?;
    refuse_breaks(&lists)?;
    for list in &mut lists {
        if release {
            list.released.clone_from(&list.actual);
            write("released", list.name, &list.released)?;
        }
        write("added", list.name, &list.added())?;
    }
    Ok(())
}

fn lists() -> Result<Vec<List>> {
    let surface = Surface::read()?;
    let lists = surface.lists().into_iter().map(|(name, lines)| {
        let actual = lines.iter().map(|line| line.text.clone()).collect();
        Ok(List { name, released: read("released", name)?, actual })
    });
    lists.collect()
}

fn refuse_breaks(lists: &[List]) -> Result<()> {
    let mut report = String::new();
    for List { name, released, actual } in lists {
        for line in breaks::breaks(released, actual) {
            report += &format!("  {name}.txt, {line}\n");
        }
    }
    ensure!(
        report.is_empty(),
        "these changes may break released programs:\n{report}\
         If one cannot, correct its line in xtask/api/released/ by hand, and say why in the commit."
    );
    Ok(())
}

fn path(folder: &str, name: &str) -> PathBuf {
    workspace::root().join(format!("xtask/api/{folder}/{name}.txt"))
}

/// A list that is missing is an error, since an empty one would allow every change.
fn read(folder: &str, name: &str) -> Result<BTreeSet<String>> {
    let path = path(folder, name);
    let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    Ok(text.lines().map(str::to_owned).collect())
}

fn write(folder: &str, name: &str, lines: &BTreeSet<String>) -> Result<()> {
    let path = path(folder, name);
    let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
    fs::write(&path, text).with_context(|| path.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_was_released_is_broken() {
        if let Err(error) = refuse_breaks(&lists().unwrap()) {
            panic!("{error}");
        }
    }

    #[test]
    fn the_additions_are_the_ones_on_record() {
        for list in lists().unwrap() {
            let stale = &list.added() ^ &read("added", list.name).unwrap();
            assert!(
                stale.is_empty(),
                "these have come or gone, so run `cargo xtask api`: {stale:#?}"
            );
        }
    }
}
