//! Parts of imported files: each counts once, and may go to a worker to be scored first.

use pawl_proto::ids::{JobId, NetId};
use pawl_proto::v1::{JobRef, Scorer, ScoringJob};

use crate::core::buffer::BatchSummary;
use crate::core::jobs::{AuditResult, Group, Job, Scoring, Task};
use crate::core::refusal::Refusal;
use crate::core::state::Core;

/// What a scoring job asks of the worker that holds it.
pub(crate) struct HeldScoring {
    pub(crate) job: ScoringJob,
    pub(crate) engine_id: String,
    /// Whether its scores are only compared with another worker's, and not kept.
    pub(crate) is_audit: bool,
}

impl Core {
    /// Whether importing the part with `digest` would add nothing.
    pub(crate) fn has_imported(&self, digest: &str, scorer: Option<&Scorer>) -> bool {
        self.buffer.import(digest).is_some_and(|known| {
            scorer.is_none_or(|scorer| known.scorer.as_ref() == Some(scorer))
                && !known.batch.as_ref().is_some_and(|batch| self.workers.has_dropped(batch))
        })
    }

    /// The file in which the run keeps the part with `digest`: the one that waits to be scored, or else
    /// the one that is in the archive, or was until it was pruned.
    pub(crate) fn imported_file(&self, digest: &str) -> Option<String> {
        let known = self.buffer.import(digest)?;
        let mut waiting = self.jobs.of(Group::Scoring).filter_map(Job::new_scoring);
        let waiting = waiting.find(|scoring| scoring.digest == digest).map(|scoring| &scoring.file);
        waiting.or(known.batch.as_ref().map(|batch| &batch.file)).cloned()
    }

    /// Forgets that the part with `digest` was imported, because its `file` is pruned or lost.
    pub(crate) fn forget_import(&mut self, digest: &str, file: &str) {
        if self.imported_file(digest).as_deref() == Some(file) {
            self.call_off_scoring(digest);
            self.buffer.forget_import(digest, &mut self.journal);
        }
    }

    /// Takes a part that is stored, and says whether it counts.
    pub(crate) fn accept_import(&mut self, part: BatchSummary) -> bool {
        let is_new = !self.has_imported(&part.digest, None);
        if is_new {
            self.call_off_scoring(&part.digest);
            self.buffer.add_import(&part.digest, &part, None, &mut self.journal);
        }
        is_new
    }

    /// The same for a part whose `searches` are still to be made, with a net of `net_format`.
    pub(crate) fn accept_unscored(
        &mut self,
        part: BatchSummary,
        searches: u32,
        scorer: Scorer,
        net_format: u32,
    ) -> bool {
        let is_new = !self.has_imported(&part.digest, Some(&scorer));
        if is_new {
            self.call_off_scoring(&part.digest);
            self.buffer.await_scores(&part.digest, scorer.clone(), &mut self.journal);
            let scoring = Scoring {
                digest: part.digest,
                file: part.file.unwrap_or_default().0,
                net: NetId(scorer.net),
                net_format,
                engine_id: String::new(),
                limits: self.config.policy.games.conditions(scorer.nodes),
                positions: searches,
            };
            self.jobs.issue(Task::Scoring(scoring), &mut self.journal);
        }
        is_new
    }

    /// What `job` asks of `worker`, while it has no result.
    pub(crate) fn held_scoring(
        &self,
        job: &Option<JobRef>,
        worker: &str,
    ) -> Result<Option<HeldScoring>, Refusal> {
        self.workers.admit(worker)?;
        let Some(held) = self.held_job(job, worker)? else { return Ok(None) };
        Ok(self.scoring_job(held.id).map(|job| HeldScoring {
            job,
            engine_id: held.engine_id().to_owned(),
            is_audit: held.is_audit(),
        }))
    }

    /// Takes a part that `worker` has scored, and says whether it counts.
    pub(crate) fn accept_scored(
        &mut self,
        job: &Option<JobRef>,
        worker: &str,
        part: BatchSummary,
    ) -> Result<bool, Refusal> {
        self.workers.admit(worker)?;
        let held = self.held_job(job, worker)?.filter(|job| job.scoring().is_some());
        let closed = held.map(|job| job.id).and_then(|id| self.jobs.close(id, &mut self.journal));
        let Some(job) = closed else { return Ok(false) };
        let result = AuditResult { worker: worker.into(), digest: part.digest.clone(), lot: 0.0 };
        match job.new_scoring() {
            Some(scoring) => {
                self.buffer.add_import(&scoring.digest, &part, Some(worker), &mut self.journal);
                self.draw_for_audit(job, result);
            }
            None => self.add_audit_result(job, result),
        }
        Ok(true)
    }

    pub(super) fn scoring_job(&self, id: JobId) -> Option<ScoringJob> {
        let scoring = self.jobs.get(id)?.scoring()?;
        Some(ScoringJob {
            id: Some(self.run.job_ref(id)),
            batch: scoring.file.clone(),
            net: scoring.net.to_string(),
            conditions: Some(scoring.limits),
            report_millis: self.report_millis(),
        })
    }

    /// Withdraws any earlier job for the part with `digest`.
    fn call_off_scoring(&mut self, digest: &str) {
        if self.buffer.import(digest).is_some() {
            let is_its = |job: &Job| job.new_scoring().is_some_and(|its| its.digest == digest);
            self.jobs.withdraw(is_its, &mut self.journal);
        }
    }
}
