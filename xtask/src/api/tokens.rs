//! Source code as one line of text.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{FnArg, Path, Signature, Visibility};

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

/// A function as its callers see it: without the names of its arguments, and without `const`,
/// which may be added.
pub(super) fn signature(function: &Signature) -> String {
    let Signature { asyncness, unsafety, abi, ident, generics, output, .. } = function;
    let arguments = function.inputs.iter().map(|argument| match argument {
        FnArg::Receiver(own) if own.colon_token.is_some() => text(own).replace("mut self", "self"),
        FnArg::Receiver(own) if own.reference.is_some() => text(own),
        FnArg::Receiver(_) => "self".to_owned(),
        FnArg::Typed(own) => text(&own.ty),
    });
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    let clause = &generics.where_clause;
    let head = text(quote!(#asyncness #unsafety #abi fn #ident #generics));
    format!("{head}({arguments}) {}", text(quote!(#output #clause))).trim_end().to_owned()
}

/// A trait with its arguments. The path to it depends on the file's imports, and is left out.
pub(super) fn trait_name(path: &Path) -> String {
    text(path.segments.last())
}

pub(super) fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}
