//! What a result changes in a test, and how a test ends.

use std::time::Duration;

use pawl_proto::ids::{QueueId, WorkerName};
use pawl_proto::v1::{DatagenSpec, StoredTestGames, TestSpec};
use pawl_rating::Decision;

use crate::core::buffer::BatchSummary;
use crate::core::events::{Event, TestFault};
use crate::core::games::{Games, Kind};
use crate::core::jobs::Job;
use crate::core::queue::{QueuedTest, State};
use crate::core::records::Key;
use crate::core::state::Core;

impl Core {
    /// Takes the result of a job, which `took` this long if that is known.
    pub(in crate::core) fn count_in_test(
        &mut self,
        games: &Games,
        worker: &WorkerName,
        played: &BatchSummary,
        took: Option<Duration>,
    ) {
        let Some((id, queued)) = games.queued_test().zip(games.queued.as_ref()) else { return };
        let now = self.clock.now;
        let number = self.queue.update(id, &mut self.journal, |test| {
            match test.spec.datagen {
                Some(_) => test.record_data(worker, played.generated, games.openings.len() as u64),
                None => test.record(
                    queued.pairing,
                    games.openings.start,
                    &played.pair_half_points,
                    worker,
                ),
            }
            test.pace.note_result(games.openings.len(), took, now);
            let contribution = test.contribution(worker);
            contribution.time_losses += u64::from(played.time_losses);
            contribution.crashes += u64::from(played.crashes);
            test.jobs += 1;
            test.jobs - 1
        });
        if let Some((number, (file, _))) = number.zip(played.file.clone()) {
            let record = StoredTestGames { number, file, worker: worker.to_string() };
            self.journal.put(Key::test_games(id, number), &record);
        }
        self.settle_queued(id);
        if self.queue.get(id).is_some_and(QueuedTest::is_fruitless) {
            self.fail_test(id, DatagenSpec::FRUITLESS);
        }
    }

    /// Counts the new pairs of an open test, and ends it if they decide it.
    pub(in crate::core) fn settle_queued(&mut self, id: QueueId) {
        let date = self.clock.date.as_secs();
        let count = |test: &mut QueuedTest| test.is_open().then(|| test.count(date)).flatten();
        let Some(decision) = self.queue.update(id, &mut self.journal, count).flatten() else {
            return;
        };
        self.end_test(id, State::Finished(decision));
        if decision == Decision::Passed {
            self.begin_long_test(id);
        }
    }

    /// The test that is to follow this one, with the same builds.
    fn begin_long_test(&mut self, id: QueueId) {
        let is_due =
            |test: &&QueuedTest| test.next.is_none() && !test.spec.then_time_control.is_empty();
        let Some(short) = self.queue.get(id).filter(is_due) else { return };
        let mut spec = TestSpec {
            sprt: short.spec.then_sprt.or(short.spec.sprt),
            then_time_control: String::new(),
            then_sprt: None,
            ..short.spec.clone()
        };
        for player in &mut spec.players {
            player.nodes = 0;
            player.time_control.clone_from(&short.spec.then_time_control);
        }
        let long = self.enqueue(self.draft_sequel(short, spec));
        self.queue.update(id, &mut self.journal, |short| short.next = Some(long));
    }

    /// Takes the pairs of `worker` out of a test, and says how many they were. A finished test goes on
    /// if it is no longer decided.
    pub(in crate::core) fn strike_from_test(&mut self, id: QueueId, worker: &WorkerName) -> u64 {
        let Some(test) = self.queue.get(id).filter(|test| test.workers.contains_key(worker)) else {
            return 0;
        };
        let was_finished = matches!(test.state, State::Finished(_));
        let has_other_engine = self.has_other_engine(test);
        let date = self.clock.date.as_secs();
        let pairs = self.queue.update(id, &mut self.journal, |test| test.strike(worker, date));
        if was_finished && pairs > Some(0) {
            self.set_state(id, State::Open);
        }
        self.settle_queued(id);
        if has_other_engine {
            self.fail_test(id, &TestFault::OtherEngine.to_string());
        }
        self.reissue_awaited_pairs(id);
        pairs.unwrap_or(0)
    }

    pub(crate) fn fail_test(&mut self, id: QueueId, why: &str) {
        self.end_test(id, State::Failed(why.to_owned()));
    }

    /// It does nothing to a test that has ended.
    pub(in crate::core) fn end_test(&mut self, id: QueueId, state: State) {
        let Some(test) = self.queue.get(id).filter(|test| test.is_open()) else { return };
        let spec = test.spec.clone().into();
        self.announce(Event::TestEnded {
            test: id,
            spec,
            state: state.clone(),
            result: test.result(),
            generated: test.generated(),
        });
        self.set_state(id, state);
        self.scheduler.forget(id);
        let is_its = |job: &Job| job.new_games().and_then(Games::queued_test) == Some(id);
        self.jobs.withdraw(is_its, &mut self.journal);
    }

    pub(super) fn set_state(&mut self, id: QueueId, state: State) {
        let date = self.clock.date.as_secs();
        self.queue.update(id, &mut self.journal, |test| {
            test.state = state;
            test.ended = (!test.is_open()).then_some(date);
            test.pace.forget_rate();
        });
    }

    /// Whether Pawl's engine has played in `test`, and has changed on every worker since.
    pub(super) fn has_other_engine(&self, test: &QueuedTest) -> bool {
        self.plays_game_of(test) && self.has_lost_engine(&test.engine_id)
    }

    /// Looks at what changes without an event: workers that have left, and matches that nobody follows.
    pub(in crate::core) fn review_queue(&mut self) {
        for test in self.queue.open_ids() {
            self.review_faults(test);
            if self.queue.get(test).is_some_and(|test| self.has_other_engine(test)) {
                self.fail_test(test, &TestFault::OtherEngine.to_string());
            }
        }
        self.stop_unwatched_matches();
    }

    /// Makes this run's jobs fit the queue, which another run or another version may have had since.
    pub(in crate::core) fn adopt_queue(&mut self) {
        let is_outdated = |job: &Job| {
            let Some(games) = job.games().filter(|games| games.kind == Kind::Match) else {
                return false;
            };
            match games.queued_test().and_then(|test| self.queue.get(test)) {
                None => true,
                Some(test) => !job.is_audit() && (!test.is_open() || test.run != self.run.id),
            }
        };
        self.jobs.withdraw(is_outdated, &mut self.journal);
        for id in self.queue.open_ids() {
            self.reissue_awaited_pairs(id);
        }
    }
}
