//! Building the players of a test. A build and its bench have the machine to themselves, so that they
//! disturb no game on a clock, and no game disturbs the speed that is measured.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use pawl_arena::{Bench, BuildError, Commit, Priority, Target};
use pawl_proto::LinkError;
use pawl_proto::v1::test_work_client::TestWorkClient;
use pawl_proto::v1::{BuildJob, BuildReport, BuiltPlayer, TestPlayer};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use crate::Worker;
use crate::embedded::Checks;
use crate::engines::Engines;
use crate::error::{JobError, is_fatal};
use crate::job::off_thread;
use crate::nets::NetFile;

/// This is more than the tests that can be open, and the nets that a run plays at once.
const REMEMBERED_TESTS: usize = 256;

#[derive(Default)]
pub(crate) struct Builds {
    /// The keys of the build jobs that are done, the latest first.
    pub(crate) tests: Mutex<VecDeque<u64>>,
    /// It is held for the length of a build job.
    pub(crate) under_way: tokio::sync::Mutex<()>,
    /// What each program's bench gave, since this process started.
    benches: Arc<Mutex<HashMap<PathBuf, Bench>>>,
}

/// A player from git, and its place among those of the test.
#[derive(Clone)]
pub(crate) struct Source {
    place: usize,
    pub(crate) player: TestPlayer,
    commit: Commit,
}

impl Worker {
    /// Does `job` and reports on it, unless the coordinator calls it off first.
    pub(crate) async fn build(&self, job: BuildJob) -> Result<(), JobError> {
        // Several threads may have been given the same job at once.
        let Ok(_alone) = self.builds.under_way.try_lock() else { return Ok(()) };
        if self.builds.tests.lock().contains(&job.key) {
            return Ok(());
        }
        let holder = self.request.holder.clone();
        let mut report = BuildReport { holder, key: job.key, test: job.test, ..Default::default() };
        let stop = CancellationToken::new();
        let _stop_when_dropped = stop.drop_guard_ref();
        let interval = Duration::from_millis(job.report_millis.into());
        let built = tokio::select! {
            () = self.report_until_unwanted(report.clone(), interval) => return Ok(()),
            built = self.build_players(&job, &mut report, &stop) => built,
        };
        match built {
            Ok(false) => return Ok(()),
            Ok(true) => report.done = true,
            Err(JobError::Link(error)) if is_fatal(&error) => return Err(error.into()),
            Err(error) => {
                match job.test {
                    0 => warn!("Cannot use the run's engine: {error}"),
                    test => warn!("Cannot build test {test}: {error}"),
                }
                report.fault = Some(error.to_string());
            }
        }
        if self.report_build(&report).await? {
            let mut tests = self.builds.tests.lock();
            tests.push_front(job.key);
            tests.truncate(REMEMBERED_TESTS);
        }
        Ok(())
    }

    /// Fills in the players of `report`, and says whether the build was wanted to its end.
    async fn build_players(
        &self,
        job: &BuildJob,
        report: &mut BuildReport,
        stop: &CancellationToken,
    ) -> Result<bool, JobError> {
        let mut built = vec![BuiltPlayer::default(); job.players.len()];
        let sources = self.resolve(job.players.clone(), stop).await?;
        for Source { place, commit, .. } in &sources {
            built[*place].commit.clone_from(&commit.hash);
            built[*place].subject.clone_from(&commit.subject);
        }
        report.players = built;
        if !self.report_build(report).await? {
            return Ok(false);
        }
        match sources.first().filter(|_| job.test == 0) {
            Some(source) => self.build_with_net(source.clone(), Checks::of(job), stop).await?,
            None => self.bench_players(&sources, report, stop).await?,
        }
        self.trim_cache(sources, stop).await?;
        Ok(true)
    }

    /// Builds a test's players, and fills in their benches.
    async fn bench_players(
        &self,
        sources: &[Source],
        report: &mut BuildReport,
        stop: &CancellationToken,
    ) -> Result<(), JobError> {
        let mut machine = None;
        for source in sources {
            let bench = match self.known_bench(source)? {
                Some(bench) => bench,
                None => {
                    if machine.is_none() {
                        machine = Some(self.machine.write().await);
                    }
                    self.build_and_bench(source.clone(), stop).await?
                }
            };
            // Another net gives another count than the commit's own.
            let expected = source.commit.bench.filter(|_| source.player.net.is_empty());
            bench.check(expected).map_err(of(&source.player))?;
            report.players[source.place].bench = bench.nodes;
            report.players[source.place].nps = bench.nodes_per_second;
        }
        Ok(())
    }

