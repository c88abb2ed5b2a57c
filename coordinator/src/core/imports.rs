//! Parts of imported files: each counts once, and may go to a worker to be scored first.

use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    GamesKind, Imports, JobRef, Scorer, ScoringJob, StoredBatch, StoredImport, StoredScoring,
};

use super::{Core, Job, Key, Played, Refusal, Table};

impl Core {
    /// Whether importing the part with `digest` would add nothing.
    pub(crate) fn has_imported(&self, digest: &str, scorer: Option<&Scorer>) -> bool {
        self.imports.get(digest).is_some_and(|known| {
            scorer.is_none_or(|scorer| known.scorer.as_ref() == Some(scorer))
                && !known.batch.as_ref().is_some_and(|batch| self.roster.has_dropped(batch))
        })
    }

    /// Takes a part that is stored, and says whether it counts.
    pub(crate) fn accept_import(&mut self, part: Played) -> bool {
        let is_new = !self.has_imported(&part.digest, None);
        if is_new {
            self.call_off_scoring(&part);
            self.archive_import(part.digest.clone(), &part, None);
        }
        is_new
    }

    /// The same for a part whose `searches` are still to be made.
    pub(crate) fn accept_unscored(&mut self, part: Played, searches: u32, scorer: Scorer) -> bool {
        let is_new = !self.has_imported(&part.digest, Some(&scorer));
        if is_new {
            self.call_off_scoring(&part);
            let batch = self.imports.get(&part.digest).and_then(|known| known.batch.clone());
            self.save_import(StoredImport {
                digest: part.digest.clone(),
                batch,
                scorer: Some(scorer.clone()),
            });
            self.issue_job(Task::Scoring(StoredScoring {
                digest: part.digest,
                file: part.file.unwrap_or_default().0,
                net: scorer.net,
                conditions: Some(self.terms.policy.games.conditions(scorer.nodes)),
                positions: searches,
            }));
        }
        is_new
    }

    /// What `job` asks of `worker`, while it has no result.
    pub(crate) fn held_scoring(
        &self,
        job: &Option<JobRef>,
        worker: &str,
    ) -> Result<Option<ScoringJob>, Refusal> {
        self.roster.admit(worker)?;
        Ok(self.held_job(job, worker)?.and_then(|number| self.scoring_job(number)))
    }

    /// Takes a part that `worker` has scored, and says whether it counts.
    pub(crate) fn accept_scored(
        &mut self,
        job: &Option<JobRef>,
        worker: &str,
        part: Played,
    ) -> Result<bool, Refusal> {
        let held = self.held_scoring(job, worker)?.and_then(|job| job.id);
        let closed = held.and_then(|job| self.close_job(job.number));
        let Some(scoring) = closed.as_ref().and_then(Job::scoring) else { return Ok(false) };
        self.effects.discards.push(scoring.file.clone());
        self.archive_import(scoring.digest.clone(), &part, Some(worker));
        Ok(true)
    }

    pub(super) fn scoring_job(&self, number: u64) -> Option<ScoringJob> {
        let scoring = self.jobs.get(&number)?.scoring()?;
        Some(ScoringJob {
            id: Some(self.job_ref(number)),
            batch: scoring.file.clone(),
            net: scoring.net.clone(),
            conditions: scoring.conditions,
            report_millis: self.report_interval().as_millis() as u32,
        })
    }

    /// Importing the file again then tries again.
    pub(super) fn give_up_scoring(&mut self, scoring: &StoredScoring) {
        self.effects.discards.push(scoring.file.clone());
        match self.imports.remove(&scoring.digest).filter(|known| known.batch.is_some()) {
            Some(known) => self.save_import(StoredImport { scorer: None, ..known }),
            None => self.effects.delete(Key { table: Table::Import, name: scoring.digest.clone() }),
        }
    }

    pub(super) fn describe_imports(&self) -> Imports {
        let waiting = self.jobs.values().filter_map(Job::scoring);
        Imports {
            games: self.run.imported_games,
            positions: self.run.imported_positions,
            unscored: waiting.map(|scoring| u64::from(scoring.positions)).sum(),
        }
    }

    /// Withdraws any earlier job for the same `part`.
    fn call_off_scoring(&mut self, part: &Played) {
        if !self.imports.contains_key(&part.digest) {
            return;
        }
        let is_its = |job: &Job| job.scoring().is_some_and(|scoring| scoring.digest == part.digest);
        let files = self
            .jobs
            .values()
            .filter(|job| is_its(job))
            .filter_map(|job| Some(job.scoring()?.file.clone()));
        self.effects
            .discards
            .extend(files.filter(|file| part.file.as_ref().is_none_or(|(new, _)| new != file)));
        self.withdraw_jobs(is_its);
    }

    /// It replaces the same part as it was imported before. `worker` has scored it.
    fn archive_import(&mut self, digest: String, part: &Played, worker: Option<&str>) {
        if let Some(old) = self.imports.get(&digest).and_then(|known| known.batch.clone()) {
            self.run.imported_games -= u64::from(old.games);
            self.run.imported_positions -= u64::from(old.positions);
            self.buffer.remove(|batch| batch.number == old.number);
            self.effects.delete(Key::numbered(Table::Batch, old.number));
        }
        self.run.imported_games += part.games;
        self.run.imported_positions += u64::from(part.positions);
        let (kind, scored_by) = (GamesKind::Import.into(), worker.unwrap_or_default().to_owned());
        let batch =
            self.archive(part, StoredBatch { kind, worker: scored_by, ..StoredBatch::default() });
        let scorer = worker.and(self.imports.get(&digest)).and_then(|known| known.scorer.clone());
        self.save_import(StoredImport { digest, batch: Some(batch), scorer });
    }

    fn save_import(&mut self, import: StoredImport) {
        self.effects.put(Key { table: Table::Import, name: import.digest.clone() }, &import);
        self.imports.insert(import.digest.clone(), import);
    }
}
