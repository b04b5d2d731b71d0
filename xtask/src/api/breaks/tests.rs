//! Changes to small sources, each of which the guard must refuse or must allow.

use super::*;
use crate::api::listing::Listing;

fn lines(listing: &Listing) -> BTreeSet<String> {
    listing.lines().map(|line| line.text.clone()).collect()
}

/// What is broken when the `@` in a source turns from one text into another.
fn broken(source: &str, before: &str, after: &str) -> Vec<String> {
    let [released, actual] = [before, after].map(|part| {
        let mut listing = Listing::default();
        listing.read_source(&source.replace('@', part)).unwrap();
        lines(&listing)
    });
    breaks(&released, &actual)
}

/// `culprit` is part of the line to be reported, so that no case passes for another reason.
#[track_caller]
fn refuses(source: &str, before: &str, after: &str, culprit: &str) {
    let broken = broken(source, before, after);
    assert!(broken.iter().any(|line| line.contains(culprit)), "{broken:#?}");
}

#[track_caller]
fn allows(source: &str, before: &str, after: &str) {
    assert_eq!(broken(source, before, after), [""; 0]);
}

#[test]
fn an_item_may_come_and_may_not_go() {
    for item in [
        "pub fn a() {}",
        "pub const A: u8 = 1;",
        "pub static A: u8 = 1;",
        "pub type A = u8;",
        "pub use b::A;",
        "pub mod a {}",
        "pub enum A { X }",
        "pub trait A { fn required(&self); }",
        "#[derive(Deserialize)] pub struct A { pub required: u8 } impl Drop for A {}",
    ] {
        allows("@", "", item);
        refuses("@", item, "", "no longer true");
        refuses("@", item, &item.replacen("pub", "pub(crate)", 1), "no longer true");
    }
}

#[test]
fn only_a_non_exhaustive_enum_may_gain_a_variant() {
    refuses("pub enum A { X(u8), @ }", "", "Y", "A: is matched by X");
    allows("#[non_exhaustive] pub enum A { X(u8), @ }", "", "Y");
}

#[test]
fn only_a_non_exhaustive_variant_may_gain_a_field() {
    refuses("#[non_exhaustive] pub enum A { X { a: u8, @ } }", "", "b: u8", "variant X");
    refuses("#[non_exhaustive] pub enum A { X(u8, @) }", "", "u8", "variant X");
    allows("pub enum A { #[non_exhaustive] X { a: u8, @ } }", "", "b: u8");
    refuses("pub enum A { #[non_exhaustive] X { @ } }", "a: u8", "", "variant X has a");
}

#[test]
fn a_variant_keeps_its_number() {
    let source = "#[non_exhaustive] pub enum A { @ }";
    allows(source, "X, Y", "X, Y, Z");
    refuses(source, "X, Y", "X, Z, Y", "Y casts to 1");
    refuses(source, "X = 4, Y", "X = 5, Y", "Y casts to 4 + 1");
    refuses(source, "X, Y", "X, Y, Z(u8)", "X casts to 0");
    allows(source, "X(u8), Y", "Y, X(u8)");
    refuses("#[derive(PartialOrd)] pub enum A { @ }", "X(u8), Y", "Y, X(u8)", "X sorts as 0");
}

#[test]
fn a_struct_that_users_can_build_may_gain_no_field() {
    for field in ["pub b: u8", "b: u8", "pub(crate) b: u8"] {
        refuses("pub struct A { pub a: u8, @ }", "", field, "A: is built as Self { a }");
        allows("#[non_exhaustive] pub struct A { pub a: u8, @ }", "", field);
        allows("pub struct A { pub a: u8, c: u8, @ }", "", field);
    }
    refuses("pub struct A(pub u8, @);", "", "pub u8", "A: is built as Self(_)");
    refuses("pub struct A @", ";", "{}", "A: is built as Self");
}

#[test]
fn fields_keep_their_order_where_it_shows() {
    let (before, after) = ("pub a: u8, pub b: u16", "pub b: u16, pub a: u8");
    allows("pub struct A { @ }", before, after);
    refuses("#[repr(C)] pub struct A { @ }", before, after, "a is at position 0");
    refuses("#[derive(PartialOrd)] pub struct A { @ }", before, after, "a is at position 0");
    refuses("pub struct A(@);", "pub u8, pub u16", "pub u16, pub u8", "field 0: u8");
}

