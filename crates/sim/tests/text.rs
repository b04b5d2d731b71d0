//! Text files in every accepted encoding, and the errors for the rest.

use std::io::{self, Read};

use proptest::prelude::*;
use relevancy_sim::text::{Lines, TextError, TextErrorKind};

const MAX_LINE: usize = 16 << 20;

/// Reads a whole file, ending every line with LF.
fn read_to_string(source: impl Read) -> Result<String, TextError> {
    let (mut lines, mut text) = (Lines::new(source), String::new());
    while let Some(line) = lines.next_line()? {
        text.push_str(line.text());
        text.push('\n');
    }
    Ok(text)
}

/// Hands out at most `step` bytes a call, as a pipe may.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.step);
        self.bytes.read(&mut buffer[..len])
    }
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let each = |text: String| {
        let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        [little, big, text.into_bytes()]
    };
    [text.to_owned(), format!("\u{feff}{text}")].into_iter().flat_map(each).collect()
}

fn error(bytes: &[u8]) -> String {
    read_to_string(bytes).unwrap_err().to_string()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_reads_alike(
        lines in prop::collection::vec("([é語😀]?[a-z ,]{2,9}){0,4}", 0..40),
        line_end in "\n|\r\n|\r",
        step in 1..9usize,
    ) {
        let join = |end: &str| lines.iter().flat_map(|line| [line, end]).collect::<String>();
        for bytes in encodings(&join(&line_end)) {
            prop_assert_eq!(read_to_string(Trickle { bytes: &bytes, step }).unwrap(), join("\n"));
        }
    }

    #[test]
    fn noise_reads_alike_in_any_chunks(bytes in any::<Vec<u8>>(), step in 1..9usize) {
        let bytes = [&[b'a'; 250], &bytes[..]].concat();
        let read = |step| read_to_string(Trickle { bytes: &bytes, step }).map_err(|e| e.to_string());
        prop_assert_eq!(read(step), read(usize::MAX));
    }
}

#[test]
fn only_an_unfinished_last_line_is_cut_short() {
    let mut lines = Lines::new(&b"a\r\n\rb"[..]);
    for expected in [(1, "a", false), (2, "", false), (3, "b", true)] {
        let line = lines.next_line().unwrap().unwrap();
        assert_eq!((line.number(), line.text(), line.is_cut_short()), expected);
    }
    assert!(lines.next_line().unwrap().is_none());
}

#[test]
fn lines_before_a_fault_come_first_and_none_after() {
    let mut lines = Lines::new(&b"good\nJos\xe9 Ruiz\nlater\n"[..]);
    assert_eq!(lines.next_line().unwrap().unwrap().text(), "good");
    let message = lines.next_line().unwrap_err().to_string();
    assert_eq!(message, "line 2: the text is not valid UTF-8; save the file as UTF-8");
    assert!(lines.next_line().unwrap().is_none());
}

#[test]
fn errors_name_the_cause() {
    assert!(error(b"PK\x03\x04\x14\0").contains("workbook"));
    assert!(error(b"\xff\xfe\0\0a\0\0\0").contains("UTF-32"));
    assert!(error(b"\xff\xfe\0\xd8a\0").contains("not valid UTF-16LE"));
    assert!(error(b"one\ntwo\n\0\0\0\0").starts_with("line 3: found a NUL"));
    assert!(error(b"one\n\xe8\xaa").starts_with("line 2: the file ends inside a character"));
}

#[test]
fn a_line_may_have_16_mib_and_no_more() {
    let longest = "a".repeat(MAX_LINE);
    assert_eq!(read_to_string(format!("{longest}\r\n").as_bytes()).unwrap().len(), MAX_LINE + 1);
    assert_eq!(
        error(format!("\n{longest}a\n").as_bytes()),
        "line 2: the line is longer than 16 MiB"
    );
}

#[test]
fn an_endless_line_is_refused_without_reading_on() {
    let mut source = io::repeat(b'a').take(u64::MAX);
    let error = Lines::new(&mut source).next_line().unwrap_err();
    assert!(matches!(error.kind(), TextErrorKind::LineTooLong));
    assert!(u64::MAX - source.limit() <= MAX_LINE as u64 + (64 << 10));
}
