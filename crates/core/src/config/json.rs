//! Reads JSON as any engine may write it, with errors for people.

use serde::de::DeserializeOwned;

use super::ConfigError;
use super::section::unknown_name_message;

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
    let mut out = String::new();
    let mut rest = json;
    let mut in_string = false;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '-' | '0'..='9' if !in_string => rest
                .find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c))
                .unwrap_or(rest.len()),
            // An escape is one token, so that `\"` does not end a string.
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            _ => first.len_utf8(),
        };
        let token = &rest[..length];
        rest = &rest[length..];
        if first == '"' {
            in_string = !in_string;
        }
        if !in_string
            && length > 1
            && let Ok(number) = serde_json::from_str::<f64>(token)
            && number.fract() == 0.0
            && number.abs() < EXACT_BELOW
        {
            out += &(number as i64).to_string();
        } else {
            out += token;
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
    if let Some(kind) = kind
        && let Some((found, expected)) = names.split_first()
    {
        return ConfigError::new(unknown_name_message(kind, found, expected));
    }
    // A message about a duplicate names its key already.
    if error.is_data()
        && error.line() == 1
        && !message.contains("duplicate")
        && let Some(key) = last_key(text, error.column())
    {
        return ConfigError::new(format!("{key}: {message}"));
    }
    ConfigError::new(message)
}

/// The last key before a column. A config in a log is one long line, so a line number is no help.
fn last_key(json: &str, column: usize) -> Option<&str> {
    json.get(..column)?.rsplit_once("\":")?.0.rsplit_once('"').map(|(_, key)| key)
}
