//! One crate's public items.
//!
//! They are read from the source, so that no nightly toolchain is needed. The `unreachable_pub`
//! lint makes sure that what says `pub` there is public.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use quote::{ToTokens, quote};
use syn::{
    Attribute, Fields, ImplItem, Item, ItemImpl, ItemStruct, ItemTrait, TraitItem, UseTree,
    Visibility,
};

use super::tokens::{text, without_docs, words};

/// The attributes that a user's code or files can depend on.
const KEPT: [&str; 7] =
    ["derive", "non_exhaustive", "repr", "serde", "cfg", "require", "component"];

/// One fact about a public item.
pub(super) struct Line {
    /// The item's name, without generics.
    pub(super) owner: String,
    pub(super) module: String,
    pub(super) text: String,
}

#[derive(Default)]
pub(super) struct Listing {
    lines: Vec<Line>,
    /// The public types and traits.
    pub(super) types: BTreeSet<String>,
    private_types: BTreeSet<String>,
    /// Each `pub use`, as the module that holds it and the path that it names.
    pub(super) exports: Vec<(String, Vec<String>)>,
    /// The public module being read, or nothing at the crate's root.
    module: String,
    /// Whether lines name their module, for a crate whose users do.
    names_modules: bool,
}

impl Listing {
    pub(super) fn of(source: &Path, names_modules: bool) -> Result<Self> {
        let mut listing = Self { names_modules, ..Self::default() };
        for entry in fs::read_dir(source)? {
            let path = entry?.path();
            let folder = path.file_name().filter(|_| path.is_dir());
            listing.module = folder.unwrap_or_default().display().to_string();
            listing.read_path(&path)?;
        }
        Ok(listing)
    }

