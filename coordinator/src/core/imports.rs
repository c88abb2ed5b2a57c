//! Parts of imported files: each counts once, and may go to a worker to be scored first.

use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    GamesKind, Imports, JobRef, Scorer, ScoringJob, StoredBatch, StoredImport, StoredScoring,
    StoredTestimony,
};

use super::{Core, Job, Key, Played, Refusal, Table};

/// What a scoring job asks of the worker that holds it.
pub(crate) struct HeldScoring {
    pub(crate) job: ScoringJob,
    /// Whether its scores are only compared with another worker's, and not kept.
    pub(crate) is_audit: bool,
}

impl Core {
    /// Whether importing the part with `digest` would add nothing.
    pub(crate) fn has_imported(&self, digest: &str, scorer: Option<&Scorer>) -> bool {
        self.imports.get(digest).is_some_and(|known| {
            scorer.is_none_or(|scorer| known.scorer.as_ref() == Some(scorer))
                && !known.batch.as_ref().is_some_and(|batch| self.roster.has_dropped(batch))
        })
    }

    /// The file in which the run keeps the part with `digest`: the one that waits to be scored, or else
    /// the one that is in the archive, or was until it was pruned.
    pub(crate) fn imported_file(&self, digest: &str) -> Option<String> {
        let known = self.imports.get(digest)?;
        let mut waiting = self.jobs.values().filter_map(Job::new_scoring);
        let waiting = waiting.find(|scoring| scoring.digest == digest).map(|scoring| &scoring.file);
        waiting.or(known.batch.as_ref().map(|batch| &batch.file)).cloned()
    }

    /// Forgets that the part with `digest` was imported, because its `file` is pruned or lost.
    pub(crate) fn forget_import(&mut self, digest: &str, file: &str) {
        if self.imported_file(digest).as_deref() == Some(file) {
            self.call_off_scoring(digest);
            self.remove_imported_batch(digest);
            self.imports.remove(digest);
            self.effects.delete(Key { table: Table::Import, name: digest.to_owned() });
        }
    }

    /// Takes a part that is stored, and says whether it counts.
    pub(crate) fn accept_import(&mut self, part: Played) -> bool {
        let is_new = !self.has_imported(&part.digest, None);
        if is_new {
            self.call_off_scoring(&part.digest);
            self.archive_import(part.digest.clone(), &part, None);
        }
        is_new
    }

    /// The same for a part whose `searches` are still to be made.
    pub(crate) fn accept_unscored(&mut self, part: Played, searches: u32, scorer: Scorer) -> bool {
        let is_new = !self.has_imported(&part.digest, Some(&scorer));
        if is_new {
            self.call_off_scoring(&part.digest);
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
                testimonies: Vec::new(),
            }));
        }
        is_new
    }

    /// What `job` asks of `worker`, while it has no result.
    pub(crate) fn held_scoring(
        &self,
        job: &Option<JobRef>,
        worker: &str,
    ) -> Result<Option<HeldScoring>, Refusal> {
        self.roster.admit(worker)?;
        Ok(self.held_job(job, worker)?.and_then(|number| {
            let is_audit = self.jobs[&number].is_audit();
            Some(HeldScoring { job: self.scoring_job(number)?, is_audit })
        }))
    }

    /// Takes a part that `worker` has scored, and says whether it counts.
    pub(crate) fn accept_scored(
        &mut self,
        job: &Option<JobRef>,
        worker: &str,
        part: Played,
    ) -> Result<bool, Refusal> {
        let held = self.held_scoring(job, worker)?.and_then(|held| held.job.id);
        let Some(closed) = held.and_then(|job| self.close_job(job.number)) else {
            return Ok(false);
        };
        let Some(scoring) = closed.scoring().cloned() else { return Ok(false) };
        let digest = part.digest.clone();
        let testimony = StoredTestimony { worker: worker.into(), digest, lot: 0.0 };
        if scoring.testimonies.is_empty() {
            self.archive_import(scoring.digest.clone(), &part, Some(worker));
            self.draw_for_audit(closed.stored.number, Task::Scoring(scoring), testimony);
        } else {
            self.weigh(Task::Scoring(scoring), testimony);
        }
        Ok(true)
    }

    /// Another engine gives other scores, so none of the old one's may be compared with its own.
    pub(super) fn restart_scoring(&mut self) {
        self.withdraw_jobs(|job| job.scoring().is_some() && job.is_audit());
        let held = self.jobs.values().filter(|job| !job.stored.holders.is_empty());
        let held = held.filter_map(|job| Some((job.stored.number, job.scoring()?.clone())));
        for (number, scoring) in held.collect::<Vec<_>>() {
            self.close_job(number);
            self.issue_job(Task::Scoring(scoring));
        }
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
        match self.imports.remove(&scoring.digest).filter(|known| known.batch.is_some()) {
            Some(known) => self.save_import(StoredImport { scorer: None, ..known }),
            None => self.effects.delete(Key { table: Table::Import, name: scoring.digest.clone() }),
        }
    }

    pub(super) fn describe_imports(&self) -> Imports {
        let waiting = self.jobs.values().filter_map(Job::new_scoring);
        Imports {
            games: self.run.imported_games,
            positions: self.run.imported_positions,
            unscored: waiting.map(|scoring| u64::from(scoring.positions)).sum(),
        }
    }

    /// Withdraws any earlier job for the part with `digest`.
    fn call_off_scoring(&mut self, digest: &str) {
        if self.imports.contains_key(digest) {
            self.withdraw_jobs(|job| job.new_scoring().is_some_and(|its| its.digest == digest));
        }
    }

    fn remove_imported_batch(&mut self, digest: &str) {
        if let Some(old) = self.imports.get_mut(digest).and_then(|known| known.batch.take()) {
            self.run.imported_games -= u64::from(old.games);
            self.run.imported_positions -= u64::from(old.positions);
            self.buffer.remove(|batch| batch.number == old.number);
            self.effects.delete(Key::numbered(Table::Batch, old.number));
        }
    }

    /// It replaces the same part as it was imported before. `worker` has scored it.
    fn archive_import(&mut self, digest: String, part: &Played, worker: Option<&str>) {
        self.remove_imported_batch(&digest);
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
