//! The attributes that a user's code or files can depend on.

use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token};

use super::tokens::{text, words};

/// Those that are listed as they are written, so that one can neither come nor go.
const KEPT: [&str; 6] = ["repr", "serde", "cfg", "from", "require", "component"];

/// A fact, followed by those of the attributes that it depends on.
pub(super) fn with_attributes(fact: String, attributes: &[Attribute]) -> String {
    let kept = attributes.iter().filter(|attribute| is_kept(attribute));
    kept.fold(fact, |fact, attribute| format!("{fact} {}", text(attribute)))
}

pub(super) fn is_kept(attribute: &Attribute) -> bool {
    KEPT.iter().any(|name| attribute.path().is_ident(name)) || is_hidden(attribute)
}

pub(super) fn is_hidden(attribute: &Attribute) -> bool {
    text(attribute) == "#[doc(hidden)]"
}

pub(super) fn is_exhaustive(attributes: &[Attribute]) -> bool {
    !attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"))
}

/// Whether there is an attribute such as `#[name(.., word, ..)]`.
pub(super) fn mentions(attributes: &[Attribute], name: &str, word: &str) -> bool {
    let mut named = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    named.any(|attribute| words(&text(attribute)).any(|other| other == word))
}

/// The traits that are derived.
pub(super) fn derived(attributes: &[Attribute]) -> impl Iterator<Item = Path> {
    let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    derives
        .flat_map(|derive| derive.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated))
        .flatten()
}
