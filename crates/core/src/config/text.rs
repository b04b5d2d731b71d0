//! A config file's bytes as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::ConfigError;

const MOST_BYTES: u64 = 16 << 20;

pub(super) fn read(path: &Path) -> Result<String, ConfigError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| ConfigError::new(format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(ConfigError::new("a config may be at most 16 MiB"));
    }
    // A config starts with an ASCII character, so a zero byte gives UTF-16 away even with no mark.
    match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).map_err(|error| {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = before.split(|&byte| byte == b'\n').count();
            ConfigError::new("this is neither UTF-8 nor UTF-16: save it as UTF-8").on_line(line)
        }),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ConfigError> {
    let (pairs, rest) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let text = text.ok().filter(|text| rest.is_empty() && !text.contains('\0'));
    text.ok_or_else(|| ConfigError::new("this is not valid UTF-16: save it as UTF-8"))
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
