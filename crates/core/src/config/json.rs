//! Reads JSON as any engine may write it, with errors for people.

use serde::de::DeserializeOwned;

use super::ConfigError;
use super::section::misspelt;

/// From here on, a float may not be the integer that was meant.
const EXACT_BELOW: f64 = (1u64 << 53) as f64;

pub(crate) fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, ConfigError> {
    serde_json::from_str(text).or_else(|_| {
        let text = with_integers(text);
        serde_json::from_str(&text).map_err(|error| explain(&error, &text))
    })
}

/// Writes each whole number as an integer, since some languages have only floats.
fn with_integers(json: &str) -> String {
    let (mut out, mut rest, mut in_string) = (String::new(), json, false);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '-' | '0'..='9' if !in_string => rest
                .find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c))
                .unwrap_or(rest.len()),
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        in_string ^= first == '"';
        let number =
            (!in_string && length > 1).then(|| serde_json::from_str::<f64>(token).ok()).flatten();
        match number.filter(|number| number.fract() == 0.0 && number.abs() < EXACT_BELOW) {
            Some(whole) => out += &(whole as i64).to_string(),
            None => out += token,
        }
    }
    out
}

fn explain(error: &serde_json::Error, text: &str) -> ConfigError {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    // serde lists the name that it found and then the valid ones, each in backticks.
    let names: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    let kind = ["field", "variant"]
        .into_iter()
        .find(|kind| message.starts_with(&format!("unknown {kind}")));
    match (kind, names.split_first()) {
        (Some(kind), Some((found, expected))) => ConfigError::new(misspelt(kind, found, expected)),
        _ => {
            match last_key(text, error.column()).filter(|_| error.is_data() && error.line() == 1) {
                Some(key) if !message.contains("duplicate") => {
                    ConfigError::new(format!("{key}: {message}"))
                }
                _ => ConfigError::new(message),
            }
        }
    }
}

/// The last key before a column. A config in a log is one long line, so a line number is no help.
fn last_key(json: &str, column: usize) -> Option<&str> {
    json.get(..column)?.rsplit_once("\":")?.0.rsplit_once('"').map(|(_, key)| key)
}
