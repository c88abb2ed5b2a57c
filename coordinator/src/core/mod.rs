//! The coordinator's decisions, as a pure state machine.
//!
//! Each method takes an event and leaves [`Effects`], which the caller must make durable before it
//! passes on any answer. The time comes in through [`Core::advance_to`]. There is no I/O here, so
//! tests run whole runs, crashes included, on a virtual clock.

mod advice;
mod audit;
mod buffer;
mod confirmation;
mod dispatch;
mod doubt;
mod engines;
mod exhibitions;
mod games;
mod gates;
mod history;
mod imports;
mod jobs;
mod lease;
mod matches;
mod offer;
mod records;
mod restore;
mod roster;
mod schedule;
mod status;
mod steering;
mod submissions;
#[cfg(test)]
pub(crate) mod tests;
mod training;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use pawl_games::GameKind;
use pawl_proto::v1::{
    Event, GamesKind, Measurement, NetInfo, StoredGeneration, StoredImport, StoredRun,
    TrainingProgress,
};
use pawl_rating::Estimate;

pub(crate) use self::buffer::{buffered_files, undropped_batches};
pub(crate) use self::dispatch::Assignment;
pub(crate) use self::games::Played;
pub(crate) use self::imports::HeldScoring;
pub(crate) use self::offer::Offer;
pub(crate) use self::records::{Damaged, Effects, Key, Records, Table};
pub(crate) use self::restore::{Terms, stored_run};
pub(crate) use self::training::Trained;
use self::{buffer::Buffer, jobs::Job, matches::Match, roster::Roster, schedule::Schedule};

/// After a start, workers have this long to call before they are taken to be gone.
const ROLL_CALL: Duration = Duration::from_secs(10);
/// How many of the newest events, and measurements, the status shows.
const EVENTS_KEPT: usize = 100;

pub(crate) struct Core {
    terms: Terms,
    game: GameKind,
    run: StoredRun,
    champion: NetInfo,
    schedule: Schedule,
    /// The decided generations; generation `n` is at index `n - 1`.
    generations: Vec<StoredGeneration>,
    /// The rating of each generation, from generation 0.
    ratings: Vec<Option<Estimate>>,
    /// Matches that have no verdict yet, by number.
    matches: BTreeMap<u64, Match>,
    /// Jobs that have no result yet, by number.
    jobs: BTreeMap<u64, Job>,
    /// The parts of files that have been imported, by digest.
    imports: BTreeMap<String, StoredImport>,
    buffer: Buffer,
    roster: Roster,
    events: VecDeque<Event>,
    measurements: Vec<Measurement>,
    trainer_progress: Option<TrainingProgress>,
    /// Why no jobs can be handed out for now, though the admin has not paused the run.
    hold: Option<String>,
    /// When the matches that wait for audits are next looked at.
    next_review: Duration,
    /// Jobs of matches that were issued since the last one of self-play.
    match_streak: u32,
    /// The time since the core was restored.
    now: Duration,
    /// When a trainer last asked for a job.
    trainer_heard: Duration,
    /// The time since 1970, which is only shown and decides nothing.
    date: Duration,
    /// The time that the run has spent neither stopped nor paused.
    running_time: Duration,
    effects: Effects,
}

/// Why a request is not carried out.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error(
        "{name} is quarantined, because {why}; the admin can end that with `pawl admin pardon`"
    )]
    Quarantined { name: String, why: String },
    #[error("job {0} was never leased to this process")]
    NeverLeased(u64),
    #[error("run {0:.64} is not the current run")]
    OtherRun(String),
    #[error("no worker named {0:.64?} has played for this run; `pawl status` lists them")]
    UnknownWorker(String),
    #[error("generation {0} was never the champion; `pawl status` shows which were promoted")]
    NeverChampion(u32),
    #[error("the run has no generation {0}")]
    UnknownGeneration(u32),
    #[error("generation {0} is the champion already")]
    AlreadyChampion(u32),
    #[error("the run has no match {0}; it was closed, or no worker could finish its games")]
    UnknownMatch(u64),
    #[error("{0}")]
    Unmet(String),
}

impl Core {
    pub(crate) fn advance_to(&mut self, now: Duration) {
        if !self.is_paused() {
            self.running_time += now.saturating_sub(self.now);
        }
        self.now = now;
    }

    pub(crate) fn set_date(&mut self, date: Duration) {
        self.date = date;
        self.roster.set_date(date);
    }

    /// What has changed since this was last called.
    pub(crate) fn take_effects(&mut self) -> Effects {
        if !self.effects.writes.is_empty() {
            self.save_state();
        }
        std::mem::take(&mut self.effects)
    }

    pub(crate) fn run_id(&self) -> &str {
        &self.run.id
    }

    pub(crate) fn game(&self) -> GameKind {
        self.game
    }

    pub(crate) fn terms(&self) -> &Terms {
        &self.terms
    }

    pub(crate) fn champion(&self) -> &NetInfo {
        &self.champion
    }

    /// The number of the oldest batch that training may still read.
    pub(crate) fn oldest_needed_batch(&self) -> u64 {
        self.buffer.oldest().unwrap_or(self.run.batches)
    }

    /// Whether the generations that were asked for are decided and rated.
    pub(crate) fn is_finished(&self) -> bool {
        let is_awaited = |open: &Match| match open.kind {
            GamesKind::Anchor => self.lack_for(&open.games(0..0)).is_none(),
            kind => matches!(kind, GamesKind::Rating | GamesKind::Reverification),
        };
        self.is_finishing() && !self.matches.values().any(is_awaited)
    }

    fn is_finishing(&self) -> bool {
        self.terms.generations.is_some_and(|last| self.generations.len() >= last as usize)
    }

    /// Whoever has called since then is connected.
    fn lately(&self) -> Duration {
        self.now.saturating_sub(self.lease_length())
    }

    fn is_paused(&self) -> bool {
        self.run.paused || self.hindrance().is_some()
    }

    /// Why the run cannot go on, whatever the admin has ordered.
    fn hindrance(&self) -> Option<&str> {
        self.hold.as_deref().or(self.terms.book_fault.as_deref())
    }

    fn next_generation(&self) -> u32 {
        self.generations.len() as u32 + 1
    }

    fn next_serial(&mut self) -> u64 {
        self.run.serial += 1;
        self.run.serial
    }

    fn note_event(&mut self, text: String) {
        let event = Event {
            number: self.events.back().map_or(1, |last| last.number + 1),
            seconds: self.running_time.as_secs(),
            generations: self.generations.len() as u32,
            text,
        };
        self.effects.put(Key::numbered(Table::Event, event.number), &event);
        self.events.push_back(event);
        if self.events.len() > EVENTS_KEPT {
            self.events.pop_front();
        }
    }

    fn save_state(&mut self) {
        self.run.champion = Some(self.champion.clone());
        self.run.schedule = Some(self.schedule.stored());
        self.run.running_millis = self.running_time.as_millis() as u64;
        self.effects.put(Key::STATE, &self.run);
    }
}
