//! The list of each crate's public items, kept in `api/`.
//!
//! It is read from the source, so that it needs no nightly toolchain. The `unreachable_pub` lint
//! makes sure that what says `pub` there is public.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use quote::{ToTokens, quote};
use syn::{Attribute, Fields, ImplItem, Item, ItemImpl, TraitItem, Visibility};

use crate::workspace;

/// Rewrites the lists.
pub(crate) fn update() -> Result<()> {
    fs::create_dir_all(workspace::root().join("api"))?;
    lists()?.into_iter().try_for_each(|(path, list)| Ok(fs::write(path, list)?))
}

/// Each list's file, and what it should hold.
fn lists() -> Result<Vec<(PathBuf, String)>> {
    let libraries = workspace::LAYERS
        .iter()
        .map(|name| (name, workspace::root().join("crates").join(name).join("src")));
    let list = |(name, folder): (_, PathBuf)| {
        let mut listing = Listing::default();
        listing.read_folder(&folder)?;
        Ok((workspace::root().join(format!("api/{name}.txt")), listing.into_text()))
    };
    libraries.filter(|(_, folder)| folder.join("lib.rs").exists()).map(list).collect()
}

#[derive(Default)]
struct Listing {
    lines: BTreeSet<String>,
    private_types: BTreeSet<String>,
    /// Each with the name of its type, since it is public only if that is.
    trait_impls: Vec<(String, String)>,
}

impl Listing {
    fn read_folder(&mut self, folder: &Path) -> Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() {
                self.read_folder(&path)?;
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let file = syn::parse_file(&fs::read_to_string(&path)?)
                    .with_context(|| path.display().to_string())?;
                file.items.iter().for_each(|item| self.read(item));
            }
        }
        Ok(())
    }

    fn into_text(mut self) -> String {
        let public =
            self.trait_impls.into_iter().filter(|(name, _)| !self.private_types.contains(name));
        self.lines.extend(public.map(|(_, line)| line));
        self.lines.into_iter().map(|line| line + "\n").collect()
    }

    fn add(&mut self, owner: impl ToTokens, attributes: &[Attribute], what: impl ToTokens) {
        let kept = attributes.iter().filter(|attribute| is_part_of_api(attribute));
        self.lines.insert(format!("{}: {}", text(owner), text(quote!(#what #(#kept)*))));
    }

    fn read(&mut self, item: &Item) {
        match item {
            Item::Struct(own) if is_public(&own.vis) => {
                let generics = &own.generics;
                self.add(&own.ident, &own.attrs, quote!(struct #generics));
                let fields = own.fields.iter().filter(|field| is_public(&field.vis));
                fields.for_each(|field @ syn::Field { ident, ty, .. }| {
                    self.add(&own.ident, &field.attrs, quote!(field #ident: #ty))
                });
            }
            Item::Enum(own) if is_public(&own.vis) => {
                self.add(&own.ident, &own.attrs, quote!(enum));
                for variant in &own.variants {
                    let (name, fields) = (&variant.ident, undocumented(variant.fields.clone()));
                    self.add(&own.ident, &variant.attrs, quote!(variant #name #fields));
                }
            }
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. }) => {
                self.private_types.insert(ident.to_string());
            }
            Item::Trait(own) if is_public(&own.vis) => {
                let bounds = &own.supertraits;
                self.add(&own.ident, &own.attrs, quote!(trait #bounds));
                for item in &own.items {
                    if let TraitItem::Fn(syn::TraitItemFn { attrs, sig, default, .. }) = item {
                        let provided = default.as_ref().map(|_| quote!({ .. }));
                        self.add(&own.ident, attrs, quote!(#sig #provided));
                    }
                }
            }
            Item::Impl(own) => self.read_impl(own),
            Item::Fn(own) if is_public(&own.vis) => self.add(&own.sig.ident, &own.attrs, &own.sig),
            Item::Const(own) if is_public(&own.vis) => self.add(&own.ident, &own.attrs, &own.ty),
            Item::Type(own) if is_public(&own.vis) => self.add(&own.ident, &own.attrs, &own.ty),
            Item::Use(own) if is_public(&own.vis) => self.add(quote!(use), &own.attrs, &own.tree),
            Item::Mod(own) if is_public(&own.vis) => {
                self.add(quote!(mod), &own.attrs, &own.ident);
                own.content.iter().flat_map(|content| &content.1).for_each(|item| self.read(item));
            }
            // A macro that defines items is listed as it is written.
            Item::Macro(own) if !own.mac.path.is_ident("thread_local") => {
                self.add(&own.mac.path, &[], without_docs(own.mac.tokens.clone()))
            }
            _ => {}
        }
    }

    fn read_impl(&mut self, own: &ItemImpl) {
        let owner = &own.self_ty;
        if let Some((_, path, _)) = &own.trait_ {
            let name = text(owner).chars().take_while(|letter| letter.is_alphanumeric()).collect();
            self.trait_impls.push((name, format!("{}: impl {}", text(owner), text(path))));
        }
        for item in &own.items {
            match item {
                ImplItem::Fn(item) if is_public(&item.vis) => {
                    self.add(owner, &item.attrs, &item.sig)
                }
                ImplItem::Const(item @ syn::ImplItemConst { ident, ty, .. })
                    if is_public(&item.vis) =>
                {
                    self.add(owner, &item.attrs, quote!(const #ident: #ty));
                }
                _ => {}
            }
        }
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn is_part_of_api(attribute: &Attribute) -> bool {
    let is = |name| attribute.path().is_ident(name);
    is("derive")
        || is("non_exhaustive")
        || is("repr")
        || is("doc") && attribute.meta.require_list().is_ok()
}

fn undocumented(mut fields: Fields) -> Fields {
    fields.iter_mut().for_each(|field| field.attrs.clear());
    fields
}

fn without_docs(tokens: proc_macro2::TokenStream) -> proc_macro2::TokenStream {
    use proc_macro2::{Group, TokenTree};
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
fn text(tokens: impl ToTokens) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_api_is_the_one_on_record() {
        for (path, expected) in lists().unwrap() {
            let recorded = fs::read_to_string(&path).unwrap_or_default();
            let [recorded, expected] =
                [&recorded, &expected].map(|list| list.lines().collect::<BTreeSet<_>>());
            let (gone, new): (Vec<_>, Vec<_>) = (
                recorded.difference(&expected).collect(),
                expected.difference(&recorded).collect(),
            );
            assert!(
                gone.is_empty() && new.is_empty(),
                "{} is out of date. If no released program can break, run `cargo xtask api`.\ngone: {gone:#?}\nnew: {new:#?}",
                path.display()
            );
        }
    }

    #[test]
    fn only_what_is_public_is_listed() {
        let source = "/// Words.\n#[non_exhaustive] pub struct A { pub x: u8, y: u8 } struct B; impl Clone for B {}
            impl Clone for A {} impl A { pub fn f(&self, v: Vec<u8>) {} pub(crate) fn g() {} }";
        let mut listing = Listing::default();
        syn::parse_file(source).unwrap().items.iter().for_each(|item| listing.read(item));
        assert_eq!(
            listing.into_text(),
            "A: field x: u8\nA: fn f(&self, v: Vec<u8>)\nA: impl Clone\nA: struct #[non_exhaustive]\n"
        );
    }
}
