//! What must hold, whatever has happened.

use std::collections::BTreeSet;

use pawl_proto::v1::{GamesKind, Generation, MatchResult, Status, StoredBatch, Verdict};
use pawl_rating::{Hypothesis, Pentanomial};

use super::super::world::{POSITIONS_PER_GAME, holder};
use super::{LIAR, MIN_PAIRS, Message, PROMOTION_PAIRS, SELECTION_PAIRS, Schedule};
use crate::core::{Contribution, Kind, Records, State, Table, undropped_batches};

impl Schedule {
    /// Delivers `message`, and checks any verdict that it brings against the audits that it needed.
    pub(super) fn deliver_and_check(&mut self, message: Message) -> Vec<Message> {
        let core = &self.world.core;
        let is_command = matches!(message, Message::Command(_));
        let gates = core.tests.iter().filter(|open| open.kind.is_gate());
        let gates = gates.filter(|gate| !is_command && gate.players.are_deterministic());
        let gates: Vec<_> = gates
            .map(|gate| (gate.id.0, gate.players.first.generation, gate.engine_id.clone()))
            .collect();
        let champion = core.candidates.champion().generation;
        let decided = core.candidates.history.generations().len();
        let answers = self.deliver(message);
        for (number, generation, engine) in gates {
            self.check_verdict(number, generation, &engine);
        }
        let verdicts = self.world.core.candidates.history.generations();
        let mut news = verdicts.iter().skip(decided).filter(|_| !is_command);
        let promotion = news.find(|it| it.verdict() == Verdict::Promoted);
        assert!(promotion.is_none_or(|it| it.parent == champion), "it has not beaten the champion");
        answers
    }

    fn check_verdict(&mut self, gate: u64, generation: u32, engine: &str) {
        let core = &self.world.core;
        let Some(verdict) = core.candidates.history.generations().get(generation as usize - 1)
        else {
            return;
        };
        if matches!(verdict.verdict(), Verdict::Unusable | Verdict::Withdrawn) {
            return;
        }
        let is_witness = |name: &&String| {
            let mut audits = core.jobs.iter().filter(|job| job.is_audit());
            core.workers.admit(name).is_ok() && !audits.any(|job| job.was_leased_to(name))
        };
        let connected =
            self.asked.iter().filter(|&(_, &at)| at + core.config.lease_length() > core.clock.now);
        let witnesses: Vec<_> = connected
            .filter(|((_, its), _)| its == engine)
            .map(|((name, _), _)| name)
            .filter(is_witness)
            .collect();
        let players = core.workers.iter().filter(|worker| verdict.players.contains(&worker.id.0));
        let checkable =
            players.filter(|player| witnesses.iter().any(|&name| *name != player.name.0));
        let passed: Vec<_> = checkable.map(|player| player.standing.audits_passed).collect();
        assert!(!passed.contains(&0), "a verdict rests on a worker that has passed no audit");
        let is_sampled = verdict.verdict() == Verdict::Promoted && witnesses.len() > 1;
        if is_sampled {
            let replayed = self.seen.replayed.range((gate, 0)..=(gate, u32::MAX)).count();
            assert!(replayed >= PROMOTION_PAIRS as usize, "a promotion has had no sample");
            self.count("promotion that had to be sampled");
        }
        if !passed.is_empty() {
            self.count("verdict that had to be audited");
        }
    }

    pub(super) fn check(&mut self) {
        let status = self.world.core.status();
        self.check_archive(&status);
        self.check_history(&status);
        self.check_quarantines(&status);
        self.check_queue();
    }

    fn check_queue(&self) {
        let core = &self.world.core;
        for test in core.queue.iter() {
            let by_workers: Pentanomial = test.workers.values().map(Contribution::result).sum();
            assert_eq!(test.result(), by_workers, "a pair belongs to no worker, or to two");
            for (place, pairing) in test.pairings.iter().enumerate().filter(|_| test.is_open()) {
                assert!(pairing.counted.pairs() <= test.spec.max_pairs.into());
                let games = core.jobs.iter().filter_map(|job| job.new_games()).filter(|games| {
                    games.queued_test() == Some(test.id)
                        && games.queued.as_ref().is_some_and(|queued| queued.pairing == place)
                });
                let mut in_jobs: Vec<_> = games.flat_map(|games| games.openings.clone()).collect();
                in_jobs.sort_unstable();
                assert!(pairing.awaited().eq(in_jobs), "a pair has no job, or two");
            }
        }
    }

