//! What the admin can do to a run.

use pawl_proto::ids::WorkerName;

use crate::core::events::{Cause, Event};
use crate::core::games::Net;
use crate::core::refusal::Refusal;
use crate::core::state::Core;

impl Core {
    /// A request names its run, or is for whichever is current.
    pub(crate) fn check_run(&self, run: &str) -> Result<(), Refusal> {
        let is_this = run.is_empty() || run == self.run.id;
        is_this.then_some(()).ok_or_else(|| Refusal::OtherRun(run.to_owned()))
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.run.is_paused_by_admin, paused) != paused {
            self.announce(if paused { Event::Paused } else { Event::Resumed });
        }
    }

    pub(crate) fn rename(&mut self, name: String) {
        self.run.name = name;
        self.save();
    }

    /// Hands out no jobs for as long as there is a `reason`.
    pub(crate) fn set_hindrance(&mut self, reason: Option<String>) {
        self.run.hindrance = reason;
    }

    /// The net of `generation`, if the run can be rolled back to it.
    pub(crate) fn earlier_champion(&self, generation: u32) -> Result<Net, Refusal> {
        if generation == self.candidates.champion().generation {
            return Err(Refusal::AlreadyChampion(generation));
        }
        self.candidates.history.champion_of(generation).ok_or(Refusal::NeverChampion(generation))
    }

    /// Training starts afresh from `champion`, for the checkpoints hold what is being undone.
    pub(crate) fn roll_back(&mut self, champion: Net) {
        self.withdraw_training();
        self.withdraw_candidates();
        self.candidates.drop_checkpoints(|_| true);
        let promotion = self.candidates.history.get(champion.generation);
        self.candidates.schedule.note_roll_back(self.buffer.counts().intake, promotion);
        let from = self.candidates.champion().generation;
        self.announce(Event::RolledBack { from, to: champion.generation });
        self.change_champion(champion);
    }

    pub(crate) fn drop_games(&mut self, worker: &str) -> Result<(), Refusal> {
        let worker = self.known_worker(worker)?;
        self.discard_games_of(&worker);
        self.recount_tests();
        Ok(())
    }

    pub(crate) fn quarantine(&mut self, worker: &str) -> Result<(), Refusal> {
        let worker = self.known_worker(worker)?;
        if self.workers.admit(&worker).is_ok() {
            self.put_in_quarantine(&[worker], &Cause::ByAdmin.to_string());
        }
        Ok(())
    }

    /// The worker is audited as a newcomer again.
    pub(crate) fn pardon(&mut self, worker: &str) -> Result<(), Refusal> {
        let worker = self.known_worker(worker)?;
        if self.workers.admit(&worker).is_err() {
            self.workers.update(&worker, &mut self.journal, |standing| {
                standing.quarantine = None;
                standing.audits_passed = 0;
            });
            self.announce(Event::Pardoned(worker));
        }
        Ok(())
    }

    /// A quarantine is about a machine, so it holds in the run that takes over from `earlier`.
    pub(crate) fn inherit_quarantines(&mut self, earlier: &Self) {
        for worker in earlier.workers.iter() {
            match &worker.standing.quarantine {
                Some(reason) if self.workers.admit(&worker.name).is_ok() => {
                    self.put_in_quarantine(std::slice::from_ref(&worker.name), reason);
                }
                Some(_) => {}
                None => drop(self.pardon(&worker.name)),
            }
        }
    }

    fn known_worker(&self, name: &str) -> Result<WorkerName, Refusal> {
        let known = self.workers.get(name).map(|worker| worker.name.clone());
        known.ok_or_else(|| Refusal::UnknownWorker(name.into()))
    }
}
