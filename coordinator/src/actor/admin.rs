//! The admin's commands that need more than the core: settings, rollbacks and other runs.

use std::time::Instant;

use pawl_proto::v1::{SettingsRequest, StoredRun};

use super::Actor;
use super::declined::Declined;
use crate::core::{Config, Core};
use crate::error::Error;
use crate::plan::{Occasion, Plan};

impl Actor {
    /// The core, if `run` is its run or empty.
    pub(crate) fn core_of(&mut self, run: &str) -> Result<&mut Core, Declined> {
        self.core.check_run(run)?;
        Ok(&mut self.core)
    }

    /// The settings of any run.
    pub(crate) fn settings_of(&self, run: &str) -> Result<String, Declined> {
        match self.core.check_run(run) {
            Ok(()) => Ok(self.core.config.settings.clone()),
            Err(_) => Ok(self.stored_run(run)?.1.settings),
        }
    }

    /// Returns the settings after the changes.
    pub(crate) fn change_settings(&mut self, asked: SettingsRequest) -> Result<String, Declined> {
        let plan = self.requested_plan(&asked, Occasion::SameRun)?;
        if plan.settings != self.core.config.settings {
            let changes = plan.changes.clone().unwrap_or(asked.changes);
            let config = self.config(plan)?;
            self.storage.revise(&mut self.core, config, &changes)?;
        }
        if let Some(name) = asked.name {
            self.core.rename(name);
        }
        Ok(self.core.config.settings.clone())
    }

    pub(crate) fn roll_back(&mut self, run: &str, generation: u32) -> Result<(), Declined> {
        let champion = self.core_of(run)?.earlier_champion(generation)?;
        let file = self.storage.files.read(&champion.id);
        file.map_err(|damage| Declined::Invalid(damage.to_string()))?;
        self.core.roll_back(champion);
        Ok(())
    }

    /// Gives the new run's id.
    pub(crate) fn reset(&mut self, asked: SettingsRequest) -> Result<String, Declined> {
        let plan = self.requested_plan(&asked, Occasion::NewRun)?;
        let mut run = plan.new_run(&self.storage.files, self.check_net).map_err(declined)?;
        run.name = asked.name.unwrap_or(format!("Run {}", self.storage.runs()?.len() + 1));
        self.replace_core(self.storage.restore(run, self.config(plan)?)?);
        Ok(self.core.run.id.clone())
    }

    pub(crate) fn switch_run(&mut self, run: &str) -> Result<(), Declined> {
        if run != self.core.run.id {
            let (run, plan) = self.stored_run(run)?;
            let config = plan.config(&self.storage.files, self.core.config.clone());
            self.replace_core(self.storage.restore(run, config)?);
        }
        Ok(())
    }

    fn replace_core(&mut self, mut next: Core) {
        next.clock.date = self.core.clock.date;
        next.inherit_quarantines(&self.core);
        self.core = next;
        self.began = Instant::now();
    }

    /// Restores an earlier run for inspection only, without its book.
    pub(super) fn earlier_core(&self, id: &str) -> Result<Core, Declined> {
        let (run, plan) = self.stored_run(id)?;
        Ok(self.storage.restore(run, plan.config_without_book(self.core.config.clone()))?)
    }

    fn stored_run(&self, id: &str) -> Result<(StoredRun, Plan), Declined> {
        let run = self.storage.runs()?.into_iter().find(|run| run.id == id);
        let run = run.ok_or_else(|| Declined::UnknownRun(id.to_owned()))?;
        let plan = self.plan(&run.settings, &[], Occasion::SameRun)?;
        Ok((run, plan))
    }

    /// The current run's settings with the changes that are `asked` for.
    fn requested_plan(&self, asked: &SettingsRequest, on: Occasion) -> Result<Plan, Declined> {
        self.core.check_run(&asked.run)?;
        self.plan(&self.core.config.settings, &asked.changes, on)
    }

    fn plan(&self, stored: &str, changes: &[String], on: Occasion) -> Result<Plan, Declined> {
        (self.revise)(stored, changes, on).map_err(Declined::Invalid)
    }

    /// A new book must be usable. The loss of the current book does not block other changes.
    fn config(&self, plan: Plan) -> Result<Config, Declined> {
        let config = plan.config(&self.storage.files, self.core.config.clone());
        match &config.book_fault {
            Some(fault) if config.book_id != self.core.config.book_id => {
                Err(Declined::Invalid(fault.clone()))
            }
            _ => Ok(config),
        }
    }
}

/// Settings that name a file that cannot be used are the admin's mistake, and do not stop the coordinator.
fn declined(error: Error) -> Declined {
    match error.is_shortage() || matches!(error, Error::Start(_)) {
        true => Declined::Invalid(error.to_string()),
        false => error.into(),
    }
}
