//! The audits that a verdict waits for. As long as another worker is there to check them, it rests on
//! no worker that has not passed an audit or is in a dispute, and a promotion waits for a sample of its
//! pairs to be played again.

use std::collections::BTreeSet;

use pawl_proto::ids::WorkerId;
use pawl_rating::Decision;

use super::pairs::Pair;
use super::test::Test;
use crate::core::games::{Games, Kind};
use crate::core::jobs::{AuditResult, Group, Jobs};
use crate::core::workers::{Worker, Workers};

/// What a decided test is held against.
pub(crate) struct Scrutiny<'c> {
    pub(crate) jobs: &'c Jobs,
    pub(crate) workers: &'c Workers,
    /// Two of the workers that a verdict may wait for and that can play the test, or as many as there are.
    pub(crate) auditors: Vec<WorkerId>,
    /// The workers whose pairs won the candidate its selection.
    pub(crate) in_selection: BTreeSet<WorkerId>,
    /// How many pairs are played again before a promotion.
    pub(crate) promotion_pairs: u32,
    pub(crate) is_gone: &'c dyn Fn(&Worker) -> bool,
    /// The lot of each pair, by its number. Those with the lowest are audited.
    pub(crate) lot: &'c dyn Fn(u32) -> f64,
}

/// What stands between a test's decision and its verdict.
#[derive(Default)]
pub(crate) struct Obstacles {
    /// Whether it waits for an audit, be that under way or among `audits`.
    pub(crate) waits: bool,
    /// The audits that it needs and that are not under way, each with its first result.
    pub(crate) audits: Vec<(Games, AuditResult)>,
    /// The workers whose pairs can never be confirmed.
    pub(crate) unreliable: Vec<WorkerId>,
}

impl Scrutiny<'_> {
    pub(crate) fn obstacles(&self, test: &Test) -> Obstacles {
        let mut obstacles = Obstacles::default();
        let needed = self.pairs_to_confirm(test, &mut obstacles);

        // A pair that was struck and played anew may still have an audit of its earlier games.
        let mut under_way = BTreeSet::new();
        for job in self.jobs.of(Group::Test(test.id)) {
            if let Some(games) = job.games().filter(|its| its.for_verdict) {
                under_way.extend(job.results.iter().map(|it| (games.openings.start, &it.worker)));
            }
        }
        for pair in needed.into_iter().filter(|pair| !pair.source.is_confirmed) {
            let worker = self.workers.by_id(pair.source.worker);
            let Some(worker) = worker.filter(|worker| self.can_check(worker)) else { continue };
            obstacles.waits = true;
            if under_way.insert((pair.number, &worker.name)) {
                let games = Games { for_verdict: true, ..test.games(pair.number..pair.number + 1) };
                let first =
                    AuditResult { worker: worker.name.clone(), digest: pair.digest(), lot: 0.0 };
                obstacles.audits.push((games, first));
            }
        }
        obstacles
    }

    /// A promotion's sample, and one pair of each worker that has passed no audit. It notes the
    /// obstacles that are about a worker, and not about a pair.
    fn pairs_to_confirm(&self, test: &Test, obstacles: &mut Obstacles) -> Vec<Pair> {
        let mut pairs: Vec<_> = test.pairs.counted().collect();
        // The bits of floats that are not negative are in the order of their values.
        pairs.sort_by_cached_key(|pair| (self.lot)(pair.number).to_bits());
        let is_promotion =
            test.pairs.decision() == Some(Decision::Passed) && test.kind != Kind::Selection;
        let sample = if is_promotion { self.promotion_pairs } else { 0 };
        let mut needed: Vec<_> = pairs.iter().copied().take(sample as usize).collect();

        let players = &test.pairs.workers() | &self.in_selection;
        for worker in players.iter().filter_map(|&id| self.workers.by_id(id)) {
            let audits = self.jobs.open_audits(&worker.name);
            if audits.disputed > 0 && (self.is_gone)(worker) {
                obstacles.unreliable.push(worker.id);
            } else if !self.can_check(worker) {
                continue;
            } else if audits.disputed > 0 {
                obstacles.waits = true;
            } else if worker.standing.audits_passed == 0 {
                let mut own = pairs.iter().filter(|pair| pair.source.worker == worker.id);
                match own.find(|pair| !pair.source.is_confirmed) {
                    Some(pair) => needed.push(*pair),
                    None if !self.in_selection.contains(&worker.id) => {}
                    None if self.has_audit_on(worker, &test.engine_id) => obstacles.waits = true,
                    None => obstacles.unreliable.push(worker.id),
                }
            }
        }
        needed
    }

    fn has_audit_on(&self, worker: &Worker, engine_id: &str) -> bool {
        self.jobs.of(Group::AuditsOf(worker.name.clone())).any(|job| job.engine_id() == engine_id)
    }

    fn can_check(&self, worker: &Worker) -> bool {
        self.auditors.iter().any(|&auditor| auditor != worker.id)
    }
}
