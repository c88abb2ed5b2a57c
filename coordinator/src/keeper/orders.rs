//! The admin's orders that need more than the core: settings, rollbacks and other runs.

use std::time::Instant;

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
        let file = self.storage.files.folder.read_file(&champion.id);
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
            self.hand_over(self.earlier_core(run)?);
        }
        Ok(())
    }

    fn hand_over(&mut self, mut next: Core) {
        next.inherit_quarantines(&self.core);
        (self.core, self.began) = (next, Instant::now());
    }

    pub(super) fn earlier_core(&self, id: &str) -> Result<Core, Declined> {
        let run = self.storage.runs()?.into_iter().find(|run| run.id == id);
        let run = run.ok_or_else(|| Declined::UnknownRun(id.to_owned()))?;
        let terms = self.terms(self.plan(&run.settings, &[], Occasion::SameRun)?)?;
        Ok(self.storage.restore(run, terms)?)
    }

    fn plan(&self, stored: &str, changes: &[String], on: Occasion) -> Result<Plan, Declined> {
        (self.revise)(stored, changes, on).map_err(Declined::Invalid)
    }

    fn terms(&self, plan: Plan) -> Result<Terms, Declined> {
        plan.terms(&self.storage.files, self.core.terms().clone()).map_err(declined)
    }
}

/// Settings that name a file that cannot be used are the admin's mistake, and end nothing.
fn declined(error: Error) -> Declined {
    match error {
        Error::Start(_) | Error::Book(_) => Declined::Invalid(error.to_string()),
        fatal => fatal.into(),
    }
}
