//! Turns a file's bytes into text, for configs, logs and traces alike.
//!
//! A file is UTF-8 or UTF-16, with or without a byte-order mark. Nothing else is guessed, and no
//! bad byte is replaced.

use std::io::{self, ErrorKind, Read};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

const CHUNK_BYTES: usize = 32 << 10;
/// The least that is read before the encoding is chosen, since a pipe may give a byte at a time.
const FIRST_CHUNK_BYTES: usize = 256;

/// How the files start that people most often pass by mistake, so that the error can name them.
const OTHER_FORMATS: &[(&[u8], &str)] = &[
    (b"\xff\xfe\0\0", "UTF-32"),
    (b"\0\0\xfe\xff", "UTF-32"),
    (b"PK\x03\x04", "a workbook or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook or another Office file"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
    (b"PAR1\x15", "a Parquet table"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"\x89PNG", "a PNG image"),
    (b"%PDF-", "a PDF document"),
];

/// Where a kind of file is sure to have ASCII, by which UTF-16 without a mark is recognized.
#[derive(Clone, Copy, Debug)]
pub enum AsciiIn {
    /// A config starts with ASCII, and may go on with a long comment in any script.
    FirstCharacter,
    /// A table may start with a title in any script, and soon has digits and separators.
    FirstLines,
}

/// Why the rest of a file cannot be decoded.
#[derive(Debug)]
pub enum DecodeError {
    /// The source itself failed.
    Io(io::Error),
    /// The file starts like the format that is described here.
    OtherFormat(&'static str),
    /// The bytes are not valid in the encoding that is named here.
    InvalidEncoding(&'static str),
    /// The file ends inside a character.
    CutShort,
}

/// Decodes a file a chunk at a time, and drops its byte-order mark.
pub struct TextDecoder<R> {
    source: R,
    ascii_in: AsciiIn,
    /// Chosen once the first chunk is in.
    decoder: Option<encoding_rs::Decoder>,
    bytes: Vec<u8>,
    finished: bool,
}

impl<R: Read> TextDecoder<R> {
    /// Wraps `source` without reading from it yet.
    pub fn new(source: R, ascii_in: AsciiIn) -> Self {
        Self { source, ascii_in, decoder: None, bytes: vec![0; CHUNK_BYTES], finished: false }
    }

    /// Whether the whole file has been read.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Whether the file has turned out to be UTF-16.
    pub fn is_utf16(&self) -> bool {
        self.decoder.as_ref().is_some_and(|decoder| decoder.encoding() != UTF_8)
    }

    /// Appends the next chunk to `text`. On an error it appends the good text before the fault.
    /// Do not call it again after an error, or once the file is finished.
    pub fn read_chunk(&mut self, text: &mut String) -> Result<(), DecodeError> {
        debug_assert!(!self.finished, "a decoder that has seen the end takes no more");
        let wanted = if self.decoder.is_some() { 1 } else { FIRST_CHUNK_BYTES };
        let len = self.read_at_least(wanted).map_err(DecodeError::Io)?;
        let bytes = &self.bytes[..len];
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            None => {
                let encoding = detect(bytes, self.ascii_in)?;
                self.decoder.insert(encoding.new_decoder_with_bom_removal())
            }
        };

        // The decoder never grows the string. This is room for the worst case, with a character
        // left over from the last chunk.
        text.reserve(3 * len + 16);
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, text, false);
        if result != DecoderResult::InputEmpty {
            return Err(DecodeError::InvalidEncoding(decoder.encoding().name()));
        }
        // The end is given apart, so that half a character there is told from a bad one.
        if self.finished {
            let (result, _) = decoder.decode_to_string_without_replacement(&[], text, true);
            if result != DecoderResult::InputEmpty {
                return Err(DecodeError::CutShort);
            }
        }
        Ok(())
    }

    fn read_at_least(&mut self, wanted: usize) -> io::Result<usize> {
        let mut len = 0;
        while len < wanted && !self.finished {
            match self.source.read(&mut self.bytes[len..]) {
                Ok(0) => self.finished = true,
                Ok(count) => len += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(len)
    }
}

fn detect(start: &[u8], ascii_in: AsciiIn) -> Result<&'static Encoding, DecodeError> {
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(DecodeError::OtherFormat(format));
    }
    if let Some((encoding, _)) = Encoding::for_bom(start) {
        return Ok(encoding);
    }
    let sample_bytes = match ascii_in {
        AsciiIn::FirstCharacter => 2,
        AsciiIn::FirstLines => FIRST_CHUNK_BYTES,
    };
    // In UTF-16 the high byte of each ASCII character is zero. A few other characters have a zero
    // low byte, so one side must have many zeros, and far more than the other.
    let (pairs, _) = start[..start.len().min(sample_bytes)].as_chunks::<2>();
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0).count();
    let is_high = |side: usize| zeros(side) > pairs.len() / 8 && zeros(side) > 4 * zeros(1 - side);
    if is_high(0) {
        Ok(UTF_16BE)
    } else if is_high(1) {
        Ok(UTF_16LE)
    } else {
        Ok(UTF_8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_reads_as_utf16_without_a_mark(text: &str, ascii_in: AsciiIn) {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
            let mut decoder = TextDecoder::new(bytes.as_slice(), ascii_in);
            let mut decoded = String::new();
            while !decoder.is_finished() {
                decoder.read_chunk(&mut decoded).unwrap();
            }
            assert_eq!(decoded, text);
        }
    }

    // The low byte of U+3000, the ideographic space, is zero. So it looks like ASCII in the other
    // byte order, and each of these files would be misread by the other's rule.

    #[test]
    fn a_config_may_open_with_a_long_comment_in_any_script() {
        let config = format!("//{}\n()", "設\u{3000}".repeat(200));
        assert_reads_as_utf16_without_a_mark(&config, AsciiIn::FirstCharacter);
    }

    #[test]
    fn a_table_may_open_with_a_title_in_any_script() {
        let table = "\u{3000}軌跡\ntime,id,x,y\n0,a,1,2\n";
        assert_reads_as_utf16_without_a_mark(table, AsciiIn::FirstLines);
    }
}
