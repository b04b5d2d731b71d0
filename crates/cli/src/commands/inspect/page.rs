//! Puts the page's files and a recording into one HTML file.
//!
//! The recording goes in as Base64, so no name from a log is ever read as markup.

use std::io::{self, BufWriter, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

macro_rules! modules {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../inspector/src/", $name, ".js")))),*]
    };
}

const HTML: &str = include_str!("../../../inspector/index.html");
const STYLE: &str = include_str!("../../../inspector/style.css");
const MODULES: &[(&str, &str)] = &modules!(
    "address" "camera" "chart" "cursor" "dom" "finder" "history" "legend" "link" "main" "map"
    "occluders" "painter" "presence" "ranges" "recording" "relations" "selection" "series" "sheet"
    "states" "surface" "timeline" "traffic" "views"
);

pub(super) fn render(recording: &impl Serialize) -> io::Result<String> {
    let imports = import_map();
    let recording = pack(recording)?;
    let assets = format!(
        "<style>{STYLE}</style>\n\
         <script type=\"importmap\">{imports}</script>\n\
         <script type=\"text/plain\" id=\"recording\">{recording}</script>"
    );
    Ok(HTML.replacen("<!-- assets -->", &assets, 1))
}

/// Lets the modules import each other as they are written, with no bundler.
fn import_map() -> serde_json::Value {
    let entry = |&(name, source): &(&str, &str)| {
        let url = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source));
        (format!("#{name}"), url.into())
    };
    serde_json::json!({ "imports": MODULES.iter().map(entry).collect::<serde_json::Map<_, _>>() })
}

fn pack(recording: &impl Serialize) -> io::Result<String> {
    let mut gzip = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut gzip, recording)?;
    gzip.flush()?;
    Ok(BASE64_STANDARD.encode(gzip.into_inner()?.finish()?))
}
