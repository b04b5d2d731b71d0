//! Reads an input that may be in gzip or Zstandard.

use std::io::{self, ErrorKind, Read};
use std::sync::Once;

use crate::stop::{Outcome, Stop};
use crate::terminal::print_labeled;

/// `compare` reads the one input once for each column.
static CUT_WARNING: Once = Once::new();

/// The input's own bytes. `label` is what messages call it.
pub(crate) fn decompress(source: Box<dyn Read>, label: String) -> Outcome<impl Read> {
    let opened = niffler::sniff(source).and_then(|(bytes, format)| {
        // The sign of bzip2 is "BZ", with which a trace may start too.
        if format == niffler::Format::Bzip {
            Ok((bytes, format))
        } else {
            niffler::get_reader(bytes)
        }
    });
    let cause = match opened {
        Ok((bytes, _)) => return Ok(UpToCut { bytes, label }),
        Err(niffler::Error::FileTooShort) => {
            "there is nothing to play: the input is empty, or only a few bytes".to_owned()
        }
        Err(niffler::Error::FeatureDisabled) => {
            "this starts like an xz archive; only gzip and Zstandard are read".to_owned()
        }
        Err(error) => format!("cannot be read: {error}"),
    };
    Err(Stop::in_file(label, None, cause))
}

/// A server that crashes never ends its compressed stream. What it wrote until then is good, so it
/// is read like a plain file that stops there.
struct UpToCut {
    bytes: Box<dyn Read>,
    label: String,
}

impl Read for UpToCut {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.bytes.read(buffer) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                let cause = "the compressed file is cut short, and is read up to the cut";
                CUT_WARNING
                    .call_once(|| print_labeled("warning", &format!("{}: {cause}", self.label)));
                Ok(0)
            }
            outcome => outcome,
        }
    }
}
