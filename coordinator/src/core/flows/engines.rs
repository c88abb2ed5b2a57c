//! Workers with different versions of Pawl's engine share a run. Any of them plays self-play, and is
//! audited only by its like. A test is played by the version that most workers had when it began.

use crate::core::clock::STARTUP_GRACE;
use crate::core::events::Event;
use crate::core::games::Kind;
use crate::core::jobs::{Job, Scoring, Task};
use crate::core::state::Core;
use crate::core::tests::Test;
use crate::core::workers::{Census, Worker};

impl Core {
    pub(super) fn census(&self, wanted: impl Fn(&Worker) -> bool) -> Census<'_> {
        self.workers.census(self.own_engine(), self.lately(), wanted)
    }

    /// Whether `worker` may have the next pairs of `test`.
    pub(super) fn can_play_test(&self, worker: &Worker, test: &Test) -> bool {
        let is_able = |worker: &Worker| self.workers.can_play(worker, &test.players);
        let would_choose_engine = test.engine_id.is_empty() && test.players.have_pawls_engine();
        is_able(worker)
            && worker.has_engine(&test.engine_id)
            && (!would_choose_engine || self.census(is_able).leads(&worker.engine_id))
    }

    /// Whether no worker has the engine with this id, and none is to be expected.
    pub(super) fn has_lost_engine(&self, engine_id: &str) -> bool {
        self.clock.now > STARTUP_GRACE
            && !engine_id.is_empty()
            && engine_id != self.own_engine()
            && self.census(|_| true).has_lost(engine_id)
    }

    /// Moves work away from the engines that the fleet is leaving behind.
    pub(super) fn review_engines(&mut self) {
        if self.clock.now > STARTUP_GRACE {
            self.restart_stranded_tests();
            self.close_stranded_jobs();
        }
    }

    fn restart_stranded_tests(&mut self) {
        let is_stranded = |test: &Test| {
            let is_able = |worker: &Worker| self.workers.may_play(worker, &test.players);
            !test.engine_id.is_empty() && !self.census(is_able).sustains(&test.engine_id)
        };
        for id in self.tests.ids(is_stranded) {
            let generation = self.tests.get(id).map_or(0, |test| test.players.first.generation);
            self.announce(Event::TestRestarted { generation });
            self.play_again(|games| games.test() == Some(id));
        }
    }

    /// Self-play and audits are dropped, and positions are scored by another engine.
    fn close_stranded_jobs(&mut self) {
        let census = self.census(|_| true);
        let is_stranded = |job: &Job| {
            let is_of_a_test = job.new_games().is_some_and(|games| games.kind != Kind::SelfPlay);
            !job.is_held_at(self.clock.now) && !is_of_a_test && census.has_lost(job.engine_id())
        };
        for id in self.jobs.ids(is_stranded) {
            let job = self.jobs.close(id, &mut self.journal);
            if let Some(scoring) = job.as_ref().and_then(Job::new_scoring) {
                let scoring = Scoring { engine_id: String::new(), ..scoring.clone() };
                self.jobs.issue(Task::Scoring(scoring), &mut self.journal);
            }
        }
    }
}
