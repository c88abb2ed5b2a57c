//! Trust, but replay. A game is a pure function of its job, so two workers that are given the same
//! one must hand in the same moves and scores. The first account that two workers share is the truth.

use std::collections::BTreeMap;

use pawl_games::Rng;
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{Audits, Lineup, StoredGames, StoredTestimony};
use pawl_proto::{counted, thousands};

use super::dispatch::MAX_PAIRS_PER_JOB;
use super::{Core, Job};

/// A worker that has no peer to check it would pile audits up without end.
const MAX_OPEN_AUDITS: u32 = 8;
/// If this many workers all disagree, one more will settle nothing.
const MAX_TESTIMONIES: usize = 6;

impl Core {
    /// Decides by lot whether the job that has just come in is played again.
    pub(super) fn draw_for_audit(&mut self, job: u64, games: StoredGames, first: StoredTestimony) {
        let policy = &self.terms.policy.audit;
        let passed = self.roster.get(&first.worker).map_or(0, |worker| worker.audits_passed);
        let is_new = passed < policy.probation;
        let share = if is_new { policy.share.max(policy.newcomer_share) } else { policy.share };
        let lot = Rng::new(Rng::mix([self.run.audit_secret, job])).fraction();
        let can_be_replayed = games.lineup.as_ref().is_none_or(Lineup::is_deterministic);
        if policy.share == 0.0 || !can_be_replayed || lot >= share {
            return;
        }
        let open = self.open_audits().get(first.worker.as_str()).map_or(0, |open| open.pending);
        if open < MAX_OPEN_AUDITS {
            self.issue_job(Task::Games(StoredGames { testimonies: vec![first], ..games }));
        }
    }

    /// Takes one more account of audited `games`.
    pub(super) fn weigh(&mut self, mut games: StoredGames, latest: StoredTestimony) {
        let is_settled = games.testimonies.iter().any(|earlier| earlier.digest == latest.digest);
        let truth = latest.digest.clone();
        games.testimonies.push(latest);
        if !is_settled {
            let names = names(&games.testimonies);
            if games.testimonies.len() < MAX_TESTIMONIES {
                self.note_event(format!(
                    "{names} played one job differently; another will settle it"
                ));
                self.issue_job(Task::Games(games));
            } else {
                self.note_event(format!(
                    "{names} all played one job differently; none is convicted"
                ));
            }
            return;
        }
        let (right, wrong): (Vec<_>, Vec<_>) =
            games.testimonies.into_iter().partition(|testimony| testimony.digest == truth);
        for StoredTestimony { worker, .. } in &right {
            self.roster.update(worker, &mut self.effects, |stored| stored.audits_passed += 1);
        }
        for StoredTestimony { worker, .. } in wrong {
            self.isolate(&worker, format!("it played a job differently from {}", names(&right)));
        }
    }

    /// Quarantines `worker`, and undoes what it did.
    pub(super) fn isolate(&mut self, worker: &str, why: String) {
        self.note_event(format!("{worker} is quarantined, because {why}"));
        self.roster.update(worker, &mut self.effects, |stored| stored.quarantine = Some(why));
        for job in self.jobs.values_mut().filter(|job| job.learner().is_none()) {
            if job.stored.holders.last().is_some_and(|holder| holder == worker) {
                job.lease = None;
            }
        }
        self.strike_testimonies(worker);
        self.discard_games_of(worker);
    }

    /// Takes the games of `worker` out of the buffer and out of open matches.
    pub(super) fn discard_games_of(&mut self, worker: &str) {
        let player = self.roster.update(worker, &mut self.effects, |stored| {
            stored.dropped_before = self.run.batches;
            stored.number
        });
        let positions = self.buffer.remove(|batch| batch.worker == worker);
        if positions > 0 {
            self.withdraw_training();
            self.schedule.note_loss(self.run.intake);
        }
        let mut again = Vec::new();
        for open in self.matches.values_mut().filter(|open| !open.ended) {
            let struck = open.strike_pairs_of(player);
            let stretches = struck.chunk_by(|pair, next| pair + 1 == *next);
            for pairs in stretches.flat_map(|pairs| pairs.chunks(MAX_PAIRS_PER_JOB as usize)) {
                again.push(open.games(pairs[0]..pairs[0] + pairs.len() as u32));
            }
        }
        self.recount_matches();
        let pairs: u32 = again.iter().map(|games| games.end - games.from).sum();
        for games in again {
            self.issue_job(Task::Games(games));
        }
        self.note_event(format!(
            "The games of {worker} are dropped: {} positions leave the buffer, and {} will be \
             played again",
            thousands(positions),
            counted(pairs.into(), "pair")
        ));
    }

    /// Each worker's audits that are not settled.
    pub(super) fn open_audits(&self) -> BTreeMap<&str, Audits> {
        let mut open = BTreeMap::<_, Audits>::new();
        for games in self.jobs.values().filter_map(Job::games) {
            for testimony in &games.testimonies {
                let audits = open.entry(testimony.worker.as_str()).or_default();
                match games.testimonies.len() {
                    1 => audits.pending += 1,
                    _ => audits.disputed += 1,
                }
            }
        }
        open
    }

    /// What a quarantined worker said must not help to convict another.
    fn strike_testimonies(&mut self, worker: &str) {
        let is_its = |testimony: &StoredTestimony| testimony.worker == worker;
        self.withdraw_jobs(|job| {
            job.games()
                .is_some_and(|games| matches!(&games.testimonies[..], [only] if is_its(only)))
        });
        for job in self.jobs.values_mut() {
            if let Some(Task::Games(games)) = &mut job.stored.task
                && games.testimonies.iter().any(is_its)
            {
                games.testimonies.retain(|testimony| !is_its(testimony));
                job.save(&mut self.effects);
            }
        }
    }
}

fn names(testimonies: &[StoredTestimony]) -> String {
    let names: Vec<&str> = testimonies.iter().map(|testimony| testimony.worker.as_str()).collect();
    names.join(" and ")
}
