//! Turns bytes into UTF-8 with LF line ends, a chunk at a time.

use std::io::{ErrorKind, Read};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::TextErrorKind;

const CHUNK_BYTES: usize = 32 << 10;
/// How much of a file decides its encoding.
const SAMPLE_BYTES: usize = 256;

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

pub(super) struct Decoder<R> {
    source: R,
    /// Chosen once the first bytes are in.
    decoder: Option<encoding_rs::Decoder>,
    bytes: Vec<u8>,
    decoded: String,
    after_carriage_return: bool,
    finished: bool,
    /// Held back until the good text before it has been used.
    fault: Option<TextErrorKind>,
}

impl<R: Read> Decoder<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source,
            decoder: None,
            bytes: vec![0; CHUNK_BYTES],
            decoded: String::new(),
            after_carriage_return: false,
            finished: false,
            fault: None,
        }
    }

    /// Appends the next chunk to `text`. Returns false at the end of the file.
    pub(super) fn read_into(&mut self, text: &mut String) -> Result<bool, TextErrorKind> {
        if self.finished {
            return self.fault.take().map_or(Ok(false), Err);
        }
        self.decoded.clear();
        self.fault = self.decode_chunk().err();
        if let Some(nul) = self.decoded.find('\0') {
            self.decoded.truncate(nul);
            self.fault = Some(TextErrorKind::Binary);
        }
        self.finished |= self.fault.is_some();
        self.append_with_line_feeds(text);
        Ok(true)
    }

    fn decode_chunk(&mut self) -> Result<(), TextErrorKind> {
        let len = self.read_at_least(if self.decoder.is_some() { 1 } else { SAMPLE_BYTES })?;
        let bytes = &self.bytes[..len];
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            None => self.decoder.insert(detect(bytes)?.new_decoder_with_bom_removal()),
        };
        // Room for the worst case, with a character left over from the last chunk.
        self.decoded.reserve(3 * len + 16);
        let mut decode = |bytes, last| {
            let (result, _) =
                decoder.decode_to_string_without_replacement(bytes, &mut self.decoded, last);
            result == DecoderResult::InputEmpty
        };
        if !decode(bytes, false) {
            return Err(TextErrorKind::InvalidEncoding(decoder.encoding().name()));
        }
        if self.finished && !decode(&[], true) {
            return Err(TextErrorKind::CutShort);
        }
        Ok(())
    }

    fn read_at_least(&mut self, wanted: usize) -> Result<usize, TextErrorKind> {
        let mut len = 0;
        while len < wanted && !self.finished {
            match self.source.read(&mut self.bytes[len..]) {
                Ok(0) => self.finished = true,
                Ok(count) => len += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(TextErrorKind::Io(error)),
            }
        }
        Ok(len)
    }

    fn append_with_line_feeds(&mut self, text: &mut String) {
        for (index, piece) in self.decoded.split('\r').enumerate() {
            if index > 0 {
                text.push('\n');
                self.after_carriage_return = true;
            }
            if !piece.is_empty() {
                let ends_crlf = std::mem::take(&mut self.after_carriage_return);
                text.push_str(piece.strip_prefix('\n').filter(|_| ends_crlf).unwrap_or(piece));
            }
        }
    }
}

fn detect(start: &[u8]) -> Result<&'static Encoding, TextErrorKind> {
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(TextErrorKind::OtherFormat(format));
    }
    if let Some((encoding, _)) = Encoding::for_bom(start) {
        return Ok(encoding);
    }
    // In UTF-16 each ASCII character has a zero byte, always on the same side.
    let (pairs, _) = start[..start.len().min(SAMPLE_BYTES)].as_chunks::<2>();
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0).count();
    let is_high = |side: usize| zeros(side) > pairs.len() / 8 && zeros(side) > 4 * zeros(1 - side);
    Ok(match (is_high(0), is_high(1)) {
        (true, _) => UTF_16BE,
        (_, true) => UTF_16LE,
        _ => UTF_8,
    })
}