#[test]
fn a_c_struct_may_grow_at_its_end_if_it_starts_with_its_size() {
    let source = "#[repr(C)] pub struct A { pub size: u32, @ }";
    allows(source, "pub a: u32", "pub a: u32, pub b: u32");
    refuses(source, "pub a: u32", "pub b: u32, pub a: u32", "a is at position 1");
    refuses("#[repr(C)] pub struct A { pub a: u32, @ }", "", "pub b: u32", "is built as");
}

#[test]
fn non_exhaustive_may_go_and_may_not_come() {
    refuses("@ pub struct A { pub a: u8 }", "", "#[non_exhaustive]", "is built as");
    refuses("@ pub enum A { X }", "", "#[non_exhaustive]", "is matched by");
    refuses("pub enum A { @ X { a: u8 } }", "", "#[non_exhaustive]", "variant X");
    allows("@ pub struct A { pub a: u8 }", "#[non_exhaustive]", "");
    allows("@ pub enum A { X }", "#[non_exhaustive]", "");
}

#[test]
fn a_trait_may_require_nothing_more() {
    let source = "pub trait A { fn a(&self); @ }";
    refuses(source, "", "fn b(&self);", "A: requires b");
    refuses(source, "", "type B;", "A: requires B");
    refuses(source, "", "const B: u8;", "A: requires B");
    refuses(source, "", "members!();", "A: requires members");
    allows(source, "", "fn b(&self) {}");
}

#[test]
fn a_default_may_come_and_may_not_go() {
    refuses("pub trait A { fn a(&self) @ }", "{}", ";", "A: requires a");
    refuses("pub trait A { const B: u8 @; }", "= 1", "", "A: requires B");
    allows("pub trait A { fn a(&self) @ }", ";", "{}");
}

#[test]
fn a_trait_keeps_its_head_and_its_bounds() {
    refuses("pub trait A: Any @ {}", "", "+ Send", "A: trait Any");
    refuses("pub trait A: Any @ {}", "+ Send", "", "A: trait Any + Send");
    refuses("pub trait A @ {}", "", ": sealed::Sealed", "A: trait");
    refuses("pub trait A @ {}", "", "where Self: Send", "A: trait");
    refuses("pub trait A @ {}", "", "<T>", "A: trait");
    refuses("pub @ trait A {}", "", "unsafe", "A: trait");
    refuses("pub trait A { type B @; }", "", ": Send", "A: type B");
}

#[test]
fn a_sealed_trait_may_gain_a_required_method() {
    allows("pub trait A: sealed::Sealed { @ }", "", "fn a(&self);");
    refuses("pub trait A: sealed::Sealed { @ }", "", "type B;", "A: requires B");
}

#[test]
fn a_trait_stays_dyn_compatible() {
    let source = "pub trait A { type Item; @ }";
    for method in [
        "fn b<T>(&self, _: T)",
        "fn b<const N: usize>(&self)",
        "fn b(&self, _: impl Fn())",
        "fn b(&self) -> impl Fn()",
        "fn b()",
        "fn b(&self, _: &Self)",
        "fn b(&self) -> Option<Self>",
        "async fn b(&self)",
    ] {
        refuses(source, "", &format!("{method} {{}}"), "allow dyn");
        allows(source, "", &format!("{method} where Self: Sized {{}}"));
    }
    refuses(source, "", "const B: u8 = 1;", "allow dyn");
    allows(source, "", "fn b<'a>(&'a self) -> Option<&'a Self::Item> {}");
    allows("pub trait A { fn a<T>(&self); @ }", "", "fn b<T>(&self) {}");
}

#[test]
fn a_type_keeps_its_generics() {
    refuses("pub struct A<T>(T) @;", "", "where T: Copy", "A: struct<T>");
    refuses("pub enum A @ {}", "", "<'a>", "A: enum");
    refuses("pub type A @ = u8;", "", "<T>", "A: u8");
    refuses("impl<T @> A<T> { pub fn a() {} }", "", ": Copy", "fn a()");
}

#[test]
fn a_function_keeps_what_its_callers_see() {
    let source = "impl A { pub @ {} }";
    allows(source, "fn a(self, b: u8)", "const fn a(mut self, mut c: u8)");
    refuses(source, "const fn a()", "fn a()", "a is const");
    refuses(source, "fn a()", "unsafe fn a()", "fn a()");
    refuses(source, "fn a(&self)", "fn a(&mut self)", "fn a(&self)");
    refuses(source, "fn a(b: u8)", "fn a(b: u16)", "fn a(u8)");
    refuses(source, "fn a() -> u8", "fn a() -> u16", "-> u8");
    refuses(source, "fn a<T>()", "fn a<T>() where T: Send", "fn a<T>()");
}

