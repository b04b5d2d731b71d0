//! The flags that say what to play, and how.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use relevancy::{Config, DriverKind, Geometry};
use relevancy_sim::level::Level;
use relevancy_sim::play::{InputKind, Options, Player};
use relevancy_sim::scene::Scene;
use relevancy_sim::trace::{self, Columns, Decimal, Delimiter, TimeUnit};

use crate::compression::decompress;
use crate::session::{Session, locate};
use crate::stop::{Outcome, Stop};
use crate::terminal::print_labeled;

/// What to play, and how.
#[derive(Args)]
pub(crate) struct Input {
    /// A log or a movement trace, plain or in gzip or Zstandard, or `-` for standard input
    #[arg(required_unless_present = "scene")]
    file: Option<PathBuf>,
    /// Play a built-in scene instead
    #[arg(long, value_name = "NAME", conflicts_with = "file", value_parser = scene_parser())]
    scene: Option<Scene>,
    /// A RON config, in place of the input's own
    #[arg(long = "config", value_name = "FILE")]
    pub(crate) configs: Vec<PathBuf>,
    /// A level that blocks sight: an OBJ file, or a CSV of x1,y1,x2,y2
    #[arg(long, value_name = "FILE")]
    pub(crate) level: Option<PathBuf>,
    /// The driver, in place of the config's
    #[arg(long = "driver", value_name = "DRIVER", ignore_case = true)]
    pub(crate) drivers: Vec<Driver>,
    #[command(flatten)]
    machine: Machine,
    /// Stop after so many ticks [default: all of a file, 300 of a scene]
    #[arg(long, value_name = "N")]
    pub(crate) max_ticks: Option<u64>,
    #[command(flatten)]
    trace: TraceFlags,
    /// That of the level, once it has been read.
    #[arg(skip)]
    geometry: OnceLock<Geometry>,
}

/// Flags that change speed, and never a result.
#[derive(Args)]
pub(crate) struct Machine {
    /// The threads that a tick may use; 0 is one for each core
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=256))]
    threads: Option<u16>,
    /// Use no SIMD instructions
    #[arg(long)]
    scalar: bool,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Movement traces")]
struct TraceFlags {
    /// Multiply coordinates, the level's too; default distances are in centimetres
    #[arg(long, value_name = "N")]
    scale: Option<f64>,
    /// How far above its position each viewer has its view [default: 0]
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true)]
    eye_height: Option<f32>,
    /// Make connections of only the first N ids
    #[arg(long, value_name = "N")]
    viewers: Option<usize>,
    /// The cull distance of every class [default: 15000]
    #[arg(long, value_name = "DISTANCE", conflicts_with = "configs")]
    cull_distance: Option<f32>,
    /// The linger of every class [default: 4]
    #[arg(long, value_name = "TICKS", conflicts_with = "configs")]
    linger: Option<u32>,
    /// Which column is which, as in id=Runner,x=East,y=North,frame=N
    #[arg(long, value_name = "FIELD=NAME,...")]
    columns: Option<String>,
    /// comma, semicolon, tab, space or one character
    #[arg(long)]
    delimiter: Option<Delimiter>,
    /// point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// s, ms, us or ns
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "lower")]
pub(crate) enum Driver {
    Iris,
    RepGraph,
    Legacy,
}

impl From<Driver> for DriverKind {
    fn from(driver: Driver) -> Self {
        match driver {
            Driver::Iris => Self::Iris,
            Driver::RepGraph => Self::RepGraph,
            Driver::Legacy => Self::Legacy,
        }
    }
}

fn scene_parser() -> impl TypedValueParser<Value = Scene> {
    PossibleValuesParser::new(Scene::all().iter().map(Scene::name))
        .try_map(|name| Scene::named(&name).ok_or("there is no such scene"))
}

impl Machine {
    pub(crate) fn options(&self) -> Options {
        Options::default().threads(self.threads.map(usize::from)).scalar(self.scalar)
    }
}

