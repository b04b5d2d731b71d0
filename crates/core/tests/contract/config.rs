//! Reading and writing a config.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relevancy_core::internal::config_from_json;
use relevancy_core::{Class, ClassConfig, Config, Named, OnLeave, Relevance};

use crate::stage::Replicator;

const SAMPLE: &str = r#"(
    // "Bot": (period: 0) in a comment is not the place of an error.
    driver: RepGraph, budget: 4000, destruction_distance: inf, limits: (groups: 9),
    classes: {
        "Bot": (extends: "Pawn", period: 2),
        "Pawn": (cull_distance: 12000, linger: 30, on_leave: Keep, keep_for: 5),
        "Score": (relevance: Always, cull_distance: "inf"),
    },
    iris: (filters: {"Grid": (kind: "Grid", settings: (cell_size: (900, 900)))}),
    repgraph: (
        horizon: 10,
    ),
)"#;

fn resolved(config: &Config) -> Vec<Class> {
    Replicator::new(config).unwrap().world().classes().map(|(_, class)| class.clone()).collect()
}

pub(crate) fn refusal(from: &str, to: &str) -> String {
    assert!(SAMPLE.contains(from));
    Config::from_ron(&SAMPLE.replace(from, to))
        .and_then(|config| Replicator::new(&config))
        .unwrap_err()
        .to_string()
}

#[test]
fn a_class_inherits_from_one_written_later_and_defaults_follow_the_units() {
    let classes = resolved(&Config::from_ron(SAMPLE).unwrap());
    let bot = &classes[0];
    assert_eq!(
        (bot.cull_distance, bot.linger, bot.period, bot.on_leave, bot.keep_for),
        (12000.0, 30, 2, OnLeave::Keep, Some(5))
    );
    assert_eq!((classes[1].period, classes[2].cull_distance), (1, f32::INFINITY));

    let mut config =
        Config::default().with_class("Coin", ClassConfig::new().relevance(Relevance::Manual));
    config.units_per_meter = 1.0;
    assert_eq!(resolved(&config)[0].cull_distance, 150.0);
}

#[test]
fn the_order_of_names_counts_in_a_comparison() {
    let named = |names: [&str; 2]| names.map(|name| (name, ())).into_iter().collect::<Named<_>>();
    assert_eq!(named(["a", "b"]), named(["a", "b"]));
    assert_ne!(named(["a", "b"]), named(["b", "a"]));
}

#[test]
fn a_config_survives_ron_and_json() {
    let config = Config::from_ron(SAMPLE).unwrap();
    assert_eq!(Config::from_ron(&config.to_ron()).unwrap().to_ron(), config.to_ron());
    assert_eq!(
        config_from_json(&serde_json::to_string(&config).unwrap()).unwrap().to_ron(),
        config.to_ron()
    );
}

#[test]
fn an_error_has_its_line_its_cause_and_the_nearest_name() {
    for (from, to, expected) in [
        ("linger", "lingre", "line 6: unknown field \"lingre\"; did you mean \"linger\"?"),
        ("Always", "always", "line 7: unknown variant \"always\"; did you mean \"Always\"?"),
        (
            "extends: \"Pawn\"",
            "extends: \"Porn\"",
            "line 5: class \"Bot\": extends: unknown class \"Porn\"; did you mean \"Pawn\"?",
        ),
        ("\"Score\"", "\"Pawn\"", "line 7: duplicate name \"Pawn\": it is defined twice"),
        (
            "linger: 30",
            "extends: \"Bot\"",
            "line 6: class \"Pawn\": extends: it extends itself, through a cycle",
        ),
        (
            "period: 2",
            "period: 0",
            "line 5: class \"Bot\": period: the period must be from 1 to 1000000000 ticks, not 0",
        ),
        (
            "period: 2",
            "period: 1000000001",
            "line 5: class \"Bot\": period: the period must be from 1 to 1000000000 ticks, not 1000000001",
        ),
        ("budget: 4000", "threads: 1000000", "line 3: `threads` must be at most 256"),
        (
            "budget: 4000",
            "novelty: 1, version: 2",
            "line 3: this is format version 2, and the newest that this Relevancy reads is 1: upgrade it",
        ),
    ] {
        assert_eq!(refusal(from, to), expected);
    }
}

#[test]
fn an_empty_config_is_called_that() {
    for text in ["", "\u{feff}\r\n"] {
        let error = Config::from_ron(text).unwrap_err();
        assert_eq!(error.message(), "the config is empty: for the defaults, write `()`");
    }
    assert_eq!(Config::from_ron("()").unwrap().to_ron(), Config::default().to_ron());
}

#[test]
fn an_error_in_json_names_its_field() {
    let error = config_from_json(r#"{"classes":{"Pawn":{"linger":0.5,"period":2}}}"#).unwrap_err();
    assert_eq!(error.to_string(), "linger: invalid type: floating point `0.5`, expected u32");
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let file = folder.join(concat!(env!("CARGO_PKG_NAME"), ".ron"));
    let load = |bytes: Vec<u8>| {
        std::fs::write(&file, bytes).unwrap();
        Config::load(&file).map(|config| config.to_ron())
    };
    let (clean, windows) =
        (load(SAMPLE.into()).unwrap(), format!("\u{feff}{}\r\n\r\n", SAMPLE.replace('\n', "\r\n")));
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    for bytes in [
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(SAMPLE, u16::to_le_bytes),
    ] {
        assert_eq!(load(bytes).unwrap(), clean);
    }
    let error = load(b"(\n// caf\xe9\n)".into()).unwrap_err();
    assert_eq!((error.line(), error.file()), (Some(2), Some(&*file)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_mangled_config_works_or_is_refused_on_one_of_its_lines(
        edits in prop::collection::vec((0..SAMPLE.len(), 0..9usize, prop::sample::select(&[
            "", "0", "-1", "NaN", "inf", "1e39", "1e-45", "4294967295", "(", ")", "\"", ",", "é", "\n", "//", "None", "\"Bot\"",
        ])), 1..3),
    ) {
        let mut text: Vec<char> = SAMPLE.chars().collect();
        for (at, length, insert) in edits {
            text.splice(at.min(text.len())..(at + length).min(text.len()), insert.chars());
        }
        let text: String = text.into_iter().collect();
        match Config::from_ron(&text).and_then(|config| Replicator::new(&config)) {
            Err(error) => prop_assert!(error.line().is_none_or(|line| line <= text.split('\n').count())),
            Ok(mut net) => prop_assert_eq!(net.tick(), 1),
        }
    }
}
