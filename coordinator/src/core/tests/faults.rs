//! Seeded schedules in which messages are lost, late, doubled and reordered, processes die, one
//! worker lies, and the coordinator crashes before and after its writes.

use std::collections::BTreeSet;

use pawl_games::Rng;
use pawl_proto::v1::{
    GamesJob, GamesKind, Generation, Holder, JobRef, MatchResult, Progress, StoredBatch,
    TrainingJob,
};
use pawl_rating::{Hypothesis, Pentanomial};

use super::world::{POSITIONS_PER_GAME, World, candidate, holder, lie, play};
use crate::core::{Records, Table};

const SCHEDULES: u64 = 1000;
const EVENTS: usize = 500;
const WORKERS: u64 = 4;
const LIAR: u64 = 3;
const SELECTION_PAIRS: u32 = 6;

#[derive(Clone)]
enum Message {
    Lease(Holder),
    Job(Holder, GamesJob),
    Progress(Holder, Option<JobRef>),
    Result(Holder, GamesJob),
    /// For a result that counted and was kept, in this file.
    Receipt(String),
    LeaseTraining(Holder),
    Training(Holder, TrainingJob),
    Candidate(Holder, TrainingJob),
}

struct Schedule {
    world: World,
    rng: Rng,
    in_flight: Vec<Message>,
    acknowledged: BTreeSet<String>,
    verdicts: Vec<Generation>,
}

impl Schedule {
    fn new(seed: u64) -> Self {
        let mut world = World::new(seed, |terms| {
            let policy = &mut terms.policy;
            (policy.gates.selection_pairs, policy.gates.min_pairs) = (SELECTION_PAIRS, 4);
            (policy.gates.max_pairs, policy.gates.elo1, policy.rating.pairs) = (20, 150.0, 4);
            (policy.jobs.match_share, policy.buffer.positions) = (0.6, 5000);
            (policy.audit.share, policy.audit.newcomer_share) = (0.05, 0.25);
        });
        (world.gain, world.speed) = ([150.0, 300.0, -50.0][seed as usize % 3], 300_000);
        let (in_flight, acknowledged, verdicts) = Default::default();
        Self { world, rng: Rng::new(seed), in_flight, acknowledged, verdicts }
    }

    fn step(&mut self) {
        // A process that has died comes back under its name, with another number.
        let sender = holder(self.rng.below(WORKERS as usize) as u64);
        let sender =
            Holder { process: sender.process + WORKERS * self.rng.below(2) as u64, ..sender };
        match self.rng.below(40) {
            0..=7 => self.in_flight.push(Message::Lease(sender)),
            8..=10 => self.in_flight.push(Message::LeaseTraining(sender)),
            11 | 12 => drop(self.take_message()),
            13..=15 => {
                let doubled = self.take_message();
                self.in_flight.extend(doubled.iter().chain(&doubled).cloned());
            }
            16 => self.world.wait(self.rng.below(40) as u64),
            _ => self.serve(),
        }
    }

    fn take_message(&mut self) -> Option<Message> {
        let index = self.rng.below(self.in_flight.len().max(1));
        (!self.in_flight.is_empty()).then(|| self.in_flight.swap_remove(index))
    }

    /// Like the keeper: a few requests, one write, and then their answers.
    fn serve(&mut self) {
        let arrived: Vec<_> = (0..=self.rng.below(3)).filter_map(|_| self.take_message()).collect();
        let answers: Vec<_> =
            arrived.into_iter().flat_map(|message| self.deliver(message)).collect();
        match self.rng.below(30) {
            0 => self.world.restart(),
            1 => {
                self.world.commit();
                self.world.restart();
            }
            _ => {
                self.world.commit();
                self.in_flight.extend(answers);
            }
        }
    }

