//! How files are read.

use super::*;

#[test]
fn lists_are_edited_across_sections_and_files() {
    let class =
        |sign, name| format!("{sign}FilterConfigs=(ClassName={name},DynamicFilterName=None)\n");
    let first = [
        BRIDGE,
        "\n",
        &class("+", "A"),
        "!filterconfigs=ClearArray\n",
        &class("+", "B"),
        &class(".", "C"),
    ]
    .concat();
    let second = [
        "[Other]\n",
        &class("+", "D"),
        &BRIDGE.to_uppercase(),
        "\n-FilterConfigs=( classname=\"b\", DynamicFilterName=None ))\n",
        &class("+", "E"),
    ];
    let imported = try_import(&[first.as_bytes(), second.concat().as_bytes()]).unwrap();
    assert_eq!(imported.names(), ["C", "E"]);

    let replaced = import(&[BRIDGE, &class("+", "A"), &class("", "B")]);
    assert!(replaced.names() == ["B"] && replaced.reports("start that one with `+`"));
}

#[test]
fn what_cannot_be_read_is_an_error_with_its_line() {
    for (section, line, cause) in [
        (GRID, "CellSizeX=10,5", "CellSizeX=10,5: expected a number"),
        (GRID, "DefaultCullDistance=NaN", "expected a number"),
        (GRID, "bUseExactCullDistance=maybe", "expected True or False"),
        (BRIDGE, "+FilterConfigs=(ClassName=A", "a bracket or a quote is not closed"),
        (
            BRIDGE,
            "+FilterConfigs=(ClassName=A), DynamicFilterName=B)",
            "text after the closing bracket",
        ),
        (BRIDGE, "+FilterConfigs=(DynamicFilterName=None)", "it has no ClassName"),
        (BRIDGE, "+FilterConfigs=Pawn", "expected a struct"),
        (BRIDGE, "[/Script/Other", "has no closing `]`"),
        ("[IrisCore.NetObjectCountLimiterConfig]", "Mode=Fil", "expected Fill or RoundRobin"),
        (BRIDGE, "A=\0", "NUL"),
        ("; No section.", "CellSizeX=1", "in no [section]"),
    ] {
        let error = try_import(&[format!("{section}\n{line}\n").as_bytes()]).unwrap_err();
        assert!(error.starts_with("1.ini:2: ") && error.contains(cause), "{error}");
    }
    assert!(try_import(&[b""]).unwrap_err().contains("not an INI file"));
    let endless = format!("{BRIDGE}\n{}", ".A=1\n".repeat(5000));
    assert!(try_import(&[endless.as_bytes()]).unwrap_err().contains("at most 4096 values"));
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let (clean, windows) =
        (import(&[SAMPLE]), format!("\u{feff}{}\r\n", SAMPLE.replace('\n', "\r\n")));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &utf16, SAMPLE.replace('=', " = ").as_bytes()] {
        let saved = try_import(&[bytes]).unwrap();
        assert_eq!(
            (saved.config.to_ron(), saved.report.len()),
            (clean.config.to_ron(), clean.report.len())
        );
    }
}

#[test]
fn comments_are_skipped_however_they_start() {
    for mark in [";", "#", "//"] {
        let lines = format!("MaxClientRate=3000 {mark} Was 9000.\n{mark}MaxClientRate=9000");
        let imported = import(&[&format!("{mark} A=1"), IP_DRIVER, &lines]);
        assert_eq!((imported.config.budget, imported.reports("9000")), (Some(100), false));
    }
}

#[test]
fn a_long_list_about_something_else_is_no_error() {
    let imported = import(&["[Tags]", &".Tag=1\n".repeat(5000), BRIDGE, SPATIAL_PAWN]);
    assert_eq!(imported.names(), ["Pawn"]);
}