#[test]
fn nothing_may_be_hidden_or_put_behind_a_feature() {
    for attribute in ["#[cfg(feature = \"f\")]", "#[doc(hidden)]"] {
        refuses("impl A { @ pub fn a() {} }", "", attribute, "fn a()");
        refuses("@ impl A { pub fn a() {} }", "", attribute, "fn a()");
        refuses("@ impl Clone for A {}", "", attribute, "impl Clone");
    }
}

#[test]
fn an_impl_may_come_or_be_written_out_and_may_not_go() {
    let source = "@ pub struct A<'a>(&'a u8);";
    allows(source, "#[derive(Clone)]", "#[derive(Debug, Clone)]");
    allows(source, "#[derive(Debug)]", "impl fmt::Debug for A<'_> {}");
    refuses(source, "#[derive(Clone, Copy)]", "#[derive(Clone)]", "A: impl Copy");
}

#[test]
fn a_type_may_not_gain_a_destructor() {
    refuses("pub struct A<'a>(&'a u8); @", "", "impl Drop for A<'_> {}", "its destructor");
}

#[test]
fn a_released_config_stays_readable() {
    let source = "#[derive(Deserialize)] #[non_exhaustive] pub struct A { @ }";
    refuses(source, "", "pub a: u8", "requires a in a file");
    refuses(source, "", "#[serde(with = \"b\")] pub a: Option<u8>", "requires a in a file");
    refuses(source, "pub a: u8", "#[serde(rename = \"b\")] pub a: u8", "field a");
    allows(source, "", "#[serde(default)] pub a: u8, pub b: Option<u8>");
    allows(&format!("#[serde(default)] {source}"), "", "pub a: u8");
}

#[test]
fn a_released_log_stays_readable() {
    let source = r#"ops! { "a" => A { x: u8 @ } }"#;
    allows(source, ";", "; y: Vec<u8>, z: u8");
    allows(source, ", y: u8;", "; y: u8");
    refuses(source, ";", ", y: u8;", "ops::a: requires y");
    refuses(source, "; y: u8", ";", "ops::a: field y");
    allows("ops! { @ }", "", r#""b" => B { x: u8; }"#);
    refuses("ops! { @ }", r#""b" => B { ; }"#, "", "ops::b: op");
}

#[test]
fn what_a_macro_defines_is_held_like_the_rest() {
    let fields = "macro_rules! class_fields {
            ($($(#[doc = $doc:literal])* $(#[serde($serde:meta)])? $field:ident: $type:ty,)*) => {
                #[non_exhaustive]
                pub struct A { $($(#[doc = $doc])* $(#[serde($serde)])? pub $field: $type,)* }
            };
        }
        class_fields! { #[doc = \"Words.\"] a: u8, @ }";
    allows(fields, "", "b: u8,");
    refuses(fields, "b: u8,", "b: u16,", "A: field b: u8");
    refuses(fields, "#[serde(default)] b: u8,", "b: u8,", "A: field b: u8 #[serde(default)]");

    let handle = "macro_rules! handle { ($name:ident, $noun:literal) => { impl $name { @ } }; }
        handle! { A, \"a\" }";
    allows(handle, "pub fn a() { 1 }", "pub fn a() { 2 } pub fn b() {}");
    refuses(handle, "pub fn a() {}", "", "A: fn a()");

    refuses("unknown! { @ }", "A", "A, B", "unknown: A");
}

#[test]
fn a_feature_may_neither_go_nor_leave_the_defaults() {
    let features = |table: &str| {
        let mut listing = Listing::default();
        listing.read_features(&format!("[features]\n# A = [comment].\n{table}\n[lints]\nb = [1]"));
        lines(&listing)
    };
    let released = features("default = [\"a\"]\na = [\n  \"dep:x\",\n]");
    let broken = |table| breaks(&released, &features(table));
    assert_eq!(broken("default = [\"b\", \"a\"]\na = []\nb = []"), [""; 0]);
    assert_eq!(broken("default = []\na = []"), ["no longer true: features: default has a"]);
    assert_eq!(broken("default = [\"a\"]"), ["no longer true: features: a"]);
}
