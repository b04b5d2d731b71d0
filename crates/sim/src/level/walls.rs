//! A table with one wall in each row.

use relevancy::Geometry;

use super::{Level, LevelError};
use crate::trace::{Cells, Delimiter, LineKind, Numbers, quoted};

const FIELDS: [&str; 4] = ["x1", "y1", "x2", "y2"];

/// How the rows are written.
struct Layout {
    delimiter: Delimiter,
    /// By field.
    columns: [usize; 4],
    width: usize,
}

pub(super) fn read(lines: &[String], scale: f64) -> Result<Level, LevelError> {
    let rows: Vec<_> =
        (1..).zip(lines).filter(|(_, line)| LineKind::of(line) != LineKind::Blank).collect();
    let mut warnings = Vec::new();
    let header =
        rows.iter().enumerate().find_map(|(at, (_, line))| Some((at, Layout::of_header(line)?)));
    let (layout, rows) = match header {
        Some((at, (layout, others))) => {
            if !others.is_empty() {
                let others = others.join(", ");
                warnings.push(format!("every row is taken as a solid wall of unbounded height, and these columns are ignored: {others}"));
            }
            (layout, &rows[at + 1..])
        }
        None => (Layout::without_header(&rows)?, &rows[..]),
    };

    let mut numbers = Numbers::new(None);
    let mut cells = Cells::default();
    let mut walls = Vec::new();
    for &(line, text) in rows {
        // Joining two files leaves a second header.
        if LineKind::of(text) != LineKind::Row || Layout::of_header(text).is_some() {
            continue;
        }
        let refuse = |cause: String| LevelError::new(line, cause);
        cells.split(text, layout.delimiter).map_err(|cause| refuse(cause.to_owned()))?;
        if cells.is_open() {
            return Err(refuse("a quote is not closed in its line".to_owned()));
        }
        if cells.iter().skip(layout.width).any(|cell| !cell.is_empty()) {
            return Err(refuse(format!(
                "the row has {} cells, and not {}",
                cells.len(),
                layout.width
            )));
        }
        let mut wall = [Default::default(); 4];
        for ((number, field), column) in wall.iter_mut().zip(FIELDS).zip(layout.columns) {
            let cell = cells.get(column);
            let refusal =
                |_| refuse(format!("{field} is {}, which is not a finite number", quoted(cell)));
            *number = numbers.parse(cell, line).map_err(refusal)?;
        }
        walls.push(wall);
    }
    if walls.is_empty() {
        return Err(LevelError::new(None, "the table has no wall"));
    }
    let decimal = numbers.decimal(layout.delimiter).map_err(|error| {
        LevelError::new(
            error.line(),
            "the decimal mark is in doubt; use one mark throughout, and none for thousands",
        )
    })?;
    let walls = walls.iter().map(|wall| wall.map(|number| (number.value(decimal) * scale) as f32));
    Ok(Level { geometry: Geometry::Walls(walls.collect()), warnings })
}

impl Layout {
    /// With the names of the other columns.
    fn of_header(line: &str) -> Option<(Self, Vec<String>)> {
        if !line.contains(['x', 'X']) {
            return None;
        }
        Delimiter::USUAL.into_iter().find_map(|delimiter| {
            let mut cells = Cells::default();
            cells.split(line.trim_start_matches(['#', ' ']), delimiter).ok()?;
            let is = |cell: &str, field| cell.replace(['_', ' '], "").eq_ignore_ascii_case(field);
            let mut columns = [0; 4];
            for (column, field) in columns.iter_mut().zip(FIELDS) {
                let mut found = (0..cells.len()).filter(|&at| is(cells.get(at), field));
                *column = found.next().filter(|_| found.next().is_none())?;
            }
            let others =
                (0..cells.len()).filter(|at| !columns.contains(at)).map(|at| cells.get(at));
            let others = others.filter(|name| !name.is_empty()).map(quoted).collect();
            Some((Self { delimiter, columns, width: cells.len() }, others))
        })
    }

    /// The first row must then be four numbers.
    fn without_header(rows: &[(u64, &String)]) -> Result<Self, LevelError> {
        let Some(&(line, text)) = rows.iter().find(|(_, text)| LineKind::of(text) == LineKind::Row)
        else {
            return Err(LevelError::new(None, "the level is empty"));
        };
        let fits = |&delimiter: &Delimiter| {
            let mut cells = Cells::default();
            let is_number = |cell| Numbers::new(None).parse(cell, line).is_ok();
            cells.split(text, delimiter).is_ok() && cells.len() == 4 && cells.iter().all(is_number)
        };
        match Delimiter::USUAL.into_iter().find(fits) {
            Some(delimiter) => Ok(Self { delimiter, columns: [0, 1, 2, 3], width: 4 }),
            None => Err(LevelError::new(
                line,
                "a level is an OBJ file, or a table with one column for each of x1, y1, x2 and y2",
            )),
        }
    }
}
