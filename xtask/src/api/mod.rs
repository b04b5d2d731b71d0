//! Keeps the lists of public items in `xtask/api/` true.

mod listing;
mod surface;
mod tokens;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::workspace;
use surface::Surface;

/// A list's file, as it is and as it should be.
struct List {
    path: PathBuf,
    recorded: BTreeSet<String>,
    actual: BTreeSet<String>,
}

/// Rewrites the lists.
pub(crate) fn update(allow_breaking: bool) -> Result<()> {
    let lists = lists()?;
    if !allow_breaking {
        refuse_breaks(&lists)?;
    }
    for List { path, actual, .. } in lists {
        fs::write(path, actual.into_iter().map(|line| line + "\n").collect::<String>())?;
    }
    Ok(())
}

fn lists() -> Result<Vec<List>> {
    let surface = Surface::read()?;
    let lists = surface.lists().into_iter().map(|(name, lines)| {
        let path = workspace::root().join(format!("xtask/api/{name}.txt"));
        let recorded =
            fs::read_to_string(&path).unwrap_or_default().lines().map(str::to_owned).collect();
        List { path, recorded, actual: lines.iter().map(|line| line.text.clone()).collect() }
    });
    Ok(lists.collect())
}

fn refuse_breaks(lists: &[List]) -> Result<()> {
    let gone: Vec<_> =
        lists.iter().flat_map(|list| list.recorded.difference(&list.actual)).collect();
    ensure!(
        gone.is_empty(),
        "these have changed or gone, which may break released programs: {gone:#?}\n\
         If none can break, run `cargo xtask api --allow-breaking`."
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_api_is_the_one_on_record() {
        let lists = lists().unwrap();
        refuse_breaks(&lists).unwrap();
        let new: Vec<_> =
            lists.iter().flat_map(|list| list.actual.difference(&list.recorded)).collect();
        assert!(new.is_empty(), "these are new, so run `cargo xtask api`: {new:#?}");
    }

    #[test]
    fn only_a_line_that_goes_is_a_break() {
        let breaks = |recorded: &[&str], actual: &[&str]| {
            let [recorded, actual] =
                [recorded, actual].map(|lines| lines.iter().map(|&line| line.to_owned()).collect());
            refuse_breaks(&[List { path: PathBuf::new(), recorded, actual }]).is_err()
        };
        assert_eq!([breaks(&["a"], &["a", "b"]), breaks(&["a", "b"], &["a"])], [false, true]);
    }
}
