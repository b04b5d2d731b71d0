//! Bar charts of the times on one thread, one for each scene that a library ran.

use super::{Row, fastest_library, figure};
use crate::case::{DRIVERS, LEGACY};
use crate::job::Job;

const PANEL_WIDTH: usize = 430;
const LABEL_WIDTH: usize = 116;
const MAX_BAR: f64 = 200.0;
const LINE: usize = 19;
const MARGIN: usize = 20;
const HEADING: usize = 84;

/// It brings its own background, so it is readable whichever theme the page around it has.
const STYLE: &str = "\
    text{font:12px system-ui,sans-serif;fill:#1f2328}.title{font-size:14px;font-weight:600}\
    .card{fill:#fff;stroke:#d1d9e0}.scope{fill:#0072b2}.full{fill:#e69f00}.acked{fill:#009e73}\
    .peer{fill:#9aa4ae}\
    @media(prefers-color-scheme:dark){text{fill:#e6edf3}.card{fill:#0d1117;stroke:#3d444d}\
    .scope{fill:#56b4e9}.peer{fill:#656c76}}";

pub(crate) fn chart(rows: &[Row]) -> String {
    let panels: Vec<_> = rows.chunk_by(|a, b| a.scene == b.scene).filter_map(Panel::new).collect();
    let panel_height = (panels.iter().map(|panel| panel.bars.len()).max().unwrap_or(0) + 2) * LINE;
    let width = 2 * (PANEL_WIDTH + MARGIN);
    let height = HEADING + panels.len().div_ceil(2) * panel_height;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}' role='img'>\n\
         <title>Time for a tick, by scene and contender</title>\n<style>{STYLE}</style>\n\
         <rect class='card' x='.5' y='.5' width='{}' height='{}' rx='8'/>\n\
         <text class='title' x='{MARGIN}' y='28'>Mean milliseconds a tick, on one thread. Shorter is better.</text>\n\
         <text x='{MARGIN}' y='48'>All find each scope’s changes. “full” also ranks and sends, and “acked” does so under loss. \
         In brackets: speed-up on the fastest library.</text>\n",
        width - 1,
        height - 1,
    );
    for (index, panel) in panels.iter().enumerate() {
        let x = MARGIN + index % 2 * PANEL_WIDTH;
        let y = HEADING + index / 2 * panel_height;
        svg += &format!("<g transform='translate({x} {y})'>\n{}</g>\n", panel.draw());
    }
    svg + "</svg>\n"
}

struct Panel<'a> {
    library: &'a Row,
    bars: Vec<&'a Row>,
}

impl<'a> Panel<'a> {
    /// Leaves out the two naive contenders, whose bars would dwarf all the others.
    fn new(rows: &'a [Row]) -> Option<Self> {
        let shown =
            |row: &&Row| row.threads == 1 && ![LEGACY, "grid-hashset"].contains(&row.contender);
        let mut bars: Vec<_> = rows.iter().filter(shown).collect();
        bars.sort_by_key(|row| !DRIVERS.contains(&row.contender));
        Some(Self { library: fastest_library(rows, rows[0].scene)?, bars })
    }

    fn draw(&self) -> String {
        let longest = self.bars.iter().map(|row| row.mean_ms).fold(f64::MIN_POSITIVE, f64::max);
        let bars = (1..).zip(&self.bars).map(|(line, row)| self.bar(row, line * LINE, longest));
        format!("<text class='title'>{}</text>\n{}", self.library.scene, bars.collect::<String>())
    }

    fn bar(&self, row: &Row, y: usize, longest: f64) -> String {
        let mut label = row.contender.to_owned();
        let mut value = figure(row.mean_ms);
        let mut class = "peer";
        if DRIVERS.contains(&row.contender) {
            class = row.job.name();
            if row.job != Job::Scope {
                label += &format!(", {class}");
            }
            value += &format!(" ({}×)", figure(self.library.mean_ms / row.mean_ms));
        }
        let length = (row.mean_ms / longest * MAX_BAR).max(1.0);
        format!(
            "<text x='{}' y='{y}' text-anchor='end'>{label}</text>\
             <rect class='{class}' x='{LABEL_WIDTH}' y='{}' width='{length:.1}' height='14' rx='2'/>\
             <text x='{:.1}' y='{y}'>{value}</text>\n",
            LABEL_WIDTH - 8,
            y - 11,
            LABEL_WIDTH as f64 + length + 6.0,
        )
    }
}
