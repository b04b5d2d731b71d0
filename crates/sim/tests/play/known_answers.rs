//! Each log under `cases` holds its own right answers, in its `expect` lines.

use std::fs;
use std::path::Path;

use relevancy::DriverKind;
use relevancy_sim::play::{Options, Player};

use crate::DRIVERS;

fn check_folder(folder: &str, drivers: &[DriverKind]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/play/cases").join(folder);
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(!paths.is_empty());
    let games = paths.iter().flat_map(|path| drivers.iter().map(move |&driver| (path, driver)));
    let mut faults = Vec::new();
    for (path, driver) in games {
        let log = fs::read_to_string(path).unwrap();
        let mut player = Player::open(log.as_bytes(), &Options::default().driver(driver)).unwrap();
        let place = format!("{driver:?}: {}", path.display());
        while player.advance().expect(&place) {}
        assert_eq!(player.expectations(), log.matches(r#""op":"expect""#).count() as u64);
        let failures = player.take_failures().into_iter();
        faults.extend(failures.map(|failure| format!("{place}:{}: {failure}", failure.line())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn scope_cases_hold_under_every_driver() {
    check_folder("scope", &DRIVERS);
}

#[test]
fn delivery_cases_hold_under_every_driver() {
    check_folder("delivery", &DRIVERS);
}

#[test]
fn the_cases_of_repgraphs_nodes_hold() {
    check_folder("repgraph", &[DriverKind::RepGraph]);
}