    /// Leaves out the trait impls of private types.
    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        let is_public = |name| self.types.contains(name) || !self.private_types.contains(name);
        self.lines.iter().filter(move |line| is_public(&line.owner))
    }

    fn read_path(&mut self, path: &Path) -> Result<()> {
        if path.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| self.read_path(&entry?.path()))?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let file = syn::parse_file(&fs::read_to_string(path)?)
                .with_context(|| path.display().to_string())?;
            file.items.iter().for_each(|item| self.read(item));
        }
        Ok(())
    }

    fn add(&mut self, owner: impl ToTokens, attributes: &[Attribute], what: impl ToTokens) {
        let kept = attributes.iter().filter(|attribute| is_part_of_api(attribute));
        let (owner, what) = (text(owner), text(quote!(#what #(#kept)*)));
        let module = Some(&self.module).filter(|module| self.names_modules && !module.is_empty());
        let prefix = module.map(|module| format!("{module}::")).unwrap_or_default();
        let name = words(&owner).next().unwrap_or_default().to_owned();
        self.lines.push(Line {
            owner: name,
            module: self.module.clone(),
            text: format!("{prefix}{owner}: {what}"),
        });
    }

    fn read(&mut self, item: &Item) {
        match item {
            Item::Struct(own) if is_public(&own.vis) => self.read_struct(own),
            Item::Enum(own) if is_public(&own.vis) => {
                self.types.insert(own.ident.to_string());
                self.add(&own.ident, &own.attrs, quote!(enum));
                for variant in &own.variants {
                    let (name, fields) = (&variant.ident, undocumented(variant.fields.clone()));
                    self.add(&own.ident, &variant.attrs, quote!(variant #name #fields));
                }
            }
            Item::Struct(ItemStruct { ident, .. }) | Item::Enum(syn::ItemEnum { ident, .. }) => {
                self.private_types.insert(ident.to_string());
            }
            Item::Trait(own) if is_public(&own.vis) => self.read_trait(own),
            Item::Impl(own) if !own.attrs.iter().any(is_hidden) => self.read_impl(own),
            Item::Fn(own) if is_public(&own.vis) => self.add(&own.sig.ident, &own.attrs, &own.sig),
            Item::Const(own @ syn::ItemConst { ty, expr, .. }) if is_public(&own.vis) => {
                self.add(&own.ident, &own.attrs, quote!(#ty = #expr));
            }
            Item::Type(own) if is_public(&own.vis) => self.add(&own.ident, &own.attrs, &own.ty),
            Item::Use(own) if is_public(&own.vis) => self.read_use(&own.tree, &own.attrs, &[]),
            Item::Mod(own) if is_public(&own.vis) => {
                self.add(quote!(mod), &own.attrs, &own.ident);
                let outer = std::mem::replace(&mut self.module, own.ident.to_string());
                own.content.iter().flat_map(|content| &content.1).for_each(|item| self.read(item));
                self.module = outer;
            }
            // A macro that defines items is listed as it is written.
            Item::Macro(own) if !own.mac.path.is_ident("thread_local") => {
                let name = own.ident.as_ref().or(own.mac.path.get_ident());
                self.add(name, &[], without_docs(own.mac.tokens.clone()));
            }
            _ => {}
        }
    }

    fn read_struct(&mut self, own: &ItemStruct) {
        self.types.insert(own.ident.to_string());
        let (generics, fields) = (&own.generics, own.fields.iter());
        let opaque = fields.clone().any(|field| !is_public(&field.vis)).then(|| quote!({ .. }));
        self.add(&own.ident, &own.attrs, quote!(struct #generics #opaque));
        for field @ syn::Field { ident, ty, .. } in fields.filter(|field| is_public(&field.vis)) {
            self.add(&own.ident, &field.attrs, quote!(field #ident: #ty));
        }
    }

    fn read_trait(&mut self, own: &ItemTrait) {
        self.types.insert(own.ident.to_string());
        let bounds = &own.supertraits;
        self.add(&own.ident, &own.attrs, quote!(trait #bounds));
        for item in &own.items {
            if let TraitItem::Fn(syn::TraitItemFn { attrs, sig, default, .. }) = item {
                let provided = default.as_ref().map(|_| quote!({ .. }));
                self.add(&own.ident, attrs, quote!(#sig #provided));
            }
        }
    }

    fn read_impl(&mut self, own: &ItemImpl) {
        let (ty, generics, clause) = (&own.self_ty, &own.generics, &own.generics.where_clause);
        let bounds = generics.type_params().next().map(|_| quote!(for #generics #clause));
        let (owner, implemented) = (quote!(#ty #bounds), own.trait_.as_ref().map(|it| &it.1));
        if let Some(path) = implemented {
            self.add(&owner, &own.attrs, quote!(impl #path));
        }
        for item in &own.items {
            match item {
                ImplItem::Fn(item) if is_public(&item.vis) => {
                    self.add(&owner, &item.attrs, &item.sig)
                }
                ImplItem::Const(syn::ImplItemConst { attrs, vis, ident, ty, expr, .. })
                    if is_public(vis) =>
                {
                    self.add(&owner, attrs, quote!(const #ident: #ty = #expr));
                }
                ImplItem::Type(syn::ImplItemType { attrs, ident, ty, .. }) => {
                    self.add(&owner, attrs, quote!(type #implemented::#ident = #ty));
                }
                _ => {}
            }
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
                self.add(quote!(use), attributes, quote!(#(#stem::)* #leaf));
                self.exports.push((self.module.clone(), path));
            }
        }
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn is_hidden(attribute: &Attribute) -> bool {
    text(attribute) == "#[doc(hidden)]"
}

fn is_part_of_api(attribute: &Attribute) -> bool {
    KEPT.iter().any(|name| attribute.path().is_ident(name)) || is_hidden(attribute)
}

fn undocumented(mut fields: Fields) -> Fields {
    fields.iter_mut().for_each(|field| field.attrs.retain(is_part_of_api));
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_public_is_listed() {
        let source = "/// Words.\n#[serde(default)] pub struct A { pub x: u8, y: u8 }
            struct B; impl Clone for B {} impl FromStr for A { type Err = u8; }
            impl<T: Eq> A<T> { pub fn f(&self) {} pub(crate) fn g() {} }
            #[doc(hidden)] impl Secret for A {} pub const N: u8 = 3; pub use a::{b, c::*};";
        let mut listing = Listing::default();
        syn::parse_file(source).unwrap().items.iter().for_each(|item| listing.read(item));
        assert_eq!(
            listing.lines().map(|line| &line.text).collect::<Vec<_>>(),
            [
                "A: struct { .. } #[serde(default)]",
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
