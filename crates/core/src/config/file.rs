//! A config file's bytes as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::ConfigError;
use crate::text::{AsciiIn, TextDecoder};

const MAX_BYTES: u64 = 16 << 20;

pub(super) fn read(path: &Path) -> Result<String, ConfigError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| ConfigError::new(format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(ConfigError::new("a config may be at most 16 MiB"));
    }

    let mut decoder = TextDecoder::new(bytes.as_slice(), AsciiIn::FirstCharacter);
    let mut text = String::new();
    while !decoder.is_finished() {
        if decoder.read_chunk(&mut text).is_err() {
            return Err(encoding_error(&text));
        }
    }
    // UTF-32 without a mark decodes as UTF-16, with a NUL beside each character.
    if decoder.is_utf16()
        && let Some((before, _)) = text.split_once('\0')
    {
        return Err(encoding_error(before));
    }
    Ok(text)
}

fn encoding_error(text_before: &str) -> ConfigError {
    let line = text_before.split('\n').count();
    ConfigError::new("this is neither UTF-8 nor UTF-16: save it as UTF-8").on_line(line)
}

/// Drops a byte-order mark, and ends every line with `\n`.
pub(super) fn normalize(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}