    fn deliver(&mut self, message: Message) -> Vec<Message> {
        let (request, gain) = (self.world.request(), self.world.gain);
        let core = &mut self.world.core;
        match message {
            Message::Lease(from) => {
                let offer = core.lease_games(&from, &request).ok().flatten();
                offer.map(|offer| Message::Job(from, offer.job())).into_iter().collect()
            }
            Message::Job(to, job) => {
                vec![Message::Progress(to.clone(), job.id.clone()), Message::Result(to, job)]
            }
            Message::Progress(from, job) => {
                core.note_progress(&Progress { job, holder: Some(from), done: 1 });
                Vec::new()
            }
            Message::Result(from, job) => {
                let is_liar = from.name == holder(LIAR).name;
                let played = if is_liar { lie(&job) } else { play(&job) };
                let offer = core.held_games(&job.id, &from.name).ok().flatten();
                let is_kept = offer.is_some_and(|offer| !offer.is_audit());
                let (file, _) = played.file.clone().unwrap();
                let counted = core.accept_games(&job.id, &from, played) == Ok(true);
                (counted && is_kept).then_some(Message::Receipt(file)).into_iter().collect()
            }
            Message::Receipt(file) => {
                self.acknowledged.insert(file);
                Vec::new()
            }
            Message::LeaseTraining(from) => {
                let job = core.lease_training(&from);
                job.map(|job| Message::Training(from, job)).into_iter().collect()
            }
            Message::Training(to, job) => vec![Message::Candidate(to, job)],
            Message::Candidate(from, job) => {
                let trained = candidate(&job, gain);
                core.accept_training(&job.id, &from.name, Default::default(), trained).ok();
                Vec::new()
            }
        }
    }

    fn check(&mut self) {
        let status = self.world.core.status();
        let batches: Vec<StoredBatch> =
            self.world.disk.newest_first(Table::Batch).map(Result::unwrap).collect();
        let files: BTreeSet<_> = batches.iter().map(|batch| batch.file.clone()).collect();
        assert_eq!(files.len(), batches.len(), "a result counts twice");
        assert!(self.acknowledged.is_subset(&files), "an acknowledged result is lost");
        let taught = batches
            .iter()
            .filter(|batch| matches!(batch.kind(), GamesKind::SelfPlay | GamesKind::Verification));
        let positions: u32 = taught.map(|batch| batch.positions).sum();
        assert_eq!(status.games, u64::from(positions / POSITIONS_PER_GAME));

        let verdicts: Vec<_> =
            status.generations.iter().map(|g| Generation { rating: None, ..g.clone() }).collect();
        assert!(verdicts.starts_with(&self.verdicts), "a verdict has changed");
        for promoted in verdicts[self.verdicts.len()..].iter().filter(|g| g.promoted) {
            let pairs = |gate: &Option<MatchResult>| {
                Pentanomial(gate.clone().unwrap().pentanomial.try_into().unwrap())
            };
            let (selection, verification) =
                (pairs(&promoted.selection), pairs(&promoted.verification));
            assert!(selection.half_points() > u64::from(2 * SELECTION_PAIRS));
            assert!(selection.pairs() <= SELECTION_PAIRS.into() && verification.pairs() >= 4);
            let proved = self.world.terms.policy.gates.sprt().conclusion(&verification);
            assert_eq!(proved, Some(Hypothesis::Alternative));
        }
        let champion = verdicts.iter().rfind(|g| g.promoted).map_or(0, |g| g.number);
        assert_eq!(status.champion.unwrap().generation, champion);
        self.verdicts = verdicts;

        for worker in status.workers.iter().filter(|worker| worker.quarantine.is_some()) {
            assert_eq!(worker.name, holder(LIAR).name, "an honest worker is convicted");
            assert!(!self.world.buffered_workers().contains(&worker.name));
        }
    }
}

#[test]
fn no_schedule_of_faults_loses_or_doubles_work_skips_a_gate_or_stalls_the_run() {
    let (mut promotions, mut convictions) = (0, 0);
    for seed in 0..SCHEDULES {
        println!("seed {seed}");
        let mut schedule = Schedule::new(seed);
        for event in 1..=EVENTS {
            schedule.step();
            if event % 20 == 0 {
                schedule.check();
            }
        }
        promotions += schedule.verdicts.iter().filter(|verdict| verdict.promoted).count() as u64;
        convictions += u64::from(schedule.world.core.roster.admit(&holder(LIAR).name).is_err());
        schedule.world.decide(schedule.verdicts.len() + 1);
        schedule.check();
    }
    assert!(promotions > SCHEDULES / 2, "only {promotions} promotions came amid the faults");
    assert!(convictions > SCHEDULES / 2, "the liar was caught in only {convictions} schedules");
}
