//! What the admin can do to a run.

use std::sync::Arc;

use pawl_games::Book;
use pawl_proto::v1::{NetInfo, Verdict};

use super::{Buffer, Core, Damaged, Records, Refusal, Terms};

impl Core {
    /// An order names its run, or is for whichever is current.
    pub(crate) fn check_run(&self, run: &str) -> Result<(), Refusal> {
        let is_this = run.is_empty() || run == self.run.id;
        is_this.then_some(()).ok_or_else(|| Refusal::OtherRun(run.to_owned()))
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.run.paused, paused) != paused {
            self.note_event(if paused { "The run is paused" } else { "The run goes on" }.into());
        }
    }

    /// Hands out no jobs for as long as there is a `reason`.
    pub(crate) fn hold(&mut self, reason: Option<String>) {
        self.hold = reason;
    }

    /// Takes the run's book, which could not be read before.
    pub(crate) fn recover_book(&mut self, book: Arc<Book>) {
        self.terms.book = book;
        self.terms.book_fault = None;
        self.note_event("The book is back".into());
    }

    /// Goes on under other terms. `records` must hold all earlier effects.
    pub(crate) fn revise(
        &mut self,
        terms: Terms,
        changes: &[String],
        records: &impl Records,
    ) -> Result<(), Damaged> {
        self.buffer = Buffer::restore(records, &self.roster, terms.policy.buffer.positions)?;
        self.terms = terms;
        self.note_event(format!("Settings are changed: {:.500}", changes.join(", ")));
        self.adopt_terms();
        Ok(())
    }

    /// The net of `generation`, if the run can be rolled back to it.
    pub(crate) fn earlier_champion(&self, generation: u32) -> Result<NetInfo, Refusal> {
        if generation == self.champion.generation {
            return Err(Refusal::AlreadyChampion(generation));
        }
        self.champion_of(generation).ok_or(Refusal::NeverChampion(generation))
    }

    /// Training starts afresh from `champion`, for the checkpoints hold what is being undone.
    pub(crate) fn roll_back(&mut self, champion: NetInfo) {
        self.withdraw_training();
        let gate = self.matches.values().find(|open| open.is_gate()).map(|gate| gate.number);
        if let Some(gate) = gate.and_then(|number| self.close_match(number)) {
            self.judge(&gate, Verdict::Withdrawn);
        }
        self.run.checkpoints.clear();
        let index = (champion.generation as usize).checked_sub(1);
        self.schedule.note_roll_back(self.run.intake, index.map(|index| &self.generations[index]));
        let (from, to) = (self.champion.generation, champion.generation);
        self.note_event(format!("The champion is rolled back from generation {from} to {to}"));
        self.crown(champion);
    }

    pub(crate) fn drop_games(&mut self, worker: &str) -> Result<(), Refusal> {
        self.check_worker(worker)?;
        self.discard_games_of(worker);
        self.recount_matches();
        Ok(())
    }

    pub(crate) fn quarantine(&mut self, worker: &str) -> Result<(), Refusal> {
        self.check_worker(worker)?;
        if self.roster.admit(worker).is_ok() {
            self.isolate(&[worker], "the admin ordered it");
        }
        Ok(())
    }

    /// The worker is audited as a newcomer again.
    pub(crate) fn pardon(&mut self, worker: &str) -> Result<(), Refusal> {
        self.check_worker(worker)?;
        if self.roster.admit(worker).is_err() {
            self.roster.update(worker, &mut self.effects, |stored| {
                (stored.quarantine, stored.audits_passed) = (None, 0);
            });
            self.note_event(format!("{worker} is pardoned"));
        }
        Ok(())
    }

    /// A quarantine is about a machine, so it holds in the run that takes over from `earlier`.
    pub(crate) fn inherit_quarantines(&mut self, earlier: &Self) {
        for worker in earlier.roster.all() {
            match worker.quarantine.clone() {
                Some(why) if self.roster.admit(&worker.name).is_ok() => {
                    self.isolate(&[&worker.name], &why)
                }
                Some(_) => {}
                None => drop(self.pardon(&worker.name)),
            }
        }
    }

    fn check_worker(&self, worker: &str) -> Result<(), Refusal> {
        self.roster.get(worker).map(drop).ok_or_else(|| Refusal::UnknownWorker(worker.to_owned()))
    }
}
