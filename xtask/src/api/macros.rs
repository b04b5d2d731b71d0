//! Expands the macros that define public types, so that those are listed like any other.
//!
//! This is no general expander. It knows how each of these macros is called, and reads a call as
//! rows that bind the macro's variables.

use std::collections::BTreeMap;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Field, File, Ident, LitStr, Result, Token};

/// The values of a macro's variables in one repetition.
type Row = BTreeMap<&'static str, TokenStream>;

type Reader = fn(ParseStream<'_>) -> Result<Vec<Row>>;

const READERS: [(&str, Reader); 2] = [("handle", read_handle), ("class_fields", read_class_fields)];

pub(super) fn can_expand(name: &str) -> bool {
    READERS.iter().any(|&(known, _)| known == name)
}

/// The items that a call defines. `rules` is the body of the macro's `macro_rules!`.
pub(super) fn expand(name: &str, rules: &TokenStream, call: TokenStream) -> Result<File> {
    let reader = READERS.iter().find(|&&(known, _)| known == name);
    // The rule is `(matcher) => { template }`, and `=>` is two tokens.
    let template = rules.clone().into_iter().nth(3);
    let (Some((_, read)), Some(TokenTree::Group(template))) = (reader, template) else {
        return Err(Error::new_spanned(rules, format!("cannot expand `{name}!`")));
    };
    syn::parse2(fill(template.stream(), &read.parse2(call)?))
}

fn read_handle(input: ParseStream<'_>) -> Result<Vec<Row>> {
    Attribute::parse_outer(input)?;
    let name = input.parse::<Ident>()?.into_token_stream();
    input.parse::<Token![,]>()?;
    let noun = input.parse::<LitStr>()?.into_token_stream();
    Ok(vec![Row::from([("name", name), ("noun", noun)])])
}

fn read_class_fields(input: ParseStream<'_>) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for Field { attrs, ident, ty, .. } in input.parse_terminated(Field::parse_named, Token![,])? {
        let mut row =
            Row::from([("field", ident.to_token_stream()), ("type", ty.to_token_stream())]);
        if let Some(serde) = attrs.iter().find(|attribute| attribute.path().is_ident("serde")) {
            row.insert("serde", serde.parse_args()?);
        }
        rows.push(row);
    }
    Ok(rows)
}

/// Replaces each `$variable`, and repeats each `$(..)*` for the rows that bind a variable in it.
/// No row binds the doc comments, so they drop out.
fn fill(template: TokenStream, rows: &[Row]) -> TokenStream {
    let mut filled = TokenStream::new();
    let mut tokens = template.into_iter();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Punct(mark) if mark.as_char() == '$' => match tokens.next() {
                Some(TokenTree::Group(repeated)) => {
                    let is_separator =
                        |token: &TokenTree| !["*", "+", "?"].contains(&&*token.to_string());
                    let separator: TokenStream = tokens.by_ref().take_while(is_separator).collect();
                    for row in rows.iter().filter(|row| binds_any(row, repeated.stream())) {
                        filled.extend(fill(repeated.stream(), std::slice::from_ref(row)));
                        filled.extend(separator.clone());
                    }
                }
                variable => {
                    let name = variable.to_token_stream().to_string();
                    filled.extend(rows.iter().find_map(|row| row.get(&*name)).cloned());
                }
            },
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), fill(group.stream(), rows)).to_tokens(&mut filled);
            }
            other => other.to_tokens(&mut filled),
        }
    }
    filled
}

fn binds_any(row: &Row, template: TokenStream) -> bool {
    let template = template.to_string().replace("$ ", "$");
    row.keys().any(|name| template.contains(&format!("${name}")))
}
