//! Building the engine that a run trains with one of the run's nets, and checking that it plays that net.

use std::path::PathBuf;

use pawl_arena::{AnyNet, BuildError, Priority, Probe, Target};
use pawl_proto::FileId;
use pawl_proto::v1::BuildJob;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use crate::Worker;
use crate::builds::{Source, go_on, of};
use crate::engines::Engines;
use crate::error::JobError;
use crate::job::off_thread;
use crate::nets::NetFile;

/// What a build job of a run checks.
#[derive(Clone, Copy)]
pub(crate) struct Checks {
    /// That the engine's scores fit the net, if Pawl can read that.
    scores: bool,
    /// That the build reads the net at all. This takes a second build.
    reading: bool,
}

impl Checks {
    pub(crate) fn of(job: &BuildJob) -> Self {
        Self { scores: job.check_scores, reading: job.check_reading }
    }
}

impl Worker {
    pub(crate) async fn build_with_net(
        &self,
        source: Source,
        checks: Checks,
        stop: &CancellationToken,
    ) -> Result<(), JobError> {
        let net = NetFile::download(&self.link, &source.player.net).await?;
        let engines = self.engines.clone();
        let cores = self.cores.clone();
        let go_on = go_on(stop);
        let _machine = self.machine.write().await;
        off_thread(move || {
            let _all = cores.take(cores.total(), Priority::Urgent);
            build_and_check(&engines, &source, &net, checks, &go_on)
        })
        .await
    }
}

fn build_and_check(
    engines: &Engines,
    source: &Source,
    net: &NetFile,
    checks: Checks,
    go_on: &dyn Fn() -> bool,
) -> Result<(), JobError> {
    let Source { player, .. } = source;
    let fault = |why: String| of(player)(BuildError::Failed(why));
    let (builder, _) = engines.source(&player.engine)?;
    let target = source.target(engines)?;
    let probe = |program: PathBuf| {
        Probe::take(engines.start_build(&player.engine, program).map_err(|why| why.to_string())?)
    };
    let bytes = net.for_outside()?;
    let program = builder.build(target, Some(&bytes), go_on).map_err(of(player))?;
    let scores =
        probe(program).map_err(|why| fault(format!("it cannot play with the net: {why}")))?;
    if !scores.has_scores() {
        warn!("{} prints no scores, so Pawl cannot check that it plays the net", player.name);
        return Ok(());
    }
    if checks.reading {
        info!("Checking that {} reads its net, by building it with an altered one", player.name);
        let altered = Probe::altered(&bytes);
        let id = FileId::of(&altered).to_string();
        match builder.build(Target { net: &id, ..target }, Some(&altered), go_on) {
            Err(error @ (BuildError::CalledOff | BuildError::Io(_))) => {
                return Err(of(player)(error));
            }
            Ok(program) if probe(program.clone()).is_ok_and(|others| others == scores) => {
                return Err(fault(format!(
                    "it does not play the net that it is given: an altered net changes none of its \
                     scores. Its build must use EVALFILE, or engines.{}.build must say how to",
                    player.engine
                )));
            }
            _ => {}
        }
    }
    let (NetFile::Pawl(AnyNet::Chess(net)), true) = (net, checks.scores) else { return Ok(()) };
    scores.compare_with(net).map_err(|why| {
        fault(format!(
            "it does not read the net as it was trained: {why}. The settings under nnue must give \
             its shape; outside.check_nets=false turns this check off"
        ))
    })
}
