//! `relevancy import-ini`, as it is run.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit status, standard output and standard error.
fn relevancy(folder: &Path, arguments: &[&str]) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relevancy"));
    let output = command.current_dir(folder).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn its_output_passes_check_and_its_report_stays_text() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let game = "[/Script/IrisCore.ObjectReplicationBridgeConfig]\nOdd=\u{1b}[2J\n\
        +FilterConfigs=(ClassName=Bell\u{7}, DynamicFilterName=None)\n";
    fs::write(folder.join("engine.ini"), include_str!("../src/commands/import_ini/sample.ini"))
        .unwrap();
    fs::write(folder.join("game.ini"), game).unwrap();

    let (status, config, report) = relevancy(folder, &["import-ini", "engine.ini", "game.ini"]);
    assert_eq!(status, Some(0));
    assert!(report.starts_with("check: every client sees these Always classes"), "{report}");
    for line in ["  game.ini:3: Bell\\u0007\n", "  game.ini:2: Odd=\\u001b[2J\n"] {
        assert!(report.contains(line), "{report}");
    }
    assert!(config.contains(r#""Bell\u{7}": (relevance: Always)"#), "{config}");

    fs::write(folder.join("game.ron"), config).unwrap();
    let (status, classes, _) = relevancy(folder, &["check", "game.ron"]);
    assert_eq!((status, classes.matches("\nclass ").count()), (Some(0), 6));
}

#[test]
fn bad_input_gives_no_config_and_status_2() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    fs::write(folder.join("bad.ini"), "[IrisCore.NetObjectGridFilterConfig]\nCellSizeX=big")
        .unwrap();
    for (file, message) in [
        ("bad.ini", "error: bad.ini:2: CellSizeX=big: expected a number"),
        ("missing.ini", "error: missing.ini: cannot be read"),
    ] {
        let (status, config, error) = relevancy(folder, &["import-ini", file]);
        assert_eq!((status, &*config), (Some(2), ""));
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_file_about_something_else_gives_a_warning_and_a_class_to_start_from() {
    let temporary = tempfile::tempdir().unwrap();
    fs::write(temporary.path().join("audio.ini"), "[Audio]\nVolume=3").unwrap();
    let (status, config, report) = relevancy(temporary.path(), &["import-ini", "audio.ini"]);
    assert_eq!(status, Some(0));
    assert!(report.starts_with("warning: the files have no replication settings\n"), "{report}");
    assert!(config.contains(r#""Actor": (relevance: Spatial"#), "{config}");
}
