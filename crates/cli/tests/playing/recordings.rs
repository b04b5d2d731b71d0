//! Recordings as real games leave them: compressed, with parts of their own, and with loss.

use std::io::Write;

use crate::{DOOR, config_file, relevancy, row};

/// What a writer holds once it has flushed `text`, and once it has been finished too.
fn compressed(text: &str) -> [[Vec<u8>; 2]; 2] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    let mut zstd = zstd::Encoder::new(Vec::new(), 3).unwrap();
    for writer in [&mut gzip as &mut dyn Write, &mut zstd] {
        writer.write_all(text.as_bytes()).and_then(|()| writer.flush()).unwrap();
    }
    [
        [gzip.get_ref().clone(), gzip.finish().unwrap()],
        [zstd.get_ref().clone(), zstd.finish().unwrap()],
    ]
}

#[test]
fn a_compressed_log_or_trace_plays_like_the_plain_one() {
    for text in [DOOR, "frame,id,x,y\n0,a,0,0\n0,b,90000,0\n1,a,0,0\n1,b,5,0\n"] {
        let plain = relevancy("run - --json", text).out;
        assert_eq!(plain.lines().count(), if text == DOOR { 3 } else { 4 });
        for [_, whole] in compressed(text) {
            let mut file = config_file("");
            file.write_all(&whole).unwrap();
            let by_name = relevancy(&format!("run {} --json", file.path().display()), "");
            for ran in [by_name, relevancy("run - --json", &whole)] {
                assert_eq!((ran.status, &ran.out, &*ran.err), (0, &plain, ""));
            }
            assert!(relevancy("compare -", &whole).out.contains("the same scope"));
        }
    }
}

#[test]
fn a_compressed_log_that_a_crash_cut_short_plays_like_a_plain_one() {
    let warning = "warning: <stdin>: the compressed file is cut short, and is read up to the cut\n";
    for (text, status) in [(DOOR, 0), (&DOOR[..DOOR.len() - 5], 2)] {
        let plain = relevancy("run - --json", text);
        for [unfinished, _] in compressed(text) {
            let ran = relevancy("run - --json", &unfinished);
            assert_eq!((ran.status, &ran.out), (status, &plain.out));
            assert_eq!(ran.err, format!("{warning}{}", plain.err));
            assert_eq!(relevancy("compare -", &unfinished).err.matches(warning).count(), 1);
        }
    }
}

