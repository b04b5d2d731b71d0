//! The facts about a public struct or enum.

use quote::quote;
use syn::{Attribute, Field, Fields, Generics, Ident, ItemEnum, ItemStruct, Variant};

use super::attributes::{derived, is_exhaustive, is_kept, mentions, with_attributes};
use super::breaks::requires;
use super::tokens::{is_public, text, trait_name};

pub(super) fn struct_facts(item: &ItemStruct) -> Vec<String> {
    let ItemStruct { attrs, fields, .. } = item;
    let mut facts = type_facts("struct", &item.generics, attrs);

    let is_c = mentions(attrs, "repr", "C");
    let order_shows = is_c || mentions(attrs, "derive", "PartialOrd");
    let is_read = mentions(attrs, "derive", "Deserialize") && !mentions(attrs, "serde", "default");
    for (position, field) in fields.iter().enumerate() {
        let name = field_name(position, field);
        if is_public(&field.vis) {
            facts.push(with_attributes(format!("field {name}: {}", text(&field.ty)), &field.attrs));
            if order_shows {
                facts.push(format!("{name} is at position {position}"));
            }
        }
        if is_read && !may_be_left_out(field) {
            facts.push(requires(format!("{name} in a file")));
        }
    }

    // A C struct that starts with its own size may grow at its end.
    let first = fields.iter().next();
    let may_grow = is_c && first.is_some_and(|field| field_name(0, field) == "size");
    if is_exhaustive(attrs) && fields.iter().all(|field| is_public(&field.vis)) && !may_grow {
        facts.push(format!("is built as {}", literal(fields)));
    }
    facts
}

pub(super) fn enum_facts(item: &ItemEnum) -> Vec<String> {
    let ItemEnum { attrs, variants, .. } = item;
    let mut facts = type_facts("enum", &item.generics, attrs);
    facts.extend(variants.iter().flat_map(variant_facts));

    if is_exhaustive(attrs) {
        let names = variants.iter().map(|variant| variant.ident.to_string());
        facts.push(format!("is matched by {}", sorted(names).join(" | ")));
    }

    // `as` turns an enum without fields into an integer, even if it is `non_exhaustive`.
    let is_plain = |variant: &Variant| variant.fields.is_empty() && is_exhaustive(&variant.attrs);
    if variants.iter().all(is_plain) {
        facts.extend(
            discriminants(item).map(|(name, value)| format!("variant {name} casts to {value}")),
        );
    } else if mentions(attrs, "derive", "PartialOrd") {
        facts.extend(
            discriminants(item).map(|(name, value)| format!("variant {name} sorts as {value}")),
        );
    }
    facts
}

/// A derived trait reads like one that is written out, so that either may replace the other.
fn type_facts(keyword: &str, generics: &Generics, attributes: &[Attribute]) -> Vec<String> {
    let clause = &generics.where_clause;
    let head = with_attributes(format!("{keyword}{}", text(quote!(#generics #clause))), attributes);
    let impls = derived(attributes).map(|path| format!("impl {}", trait_name(&path)));
    impls.chain([head]).collect()
}

fn variant_facts(variant: &Variant) -> Vec<String> {
    let Variant { attrs, ident, .. } = variant;
    let mut fields = variant.fields.clone();
    for field in &mut fields {
        field.attrs.retain(is_kept);
    }
    if is_exhaustive(attrs) {
        return vec![with_attributes(text(quote!(variant #ident #fields)), attrs)];
    }
    // It may gain fields, so each has a line of its own.
    let fields = fields.iter().enumerate().map(|(position, field)| {
        let name = field_name(position, field);
        with_attributes(format!("variant {ident} has {name}: {}", text(&field.ty)), &field.attrs)
    });
    fields.chain([with_attributes(format!("variant {ident} {{ .. }}"), attrs)]).collect()
}

fn discriminants(item: &ItemEnum) -> impl Iterator<Item = (&Ident, String)> {
    let mut last_written = None;
    item.variants.iter().enumerate().map(move |(position, variant)| {
        if let Some((_, value)) = &variant.discriminant {
            last_written = Some((position, text(value)));
        }
        let value = match &last_written {
            None => position.to_string(),
            Some((at, value)) if *at == position => value.clone(),
            Some((at, value)) => format!("{value} + {}", position - at),
        };
        (&variant.ident, value)
    })
}

/// Whether serde reads a struct that lacks the field.
fn may_be_left_out(field: &Field) -> bool {
    let says = |word| mentions(&field.attrs, "serde", word);
    // With a reader of its own, even an `Option` must be written.
    let has_own_reader = says("with") || says("deserialize_with");
    let is_optional = text(&field.ty).starts_with("Option<") && !has_own_reader;
    is_optional || says("default") || says("skip") || says("skip_deserializing")
}

/// The shape of a literal or a pattern that names every field.
fn literal(fields: &Fields) -> String {
    let names = fields.iter().enumerate().map(|(position, field)| field_name(position, field));
    match fields {
        Fields::Named(_) => format!("Self {{ {} }}", sorted(names).join(", ")),
        Fields::Unnamed(_) => format!("Self({})", vec!["_"; fields.len()].join(", ")),
        Fields::Unit => "Self".to_owned(),
    }
}

fn field_name(position: usize, field: &Field) -> String {
    field.ident.as_ref().map_or_else(|| position.to_string(), Ident::to_string)
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}
