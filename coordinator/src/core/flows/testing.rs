//! What all the run's tests go through: they are opened, counted, played again and closed.

use pawl_proto::ids::{TestId, WorkerId};
use pawl_proto::v1::Lineup;

use crate::core::games::{Games, Kind, Net, Players};
use crate::core::scheduler::MAX_PAIRS_PER_JOB;
use crate::core::state::Core;
use crate::core::tests::{Test, nodes_for};

impl Core {
    pub(super) fn players(&self, first: Net, second: Net) -> Players {
        let [first_engine, second_engine] = self
            .config
            .engines_for([&first, &second])
            .map(|name| name.unwrap_or_default().to_owned());
        let setup = Lineup { first_engine, second_engine, ..Lineup::default() };
        Players { first, second, setup: Some(setup).filter(|setup| *setup != Lineup::default()) }
    }

    pub(super) fn draft_test(&mut self, kind: Kind, players: Players) -> Test {
        let positions = self.buffer.counts().positions;
        let policy = &self.config.policy;
        self.tests.draft(kind, players, self.run.seed, positions, policy, &mut self.journal)
    }

    /// Opens a test between two of the run's nets, at equal cost.
    pub(super) fn open_test(&mut self, kind: Kind, first: Net, second: Net) {
        let mut test = self.draft_test(kind, self.players(first, second));
        test.players = test.players.at_equal_cost(test.limits.soft_nodes);
        self.tests.add(test, &self.config.policy);
    }

    /// Counts a test's new pairs, and acts on its decision if that has come.
    pub(super) fn settle_test(&mut self, id: TestId) {
        let policy = &self.config.policy;
        let Some(decision) = self.tests.update(id, |test| test.count(policy)).flatten() else {
            return;
        };
        if self.waits_its_turn(id, decision) || !self.confirm_decision(id) {
            return;
        }
        let Some(test) = self.close_test(id) else { return };
        match (test.kind, decision) {
            (Kind::Selection | Kind::Verification, _) => self.end_gate(&test, decision),
            (Kind::Reverification, _) => self.end_reverification(&test, decision),
            (Kind::Rating, _) => self.candidates.history.rate(&test, &mut self.journal),
            (Kind::Anchor, _) => self.rate_by_anchor(&test),
            (Kind::SelfPlay | Kind::Match, _) => {}
        }
    }

    /// Counts every open test from its first pair, since its results or its rule have changed.
    pub(super) fn recount_tests(&mut self) {
        self.tests.uncount();
        for test in self.tests.ids(|_| true) {
            self.settle_test(test);
        }
    }

    /// Ends a test that cannot go on. Pairs count in order, so none can be left out.
    pub(super) fn abandon_test(&mut self, id: TestId, fault: &str) {
        match self.close_test(id) {
            Some(test) if test.kind.is_gate() => {
                self.candidates.note_fault(test.players.first.generation, fault);
                self.judge_next();
            }
            Some(test) if test.kind == Kind::Rating => {
                self.candidates.history.rate(&test, &mut self.journal);
            }
            _ => self.verify_champion_again(),
        }
    }

    pub(super) fn close_test(&mut self, id: TestId) -> Option<Test> {
        let test = self.tests.close(id, &mut self.journal)?;
        let is_its = |games: &Games| games.test() == Some(id);
        self.jobs.withdraw(|job| job.new_games().is_some_and(is_its), &mut self.journal);
        Some(test)
    }

    /// Strikes the results of `worker` from a test, and says how many pairs they were.
    pub(super) fn reissue_pairs_of(&mut self, worker: WorkerId, id: TestId) -> u64 {
        let struck = self.tests.update(id, |test| test.pairs.strike(worker));
        let Some((struck, test)) = struck.zip(self.tests.get(id)) else { return 0 };
        let runs = struck.chunk_by(|pair, next| pair + 1 == *next);
        for pairs in runs.flat_map(|pairs| pairs.chunks(MAX_PAIRS_PER_JOB as usize)) {
            let games = test.games(pairs[0]..pairs[0] + pairs.len() as u32);
            self.jobs.issue(games.into(), &mut self.journal);
        }
        struck.len() as u64
    }

    /// Withdraws the run's jobs for `unwanted` games, and starts such tests afresh under the current settings.
    pub(super) fn play_again(&mut self, unwanted: impl Fn(&Games) -> bool) {
        let unwanted = |games: &Games| games.queued.is_none() && unwanted(games);
        self.jobs.withdraw(|job| job.games().is_some_and(unwanted), &mut self.journal);
        for id in self.tests.ids(|test| unwanted(&test.games(0..0))) {
            let Some(Test { players, .. }) = self.tests.get(id) else { continue };
            let players = self.players(players.first.clone(), players.second.clone());
            let policy = &self.config.policy;
            self.tests.restart(id, policy);
            self.tests.update(id, |test| {
                test.limits = policy.games.conditions(nodes_for(test.kind, policy, test.positions));
                self.scheduler.cancel_debt();
                if test.kind.decides() || test.kind == Kind::Rating {
                    test.players = players.at_equal_cost(test.limits.soft_nodes);
                }
            });
        }
    }
}
