//! The admin's orders that need more than the core: settings, rollbacks and other runs.

use std::time::Instant;

use pawl_proto::v1::StoredRun;

use super::Keeper;
use crate::core::{Core, Refusal, Terms};
use crate::{Error, Occasion, Plan};

/// Why an order is not carried out.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Declined {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Invalid(String),
    #[error("there is no run {0:.64?} in this folder; `pawl admin runs` lists them")]
    UnknownRun(String),
    /// It ends the coordinator.
    #[error(transparent)]
    Fatal(#[from] Error),
}

impl Keeper {
    /// The core, if `run` is its run or empty.
    pub(crate) fn core_of(&mut self, run: &str) -> Result<&mut Core, Declined> {
        self.core.check_run(run)?;
        Ok(&mut self.core)
    }

    /// Gives the settings as they then are.
    pub(crate) fn change_settings(
        &mut self,
        run: &str,
        changes: &[String],
    ) -> Result<String, Declined> {
        self.core.check_run(run)?;
        let plan = self.plan(&self.core.terms().settings, changes, Occasion::SameRun)?;
        if plan.settings != self.core.terms().settings {
            let terms = self.terms(plan)?;
            self.storage.revise(&mut self.core, terms, changes)?;
        }
        Ok(self.core.terms().settings.clone())
    }

    pub(crate) fn roll_back(&mut self, run: &str, generation: u32) -> Result<(), Declined> {
        let champion = self.core_of(run)?.earlier_champion(generation)?;
        let file = self.storage.files.read(&champion.id);
        file.map_err(|damage| Declined::Invalid(damage.to_string()))?;
        self.core.roll_back(champion);
        Ok(())
    }

    /// Gives the new run's id.
    pub(crate) fn reset(&mut self, run: &str, changes: &[String]) -> Result<String, Declined> {
        self.core.check_run(run)?;
        let plan = self.plan(&self.core.terms().settings, changes, Occasion::NewRun)?;
        let run = plan.new_run(&self.storage.files, self.check_net).map_err(declined)?;
        self.hand_over(self.storage.restore(run, self.terms(plan)?)?);
        Ok(self.core.run_id().to_owned())
    }

    pub(crate) fn switch_run(&mut self, run: &str) -> Result<(), Declined> {
        if run != self.core.run_id() {
            let (run, plan) = self.stored_run(run)?;
            let terms = plan.terms(&self.storage.files, self.core.terms().clone());
            self.hand_over(self.storage.restore(run, terms)?);
        }
        Ok(())
    }

    fn hand_over(&mut self, mut next: Core) {
        next.inherit_quarantines(&self.core);
        (self.core, self.began) = (next, Instant::now());
    }

    /// For looking at: it has no book.
    pub(super) fn earlier_core(&self, id: &str) -> Result<Core, Declined> {
        let (run, plan) = self.stored_run(id)?;
        Ok(self.storage.restore(run, plan.terms_without_book(self.core.terms().clone()))?)
    }

    fn stored_run(&self, id: &str) -> Result<(StoredRun, Plan), Declined> {
        let run = self.storage.runs()?.into_iter().find(|run| run.id == id);
        let run = run.ok_or_else(|| Declined::UnknownRun(id.to_owned()))?;
        let plan = self.plan(&run.settings, &[], Occasion::SameRun)?;
        Ok((run, plan))
    }

    fn plan(&self, stored: &str, changes: &[String], on: Occasion) -> Result<Plan, Declined> {
        (self.revise)(stored, changes, on).map_err(Declined::Invalid)
    }

    /// A new book must be usable. That the run has lost its own stops no other change.
    fn terms(&self, plan: Plan) -> Result<Terms, Declined> {
        let terms = plan.terms(&self.storage.files, self.core.terms().clone());
        match &terms.book_fault {
            Some(fault) if terms.book_id != self.core.terms().book_id => {
                Err(Declined::Invalid(fault.clone()))
            }
            _ => Ok(terms),
        }
    }
}

/// Settings that name a file that cannot be used are the admin's mistake, and end nothing.
fn declined(error: Error) -> Declined {
    match error {
        _ if error.is_shortage() => Declined::Invalid(error.to_string()),
        Error::Start(_) => Declined::Invalid(error.to_string()),
        fatal => fatal.into(),
    }
}
