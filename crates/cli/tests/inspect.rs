//! `relevancy inspect` without a browser. The page's own tests are in `inspector/test`.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const WALK: &str = include_str!("../../../docs/debugging.md");
const DOOR: &str = include_str!("../../../docs/door.jsonl");

/// A folder in which `docs/door.jsonl` holds a log.
struct Folder(TempDir);

impl Folder {
    fn with(log: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("docs")).unwrap();
        fs::write(folder.path().join("docs/door.jsonl"), log).unwrap();
        Self(folder)
    }

    /// The exit status, and all that was printed.
    fn relevancy(&self, arguments: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_relevancy"));
        command.current_dir(&self.0).env_remove("RUST_LOG").args(arguments.split(' '));
        let ran = command.output().unwrap();
        (ran.status.code().unwrap(), String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap())
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }
}

#[test]
fn the_walk_in_the_docs_prints_what_it_shows() {
    let (folder, walk) = (Folder::with(DOOR), WALK.replace('\r', ""));
    let steps: Vec<_> = walk.split("$ relevancy ").skip(1).collect();
    assert_eq!(steps.len(), 2);
    for step in steps {
        let (arguments, shown) = step.split("```").next().unwrap().split_once('\n').unwrap();
        assert_eq!(folder.relevancy(arguments), (0, shown.to_owned()));
    }
    assert_eq!(folder.relevancy("run docs/door.jsonl").0, 0, "its expectations hold");
}

#[test]
fn names_add_no_markup() {
    let [plain, hostile] = ["ann", "</script><b>"].map(|name| {
        let folder = Folder::with(&DOOR.replace("\"ann\"", &format!("\"{name}\"")));
        folder.relevancy("inspect docs/door.jsonl -o page.html");
        folder.read("page.html").unwrap().matches('<').count()
    });
    assert_eq!(plain, hostile);
}

#[test]
fn a_log_that_is_cut_short_still_gives_a_page() {
    let folder = Folder::with(&DOOR[..DOOR.find("disconnect").unwrap()]);
    let (status, said) = folder.relevancy("inspect docs/door.jsonl -o page.html");
    assert!(status == 2 && folder.read("page.html").is_some());
    assert!(said.contains("Left out: ticks after 10 (") && said.contains(":10: "), "{said}");
}

#[test]
fn a_scene_plays_as_far_as_is_asked() {
    let (_, said) =
        Folder::with("").relevancy("inspect --scene small -o page.html --ticks 305..306");
    assert!(said.starts_with("Wrote page.html: ticks 305 to 306, 16 connections."), "{said}");
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let folder = Folder::with(DOOR);
    for (arguments, cause) in [
        ("-o page.html --conns bob", r#"there is no connection "bob" on ticks 1 to 30"#),
        ("-o page.html --ticks 12..15", "there is no connection on ticks 12 to 15"),
        ("-o page.html --ticks 31..", "the input ends on tick 30"),
        ("-o page.html --ticks 9..3", "it ends before it starts"),
        ("-o nowhere/page.html", "its folder does not exist"),
        ("-o docs/../docs/door.jsonl", "would overwrite it"),
    ] {
        let (status, said) = folder.relevancy(&format!("inspect docs/door.jsonl {arguments}"));
        assert!(status == 2 && said.contains(cause), "{arguments}: {said}");
    }
    assert_eq!(
        (folder.read("page.html"), folder.read("docs/door.jsonl").unwrap()),
        (None, DOOR.to_owned())
    );
}
