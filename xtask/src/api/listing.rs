//! One crate's public items.
//!
//! They are read from the source, so that no nightly toolchain is needed. The `unreachable_pub`
//! lint makes sure that what says `pub` there is public.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Attribute, Ident, ImplItem, Item, ItemImpl, ItemMacro, Signature, UseTree};

use super::attributes::{is_hidden, with_attributes};
use super::breaks::requires;
use super::data::{enum_facts, struct_facts};
use super::macros::{can_expand, expand};
use super::ops::op_facts;
use super::tokens::{is_public, signature, text, trait_name, without_docs, words};
use super::traits::trait_facts;

/// One fact about a public item.
pub(super) struct Line {
    /// The item's name, without generics.
    pub(super) owner: String,
    pub(super) module: String,
    pub(super) text: String,
    /// The trait, if the fact is about an impl of one.
    implemented: Option<String>,
}

#[derive(Default)]
pub(super) struct Listing {
    lines: Vec<Line>,
    /// The public types and traits.
    pub(super) types: BTreeSet<String>,
    private_types: BTreeSet<String>,
    /// The rules of the macros that are expanded, by name.
    macros: BTreeMap<String, TokenStream>,
    /// Each `pub use`, as the module that holds it and the path that it names.
    pub(super) exports: Vec<(String, Vec<String>)>,
    /// The public module being read, or nothing at the crate's root.
    module: String,
    /// Whether lines name their module, for a crate whose users do.
    names_modules: bool,
}

impl Listing {
    /// Lists the crate in a folder.
    pub(super) fn of(package: &Path, names_modules: bool) -> Result<Self> {
        let mut listing = Self { names_modules, ..Self::default() };
        for entry in fs::read_dir(package.join("src"))? {
            let path = entry?.path();
            let folder = path.file_name().filter(|_| path.is_dir());
            listing.module = folder.unwrap_or_default().display().to_string();
            listing.read_path(&path)?;
        }
        listing.read_features(&fs::read_to_string(package.join("Cargo.toml"))?);
        Ok(listing)
    }

