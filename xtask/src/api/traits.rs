//! The facts about a public trait.

use quote::quote;
use syn::{Generics, ItemTrait, Signature, TraitItem};

use super::attributes::with_attributes;
use super::breaks::requires;
use super::tokens::{signature, text, words};

pub(super) fn trait_facts(item: &ItemTrait) -> Vec<String> {
    let ItemTrait { attrs, unsafety, generics, supertraits, .. } = item;
    let clause = &generics.where_clause;
    // A supertrait can neither go, as callers rely on it, nor come, as implementors lack it.
    let head = text(quote!(#unsafety trait #generics #supertraits #clause));
    let mut facts = vec![with_attributes(head, attrs)];

    let is_sealed = words(&text(supertraits)).any(|word| word == "Sealed");
    for member in &item.items {
        let (fact, attributes, name, has_default) = match member {
            TraitItem::Fn(own) => {
                (signature(&own.sig), &own.attrs, &own.sig.ident, own.default.is_some())
            }
            TraitItem::Const(own) => {
                let fact = format!("const {}: {}", own.ident, text(&own.ty));
                (fact, &own.attrs, &own.ident, own.default.is_some())
            }
            TraitItem::Type(own @ syn::TraitItemType { ident, generics, bounds, .. }) => {
                let (colon, clause) = (own.colon_token, &generics.where_clause);
                let fact = text(quote!(type #ident #generics #colon #bounds #clause));
                (fact, &own.attrs, ident, own.default.is_some())
            }
            // What a macro adds cannot be seen, so it is taken to be required.
            other => {
                facts.push(requires(text(other)));
                continue;
            }
        };
        facts.push(with_attributes(fact, attributes));
        // `dyn Trait` must name every associated type, so even a sealed trait cannot gain one.
        if !has_default && (!is_sealed || matches!(member, TraitItem::Type(_))) {
            facts.push(requires(name));
        }
    }

    // The supertraits are not looked into. They cannot change, so at worst this line holds a
    // trait to a promise that it never made.
    if item.items.iter().all(allows_dyn) {
        facts.push("has only members that allow dyn".to_owned());
    }
    facts
}

fn allows_dyn(member: &TraitItem) -> bool {
    match member {
        TraitItem::Fn(own) => is_for_sized_only(&own.sig.generics) || is_dispatchable(&own.sig),
        TraitItem::Type(own) => is_for_sized_only(&own.generics) || own.generics.params.is_empty(),
        _ => false,
    }
}

fn is_for_sized_only(generics: &Generics) -> bool {
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    predicates.map(text).any(|predicate| {
        predicate.starts_with("Self:") && words(&predicate).any(|word| word == "Sized")
    })
}

/// Whether a method can be called through a vtable.
fn is_dispatchable(method: &Signature) -> bool {
    let Signature { generics, output, .. } = method;
    let is_generic = generics.params.len() > generics.lifetimes().count();
    let (arguments, clause) = (method.inputs.iter().skip(1), &generics.where_clause);
    // An associated type, as in `Self::Item`, is known from the `dyn` type.
    let types = text(quote!(#(#arguments,)* #output #clause)).replace("Self::", "");
    let has_unknown_type = words(&types).any(|word| word == "Self" || word == "impl");
    method.receiver().is_some() && method.asyncness.is_none() && !is_generic && !has_unknown_type
}
