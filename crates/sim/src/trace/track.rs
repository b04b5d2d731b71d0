//! Gathers the rows of each id into its path.

use std::sync::Arc;

use super::clock::{Clock, ticks_between};
use super::columns::Field;
use super::error::quoted;
use super::table::{Row, Table};
use super::{Options, TraceError};
use crate::placement::on_ground;

const DEFAULT_CLASS: &str = "Pawn";

/// One id of a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    name: String,
    class: Arc<str>,
    is_viewer: bool,
    ticks: (u64, u64),
    /// In order of time, and never empty.
    pub(super) samples: Vec<Sample>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sample {
    pub(super) tick: f64,
    pub(super) position: [f32; 3],
}

impl Track {
    /// The id as the file has it. Even one made of digits is only a name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its class: `Pawn`, unless the file gives another.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Whether it is also a connection, which owns the object and views from it.
    pub fn is_viewer(&self) -> bool {
        self.is_viewer
    }

    /// Whether it ever changes position.
    pub fn moves(&self) -> bool {
        self.samples.windows(2).any(|pair| pair[0].position != pair[1].position)
    }

    /// Counted from 0, as is `last_tick`.
    pub(super) fn first_tick(&self) -> u64 {
        self.ticks.0
    }

    pub(super) fn last_tick(&self) -> u64 {
        self.ticks.1
    }
}

/// The tracks, in an order that does not depend on that of the rows.
pub(super) fn collect(
    table: &Table,
    clock: &Clock,
    options: &Options,
) -> Result<Vec<Track>, TraceError> {
    let mut rows: Vec<_> = table.rows.iter().map(|row| (clock.tick_of(row), row)).collect();
    rows.sort_by(|(a_tick, a), (b_tick, b)| a.id.cmp(&b.id).then(a_tick.total_cmp(b_tick)));
    let classes: Vec<Arc<str>> = table.classes.iter().map(|class| class[..].into()).collect();
    let mut tracks = Vec::with_capacity(table.ids.len());
    for rows in rows.chunk_by(|a, b| a.1.id == b.1.id) {
        let id = rows[0].1.id;
        tracks.push(Track {
            name: table.ids[id].clone(),
            class: class_of(rows, table)?
                .map_or(DEFAULT_CLASS.into(), |index| classes[index].clone()),
            is_viewer: id < options.viewers,
            ticks: ticks_between(rows[0].0, rows[rows.len() - 1].0),
            samples: samples_of(rows, table, options)?,
        });
    }
    tracks.sort_by(|a, b| {
        let by_name = || (a.name.len(), &a.name).cmp(&(b.name.len(), &b.name));
        a.samples[0].tick.total_cmp(&b.samples[0].tick).then_with(by_name)
    });
    Ok(tracks)
}

fn class_of(rows: &[(f64, &Row)], table: &Table) -> Result<Option<usize>, TraceError> {
    let mut given = rows.iter().filter_map(|(_, row)| Some((row.class?, row)));
    let Some((class, first)) = given.next() else { return Ok(None) };
    let Some((other, row)) = given.find(|&(other, _)| other != class) else {
        return Ok(Some(class));
    };
    let cause = format!(
        "id {} has class {} here, but {} on line {}; give it one, or use --columns class=",
        quoted(&table.ids[row.id]),
        quoted(&table.classes[other]),
        quoted(&table.classes[class]),
        first.line
    );
    Err(TraceError::at(row.line, cause))
}

fn samples_of(
    rows: &[(f64, &Row)],
    table: &Table,
    options: &Options,
) -> Result<Vec<Sample>, TraceError> {
    let sample = |simultaneous: &[(f64, &Row)]| {
        let (tick, first) = simultaneous[0];
        let position = position_of(first, table, options)?;
        for (_, row) in &simultaneous[1..] {
            if position_of(row, table, options)? != position {
                let cause = format!(
                    "id {} is at another place at the same moment on line {}; \
                     remove one of the rows, or check the id and time with --columns",
                    quoted(&table.ids[row.id]),
                    first.line
                );
                return Err(TraceError::at(row.line, cause));
            }
        }
        Ok(Sample { tick, position })
    };
    rows.chunk_by(|a, b| a.0 == b.0 && a.0.is_finite()).map(sample).collect()
}

fn position_of(row: &Row, table: &Table, options: &Options) -> Result<[f32; 3], TraceError> {
    let [x, y, z] = row.position.map(|number| (number.value(table.decimal) * options.scale) as f32);
    if ![x, y, z].iter().all(|coordinate| coordinate.is_finite()) {
        let cause = "the position is too large for a 32-bit float; check it, and --scale";
        return Err(TraceError::at(row.line, cause));
    }
    if table.header.column(Field::Z).is_some() {
        return Ok([x, y, z]);
    }
    on_ground([x, y], options.up_axis).map_err(TraceError::new)
}
