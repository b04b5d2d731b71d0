//! Source code as one line of text.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;

pub(super) fn without_docs(tokens: TokenStream) -> TokenStream {
    let kept = tokens.into_iter().filter_map(|token| match token {
        TokenTree::Punct(mark) if mark.as_char() == '#' => None,
        TokenTree::Group(group) if group.stream().to_string().starts_with("doc ") => None,
        TokenTree::Group(group) => {
            Some(Group::new(group.delimiter(), without_docs(group.stream())).into())
        }
        other => Some(other),
    });
    kept.collect()
}

/// Tokens with the spaces that a person would write.
pub(super) fn text(tokens: impl ToTokens) -> String {
    let spacing = [
        (" :: ", "::"),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" :", ":"),
        (" ;", ";"),
        ("& ", "&"),
        (" (", "("),
        ("# [", "#["),
        (",)", ")"),
        ("->(", "-> ("),
    ];
    spacing
        .iter()
        .fold(tokens.to_token_stream().to_string(), |text, (from, to)| text.replace(from, to))
}

/// The identifiers in some text.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}
