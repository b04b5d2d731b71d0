//! A movement trace as ops.

use std::io::Read;

use glam::Vec3;
use relevancy::{ClassConfig, Config, Object, Relevance, Replicator};
use relevancy_core::log::{Op, Point};

use super::script::{TICK, connect, move_to, view};
use super::{Name, Options, PlayError};
use crate::placement::on_ground;
use crate::text::Lines;
use crate::trace::{Playback, Trace};

const LOG_HINT: &str =
    ". If this is a log, each line must be a JSON object, or a comment that starts with #";

pub(super) fn read(lines: Lines<impl Read>, options: &Options) -> Result<Trace, PlayError> {
    let config = options.resolve(&Config::default());
    let mut settings = options.trace.clone().tick_rate(config.tick_rate.into());
    settings.max_ticks = options.max_ticks.unwrap_or(u64::MAX);
    Trace::read_lines(lines, &settings.up_axis(config.up_axis)).map_err(|error| {
        // A log under a stray first line is taken for a table, in which no header is found.
        let hint = if error.message().starts_with("found no header") { LOG_HINT } else { "" };
        PlayError::new(format!("{}{hint}", error.message())).at(error.line())
    })
}

/// The config of a trace that is given none.
pub(super) fn config(trace: &Trace, options: &Options) -> Config {
    let mut class = ClassConfig::new();
    class.cull_distance = options.cull_distance;
    class.linger = options.linger;
    let mut config = Config::default();
    for name in trace.classes() {
        config.classes.insert(name, class.clone());
    }
    config
}

/// Says so if nothing can ever be out of range, which is how a trace in metres looks.
pub(super) fn scale_warning(trace: &Trace, config: &Config, options: &Options) -> Option<String> {
    // Behind walls, a level that is all within range is usual.
    let has_walls = options.level.is_some() && config.occlusion.is_some();
    if trace.tracks().len() < 2 || has_walls || !config.cull {
        return None;
    }
    let extent = trace.extent();
    let range =
        shortest_range(trace, config).filter(|&range| range.is_finite() && extent <= range)?;
    Some(format!(
        "the whole trace is {extent:.1} across and fits inside the cull distance of {range}, so \
         nothing is ever out of range; check the cull distance, and --scale, which is {} for metres",
        config.units_per_meter
    ))
}

/// The driver may replace a class's cull distance, so this asks an object of each class.
fn shortest_range(trace: &Trace, config: &Config) -> Option<f32> {
    let mut net = Replicator::new(config).ok()?;
    let ranges = trace.classes().into_iter().filter_map(|name| {
        let sample = net.spawn(Object::new(net.class(name).ok()?).at([0.0; 3])).ok()?;
        let object = net.world().object(sample).ok()?;
        (object.class().relevance == Relevance::Spatial).then(|| object.cull_distance())
    });
    ranges.reduce(f32::min)
}

/// From a viewer's position to its view.
pub(super) fn eye_offset(options: &Options) -> Result<Vec3, PlayError> {
    let up_axis = options.config.as_ref().map(|config| config.up_axis).unwrap_or_default();
    let ground = Vec3::from(on_ground([1.0; 2], up_axis).map_err(PlayError::new)?);
    if !options.eye_height.is_finite() {
        return Err(PlayError::new("the eye height must be finite"));
    }
    Ok((Vec3::ONE - ground) * options.eye_height)
}

struct Actor {
    name: Name,
    class: String,
    is_viewer: bool,
}

pub(super) struct TraceOps {
    playback: Playback<'static>,
    actors: Vec<Actor>,
    eye_offset: Vec3,
}

impl TraceOps {
    pub(super) fn new(trace: Trace, eye_offset: Vec3) -> Self {
        let actors = trace.tracks().iter().map(|track| Actor {
            name: name_of(track.name()),
            class: track.class().to_owned(),
            is_viewer: track.is_viewer(),
        });
        Self { actors: actors.collect(), playback: trace.into_playback(), eye_offset }
    }

    pub(super) fn next_tick(&mut self, emit: &mut impl FnMut(Op)) {
        let Some(step) = self.playback.next_step() else { return };
        let eye = |position| (Vec3::from(position) + self.eye_offset).into();
        for actor in step.gone().iter().map(|&id| &self.actors[id as usize]) {
            emit(Op::Destroy { obj: actor.name.clone() });
            if actor.is_viewer {
                emit(Op::Disconnect { conn: actor.name.clone() });
            }
        }
        for new in step.appeared() {
            self.actors[new.id as usize].appear(new.position, eye(new.position), emit);
        }
        for moved in step.moved() {
            let actor = &self.actors[moved.id as usize];
            emit(move_to(actor.name.clone(), moved.position));
            if actor.is_viewer {
                emit(view(actor.name.clone(), eye(moved.position), None));
            }
        }
        emit(TICK);
    }
}

impl Actor {
    fn appear(&self, position: [f32; 3], eye: [f32; 3], emit: &mut impl FnMut(Op)) {
        if self.is_viewer {
            emit(connect(self.name.clone()));
            emit(view(self.name.clone(), eye, None));
        }
        emit(Op::Spawn {
            obj: self.name.clone(),
            class: self.class.clone(),
            pos: Some(Point::Space(position)),
            owner: self.is_viewer.then(|| self.name.clone()),
            space: None,
            parent: None,
            cull: None,
            dormant: None,
            preplaced: None,
            bytes: None,
        });
    }
}

/// A table has no types, so an id is an integer if it would print back the same.
fn name_of(id: &str) -> Name {
    let number = id.parse::<u64>().map(Name::from).or_else(|_| id.parse::<i64>().map(Name::from));
    number.ok().filter(|number| number.to_plain() == id).unwrap_or_else(|| id.into())
}
