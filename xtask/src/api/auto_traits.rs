//! Checks that the assertions of `Send`, `Sync` and the other auto traits leave out nothing that
//! was released. Only the compiler can tell those traits, so they are not in the lists.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use quote::ToTokens;
use syn::Item;

use super::tokens::{text, words};
use crate::workspace;

const ASSERTIONS: &str = "crates/tests/tests/contract/thread_safety.rs";

/// Bevy's traits demand `Send` and `Sync` of `replicon`'s types, and C has no such bounds.
const LISTS: [&str; 5] = ["shared", "iris", "repgraph", "relevancy", "sim"];

fn assertions() -> Vec<Item> {
    let source = std::fs::read_to_string(workspace::root().join(ASSERTIONS)).unwrap();
    syn::parse_file(&source).unwrap().items
}

fn is_path(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == ':'
}

/// The path that must be asserted, if a line is about a type or returns an `impl Trait`.
fn subject(list: &str, line: &str) -> Option<String> {
    let owner = line.split(|letter| !is_path(letter)).next()?.trim_end_matches(':');
    let owner = if list == "shared" { owner.to_owned() } else { format!("{list}::{owner}") };
    if let Some((_, function)) = line.split_once(": fn ") {
        let (_, output) = function.rsplit_once(") -> ")?;
        let name = words(function).next()?;
        return words(output).any(|word| word == "impl").then(|| format!("{owner}::{name}"));
    }
    let (_, fact) = line.split_once(": ")?;
    matches!(words(fact).next()?, "struct" | "enum").then_some(owner)
}

fn unasserted(list: &str, released: &BTreeSet<String>, assertions: &[Item]) -> Vec<String> {
    let mut bodies = String::new();
    for item in assertions {
        if let Item::Fn(function) = item {
            bodies += &text(&function.block);
        }
    }
    let named: BTreeSet<_> = bodies.split(|letter| !is_path(letter)).collect();
    let subjects = released.iter().filter_map(|line| subject(list, line));
    subjects.filter(|path| !named.contains(&**path)).collect()
}

#[test]
fn everything_that_was_released_is_asserted() {
    let assertions = assertions();
    for list in LISTS {
        let missing = unasserted(list, &super::read("released", list).unwrap(), &assertions);
        assert!(missing.is_empty(), "{ASSERTIONS} must name these: {missing:#?}");
    }
}

#[test]
fn a_type_or_an_iterator_without_an_assertion_is_found() {
    let released = [
        "A: struct<'a>",
        "B: enum",
        "A<'a>: fn ids(self) -> Result<impl Iterator<Item = u8>, E>",
        "A<'a>: fn each(self, impl Fn(u8) -> bool) -> u8",
    ];
    let released = released.map(str::to_owned).into();
    let source = "use iris::B; fn test() { crosses::<(iris::A<'_>, repgraph::B)>(); }";
    let assertions = syn::parse_file(source).unwrap().items;
    assert_eq!(unasserted("iris", &released, &assertions), ["iris::A::ids", "iris::B"]);
}

/// The compiler's errors for a statement that uses the assertions' own bounds.
fn errors(statement: &str) -> String {
    let bounds = assertions().into_iter().find(|item| matches!(item, Item::Mod(_))).unwrap();
    let source = format!("{} fn test() {{ {statement} }}", bounds.to_token_stream());
    let mut rustc = Command::new("rustc")
        .args(["-", "--edition=2024", "--crate-type=lib", "--emit=metadata=-", "-Awarnings"])
        .current_dir(std::env::temp_dir())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    rustc.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    String::from_utf8(rustc.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn a_private_field_that_takes_an_auto_trait_away_is_refused() {
    let with_field = |field| errors(&format!("pub struct A({field}); bounds::has_all::<A>();"));
    assert_eq!(with_field("u8"), "");
    for (field, lost) in [
        ("std::sync::MutexGuard<'static, u8>", "Send"),
        ("std::cell::Cell<u8>", "Sync"),
        ("std::marker::PhantomPinned", "Unpin"),
        ("&'static mut u8", "UnwindSafe"),
    ] {
        let errors = with_field(field);
        assert!(errors.contains(&format!("the trait `{lost}` is not implemented")), "{errors}");
    }
}

#[test]
fn an_iterator_that_stops_being_send_is_refused() {
    let errors = errors(
        "fn ids() -> impl Iterator { std::iter::once(std::rc::Rc::new(0)) }
        bounds::value_crosses(ids());",
    );
    assert!(errors.contains("cannot be sent between threads"), "{errors}");
}
