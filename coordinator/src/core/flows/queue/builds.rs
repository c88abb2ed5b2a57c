//! A worker builds a test's players, or finds that it cannot play the test.

use pawl_proto::ids::{QueueId, WorkerName};
use pawl_proto::v1::{BuildJob, BuildReport, BuiltPlayer, TestPlayer};

use crate::core::clock::STARTUP_GRACE;
use crate::core::events::TestFault;
use crate::core::queue::{Contribution, QueuedTest, State};
use crate::core::refusal::Refusal;
use crate::core::state::Core;
use crate::core::workers::Worker;

impl Core {
    /// What `worker` must build before it can play a test, if anything.
    pub(in crate::core) fn build_job(&self, id: QueueId, worker: &str) -> Option<BuildJob> {
        let worker = self.workers.get(worker)?;
        let test = self.queue.get(id).filter(|test| !test.is_built_by(worker))?;
        Some(BuildJob {
            test: id.0,
            key: test.key,
            players: test.spec.players.clone(),
            report_millis: self.report_millis(),
            ..BuildJob::default()
        })
    }

    /// Takes a report on a build, and says whether that build is wanted.
    pub(crate) fn note_build(&mut self, name: &str, report: BuildReport) -> Result<bool, Refusal> {
        self.workers.admit(name)?;
        self.workers.hear_from(name, "", self.clock);
        let id = QueueId(report.test);
        let worker = WorkerName::from(name);
        if report.test == 0 {
            return Ok(self.note_embedded_build(worker, report));
        }
        let is_meant = |test: &&QueuedTest| test.key == report.key && test.is_open();
        let Some(test) = self.queue.get(id).filter(is_meant) else { return Ok(false) };
        let built =
            || test.spec.players.iter().zip(&report.players).filter(|(it, _)| it.is_from_git());
        // The reference has moved between two workers' fetches. This one is given the pinned commit next.
        if built().any(|(player, its)| player.commit.as_ref().is_some_and(|it| *it != its.commit)) {
            return Ok(false);
        }
        let other_bench = built().filter(|_| report.done).find_map(|(player, its)| {
            let pinned = player.bench.filter(|&pinned| pinned != its.bench)?;
            Some(TestFault::OtherBench { player: &player.name, its: its.bench, pinned }.to_string())
        });
        let is_news = report.done || built().any(|(player, _)| player.commit.is_none());
        let fault = report.fault.or(other_bench);

        let is_over = report.done || fault.is_some();
        self.queue.update_pace(id, |pace| match is_over {
            true => drop(pace.builders.remove(&worker)),
            false => drop(pace.builders.insert(worker.clone(), self.clock.now)),
        });
        if let Some(fault) = fault {
            self.note_fault(id, &worker, fault);
            return Ok(false);
        }
        if is_news {
            let pin = |test: &mut QueuedTest| pin(test, &worker, report.players, report.done);
            self.queue.update(id, &mut self.journal, pin);
        }
        Ok(true)
    }

    pub(in crate::core) fn note_fault(&mut self, id: QueueId, worker: &WorkerName, fault: String) {
        self.queue.update(id, &mut self.journal, |it| it.contribution(worker).fault = Some(fault));
        self.review_faults(id);
    }

    /// Ends a test that a worker has failed at, unless another has played it or may yet.
    pub(super) fn review_faults(&mut self, id: QueueId) {
        let is_due = |test: &&QueuedTest| test.state == State::Open && self.plays_game_of(test);
        let Some(test) = self.queue.get(id).filter(is_due) else { return };
        let mut faults = test.workers.iter();
        let Some((worker, fault)) =
            faults.find_map(|(name, its)| Some((name, its.fault.as_ref()?)))
        else {
            return;
        };
        let has_played = |its: &Contribution| its.fault.is_none() && its.has_played();
        let may_yet = |worker: &Worker| match worker.is_connected(self.lately()) {
            true => !worker.is_known() || test.unfit(worker).is_none(),
            false => worker.is_unheard() && self.clock.now < STARTUP_GRACE,
        };
        if !test.workers.values().any(has_played) && !self.workers.iter().any(may_yet) {
            let why = TestFault::NoWorker { worker, fault }.to_string();
            self.fail_test(id, &why);
        }
    }
}

/// Clocks go by the speed of the last player that is built, which is the base in a match.
fn pin(test: &mut QueuedTest, worker: &WorkerName, built: Vec<BuiltPlayer>, is_done: bool) {
    let mut speed = None;
    let is_built = |(player, _): &(&mut TestPlayer, _)| player.is_from_git();
    for (player, its) in test.spec.players.iter_mut().zip(built).filter(is_built) {
        player.commit = Some(its.commit);
        player.subject = its.subject;
        if is_done {
            player.bench = Some(its.bench);
            speed = Some(its.nps);
        }
    }
    if let Some(speed) = speed {
        test.note_speed(worker, speed);
    }
}