#[test]
fn a_damaged_empty_or_other_archive_is_refused() {
    let [[_, mut damaged], _] = compressed(DOOR);
    let checksum = damaged.len() - 8;
    damaged[checksum] ^= 1;
    for (input, cause) in [(&damaged[..], "checksum"), (b"", "empty"), (b"\xfd7zXZ\0", "xz")] {
        let ran = relevancy("run -", input);
        assert!(ran.status == 2 && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn every_answer_says_that_a_part_stood_aside() {
    let own = r#"{"op":"config","iris":{"classes":{"Door":{"filters":["Grid","Fog"]}}},"#;
    let log = DOOR.replace(r#"{"op":"config","#, own);
    let caveat = r#"The game's own filter "Fog" stood aside (admitting everything, at priority 1), which may have changed this answer."#;
    for command in ["run -", "compare -", "explain - --tick 1 --conn ann --obj door"] {
        let ran = relevancy(command, &log);
        assert_eq!((ran.status, ran.out.lines().last()), (0, Some(caveat)), "{}", ran.err);
        assert!(!relevancy(command, DOOR).out.contains("aside"));
    }
    let field = format!(",\"caveat\":{}}}\n", serde_json::Value::from(caveat));
    let expected = relevancy("run - --json", DOOR).out.replace("}\n", &field);
    assert_eq!(relevancy("run - --json", &log).out, expected);

    let page = tempfile::NamedTempFile::new().unwrap();
    let ran = relevancy(&format!("inspect - --output {}", page.path().display()), &log);
    assert_eq!(ran.status, 0, "{}", ran.err);
    // The page holds its recording in gzip, whose Base64 starts like this.
    let page = std::fs::read_to_string(page).unwrap();
    let mut words = page.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c));
    let packed = words.find(|word| word.starts_with("H4sI")).unwrap();
    let packed = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, packed).unwrap();
    let recording = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    assert!(recording.contains(&serde_json::Value::from(caveat).to_string()));
}

#[test]
fn a_trace_that_starts_like_a_bzip2_archive_is_a_trace() {
    let trace = "BZone,tick,id,x,y\nnorth,0,1,0,0\nnorth,1,1,5,0\n";
    let ran = relevancy("run -", trace);
    assert_eq!(ran.status, 0, "{}", ran.err);
}

#[test]
fn an_unknown_part_in_a_config_file_is_an_error() {
    let file =
        config_file(r#"(classes: {"Door": ()}, iris: (classes: {"Door": (filters: ["Gird"])}))"#);
    for command in ["check", "run - --config"] {
        let ran = relevancy(&format!("{command} {}", file.path().display()), DOOR);
        assert!(ran.status == 2 && ran.err.contains(r#"did you mean "Grid"?"#), "{}", ran.err);
        assert!(ran.err.contains("a game's own part"), "{}", ran.err);
    }
}

/// A game with room for one item a tick, whose only packet was lost.
const LOSSY: &str = r#"{"op":"config","delivery":"Acked","budget":1,"ack_timeout":4,"classes":{"Sun":{"relevance":"Always"},"Moon":{"relevance":"Always"}}}
{"op":"connect","conn":0}
{"op":"budget","conn":0,"bytes":40}
{"op":"spawn","obj":1,"class":"Sun","bytes":40}
{"op":"tick","drain":false}
{"op":"send","conn":0,"items":[["spawn",1,40]],"close":true}
{"op":"lost","conn":0,"packet":0}
{"op":"tick","n":9,"drain":false}
"#;

#[test]
fn compare_says_when_it_lacks_a_recordings_loss_and_plays_the_link_that_it_is_given() {
    let note = "The recorded game lost 100.0% of its packets, and none is lost here";
    for (flags, items, has_note) in
        [("", "1", true), (" --delay 1", "1", true), (" --loss 100%", "3", false)]
    {
        let out = relevancy(&format!("compare -{flags}"), LOSSY).out;
        assert_eq!((row(&out, "items"), out.contains(note)), (vec![items; 3], has_note), "{out}");
    }
    assert!(!relevancy("run -", LOSSY).out.contains(note));
    assert!(relevancy("run - --driver legacy", LOSSY).out.contains(note));

    let out = relevancy("compare - --loss 0.5", DOOR).out;
    assert!(out.contains("changed nothing under Iris, RepGraph, Legacy"), "{out}");
    assert_eq!(relevancy("compare - --loss 5", DOOR).status, 2);
}

#[test]
fn compare_has_rows_for_each_class() {
    let log = r#"{"op":"config","budget":40,"classes":{"Sun":{"relevance":"Always","priority":9},"Moon":{"relevance":"Always"},"Idle":{}}}
{"op":"connect","conn":0}
{"op":"spawn","obj":1,"class":"Sun","bytes":120}
{"op":"tick"}
{"op":"spawn","obj":2,"class":"Moon","bytes":10}
{"op":"tick","n":5}
"#;
    let out = relevancy("compare - --driver iris", log).out;
    let rows = out.lines().skip_while(|line| !line.starts_with("class"));
    let words: Vec<_> = rows.flat_map(str::split_whitespace).collect();
    let expected = r#"class "Sun" items 1 bytes 120 longest time unsent 0 ticks class "Moon" items 1 bytes 10 longest time unsent 2 ticks"#;
    assert_eq!((&*words.join(" "), row(&out, "longest wait")), (expected, vec!["2", "ticks"]));
}