    async fn resolve(
        &self,
        players: Vec<TestPlayer>,
        stop: &CancellationToken,
    ) -> Result<Vec<Source>, JobError> {
        let engines = self.engines.clone();
        let go_on = go_on(stop);
        let resolve = move |(place, player): (usize, TestPlayer)| {
            let (builder, repository) = engines.source(&player.engine)?;
            let reference = player.commit.as_ref().unwrap_or(&player.git_ref);
            let commit = builder.resolve(repository, reference, &go_on).map_err(of(&player))?;
            Ok(Source { place, player, commit })
        };
        let from_git = players.into_iter().enumerate().filter(|(_, player)| player.is_from_git());
        off_thread(move || from_git.map(resolve).collect()).await
    }

    fn known_bench(&self, source: &Source) -> Result<Option<Bench>, JobError> {
        let (builder, _) = self.engines.source(&source.player.engine)?;
        let program = builder.cached(source.target(&self.engines)?);
        Ok(program.and_then(|program| self.builds.benches.lock().get(&program).copied()))
    }

    async fn build_and_bench(
        &self,
        source: Source,
        stop: &CancellationToken,
    ) -> Result<Bench, JobError> {
        let net = match source.player.net.as_str() {
            "" => None,
            id => Some(NetFile::download(&self.link, id).await?.for_outside()?),
        };
        let engines = self.engines.clone();
        let cores = self.cores.clone();
        let benches = self.builds.benches.clone();
        let go_on = go_on(stop);
        off_thread(move || {
            let _all = cores.take(cores.total(), Priority::Urgent);
            let Source { player, commit, .. } = &source;
            let (builder, _) = engines.source(&player.engine)?;
            let program = builder.build(source.target(&engines)?, net.as_deref(), &go_on);
            let program = program.map_err(of(player))?;
            let bench = builder.bench(&program, cores.total(), &go_on).map_err(of(player))?;
            let Bench { nodes, nodes_per_second } = bench;
            info!("{} is {:.12}: {nodes} nodes {nodes_per_second} nps", player.name, commit.hash);
            benches.lock().insert(program, bench);
            Ok(bench)
        })
        .await
    }

    async fn trim_cache(
        &self,
        kept: Vec<Source>,
        stop: &CancellationToken,
    ) -> Result<(), JobError> {
        let engines = self.engines.clone();
        let go_on = go_on(stop);
        off_thread(move || {
            let Some(Source { player, .. }) = kept.first() else { return Ok(()) };
            let targets: Result<Vec<_>, _> = kept.iter().map(|it| it.target(&engines)).collect();
            engines.source(&player.engine)?.0.trim(&targets?, &go_on).map_err(of(player))
        })
        .await
    }

    async fn report_build(&self, report: &BuildReport) -> Result<bool, LinkError> {
        let send =
            async |transport| TestWorkClient::new(transport).report_build(report.clone()).await;
        Ok(self.link.call(send).await?.into_inner().wanted)
    }

    /// A report that does not get through is no reason to stop.
    async fn report_until_unwanted(&self, report: BuildReport, interval: Duration) {
        loop {
            let answer =
                TestWorkClient::new(self.link.transport()).report_build(report.clone()).await;
            if answer.is_ok_and(|answer| !answer.get_ref().wanted) {
                return;
            }
            tokio::time::sleep(interval).await;
        }
    }
}

impl Source {
    pub(crate) fn target<'s>(&'s self, engines: &'s Engines) -> Result<Target<'s>, JobError> {
        let (_, repository) = engines.source(&self.player.engine)?;
        Ok(Target { repository, commit: &self.commit.hash, net: &self.player.net })
    }
}

pub(crate) fn go_on(stop: &CancellationToken) -> impl Fn() -> bool + Send + Sync + use<> {
    let stop = stop.clone();
    move || !stop.is_cancelled()
}

/// Says whose error it is.
pub(crate) fn of(player: &TestPlayer) -> impl Fn(BuildError) -> JobError {
    |cause| JobError::Build { player: player.name.clone(), cause }
}
