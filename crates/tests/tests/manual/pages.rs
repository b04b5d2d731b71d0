//! The cookbook's files.

use std::fs;
use std::path::Path;

#[test]
fn every_recipe_is_listed_has_a_trap_and_runs_as_a_doctest() {
    let doctests = include_str!("../../src/lib.rs");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/cookbook");
    let index = fs::read_to_string(folder.join("README.md")).unwrap();
    let mut recipes = 0;
    for entry in fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name == "README.md" || !name.ends_with(".md") {
            continue;
        }
        let text = fs::read_to_string(folder.join(&name)).unwrap();
        let include = format!(r#"#[doc = include_str!("../../../docs/cookbook/{name}")]"#);
        assert!(doctests.lines().any(|line| line.trim() == include), "lib.rs lacks {include}");
        assert!(index.contains(&format!("]({name})")), "the index lacks {name}");
        assert!(text.lines().any(|line| line == "```rust"), "{name} has no code that runs");
        assert!(text.contains("**The trap**"), "{name} has no trap");
        recipes += 1;
    }
    assert_eq!(recipes, index.lines().filter(|line| line.starts_with("| [")).count());
}
