//! The questions that need more than the core: about earlier runs, the archive and the folder.

use pawl_proto::ids::QueueId;
use pawl_proto::v1::{
    ArchivedBatch, GamesKind, GenerationDetail, ListArchiveRequest, MatchRef, MatchState,
    PlayedBatch, RunSummary, Status, StoredRun, StoredTestGames, TestGames, TestGamesRequest,
};

use super::Actor;
use super::declined::Declined;
use crate::storage::{Pin, Snapshot};
use crate::view;

const BATCHES_OF_A_KIND: usize = 100;
const JOBS_IN_A_PAGE: u64 = 100;

impl Actor {
    pub(crate) fn status_of(&self, run: &str) -> Result<Status, Declined> {
        let archive_bytes = self.storage.archive_bytes();
        Ok(Status { archive_bytes, ..view::status(&self.earlier_core(run)?) })
    }

    pub(crate) fn generation(&self, run: &str, number: u32) -> Result<GenerationDetail, Declined> {
        let earlier =
            self.core.check_run(run).is_err().then(|| self.earlier_core(run)).transpose()?;
        let core = earlier.as_ref().unwrap_or(&self.core);
        let (mut detail, range) = view::generation_detail(core, number)?;
        for batch in self.storage.batches(&core.run.id, range)? {
            let kind = batch.kind().name();
            let has_room =
                || detail.batches.iter().filter(|b| b.kind == kind).count() < BATCHES_OF_A_KIND;
            if batch.first == number && batch.kind() != GamesKind::Anchor && has_room() {
                let file = batch.file;
                let opponent = batch.second;
                let worker = batch.worker;
                let games = batch.games;
                detail.batches.push(PlayedBatch { file, kind, opponent, worker, games });
            }
        }
        Ok(detail)
    }

    pub(crate) fn match_state(&mut self, asked: &MatchRef) -> Result<MatchState, Declined> {
        self.core_of(&asked.run)?.note_watcher(QueueId(asked.number));
        let state = view::match_state(&self.core, QueueId(asked.number))?;
        let batches = self
            .storage
            .batches(&self.core.run.id, asked.next_batch.min(state.next_batch)..state.next_batch)?;
        let its_own = (batches.into_iter())
            .filter(|batch| batch.kind() == GamesKind::Exhibition && batch.series == asked.number);
        Ok(MatchState { batches: its_own.map(|batch| batch.file).collect(), ..state })
    }

    pub(crate) fn test_games(&self, asked: TestGamesRequest) -> Result<TestGames, Declined> {
        let test = self.core.queued_test(QueueId(asked.id))?;
        let next = asked.from.saturating_add(JOBS_IN_A_PAGE).min(test.jobs).max(asked.from);
        let counts = |games: &StoredTestGames| {
            test.workers.get(&*games.worker).is_none_or(|its| games.number >= its.dropped_before)
        };
        let jobs = self.storage.test_games(test.id, asked.from..next)?.into_iter();
        Ok(TestGames { batches: jobs.filter(counts).map(|games| games.file).collect(), next })
    }

    pub(crate) fn archive(
        &self,
        asked: &ListArchiveRequest,
    ) -> Result<Vec<ArchivedBatch>, Declined> {
        // A refusal would end the trainer, which should only give up its job.
        self.core.check_run(&asked.run).map_err(|other| Declined::Invalid(other.to_string()))?;
        let range = asked.batches.unwrap_or_default();
        Ok(self.storage.archived_batches(&self.core, range, asked.positions)?)
    }

    pub(crate) fn runs(&self) -> Result<Vec<RunSummary>, Declined> {
        let summary = |run: StoredRun| RunSummary {
            current: run.id == self.core.run.id,
            name: view::run_name(&run.name, &run.id),
            created: run.created,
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
}
