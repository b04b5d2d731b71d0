//! The facts about the log's ops, which a released log depends on as a program does on items.

use syn::parse::ParseStream;
use syn::{Field, Ident, LitStr, Result, Token, braced};

use super::breaks::requires;
use super::tokens::text;

/// Reads a call of `ops!`, and gives each fact with the name of its op.
pub(super) fn op_facts(input: ParseStream<'_>) -> Result<Vec<(String, String)>> {
    let mut facts = Vec::new();
    while !input.is_empty() {
        let op = input.parse::<LitStr>()?.value();
        input.parse::<Token![=>]>()?;
        input.parse::<Ident>()?;
        facts.push((op.clone(), "op".to_owned()));

        let fields;
        braced!(fields in input);
        // The fields after the `;` may be left out.
        let mut is_required = true;
        while !fields.is_empty() {
            if fields.parse::<Option<Token![;]>>()?.is_some() {
                is_required = false;
                continue;
            }
            let Field { ident, ty, .. } = Field::parse_named(&fields)?;
            fields.parse::<Option<Token![,]>>()?;
            let name = text(ident);
            facts.push((op.clone(), format!("field {name}: {}", text(ty))));
            if is_required {
                facts.push((op.clone(), requires(name)));
            }
        }
    }
    Ok(facts)
}
