//! What the admin can do to the queue.

use pawl_games::Rng;
use pawl_proto::ids::{QueueId, WorkerName};
use pawl_proto::v1::{Conditions, TestAction, TestChange, TestSpec};

use crate::core::events::Event;
use crate::core::games::Games;
use crate::core::queue::{MAX_OPEN_TESTS, QueuedTest, State};
use crate::core::refusal::Refusal;
use crate::core::state::Core;

const USUAL_SHARE: u32 = 100;
/// The length at which a game that is not adjudicated is a draw.
const MAX_PLIES: u32 = 2000;
/// Pawl's engine gets a KiB of transposition table for this many nodes a move, up to a limit.
const NODES_PER_KIB: u64 = 16;
const MAX_TABLE_KIB: u64 = 16 << 10;

impl Core {
    /// The service has checked `spec`. A test of pairs without a book takes the run's.
    pub(crate) fn add_test(&mut self, mut spec: TestSpec) -> Result<QueueId, Refusal> {
        self.check_room_in_queue()?;
        if spec.needs_worker {
            let programs = spec.players.iter().filter(|player| !player.is_from_git());
            let needs = programs.map(|player| (&*player.engine, !player.net.is_empty()));
            let needs: Vec<_> = needs.filter(|(engine, _)| !engine.is_empty()).collect();
            if let Some(engines) = self.workers.lacking(&needs, self.lately()) {
                return Err(Refusal::LacksEngines(engines));
            }
        }
        if spec.book.is_empty() && spec.datagen.is_none() {
            spec.book.clone_from(&self.config.book_id);
        }
        let test = self.draft_queued(self.queue.next_id(), spec);
        Ok(self.enqueue(test))
    }

    /// A test that is not in the queue yet, with all that `spec` leaves open filled in.
    pub(in crate::core) fn draft_queued(&self, id: QueueId, mut spec: TestSpec) -> QueuedTest {
        let key = Rng::mix([self.run.seed, id.0, self.clock.date.as_nanos() as u64]);
        spec.seed.get_or_insert(key >> 32);
        if spec.share == 0 {
            spec.share = USUAL_SHARE;
        }
        spec.params.iter_mut().for_each(|tuned| tuned.value = tuned.start);
        let usual = self.config.policy.games.conditions(1);
        let played_out = Conditions { max_plies: MAX_PLIES, win_score: 0, draw_plies: 0, ..usual };
        let base = if spec.adjudicate { usual } else { played_out };
        let nodes = spec.players.iter().map(|player| player.nodes).max().unwrap_or(0);
        let limits = Conditions {
            win_score: *spec.win_score.get_or_insert(base.win_score),
            draw_plies: *spec.draw_plies.get_or_insert(base.draw_plies),
            table_kib: base.table_kib.max((nodes / NODES_PER_KIB).min(MAX_TABLE_KIB) as u32),
            ..base
        };
        let mut test = QueuedTest::new(id, spec, self.run.game, limits);
        test.key = key;
        test.added = self.clock.date.as_secs();
        test
    }

    /// A test with the players, the book and the adjudication of an `earlier` one, and other openings.
    pub(super) fn draft_sequel(&self, earlier: &QueuedTest, spec: TestSpec) -> QueuedTest {
        let mut test = self.draft_queued(self.queue.next_id(), TestSpec { seed: None, ..spec });
        test.game = earlier.game;
        test.follows = Some(earlier.id);
        test
    }

    pub(in crate::core) fn enqueue(&mut self, test: QueuedTest) -> QueueId {
        let id = test.id;
        self.queue.add(test, &mut self.journal);
        id
    }

    pub(crate) fn queued_test(&self, id: QueueId) -> Result<&QueuedTest, Refusal> {
        self.queue.get(id).ok_or(Refusal::UnknownTest(id))
    }

    /// Gives the id of the test, or for a repeat that of the new one. Nothing changes if it is refused.
    pub(crate) fn change_test(&mut self, change: TestChange) -> Result<QueueId, Refusal> {
        let mut id = QueueId(change.id);
        let action = change.action();
        let dropped = change.drop_worker.map(WorkerName);
        self.check_change(self.queued_test(id)?, action, dropped.as_ref())?;
        match action {
            TestAction::Unspecified => {}
            TestAction::Pause => self.set_state(id, State::Paused),
            TestAction::Resume => self.resume_test(id),
            TestAction::Stop => self.end_test(id, State::Stopped),
            TestAction::Repeat => id = self.repeat_test(id)?,
            TestAction::Remove => {
                let is_its = |games: &Games| games.queued_test() == Some(id);
                self.jobs.withdraw(|job| job.games().is_some_and(is_its), &mut self.journal);
                self.queue.remove(id, &mut self.journal);
            }
        }
        self.queue.update(id, &mut self.journal, |QueuedTest { spec, .. }| {
            spec.priority = change.priority.unwrap_or(spec.priority);
            spec.share = change.share.unwrap_or(spec.share);
            spec.note = change.note.unwrap_or_else(|| spec.note.clone());
        });
        if let Some(worker) = dropped {
            self.queue
                .update(id, &mut self.journal, |it| it.contribution(&worker).is_barred = true);
            let pairs = self.strike_from_test(id, &worker);
            self.announce(Event::PairsDropped { test: id, worker, pairs });
        }
        Ok(id)
    }

    fn check_change(
        &self,
        test: &QueuedTest,
        action: TestAction,
        dropped: Option<&WorkerName>,
    ) -> Result<(), Refusal> {
        let id = test.id;
        if let Some(worker) = dropped.filter(|&worker| !test.workers.contains_key(worker)) {
            return Err(Refusal::NotInTest(id, worker.clone()));
        }
        match action {
            TestAction::Pause if !test.is_open() => Err(Refusal::TestHasEnded(id)),
            TestAction::Resume if matches!(test.state, State::Finished(_)) => {
                Err(Refusal::TestHasEnded(id))
            }
            TestAction::Resume if !test.is_open() && self.has_other_engine(test) => {
                Err(Refusal::TestHasOtherEngine(id))
            }
            TestAction::Resume if !test.is_open() => self.check_room_in_queue(),
            TestAction::Repeat => self.check_room_in_queue(),
            TestAction::Remove if test.is_open() => Err(Refusal::TestIsOpen(id)),
            _ => Ok(()),
        }
    }

    pub(in crate::core) fn check_room_in_queue(&self) -> Result<(), Refusal> {
        let has_room = self.queue.open().count() < MAX_OPEN_TESTS;
        has_room.then_some(()).ok_or(Refusal::TooManyTests(MAX_OPEN_TESTS))
    }

    fn resume_test(&mut self, id: QueueId) {
        self.queue.update(id, &mut self.journal, |test| {
            for worker in test.workers.keys().cloned().collect::<Vec<_>>() {
                let contribution = test.contribution(&worker);
                contribution.fault = None;
                contribution.is_barred = false;
            }
        });
        self.set_state(id, State::Open);
        self.settle_queued(id);
        self.reissue_awaited_pairs(id);
    }

    /// A program is taken as it is now, since the one that was pinned may be gone.
    fn repeat_test(&mut self, id: QueueId) -> Result<QueueId, Refusal> {
        let earlier = self.queued_test(id)?;
        let mut spec = earlier.spec.clone();
        for player in &mut spec.players {
            player.fingerprint.clear();
            player.identity.clear();
        }
        Ok(self.enqueue(self.draft_sequel(earlier, spec)))
    }
}
