//! Where settings come from. Each of these overrides those before it: the defaults, those stored
//! with the run, `--preset`, the settings file, `PAWL_*`, and `--set` and flags.

use anyhow::{Context, bail};
use pawl_coordinator::{Occasion, Plan};
use pawl_data::UsageError;
use pawl_proto::{DataFolder, random_u64};
use tracing::{info, warn};

use super::attachments::Attachments;
use super::choice::Choice;
use super::keys::Key;
use super::preset::Preset;
use super::settings::Settings;
use crate::file::{SettingsFile, text_of};

/// What the user has chosen for this start, in order.
#[derive(Default)]
pub struct Chosen {
    /// The stored settings belong to another run, so none of them is fixed.
    is_for_new_run: bool,
    /// That run's games do not carry over either.
    may_change_game: bool,
    preset: Option<Preset>,
    choices: Vec<Choice>,
}

impl Chosen {
    /// Reads every source but the run, so that a mistake is found before its folder is touched.
    /// Each of `pairs` is `KEY=VALUE`.
    pub fn read(
        preset: Option<Preset>,
        file: &SettingsFile,
        variables: impl Iterator<Item = (String, String)>,
        pairs: &[String],
    ) -> Result<Self, UsageError> {
        let mut table = file.table.clone();
        let of_the_machine = [SettingsFile::ENGINES, SettingsFile::TRAINERS, SettingsFile::LICHESS];
        table.retain(|name, _| !of_the_machine.contains(&name));
        let mut choices = Choice::of_table(table).map_err(|why| file.mistake(why))?;
        if !file.path.as_os_str().is_empty() {
            info!("Read settings from {}", file.path.display());
        }
        for (name, value) in variables {
            let choice = from_variable(&name, &value);
            choices.extend(choice.map_err(|why| UsageError(format!("{name}: {why}")))?);
        }
        choices.extend(Self::of_pairs(pairs)?.choices);
        Ok(Self { preset, choices, ..Self::default() })
    }

    /// Reads `pairs` alone, each of which is `KEY=VALUE`.
    pub fn of_pairs(pairs: &[String]) -> Result<Self, UsageError> {
        let choices: Result<_, _> = pairs.iter().map(|pair| Choice::of_pair(pair)).collect();
        Ok(Self { choices: choices.map_err(UsageError)?, ..Self::default() })
    }

    /// The choices as `KEY=VALUE`, under the names that a coordinator of any version knows.
    pub fn pairs(&self) -> Vec<String> {
        let pair = |choice: &Choice| format!("{}={}", choice.field, text_of(&choice.value));
        self.choices.iter().map(pair).collect()
    }

    /// Reads the files that are named, and names them by their hashes.
    pub fn attach(mut self, folder: &DataFolder) -> anyhow::Result<(Self, Attachments)> {
        Attachments::of(&mut self.choices, folder).map(|attachments| (self, attachments))
    }

    /// Says whether the stored settings are those of the same run.
    pub fn on(self, occasion: Occasion) -> Self {
        Self { is_for_new_run: occasion == Occasion::NewRun, ..self }
    }

    /// The settings for a run that has these `stored` with it, or for a new one.
    pub fn over(self, stored: Option<&str>) -> anyhow::Result<Settings> {
        let stored: Option<Settings> = stored
            .map(Settings::from_stored)
            .transpose()
            .context("the run's stored settings are unreadable")?;
        let named = self.choices.iter().rfind(|choice| choice.field == "game");
        let named = named.map(|choice| text_of(&choice.value).parse()).transpose()?;
        let game = named.or(stored.as_ref().map(Settings::game)).unwrap_or_default();
        if let Some(run) = stored.as_ref().filter(|run| run.game() != game && !self.may_change_game)
        {
            bail!(UsageError(format!(
                "this folder's run is of {}; for {game} use another --data, or `pawl admin reset game={game}`",
                run.game
            )));
        }
        let base = match (stored.clone().filter(|run| run.game() == game), self.preset) {
            (Some(run), None) => run,
            (Some(Settings { start, book, learner, seed, .. }), Some(preset)) => {
                Settings { start, book, learner, seed, ..preset.settings(game)? }
            }
            (None, preset) => Settings {
                seed: random_u64() >> 32,
                ..preset.unwrap_or(Preset::Default).settings(game)?
            },
        };
        let settings = base.with(self.choices)?;
        settings.check().map_err(UsageError)?;
        if let Some(run) = stored.filter(|_| !self.is_for_new_run)
            && (&run.start, run.seed) != (&settings.start, settings.seed)
        {
            bail!(UsageError(format!(
                "this folder's run began with --start {} --seed {}, which cannot change; leave them \
                 out to go on with it, or start a new run with `pawl admin reset` or another --data",
                run.start, run.seed
            )));
        }
        Ok(settings)
    }
}

/// The plan for `stored` settings with the admin's `changes`.
pub(super) fn revise(stored: &str, changes: &[String], on: Occasion) -> Result<Plan, String> {
    let mut chosen = Chosen::of_pairs(changes).map_err(|wrong| wrong.0)?.on(on);
    chosen.may_change_game = on == Occasion::NewRun;
    if let Some(Choice { field, .. }) = chosen.choices.iter().find(|choice| choice.is_path) {
        return Err(format!(
            "a file for {field} must be sent along, as `pawl admin` does with {field}=FILE"
        ));
    }
    let changes = chosen.choices.iter().map(Choice::to_string).collect();
    let mut plan = chosen.over(Some(stored)).map_err(|why| format!("{why:#}"))?.plan();
    plan.changes = Some(changes);
    Ok(plan)
}

/// Other programs set `PAWL_*` too, as Kubernetes does for a service, so an unknown one is no error.
fn from_variable(name: &str, value: &str) -> Result<Option<Choice>, String> {
    let Some(key) = name.strip_prefix("PAWL_").filter(|_| !value.trim().is_empty()) else {
        return Ok(None);
    };
    if Key::find(key).is_some() {
        return Choice::read(key, value).map(Some);
    }
    if let Some(meant) = Key::nearest(key) {
        warn!(
            "{name} is not a setting; did you mean PAWL_{}?",
            meant.name.replace('.', "_").to_uppercase()
        );
    }
    Ok(None)
}
