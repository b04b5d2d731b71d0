//! Starting and stopping the processes. Each ends by itself when its input is closed.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use relevancy_gateway::NetworkOptions;

use crate::script::TICK;

pub(crate) const GATEWAYS: usize = 3;

/// What a process is told when it starts.
#[derive(Clone, clap::Args)]
pub(crate) struct Setup {
    pub(crate) number: u32,
    /// The time of step 0, in milliseconds since 1970.
    start: u64,
    /// The servers'.
    ports: Vec<u16>,
}

impl Setup {
    pub(crate) fn server_options(&self) -> NetworkOptions {
        let me = self.number as usize;
        let earlier = self.ports[..me].iter().map(|&port| endpoint(port));
        earlier.fold(
            NetworkOptions::new("example").listen(endpoint(self.ports[me])),
            NetworkOptions::connect,
        )
    }

    pub(crate) fn gateway_options(&self) -> NetworkOptions {
        self.ports
            .iter()
            .map(|&port| endpoint(port))
            .fold(NetworkOptions::new("example"), NetworkOptions::connect)
    }

    pub(crate) fn step(&self) -> u32 {
        since_1970().saturating_sub(Duration::from_millis(self.start)).div_duration_f64(TICK) as u32
    }

    /// Waits for each frame, and gives its step and the lines of input that have come.
    pub(crate) fn frames(&self) -> impl Iterator<Item = (u32, Vec<String>)> {
        let (sender, input) = mpsc::channel();
        std::thread::spawn(move || {
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        std::iter::from_fn(move || {
            let into_frame = since_1970().as_micros() % TICK.as_micros();
            std::thread::sleep(TICK - Duration::from_micros(into_frame as u64));
            let mut lines = Vec::new();
            loop {
                match input.try_recv() {
                    Ok(line) => lines.push(line),
                    Err(TryRecvError::Empty) => return Some((self.step(), lines)),
                    Err(TryRecvError::Disconnected) => return None,
                }
            }
        })
    }
}

pub(crate) struct Cluster {
    pub(crate) setup: Setup,
    servers: [Option<Process>; 2],
    gateways: Vec<Process>,
    /// Each line that a gateway writes, with its number.
    pub(crate) output: Receiver<(usize, String)>,
}

struct Process(Child);

impl Cluster {
    pub(crate) fn start() -> Result<Self> {
        let listeners = [TcpListener::bind("127.0.0.1:0")?, TcpListener::bind("127.0.0.1:0")?];
        let ports = listeners
            .into_iter()
            .map(|free| Ok(free.local_addr()?.port()))
            .collect::<Result<_>>()?;
        let start = (since_1970() + Duration::from_secs(2)).as_millis() as u64;
        let (sender, output) = mpsc::channel();
        let setup = Setup { number: 0, start, ports };
        let mut cluster = Self { setup, servers: [None, None], gateways: Vec::new(), output };
        cluster.start_server(0)?;
        cluster.start_server(1)?;
        for number in 0..GATEWAYS {
            cluster.start_gateway(number, sender.clone())?;
        }
        Ok(cluster)
    }

    pub(crate) fn start_server(&mut self, number: usize) -> Result<()> {
        self.servers[number] = Some(self.spawn("server", number)?);
        Ok(())
    }

    fn start_gateway(&mut self, number: usize, sender: Sender<(usize, String)>) -> Result<()> {
        let mut process = self.spawn("gateway", number)?;
        let lines = BufReader::new(process.0.stdout.take().context("no output")?).lines();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send((number, line)))
        });
        self.gateways.push(process);
        Ok(())
    }

    fn spawn(&self, role: &str, number: usize) -> Result<Process> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([role, &number.to_string(), &self.setup.start.to_string()]);
        command.args(self.setup.ports.iter().map(u16::to_string));
        Ok(Process(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?))
    }

    pub(crate) fn connect(&mut self, bot: u64, gateway: usize) -> Result<()> {
        Ok(writeln!(self.gateways[gateway].0.stdin.as_mut().context("no input")?, "{bot}")?)
    }

    pub(crate) fn kill_server(&mut self, number: usize) -> Result<()> {
        self.servers[number].take().map(drop).context("that server is not running")
    }

    pub(crate) fn kill_gateway(&mut self, number: usize) -> Result<()> {
        Ok(self.gateways[number].0.kill()?)
    }

    pub(crate) fn signal_gateway(&self, number: usize, signal: &str) -> Result<()> {
        let kill = format!("kill -{signal} {}", self.gateways[number].0.id());
        let status = Command::new("sh")
            .args(["-c", &kill])
            .status()
            .context("freezing needs a Unix shell")?;
        ensure!(status.success(), "`{kill}` failed");
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn endpoint(port: u16) -> String {
    format!("tcp/127.0.0.1:{port}")
}

fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
