//! The parts of the core, and how they are restored from their records and saved.

use std::time::Duration;

use pawl_games::{GameKind, Rng};
use pawl_proto::ids::JobId;
use pawl_proto::v1::{self, JobRef, NetInfo, StoredRun};
use pawl_proto::versions::engine_of;

use super::buffer::Buffer;
use super::candidates::Candidates;
use super::clock::Clock;
use super::config::Config;
use super::cpu_time::CpuTime;
use super::events::Event;
use super::games::Kind;
use super::jobs::Jobs;
use super::journal::Journal;
use super::queue::Queue;
use super::records::{Damaged, Effects, Key, Records};
use super::scheduler::Scheduler;
use super::tests::{Test, Tests};
use super::workers::Workers;

/// Others may read its parts. Changing one takes the journal, which only the core has.
pub(crate) struct Core {
    pub(crate) run: Run,
    pub(crate) config: Config,
    pub(crate) clock: Clock,
    pub(crate) cpu_time: CpuTime,
    pub(crate) jobs: Jobs,
    pub(super) scheduler: Scheduler,
    pub(crate) workers: Workers,
    pub(crate) tests: Tests,
    pub(crate) queue: Queue,
    pub(crate) candidates: Candidates,
    pub(crate) buffer: Buffer,
    pub(super) journal: Journal,
}

/// What belongs to the run as a whole.
pub(crate) struct Run {
    pub(crate) id: String,
    /// It is empty for a run from version 0.1.0 that nobody has named.
    pub(crate) name: String,
    created: u64,
    pub(crate) game: GameKind,
    pub(crate) is_paused_by_admin: bool,
    pub(super) seed: u64,
    /// The engines that play the tests and jobs whose records name none.
    pub(super) engine_id: String,
    /// The book that its open tests are played with.
    pub(super) book_id: String,
    /// Why no jobs can be handed out for now, though the admin has not paused the run.
    pub(super) hindrance: Option<String>,
    audit_secret: u64,
    is_provisional: bool,
}

impl Run {
    /// A number from 0 to 1 for whatever `names` stand for. No worker can foresee it.
    pub(super) fn lot<const N: usize>(&self, names: [u64; N]) -> f64 {
        Rng::new(Rng::mix([self.audit_secret].into_iter().chain(names))).fraction()
    }

    pub(super) fn job_ref(&self, job: JobId) -> JobRef {
        JobRef { run: self.id.clone(), number: job.0 }
    }
}

impl Core {
    /// The main record of a run that has done nothing.
    pub(crate) fn new_run(
        id: String,
        game: GameKind,
        seed: u64,
        audit_secret: u64,
        start: NetInfo,
    ) -> StoredRun {
        StoredRun {
            id,
            game: game.to_string(),
            seed,
            audit_secret,
            champion: Some(start.clone()),
            start: Some(start),
            ..StoredRun::default()
        }
    }

    /// The core as it was stored, before it has looked at what differs in `config`.
    pub(super) fn read(
        run: StoredRun,
        records: &impl Records,
        config: Config,
    ) -> Result<Self, Damaged> {
        let workers = Workers::restore(&run, records)?;
        let running_time = Duration::from_millis(run.running_millis);
        let game = run.game.parse().map_err(|_| Damaged::UnknownGame(run.game.clone()))?;
        let engine_id = engine_of(&run.engine_id, game);
        Ok(Self {
            clock: Clock { running_time, ..Clock::default() },
            cpu_time: CpuTime::restore(&run),
            jobs: Jobs::restore(records, engine_id)?,
            scheduler: Scheduler::restore(&run),
            tests: Tests::restore(&run, records, engine_id)?,
            queue: Queue::restore(records)?,
            candidates: Candidates::restore(&run, records)?,
            buffer: Buffer::restore(&run, records, &workers, config.policy.buffer.positions)?,
            journal: Journal::restore(&run, records)?,
            workers,
            config,
            run: Run {
                game,
                id: run.id,
                name: run.name,
                created: run.created,
                is_paused_by_admin: run.paused,
                seed: run.seed,
                engine_id: run.engine_id,
                book_id: run.book,
                hindrance: None,
                audit_secret: run.audit_secret,
                is_provisional: run.provisional,
            },
        })
    }

    /// Writes the run's main record, in which each part has some fields.
    pub(super) fn save(&mut self) {
        let mut run = StoredRun {
            id: self.run.id.clone(),
            name: self.run.name.clone(),
            created: self.run.created,
            cpu_time: Some(self.cpu_time.0),
            game: self.run.game.to_string(),
            seed: self.run.seed,
            settings: self.config.settings.clone(),
            engine_id: self.run.engine_id.clone(),
            book: self.run.book_id.clone(),
            running_millis: self.clock.running_time.as_millis() as u64,
            paused: self.run.is_paused_by_admin,
            audit_secret: self.run.audit_secret,
            provisional: self.run.is_provisional,
            ..StoredRun::default()
        };
        self.scheduler.save(&mut run);
        self.workers.save(&mut run);
        self.tests.save(&mut run);
        self.candidates.save(&mut run);
        self.buffer.save(&mut run);
        self.journal.save(&mut run);
        self.journal.put(Key::STATE, &run);
    }

    /// What has changed since this was last called.
    pub(crate) fn take_effects(&mut self) -> Effects {
        self.tests.save_changed(&mut self.journal);
        if self.journal.has_writes() {
            self.save();
        }
        self.journal.take_effects()
    }

    pub(crate) fn advance_to(&mut self, now: Duration) {
        if !self.is_paused() {
            self.clock.running_time += now.saturating_sub(self.clock.now);
        }
        self.clock.now = now;
    }

    /// The newest events, oldest first.
    pub(crate) fn events(&self) -> impl Iterator<Item = &v1::Event> {
        self.journal.events()
    }

    pub(super) fn announce(&mut self, event: Event) {
        self.journal.add_event(v1::Event {
            number: 0,
            seconds: self.clock.running_time.as_secs(),
            generations: self.candidates.history.generations().len() as u32,
            text: event.to_string(),
        });
    }

    /// Whether the generations that were asked for are decided and rated.
    pub(crate) fn is_finished(&self) -> bool {
        let is_awaited = |test: &Test| match test.kind {
            Kind::Anchor => self.workers.lacking_engines(&test.players, self.lately()).is_none(),
            kind => matches!(kind, Kind::Rating | Kind::Reverification),
        };
        self.is_finishing() && !self.tests.iter().any(is_awaited)
    }

    /// Whether they are decided.
    pub(crate) fn is_finishing(&self) -> bool {
        self.config.generations.is_some_and(|last| self.candidates.history.next_number() > last)
    }

    /// The id of the coordinator's own engine for the run's game.
    pub(crate) fn own_engine(&self) -> &str {
        engine_of(&self.config.engine_id, self.run.game)
    }

    /// A worker that has called since this time is connected.
    pub(crate) fn lately(&self) -> Duration {
        self.clock.now.saturating_sub(self.config.lease_length())
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.run.is_paused_by_admin || self.hindrance().is_some()
    }

    /// Why the run cannot go on, whatever the admin has asked for.
    pub(crate) fn hindrance(&self) -> Option<&str> {
        self.run.hindrance.as_deref().or(self.config.book_fault.as_deref())
    }
}