    /// Leaves out the impls for private types, and those of private traits.
    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        let is_public = |name| self.types.contains(name) || !self.private_types.contains(name);
        self.lines.iter().filter(move |line| {
            is_public(&line.owner) && line.implemented.as_ref().is_none_or(is_public)
        })
    }

    pub(super) fn read_source(&mut self, source: &str) -> Result<()> {
        self.read_all(&syn::parse_file(source)?.items)
    }

    /// Reads the features of a `Cargo.toml`. What they turn on is private, except for `default`.
    pub(super) fn read_features(&mut self, manifest: &str) {
        self.module.clear();
        let lines = manifest.lines().skip_while(|&line| line != "[features]").skip(1);
        let table = lines.take_while(|line| !line.starts_with('['));
        let table: String = table.filter(|line| !line.starts_with('#')).collect();
        for (name, members) in table.split(']').filter_map(|entry| entry.split_once('=')) {
            self.add("features", name.trim());
            if name.trim() == "default" {
                for member in members.split('"').skip(1).step_by(2) {
                    self.add("features", &format!("default has {member}"));
                }
            }
        }
    }

    fn read_path(&mut self, path: &Path) -> Result<()> {
        if path.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| self.read_path(&entry?.path()))?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(path)?;
            self.read_source(&source).with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    fn add(&mut self, owner: &str, fact: &str) {
        let module = Some(&self.module).filter(|module| self.names_modules && !module.is_empty());
        let prefix = module.map(|module| format!("{module}::")).unwrap_or_default();
        self.lines.push(Line {
            owner: words(owner).next().unwrap_or_default().to_owned(),
            module: self.module.clone(),
            text: format!("{prefix}{owner}: {fact}"),
            implemented: None,
        });
    }

    fn add_tokens(&mut self, owner: impl ToTokens, attributes: &[Attribute], fact: impl ToTokens) {
        self.add(&text(owner), &with_attributes(text(fact), attributes));
    }

    fn add_type(&mut self, name: &Ident, facts: &[String]) {
        let name = name.to_string();
        for fact in facts {
            self.add(&name, fact);
        }
        self.types.insert(name);
    }

    fn add_function(&mut self, owner: &str, attributes: &[Attribute], function: &Signature) {
        self.add(owner, &with_attributes(signature(function), attributes));
        if function.constness.is_some() {
            self.add(owner, &format!("{} is const", function.ident));
        }
    }

    fn read_all(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| self.read(item))
    }

    fn read(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Struct(own) if is_public(&own.vis) => {
                self.add_type(&own.ident, &struct_facts(own))
            }
            Item::Enum(own) if is_public(&own.vis) => self.add_type(&own.ident, &enum_facts(own)),
            Item::Trait(own) if is_public(&own.vis) => self.add_type(&own.ident, &trait_facts(own)),
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Trait(syn::ItemTrait { ident, .. }) => {
                self.private_types.insert(ident.to_string());
            }
            Item::Impl(own) if !own.attrs.iter().any(is_hidden) => self.read_impl(own),
            Item::Fn(own) if is_public(&own.vis) => {
                self.add_function(&text(&own.sig.ident), &own.attrs, &own.sig);
            }
            Item::Const(own @ syn::ItemConst { ty, expr, .. }) if is_public(&own.vis) => {
                self.add_tokens(&own.ident, &own.attrs, quote!(#ty = #expr));
            }
            Item::Static(own @ syn::ItemStatic { mutability, ty, .. }) if is_public(&own.vis) => {
                self.add_tokens(&own.ident, &own.attrs, quote!(static #mutability #ty));
            }
            Item::Type(own @ syn::ItemType { ident, generics, .. }) if is_public(&own.vis) => {
                self.add_tokens(quote!(#ident #generics), &own.attrs, &own.ty);
            }
            Item::Use(own) if is_public(&own.vis) => self.read_use(&own.tree, &own.attrs, &[]),
            Item::Mod(own) if is_public(&own.vis) => {
                self.add_tokens(quote!(mod), &own.attrs, &own.ident);
                if let Some((_, items)) = &own.content {
                    let outer = std::mem::replace(&mut self.module, own.ident.to_string());
                    self.read_all(items)?;
                    self.module = outer;
                }
            }
            Item::Macro(own) => self.read_macro(own)?,
            _ => {}
        }
        Ok(())
    }

    fn read_macro(&mut self, own: &ItemMacro) -> Result<()> {
        let name = text(own.ident.as_ref().or(own.mac.path.get_ident()));
        let is_definition = own.ident.is_some();
        let tokens = own.mac.tokens.clone();
        let is_private_flags = own.mac.path.segments.iter().all(|part| part.ident == "bitflags")
            && !text(&tokens).contains("pub struct");
        if is_definition && can_expand(&name) {
            self.macros.insert(name, tokens);
        } else if let Some(rules) = self.macros.get(&name) {
            self.read_all(&expand(&name, rules, tokens)?.items)?;
        } else if name == "ops" {
            if !is_definition {
                for (op, fact) in op_facts.parse2(tokens)? {
                    self.add(&format!("ops::{op}"), &fact);
                }
            }
        } else if name != "thread_local" && !is_private_flags {
            // Any other macro may define items, so it is listed as it is written.
            self.add(&name, &text(without_docs(tokens)));
        }
        Ok(())
    }

    fn read_impl(&mut self, own: &ItemImpl) {
        let (ty, generics, clause) = (&own.self_ty, &own.generics, &own.generics.where_clause);
        let has_bounds = generics.params.len() > generics.lifetimes().count() || clause.is_some();
        let bounds = has_bounds.then(|| quote!(for #generics #clause));
        let owner = text(quote!(#ty #bounds));
        if let Some((_, path, _)) = &own.trait_ {
            return self.read_trait_impl(&owner, path, own);
        }
        for item in &own.items {
            // A `cfg` on the block holds for each of its items.
            let with_outer = |inner: &[Attribute]| [&own.attrs, inner].concat();
            match item {
                ImplItem::Fn(item) if is_public(&item.vis) => {
                    self.add_function(&owner, &with_outer(&item.attrs), &item.sig);
                }
                ImplItem::Const(syn::ImplItemConst { attrs, vis, ident, ty, expr, .. })
                    if is_public(vis) =>
                {
                    let fact = text(quote!(const #ident: #ty = #expr));
                    self.add(&owner, &with_attributes(fact, &with_outer(attrs)));
                }
                _ => {}
            }
        }
    }

    fn read_trait_impl(&mut self, owner: &str, path: &syn::Path, own: &ItemImpl) {
        let name = trait_name(path);
        if name == "Drop" {
            // A destructor forbids moving fields out, and makes borrows last to the end of a scope.
            let bare = words(owner).next().unwrap_or_default();
            return self.add(bare, &requires("its destructor to run"));
        }
        // This is how a derived impl names the type.
        let owner = owner.strip_suffix("<'_>").unwrap_or(owner);
        let first = self.lines.len();
        self.add(owner, &with_attributes(format!("impl {name}"), &own.attrs));
        for item in &own.items {
            if let ImplItem::Type(syn::ImplItemType { ident, ty, .. }) = item {
                self.add(owner, &format!("type {name}::{ident} = {}", text(ty)));
            }
        }
        for line in &mut self.lines[first..] {
            line.implemented = words(&name).next().map(str::to_owned);
        }
    }

    /// One line for each name, so that adding one to a list drops no line.
    fn read_use(&mut self, tree: &UseTree, attributes: &[Attribute], stem: &[String]) {
        let longer = |last: String| [stem, &[last]].concat();
        match tree {
            UseTree::Path(own) => self.read_use(&own.tree, attributes, &longer(text(&own.ident))),
            UseTree::Group(own) => {
                own.items.iter().for_each(|tree| self.read_use(tree, attributes, stem))
            }
            leaf => {
                let path = longer(text(leaf));
                // Where a name comes from is private, and all that tells one glob from another.
                let stem = stem.iter().filter(|_| matches!(leaf, UseTree::Glob(_)));
                let stem = stem.map(|step| quote::format_ident!("{step}"));
                self.add_tokens(quote!(use), attributes, quote!(#(#stem::)* #leaf));
                self.exports.push((self.module.clone(), path));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_public_is_listed() {
        let source = "/// Words.\n#[serde(default)] pub struct A { pub x: u8, y: u8 }
            struct B; impl Clone for B {} impl FromStr for A { type Err = u8; }
            impl<T: Eq> A<T> { pub fn f(&self) {} pub(crate) fn g() {} }
            trait Own {} impl Own for A {}
            #[doc(hidden)] impl Secret for A {} pub const N: u8 = 3; pub use a::{b, c::*};";
        let mut listing = Listing::default();
        listing.read_source(source).unwrap();
        assert_eq!(
            listing.lines().map(|line| &line.text).collect::<Vec<_>>(),
            [
                "A: struct #[serde(default)]",
                "A: field x: u8",
                "A: impl FromStr",
                "A: type FromStr::Err = u8",
                "A<T> for<T: Eq>: fn f(&self)",
                "N: u8 = 3",
                "use: b",
                "use: a::c::*",
            ]
        );
    }
}