    fn check_archive(&self, status: &Status) {
        let batches: Vec<StoredBatch> = self.world.disk.last(Table::Batch, usize::MAX).unwrap();
        let files: BTreeSet<_> = batches.iter().map(|batch| batch.file.clone()).collect();
        assert_eq!(files.len(), batches.len(), "a result counts twice");
        assert!(self.seen.acknowledged.is_subset(&files), "an acknowledged result is lost");
        let positions = |kinds: &[GamesKind]| -> u64 {
            let wanted = batches.iter().filter(|batch| kinds.contains(&batch.kind()));
            wanted.map(|batch| u64::from(batch.positions)).sum()
        };
        let taught = positions(&[GamesKind::SelfPlay, GamesKind::Verification]);
        assert_eq!(status.games, taught / u64::from(POSITIONS_PER_GAME));
        assert_eq!(status.imports.unwrap().positions, positions(&[GamesKind::Import]));
    }

    fn check_history(&mut self, status: &Status) {
        let as_decided = |generation: &Generation| Generation {
            rating: None,
            reason: String::new(),
            in_doubt: false,
            ..generation.clone()
        };
        let verdicts: Vec<_> = status.generations.iter().map(as_decided).collect();
        assert!(verdicts.starts_with(&self.seen.verdicts), "a verdict has changed");
        for promoted in verdicts[self.seen.verdicts.len()..].iter().filter(|g| g.promoted) {
            let pairs = |gate: &Option<MatchResult>| {
                Pentanomial(gate.clone().unwrap().pentanomial.try_into().unwrap())
            };
            let selection = pairs(&promoted.selection);
            let verification = pairs(&promoted.verification);
            assert!(selection.half_points() > u64::from(2 * SELECTION_PAIRS));
            assert!(selection.pairs() <= SELECTION_PAIRS.into());
            assert!(verification.pairs() >= MIN_PAIRS.into());
            let proved = self.world.config.policy.gates.sprt().conclusion(&verification);
            assert_eq!(proved, Some(Hypothesis::Alternative));
        }
        let champion = status.champion.as_ref().unwrap().generation;
        let newest = verdicts.iter().rfind(|g| g.promoted).map_or(0, |g| g.number);
        let since = |number| status.events.iter().filter(move |event| event.generations >= number);
        let is_rolled_back = since(newest).any(|event| event.text.contains("rolled back"));
        assert!(champion == newest || is_rolled_back, "the champion has changed by itself");
        assert!(champion == 0 || verdicts[champion as usize - 1].promoted);
        self.seen.verdicts = verdicts;
    }

    fn check_quarantines(&self, status: &Status) {
        let core = &self.world.core;
        for worker in core.workers.iter().filter(|worker| worker.standing.quarantine.is_some()) {
            let is_convicted = worker.standing.quarantine.as_ref().unwrap().contains("differently");
            assert!(
                !is_convicted || worker.name.0 == holder(LIAR).name,
                "an honest worker is convicted"
            );
            assert!(!self.world.buffered_workers().contains(&worker.name.0));
            let exported = undropped_batches(&self.world.disk).unwrap();
            assert!(exported.iter().all(|batch| batch.worker != worker.name.0));
            for open in core.tests.iter() {
                assert!(open.pairs.played().all(|pair| pair.source.worker != worker.id));
            }
            assert!(core.candidates.at_gates().iter().all(|it| !it.workers.contains(&worker.id)));
            for (stored, shown) in
                core.candidates.history.generations().iter().zip(&status.generations)
            {
                assert!(shown.in_doubt || !stored.players.contains(&worker.id.0));
                let mut its =
                    stored.rating_matches.iter().filter(|m| m.players.contains(&worker.id.0));
                assert!(
                    its.all(|played| core.tests.is_being_rated(stored.number, played.opponent))
                );
            }
        }
        let index = (core.candidates.champion().generation as usize).checked_sub(1);
        if index.is_some_and(|index| status.generations[index].in_doubt)
            && core.candidates.history.generations()[index.unwrap()].reverified.is_none()
        {
            assert!(core.tests.iter().any(|open| open.kind == Kind::Reverification));
            assert!(status.doubt.as_ref().unwrap().contains("being verified again"));
        }
    }

    /// Counts what the faults have left behind.
    pub(super) fn count_outcomes(&mut self) {
        let core = &self.world.core;
        let mut outcomes = Vec::new();
        for generation in core.candidates.history.generations() {
            outcomes.extend((generation.verdict() == Verdict::Promoted).then_some("promotion"));
            outcomes.extend((!generation.convicted.is_empty()).then_some("verdict in doubt"));
            outcomes.extend(generation.reverified.map(|has_won| match has_won {
                true => "confirmed promotion",
                false => "promotion that is undone",
            }));
        }
        let finished = core.queue.iter().filter(|test| matches!(test.state, State::Finished(_)));
        outcomes.extend(finished.map(|_| "finished test"));
        let why =
            core.workers.get(&holder(LIAR).name).and_then(|liar| liar.standing.quarantine.as_ref());
        outcomes.extend(why.filter(|why| why.contains("differently")).map(|_| "conviction"));
        outcomes.into_iter().for_each(|outcome| self.count(outcome));
    }
}
