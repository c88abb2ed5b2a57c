//! `pawl bench cluster`: a coordinator in a process of its own, under a fleet of simulated workers.

mod fleet;

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use pawl_proto::{DataFolder, JoinSource, Link, Role, thousands};
use serde_json::json;
use wait4::Wait4;

use crate::commands::Output;
use crate::runtime::block_on;

const MEGABYTE: f64 = 1e6;

#[derive(clap::Args)]
pub(super) struct Cluster {
    /// Simulated workers, each with a connection of its own
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=20_000))]
    workers: u32,
    /// Millions of positions to hand in; each million takes about 15 MB of temporary files
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    millions: u32,
    #[command(flatten)]
    output: Output,
}

/// What a coordinator's process took in all.
struct Cost {
    wall: Duration,
    cpu: Duration,
    peak_bytes: u64,
}

impl Cluster {
    pub(super) fn execute(self) -> anyhow::Result<()> {
        pawl_proto::listener::descriptor_limit();
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let folder = DataFolder::new(scratch.path().join("data"));
        let wanted = u64::from(self.millions) * 1_000_000;

        let (positions, load) =
            Process::cost_of(scratch.path(), fleet::hand_in(&folder, self.workers, wanted))?;
        let ((), start) = Process::cost_of(scratch.path(), until_serving(&folder))?;
        let status = folder.read_status()?;
        ensure!(status.positions >= positions, "the coordinator has lost acknowledged positions");

        let per_second = |time: Duration| (positions as f64 / time.as_secs_f64()).round() as u64;
        let [peak, archive, start_peak] = [load.peak_bytes, status.archive_bytes, start.peak_bytes]
            .map(|bytes| (bytes as f64 / MEGABYTE).round());
        self.output.print(
            json!({
                "workers": self.workers,
                "positions": positions,
                "positions_per_second": per_second(load.wall),
                "positions_per_cpu_second": per_second(load.cpu),
                "peak_mb": peak,
                "archive_mb": archive,
                "restart_seconds": start.wall.as_secs_f64(),
                "restart_peak_mb": start_peak,
            }),
            format!(
                "{} positions from {} workers: {} a second, {} a second of the coordinator's CPU, in \
                 {peak} MB\nRestarting after a kill, on {archive} MB of games: {:.2} s, in {start_peak} MB",
                thousands(positions),
                thousands(self.workers.into()),
                thousands(per_second(load.wall)),
                thousands(per_second(load.cpu)),
                start.wall.as_secs_f64(),
            ),
        )
    }
}

/// A coordinator with the default settings. It is killed if it is dropped.
struct Process {
    child: Option<Child>,
    began: Instant,
}

impl Process {
    /// Starts one in `folder`, and kills it once `work` is done.
    fn cost_of<T>(
        folder: &Path,
        work: impl Future<Output = anyhow::Result<T>>,
    ) -> anyhow::Result<(T, Cost)> {
        let mut coordinator = Self::start(folder)?;
        let done = block_on(async {
            tokio::select! {
                done = work => done,
                ended = coordinator.end() => Err(ended),
            }
        })?;
        Ok((done, coordinator.kill()?))
    }

    fn start(folder: &Path) -> anyhow::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("PAWL_") {
                command.env_remove(name);
            }
        }
        command.arg("coordinator").current_dir(folder).env("PAWL_LOG", "warn");
        let began = Instant::now();
        Ok(Self { child: Some(command.stdin(Stdio::null()).spawn()?), began })
    }

    /// Returns if it ends by itself.
    async fn end(&mut self) -> anyhow::Error {
        while self.child.as_mut().is_some_and(|child| matches!(child.try_wait(), Ok(None))) {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        anyhow::anyhow!("the coordinator has ended")
    }

    fn kill(mut self) -> anyhow::Result<Cost> {
        let mut child = self.child.take().context("it has ended already")?;
        let (wall, own_peak) = (self.began.elapsed(), own_peak_bytes(child.id()));
        child.kill()?;
        let usage = child.wait4()?.rusage;
        Ok(Cost {
            wall,
            cpu: usage.utime + usage.stime,
            peak_bytes: own_peak.unwrap_or(usage.maxrss),
        })
    }
}

/// On Linux the peak that a wait reports is never below the parent's when it started the process.
fn own_peak_bytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(1024 * kibibytes.parse::<u64>().ok()?)
}

async fn until_serving(folder: &DataFolder) -> anyhow::Result<()> {
    let link = Link::open(JoinSource::Folder(folder.clone(), Role::Admin)).await?;
    while link.check_health().await.is_err() {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    Ok(())
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}
