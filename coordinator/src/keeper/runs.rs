//! The admin's orders that need more than the core: settings, other runs, and the folder as a whole.

use std::time::Instant;

use pawl_proto::v1::{
    GamesKind, GenerationDetail, MatchRef, MatchState, PlayedBatch, RunSummary, Status, StoredRun,
};

use super::Keeper;
use crate::core::{Core, Refusal, Terms};
use crate::storage::{Pin, Snapshot};
use crate::{Error, Occasion, Plan};

const BATCHES_OF_A_KIND: usize = 100;

/// Why an order is not carried out.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Declined {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Invalid(String),
    #[error("there is no run {0:.64?} in this folder; `pawl admin runs` lists them")]
    UnknownRun(String),
    /// It ends the coordinator.
    #[error(transparent)]
    Fatal(#[from] Error),
}

impl Keeper {
    /// The core, if `run` is its run or empty.
    pub(crate) fn core_of(&mut self, run: &str) -> Result<&mut Core, Declined> {
        self.core.check_run(run)?;
        Ok(&mut self.core)
    }

    /// Gives the settings as they then are.
    pub(crate) fn change_settings(
        &mut self,
        run: &str,
        changes: &[String],
    ) -> Result<String, Declined> {
        self.core.check_run(run)?;
        let plan = self.plan(&self.core.terms().settings, changes, Occasion::SameRun)?;
        if plan.settings != self.core.terms().settings {
            let terms = self.terms(plan)?;
            self.storage.revise(&mut self.core, terms, changes)?;
        }
        Ok(self.core.terms().settings.clone())
    }

    pub(crate) fn roll_back(&mut self, run: &str, generation: u32) -> Result<(), Declined> {
        let champion = self.core_of(run)?.earlier_champion(generation)?;
        let file = self.storage.files.folder.read_file(&champion.id);
        file.map_err(|damage| Declined::Invalid(damage.to_string()))?;
        self.core.roll_back(champion);
        Ok(())
    }

    /// Gives the new run's id.
    pub(crate) fn reset(&mut self, run: &str, changes: &[String]) -> Result<String, Declined> {
        self.core.check_run(run)?;
        let plan = self.plan(&self.core.terms().settings, changes, Occasion::NewRun)?;
        let run = plan.new_run(&self.storage.files, self.check_net).map_err(declined)?;
        self.hand_over(self.storage.restore(run, self.terms(plan)?)?);
        Ok(self.core.run_id().to_owned())
    }

    pub(crate) fn switch_run(&mut self, run: &str) -> Result<(), Declined> {
        if run != self.core.run_id() {
            self.hand_over(self.earlier_core(run)?);
        }
        Ok(())
    }

    pub(crate) fn status_of(&self, run: &str) -> Result<Status, Declined> {
        let archive_bytes = self.storage.archive_bytes();
        Ok(Status { archive_bytes, ..self.earlier_core(run)?.status() })
    }

    pub(crate) fn generation(&self, run: &str, number: u32) -> Result<GenerationDetail, Declined> {
        let earlier =
            self.core.check_run(run).is_err().then(|| self.earlier_core(run)).transpose()?;
        let core = earlier.as_ref().unwrap_or(&self.core);
        let (mut detail, range) = core.generation_detail(number)?;
        for batch in self.storage.batches(core.run_id(), range)? {
            let kind = batch.kind().name();
            let has_room =
                || detail.batches.iter().filter(|b| b.kind == kind).count() < BATCHES_OF_A_KIND;
            if batch.first == number && batch.kind() != GamesKind::Anchor && has_room() {
                let (file, opponent, worker, games) =
                    (batch.file, batch.second, batch.worker, batch.games);
                detail.batches.push(PlayedBatch { file, kind, opponent, worker, games });
            }
        }
        Ok(detail)
    }

    pub(crate) fn exhibition(&mut self, asked: &MatchRef) -> Result<MatchState, Declined> {
        self.core_of(&asked.run)?.note_watcher(asked.number);
        let state = self.core.exhibition(asked.number)?;
        let batches = self.storage.batches(
            self.core.run_id(),
            asked.next_batch.min(state.next_batch)..state.next_batch,
        )?;
        let its_own = batches.into_iter().filter(|batch| batch.series == asked.number);
        Ok(MatchState { batches: its_own.map(|batch| batch.file).collect(), ..state })
    }

    pub(crate) fn runs(&self) -> Result<Vec<RunSummary>, Declined> {
        let summary = |run: StoredRun| RunSummary {
            current: run.id == self.core.run_id(),
            run: run.id,
            game: run.game,
            champion: run.champion,
            games: run.games,
            seconds: run.running_millis / 1000,
        };
        Ok(self.storage.runs()?.into_iter().map(summary).collect())
    }

    pub(crate) fn snapshot(&self) -> Result<(Snapshot, Pin), Declined> {
        Ok((self.storage.snapshot()?, self.storage.pin()))
    }

    fn hand_over(&mut self, mut next: Core) {
        next.inherit_quarantines(&self.core);
        (self.core, self.began) = (next, Instant::now());
    }

    fn earlier_core(&self, id: &str) -> Result<Core, Declined> {
        let run = self.storage.runs()?.into_iter().find(|run| run.id == id);
        let run = run.ok_or_else(|| Declined::UnknownRun(id.to_owned()))?;
        let terms = self.terms(self.plan(&run.settings, &[], Occasion::SameRun)?)?;
        Ok(self.storage.restore(run, terms)?)
    }

    fn plan(&self, stored: &str, changes: &[String], on: Occasion) -> Result<Plan, Declined> {
        (self.revise)(stored, changes, on).map_err(Declined::Invalid)
    }

    fn terms(&self, plan: Plan) -> Result<Terms, Declined> {
        plan.terms(&self.storage.files, self.core.terms().clone()).map_err(declined)
    }
}

/// Settings that name a file that cannot be used are the admin's mistake, and end nothing.
fn declined(error: Error) -> Declined {
    match error {
        Error::Start(_) | Error::Book(_) => Declined::Invalid(error.to_string()),
        fatal => fatal.into(),
    }
}
