//! Audits. Games and scores are pure functions of their job, so two workers that are given the same
//! one must hand in the same result. The first result that two workers share is the truth.

use std::collections::BTreeMap;

use pawl_games::Rng;
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{Audits, Lineup, StoredGames, StoredTestimony};
use pawl_proto::{counted, thousands};

use super::dispatch::MAX_PAIRS_PER_JOB;
use super::{Core, Job};

/// A worker that has no peer to check it would pile audits up without end.
pub(super) const MAX_WAITING_AUDITS: usize = 32;
/// If this many workers all disagree, one more will settle nothing.
const MAX_TESTIMONIES: usize = 6;

impl Core {
    /// Decides by lot whether the job that has just come in is done again.
    ///
    /// Of a worker's audits that wait, those with the lowest lots are kept. So they are a random sample
    /// of all its jobs, however late another worker comes.
    pub(super) fn draw_for_audit(&mut self, job: u64, mut task: Task, first: StoredTestimony) {
        let policy = &self.terms.policy.audit;
        let passed = self.roster.get(&first.worker).map_or(0, |worker| worker.audits_passed);
        let is_new = passed < policy.probation;
        let share = if is_new { policy.share.max(policy.newcomer_share) } else { policy.share };
        let lot = self.lot([job]);
        if policy.share == 0.0 || lot >= share {
            return;
        }
        let waiting = self.jobs.values().filter_map(|job| match job.testimonies() {
            [only] if only.worker == first.worker && !job.is_held_at(self.now) => {
                Some((only.lot, job.stored.number))
            }
            _ => None,
        });
        let waiting: Vec<_> = waiting.collect();
        if waiting.len() >= MAX_WAITING_AUDITS {
            match waiting.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((highest, number)) if highest > lot => drop(self.close_job(number)),
                _ => return,
            }
        }
        if let Some(testimonies) = testimonies_in(&mut task) {
            testimonies.push(StoredTestimony { lot, ..first });
            self.issue_job(task);
        }
    }

    /// A number from 0 to 1 for whatever `names` stand for. No worker can foresee it.
    pub(super) fn lot<const N: usize>(&self, names: [u64; N]) -> f64 {
        Rng::new(Rng::mix([self.run.audit_secret].into_iter().chain(names))).fraction()
    }

    /// Takes one more result for an audited `task`.
    pub(super) fn weigh(&mut self, mut task: Task, latest: StoredTestimony) {
        let Some(testimonies) = testimonies_in(&mut task) else { return };
        let is_settled = testimonies.iter().any(|earlier| earlier.digest == latest.digest);
        let truth = latest.digest.clone();
        testimonies.push(latest);
        let all = names(testimonies);
        if is_settled {
            let testimonies = std::mem::take(testimonies);
            if let Task::Games(games) = &task {
                self.confirm_pair(games, &truth);
            }
            self.settle_audit(testimonies, &truth);
        } else if testimonies.len() < MAX_TESTIMONIES {
            self.note_event(format!("{all} played one job differently; another will settle it"));
            self.issue_job(task);
        } else {
            self.note_event(format!("{all} all played one job differently; none is convicted"));
        }
        self.review_waiting_matches();
    }

    fn settle_audit(&mut self, testimonies: Vec<StoredTestimony>, truth: &str) {
        let (right, wrong): (Vec<_>, Vec<_>) =
            testimonies.into_iter().partition(|testimony| testimony.digest == truth);
        for StoredTestimony { worker, .. } in &right {
            self.roster.update(worker, &mut self.effects, |stored| stored.audits_passed += 1);
        }
        let why = format!("it played a job differently from {}", names(&right));
        let wrong: Vec<_> = wrong.iter().map(|testimony| testimony.worker.as_str()).collect();
        self.isolate(&wrong, &why);
    }

    /// Quarantines `workers`, and undoes what they did.
    pub(super) fn isolate(&mut self, workers: &[&str], why: &str) {
        for &worker in workers {
            self.note_event(format!("{worker} is quarantined, because {why}"));
            self.roster
                .update(worker, &mut self.effects, |stored| stored.quarantine = Some(why.into()));
            for job in self.jobs.values_mut().filter(|job| job.learner().is_none()) {
                if job.stored.holders.last().is_some_and(|holder| holder == worker) {
                    job.lease = None;
                }
            }
            self.strike_testimonies(worker);
            self.discard_games_of(worker);
            self.doubt_verdicts_of(worker);
        }
        // Only now, or a verdict could rest on the pairs of one that is still to be struck.
        if !workers.is_empty() {
            self.recount_matches();
        }
    }

    /// Takes the games of `worker` out of the buffer and out of open matches, which must then be recounted.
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
        self.undo_selection_by(player);
        let open = self.matches.values().filter(|open| !open.ended).map(|open| open.number);
        let open: Vec<_> = open.collect();
        let pairs = open.into_iter().map(|number| self.reissue_pairs_of(player, number)).sum();
        self.note_event(format!(
            "The games of {worker} are dropped: {} positions leave the buffer, and {} will be \
             played again",
            thousands(positions),
            counted(pairs, "pair")
        ));
    }

    /// Strikes the results of worker number `player` from a match, and says how many pairs they were.
    pub(super) fn reissue_pairs_of(&mut self, player: u32, number: u64) -> u64 {
        let Some(open) = self.matches.get_mut(&number) else { return 0 };
        let struck = open.strike_pairs_of(player);
        open.save(&mut self.effects);
        let runs = struck.chunk_by(|pair, next| pair + 1 == *next);
        let again: Vec<_> = runs
            .flat_map(|pairs| pairs.chunks(MAX_PAIRS_PER_JOB as usize))
            .map(|pairs| open.games(pairs[0]..pairs[0] + pairs.len() as u32))
            .collect();
        for games in again {
            self.issue_job(Task::Games(games));
        }
        struck.len() as u64
    }

    /// Each worker's audits that are not settled.
    pub(super) fn open_audits(&self) -> BTreeMap<&str, Audits> {
        let mut open = BTreeMap::<_, Audits>::new();
        for testimonies in self.jobs.values().map(Job::testimonies) {
            for testimony in testimonies {
                let audits = open.entry(testimony.worker.as_str()).or_default();
                match testimonies.len() {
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
        self.withdraw_jobs(|job| matches!(job.testimonies(), [only] if is_its(only)));
        for job in self.jobs.values_mut() {
            if let Some(testimonies) = job.testimonies_mut().filter(|all| all.iter().any(is_its)) {
                testimonies.retain(|testimony| !is_its(testimony));
                job.save(&mut self.effects);
            }
        }
    }
}

/// Games of an outside engine, or on a clock, come out differently each time.
pub(super) fn can_be_replayed(games: &StoredGames) -> bool {
    games.lineup.as_ref().is_none_or(Lineup::is_deterministic)
}

pub(super) fn testimonies_in(task: &mut Task) -> Option<&mut Vec<StoredTestimony>> {
    match task {
        Task::Games(games) => Some(&mut games.testimonies),
        Task::Scoring(scoring) => Some(&mut scoring.testimonies),
        Task::Training(_) => None,
    }
}

pub(super) fn names(testimonies: &[StoredTestimony]) -> String {
    let names: Vec<&str> = testimonies.iter().map(|testimony| testimony.worker.as_str()).collect();
    names.join(" and ")
}
