//! A coordinator in a process of its own, under a fleet of simulated workers.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use pawl_proto::{DataFolder, JoinSource, Link, Role};
use wait4::Wait4;

use crate::fleet;

/// What a coordinator did, and what that cost.
pub struct ClusterBench {
    /// The positions that it accepted.
    pub positions: u64,
    /// The size of their games on disk.
    pub archive_bytes: u64,
    /// The cost of accepting them.
    pub load: Cost,
    /// The cost of starting again after a kill.
    pub start: Cost,
}

/// What a coordinator's process took in all.
pub struct Cost {
    /// The time from its start to its end.
    pub wall: Duration,
    /// Its user and system time.
    pub cpu: Duration,
    /// The most memory that it held.
    pub peak_bytes: u64,
}

/// Runs this program as a coordinator until `workers` have handed in `wanted` positions, kills it,
/// and starts it again.
pub async fn bench_cluster(workers: u32, wanted: u64) -> anyhow::Result<ClusterBench> {
    let descriptors = pawl_proto::listener::descriptor_limit();
    let needed = 2 * workers as usize;
    ensure!(
        needed <= descriptors,
        "{workers} workers need a limit of {needed} open files, and it is {descriptors}; raise it with `ulimit -n`"
    );
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let folder = DataFolder::new(scratch.path().join("data"));
    let (positions, load) =
        Process::cost_of(scratch.path(), fleet::hand_in(&folder, workers, wanted)).await?;
    let ((), start) = Process::cost_of(scratch.path(), until_serving(&folder)).await?;
    let status = folder.read_status()?;
    ensure!(status.positions >= positions, "the coordinator has lost acknowledged positions");
    Ok(ClusterBench { positions, archive_bytes: status.archive_bytes, load, start })
}

/// A coordinator with the default settings, and the built-in net as its champion. It is killed if it is dropped.
struct Process {
    child: Option<Child>,
    began: Instant,
}

impl Process {
    /// Starts one in `folder`, and kills it once `work` is done.
    async fn cost_of<T>(
        folder: &Path,
        work: impl Future<Output = anyhow::Result<T>>,
    ) -> anyhow::Result<(T, Cost)> {
        let mut coordinator = Self::start(folder)?;
        let done = tokio::select! {
            done = work => done?,
            ended = coordinator.end() => return Err(ended),
        };
        Ok((done, coordinator.kill()?))
    }

    fn start(folder: &Path) -> anyhow::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("PAWL_") {
                command.env_remove(name);
            }
        }
        command
            .args(["coordinator", "--start", "builtin"])
            .current_dir(folder)
            .env("PAWL_LOG", "warn");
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
        let wall = self.began.elapsed();
        let own_peak = own_peak_bytes(child.id());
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
