//! `pawl coordinator`, and the part of `pawl run` that is the same.

use std::io::IsTerminal;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use pawl_console::{phrases, report_progress};
use pawl_coordinator::{Occasion, Reach, Storage};
use pawl_numbers::counted;
use pawl_proto::{DataFolder, JoinString, Role};
use tokio_util::sync::CancellationToken;
use tracing::info;

use super::settings::SettingFlags;
use crate::runtime::{block_on, interruption};

#[derive(clap::Args)]
pub(crate) struct Coordinator {
    #[command(flatten)]
    pub(super) settings: SettingFlags,
    /// Stop after this long, such as 10m or 2h
    #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
    duration: Option<Duration>,
    /// Stop once the run has this many generations in all, and they are rated
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// Where to serve gRPC, such as 0.0.0.0:7295 to let other machines join [default: loopback]
    #[arg(long, env = "PAWL_LISTEN", value_name = "ADDR", value_parser = socket_address)]
    listen: Option<SocketAddr>,
    /// The name or address under which other machines reach this one
    #[arg(long, env = "PAWL_ADVERTISE", value_name = "HOST", value_parser = host)]
    advertise: Option<String>,
    /// Also write each role's join string to DIR/ROLE/join, for containers that see only their own
    #[arg(long, env = "PAWL_JOIN_COPIES", value_name = "DIR")]
    join_copies: Option<PathBuf>,
}

impl Coordinator {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        block_on(async {
            let coordinator = self.start(folder).await?;
            self.serve(coordinator, std::future::pending()).await
        })
    }

    pub(super) async fn start(
        &self,
        folder: &DataFolder,
    ) -> anyhow::Result<pawl_coordinator::Coordinator> {
        let (chosen, attachments) = self.settings.read(folder)?;
        let storage = Storage::open(folder.path())?;
        let stored = storage.stored_settings()?;
        let has_started = storage.has_started_run()?;
        let occasion = if has_started { Occasion::SameRun } else { Occasion::NewRun };
        let settings = chosen.on(occasion).over(stored.as_deref())?;
        attachments.files.iter().try_for_each(|file| storage.keep(file))?;
        attachments.warn_of_a_small_book(&settings.policy);
        let open_to_all = self.listen.is_some_and(|address| address.ip().is_unspecified());
        let host_name =
            || host(&gethostname::gethostname().to_string_lossy()).ok().filter(|_| open_to_all);
        let mut setup = settings.coordinator_setup();
        setup.generations = self.generations;
        setup.reach = Reach::Announced {
            listen: self.listen,
            advertise: self.advertise.clone().or_else(host_name),
            join_copies: self.join_copies.clone(),
        };
        let coordinator = pawl_coordinator::Coordinator::start(storage, setup).await?;
        let verb = if has_started { "Resuming" } else { "Starting" };
        let run = coordinator.watch_status().borrow().run.clone();
        info!("{verb} run {run} in {}, with seed {}", folder.path().display(), settings.seed);
        info!("Listening on {}. {}", coordinator.address(), invitation(folder));
        Ok(coordinator)
    }

    /// Serves until the run is finished, interrupted or out of time, or until `companions` end.
    pub(super) async fn serve(
        &self,
        coordinator: pawl_coordinator::Coordinator,
        companions: impl Future<Output = anyhow::Result<()>>,
    ) -> anyhow::Result<()> {
        let status = coordinator.watch_status();
        let stop = CancellationToken::new();
        let reporter = tokio::spawn(report_progress(status.clone()));
        let serving = async {
            let _stop_the_others = stop.drop_guard_ref();
            coordinator.run(stop.clone()).await
        };
        let accompanying = async {
            let _stop_the_coordinator = stop.drop_guard_ref();
            tokio::select! {
                () = stop.cancelled() => Ok(()),
                () = tokio::time::sleep(self.duration.unwrap_or(Duration::MAX)) => Ok(()),
                interrupted = interruption() => Ok(interrupted?),
                ended = companions => ended,
            }
        };
        let (served, accompanied) = tokio::join!(serving, accompanying);
        reporter.await?;
        served?;
        accompanied?;
        let status = status.borrow();
        info!(
            "Stopped after {}. Champion: {}",
            counted(status.generations.len() as u64, "generation"),
            phrases::champion(&status)
        );
        Ok(())
    }
}

/// How to add a machine. The token is shown to a person, but kept out of logs.
fn invitation(folder: &DataFolder) -> String {
    match JoinString::read(&folder.join_path(Role::Worker)) {
        Ok(Some(join)) if std::io::stderr().is_terminal() => {
            let place = match join.is_local() {
                true => "on this machine (for others, start with --listen 0.0.0.0:7295)",
                false => "on any machine",
            };
            format!("To add a worker {place}:\n  pawl-worker --join \"{join}\"")
        }
        _ => "`pawl admin join` gives the string for `pawl-worker --join`.".to_owned(),
    }
}

fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let found = text.trim().to_socket_addrs().ok().and_then(|mut found| found.next());
    found.ok_or_else(|| "expected HOST:PORT, such as 127.0.0.1:7295 or 0.0.0.0:7295".to_owned())
}

/// A host as a join string writes it.
fn host(text: &str) -> Result<String, String> {
    let text = text.trim();
    let is_name =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    match text.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V6(address)) => Ok(format!("[{address}]")),
        _ if is_name => Ok(text.to_owned()),
        _ => Err("expected a host name or an IP address, without a port".to_owned()),
    }
}
