//! Royale's acked job from other languages, against the same job from Rust.
//!
//! Each program is started with the paths of a config and of a *tape*, which holds the scene. For each
//! number that it reads on a line, it plays so many ticks. It then prints their nanoseconds, and the
//! items and the packets that it has sent so far, which must be Rust's.
//!
//! The tape is little-endian `u32` and `f32`:
//!
//! 1. the numbers of objects, viewers, movers and ticks;
//! 2. each object's class index and position;
//! 3. each mover's object, by its number;
//! 4. for each tick, each mover's position and then each viewer's.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use relevancy::DriverKind;
use relevancy_sim::scene::Scene;

use crate::feed::{Feed, SceneFeed};
use crate::job::{Changes, Contender, Events, Job, Placement, Setup};
use crate::ours::{Ours, config};
use crate::report::figure;

/// The first spawns have gone out by then, and a JIT compiler has settled.
const WARM_UP: usize = 400;
const TURN: usize = 50;
const TURNS: usize = 16;

/// Times royale's acked job in some programs, in turns with Rust.
#[derive(Debug, clap::Parser)]
#[command(bin_name = "cargo bench -p relevancy-benches --bench bindings --")]
pub struct Bindings {
    /// Each as NAME=PROGRAM, or NAME=RUNTIME=PROGRAM.
    programs: Vec<String>,
}

struct Tape {
    setup: Setup,
    /// The moves and the views of each tick.
    ticks: Vec<[Vec<Placement>; 2]>,
}

impl Tape {
    fn of_royale(ticks: usize) -> Result<Self> {
        let mut feed = SceneFeed::new(&Scene::named("royale").context("the scene is missing")?);
        let setup = feed.setup();
        let next = || feed.next_tick().map(|it| [it.moves.to_vec(), it.views.to_vec()]);
        Ok(Self { setup, ticks: std::iter::from_fn(next).take(ticks).collect() })
    }

    fn to_bytes(&self, [still, mover]: [usize; 2]) -> Vec<u8> {
        let [moves, views] = &self.ticks[0];
        let counts = [self.setup.objects.len(), views.len(), moves.len(), self.ticks.len()];
        let mut words = Vec::from(counts.map(|count| count as u32));
        for object in &self.setup.objects {
            words.push(if object.moves { mover } else { still } as u32);
            words.extend(object.position.map(f32::to_bits));
        }
        words.extend(moves.iter().map(|it| it.id));
        let placements = self.ticks.iter().flatten().flatten();
        words.extend(placements.flat_map(|it| it.position.map(f32::to_bits)));
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

/// What one turn came to.
struct Turn {
    nanoseconds: u64,
    /// The items and the packets, since the start.
    sent: [u64; 2],
}

fn play(rust: &mut Ours, ticks: &[[Vec<Placement>; 2]]) -> Result<Turn> {
    let began = Instant::now();
    for [moves, views] in ticks {
        let changes =
            Changes { disconnected: &[], destroyed: &[], spawned: &[], moves, views, rules: None };
        rust.tick(&changes, std::hint::black_box(&mut Events::default()));
    }
    let mut turn = Turn { nanoseconds: began.elapsed().as_nanos() as u64, sent: [0; 2] };
    let net = rust.replicator_mut();
    for connection in Vec::from_iter(net.world().connections().map(|it| it.id())) {
        turn.sent[0] += net.connection_stats(connection)?.items;
        turn.sent[1] += net.outbox(connection)?.packet_id().to_bits();
    }
    Ok(turn)
}

struct Program {
    name: String,
    child: Child,
    answers: BufReader<ChildStdout>,
    nanoseconds: u64,
}

impl Program {
    fn start(description: &str, files: [&Path; 2]) -> Result<Self> {
        let mut words = description.split('=');
        let (name, program) = words.next().zip(words.next()).context("write NAME=PROGRAM")?;
        let mut command = Command::new(program);
        command.args(words).args(files).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| program.to_owned())?;
        let answers = BufReader::new(child.stdout.take().context("it has no output")?);
        Ok(Self { name: name.to_owned(), child, answers, nanoseconds: 0 })
    }

    fn play(&mut self, ticks: usize) -> Result<Turn> {
        writeln!(self.child.stdin.as_mut().context("it has no input")?, "{ticks}")?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        match Vec::from_iter(line.split_whitespace().flat_map(str::parse))[..] {
            [nanoseconds, items, packets] => Ok(Turn { nanoseconds, sent: [items, packets] }),
            _ => bail!("{} has answered {line:?}", self.name),
        }
    }
}

impl Bindings {
    /// Measures, and writes a table. It fails if a program sends anything else than Rust does.
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let tape = Tape::of_royale(WARM_UP + TURNS * TURN)?;
        let config = config(DriverKind::Iris, Job::Acked, 1);
        let mut rust = Ours::with_config(&config, Job::Acked, &tape.setup);
        let net = rust.replicator_mut();
        let classes = [net.class("Still")?.index(), net.class("Mover")?.index()];

        let folder = tempfile::tempdir()?;
        let [config_path, tape_path] =
            ["royale.ron", "royale.tape"].map(|it| folder.path().join(it));
        std::fs::write(&config_path, config.to_ron())?;
        std::fs::write(&tape_path, tape.to_bytes(classes))?;
        let start = |description: &String| Program::start(description, [&config_path, &tape_path]);
        let mut programs = self.programs.iter().map(start).collect::<Result<Vec<_>>>()?;

        let mut in_rust = 0;
        for (number, ticks) in tape.ticks.chunks(TURN).enumerate() {
            let is_timed = u64::from(number * TURN >= WARM_UP);
            let expected = play(&mut rust, ticks)?;
            in_rust += is_timed * expected.nanoseconds;
            for program in &mut programs {
                let Turn { nanoseconds, sent } = program.play(ticks.len())?;
                ensure!(
                    sent == expected.sent,
                    "{} sent {sent:?}, not {:?}",
                    program.name,
                    expected.sent
                );
                program.nanoseconds += is_timed * nanoseconds;
            }
        }

        let mean = |nanoseconds: u64| figure(nanoseconds as f64 / 1e6 / (TURNS * TURN) as f64);
        writeln!(out, "| from | mean tick, ms | over Rust's |\n|---|--:|--:|")?;
        writeln!(out, "| Rust | {} | |", mean(in_rust))?;
        for Program { name, mut child, nanoseconds, .. } in programs {
            let ratio = figure(nanoseconds as f64 / in_rust as f64);
            writeln!(out, "| {name} | {} | {ratio} |", mean(nanoseconds))?;
            // Waiting closes its input, which ends it.
            ensure!(child.wait()?.success(), "{name} has failed");
        }
        Ok(())
    }
}