impl TraceFlags {
    fn add_to(&self, options: Options) -> Outcome<Options> {
        let columns = self.columns.as_deref().map(str::parse::<Columns>);
        let reading = trace::Options::default()
            .scale(self.scale.unwrap_or(1.0))
            .viewers(self.viewers.unwrap_or(usize::MAX))
            .columns(columns.transpose().map_err(Stop::new)?)
            .delimiter(self.delimiter)
            .decimal(self.decimal)
            .time_unit(self.time_unit);
        let options = options.eye_height(self.eye_height.unwrap_or(0.0));
        Ok(options.trace(reading).cull_distance(self.cull_distance).linger(self.linger))
    }
}

impl Input {
    /// Starts playing, with the one config and driver that were given.
    pub(crate) fn open(&self) -> Outcome<Session> {
        if self.configs.len() > 1 || self.drivers.len() > 1 {
            return Err(Stop::new("only `compare` takes more than one --config or --driver"));
        }
        let config = self.configs.first().map(PathBuf::as_path);
        self.open_with(self.file.as_deref(), &self.options(config, self.drivers.first().copied())?)
    }

    pub(crate) fn options(
        &self,
        config: Option<&Path>,
        driver: Option<Driver>,
    ) -> Outcome<Options> {
        let options =
            self.machine.options().max_ticks(self.max_ticks).driver(driver.map(Into::into));
        let options = options.config(config.map(Config::load).transpose()?).stand_ins(true);
        self.trace.add_to(options.level(self.read_level()?))
    }

    /// It is read once, since `compare` plays several times and the file may be a pipe.
    fn read_level(&self) -> Outcome<Option<Geometry>> {
        let Some(path) = self.level.as_deref().filter(|_| self.geometry.get().is_none()) else {
            return Ok(self.geometry.get().cloned());
        };
        let label = path.display().to_string();
        let level = Level::read(open(path, &label)?, self.trace.scale.unwrap_or(1.0))
            .map_err(|error| Stop::in_file(&label, error.line(), error.message()))?;
        for warning in &level.warnings {
            print_labeled("warning", &format!("{label}: {warning}"));
        }
        Ok(Some(self.geometry.get_or_init(|| level.geometry).clone()))
    }

    /// Starts playing the scene, or else `file`, which is the one given or a copy of it.
    pub(crate) fn open_with(&self, file: Option<&Path>, options: &Options) -> Outcome<Session> {
        let player = match (&self.scene, file) {
            (Some(scene), _) => Player::scene(scene, options),
            (None, Some(file)) => {
                Player::open(decompress(self.read(file)?, self.label())?, options)
            }
            (None, None) => return Err(Stop::new("give a FILE or a --scene")),
        };
        let player = player.map_err(|error| locate(&self.label(), &error))?;
        if player.kind() != InputKind::Trace && self.trace != TraceFlags::default() {
            let cause =
                "this is not a movement trace, so flags such as --scale and --linger do not apply";
            return Err(Stop::in_file(self.label(), None, cause));
        }
        Ok(Session::new(player, self.label()))
    }

    /// The file that was given, unless it is a scene.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(crate) fn read(&self, file: &Path) -> Outcome<Box<dyn Read>> {
        if file == Path::new("-") {
            return Ok(Box::new(io::stdin()));
        }
        Ok(Box::new(open(file, &self.label())?))
    }

    /// What messages call the input.
    pub(crate) fn label(&self) -> String {
        match (&self.scene, self.file()) {
            (Some(scene), _) => format!("scene {}", scene.name()),
            (None, Some(file)) if file != Path::new("-") => file.display().to_string(),
            (None, _) => "<stdin>".to_owned(),
        }
    }
}

fn open(path: &Path, label: &str) -> Outcome<File> {
    match File::open(path) {
        Ok(_) if path.is_dir() => Err(Stop::in_file(label, None, "this is a folder")),
        Ok(file) => Ok(file),
        Err(error) => Err(Stop::in_file(label, None, format!("cannot be read: {error}"))),
    }
}
