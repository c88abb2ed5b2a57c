//! Where settings come from. Each of these overrides those before it: the defaults, those stored
//! with the run, `--preset`, the settings file, `PAWL_*`, and `--set` and flags.

use anyhow::{Context, bail};
use pawl_coordinator::{Occasion, Plan};
use pawl_games::GameKind;
use pawl_proto::{DataFolder, random_u64};
use toml::{Table, Value};
use tracing::{info, warn};

use super::attachments::Attachments;
use super::keys::{self, Choice};
use super::preset::Preset;
use super::{LearnerChoice, Settings};
use crate::exit::WrongCall;
use crate::settings_file::{ConfigFlag, ENGINES, LICHESS, text_of};

#[derive(clap::Args, Default)]
pub(crate) struct SettingFlags {
    /// The game to learn: chess or janggi [default: chess]
    #[arg(long)]
    pub(super) game: Option<GameKind>,
    /// Generation 0: zero (only the rules), classical, builtin or a net file [default: zero]
    #[arg(long, value_name = "NET")]
    pub(super) start: Option<String>,
    /// Openings in EPD or PGN, of which the run keeps a copy; or none [default: random ones]
    #[arg(long, value_name = "FILE")]
    pub(super) book: Option<String>,
    /// What is trained; on a resumed run this switches it [default: auto]
    #[arg(long)]
    pub(super) learner: Option<LearnerChoice>,
    /// A whole set of settings
    #[arg(long)]
    pub(super) preset: Option<Preset>,
    /// Fixes the openings and the order of training [default: random]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    #[command(flatten)]
    pub(crate) config: ConfigFlag,
    /// One setting, such as selfplay.nodes=2000; `pawl config` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) set: Vec<String>,
}

/// What was chosen for this start, in order.
#[derive(Default)]
pub(crate) struct Chosen {
    /// The stored settings are another run's, so none of them is fixed.
    is_for_new_run: bool,
    /// Nor do that run's games carry over.
    may_change_game: bool,
    preset: Option<Preset>,
    choices: Vec<Choice>,
}

impl SettingFlags {
    /// Reads every source but the run, so that a mistake is found before its folder is touched.
    pub(crate) fn read(&self, folder: &DataFolder) -> anyhow::Result<(Chosen, Attachments)> {
        let variables = std::env::vars_os().map(|(name, value)| {
            (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
        });
        self.read_with(variables)?.attach(folder)
    }

    pub(super) fn read_with(
        &self,
        variables: impl Iterator<Item = (String, String)>,
    ) -> anyhow::Result<Chosen> {
        let mut choices = Vec::new();
        if let Some((path, mut table)) = self.config.read()? {
            table.retain(|section, _| ![ENGINES, LICHESS].contains(&section));
            choices.extend(
                from_toml(table).map_err(|why| WrongCall(format!("{}: {why}", path.display())))?,
            );
            info!("Read settings from {}", path.display());
        }
        for (name, value) in variables {
            choices.extend(
                from_variable(&name, &value).map_err(|why| WrongCall(format!("{name}: {why}")))?,
            );
        }
        choices.extend(self.flag_choices().map_err(WrongCall)?);
        Ok(Chosen { preset: self.preset, choices, ..Chosen::default() })
    }

    fn flag_choices(&self) -> Result<Vec<Choice>, String> {
        let set = self.set.iter().map(|pair| from_pair(pair));
        let flags = [
            ("game", self.game.map(|game| game.to_string())),
            ("start", self.start.clone()),
            ("book", self.book.clone()),
            ("learner", self.learner.map(|learner| format!("{learner:?}"))),
            ("seed", self.seed.map(|seed| seed.to_string())),
        ];
        set.chain(flags.into_iter().filter_map(|(key, text)| Some(Choice::read(key, &text?))))
            .collect()
    }
}

impl Chosen {
    /// Each of `changes` is `KEY=VALUE`.
    pub(crate) fn of_pairs(changes: &[String]) -> Result<Self, String> {
        let choices = changes.iter().map(|pair| from_pair(pair)).collect::<Result<_, _>>()?;
        Ok(Self { choices, ..Self::default() })
    }

    pub(crate) fn pairs(&self) -> Vec<String> {
        self.choices
            .iter()
            .map(|Choice { key, value, .. }| format!("{key}={}", text_of(value)))
            .collect()
    }

    /// Reads the files that are named, and names them by their hashes.
    pub(crate) fn attach(mut self, folder: &DataFolder) -> anyhow::Result<(Self, Attachments)> {
        Attachments::of(&mut self.choices, folder).map(|attachments| (self, attachments))
    }

    pub(crate) fn on(self, occasion: Occasion) -> Self {
        Self { is_for_new_run: occasion == Occasion::NewRun, ..self }
    }

    /// The settings for a run that has these `stored` with it, or for a new one.
    pub(crate) fn over(self, stored: Option<&str>) -> anyhow::Result<Settings> {
        let stored: Option<Settings> = stored
            .map(Settings::from_stored)
            .transpose()
            .context("the run's stored settings are unreadable")?;
        let named = self.choices.iter().rfind(|choice| choice.key == "game");
        let named = named.map(|choice| text_of(&choice.value).parse()).transpose()?;
        let game = named.or(stored.as_ref().map(Settings::game)).unwrap_or_default();
        if let Some(run) = stored.as_ref().filter(|run| run.game() != game && !self.may_change_game)
        {
            bail!(WrongCall(format!(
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
        let settings = changed(base, self.choices)?;
        settings.check().map_err(WrongCall)?;
        if let Some(run) = stored.filter(|_| !self.is_for_new_run)
            && (&run.start, run.seed) != (&settings.start, settings.seed)
        {
            bail!(WrongCall(format!(
                "this folder's run began with --start {} --seed {}, which cannot change; leave them \
                 out to go on with it, or start a new run with `pawl admin reset` or another --data",
                run.start, run.seed
            )));
        }
        Ok(settings)
    }
}

/// The plan for `stored` settings with the admin's `changes`.
pub(crate) fn revise(stored: &str, changes: &[String], on: Occasion) -> Result<Plan, String> {
    let chosen =
        Chosen { may_change_game: on == Occasion::NewRun, ..Chosen::of_pairs(changes)?.on(on) };
    if let Some(Choice { key, .. }) = chosen.choices.iter().find(|choice| choice.is_path) {
        return Err(format!(
            "a file for {key} must be sent along, as `pawl admin` does with {key}=FILE"
        ));
    }
    chosen.over(Some(stored)).map(|settings| settings.plan()).map_err(|why| format!("{why:#}"))
}

pub(super) fn changed(base: Settings, choices: Vec<Choice>) -> anyhow::Result<Settings> {
    let mut table = Table::try_from(base)?;
    for Choice { key, value, .. } in choices {
        match key.split_once('.') {
            Some((section, name)) => table[section][name] = value,
            None => table[key] = value,
        }
    }
    Ok(table.try_into()?)
}

fn from_pair(pair: &str) -> Result<Choice, String> {
    let (name, value) =
        pair.split_once('=').ok_or(format!("a setting is given as KEY=VALUE, not {pair:.60?}"))?;
    Choice::read(name, value)
}

pub(super) fn from_toml(table: Table) -> Result<Vec<Choice>, String> {
    fn collect(name: &str, value: &Value, choices: &mut Vec<Choice>) -> Result<(), String> {
        match value {
            Value::Table(table) => table.iter().try_for_each(|(inner, value)| {
                collect(format!("{name}.{inner}").trim_start_matches('.'), value, choices)
            }),
            _ => Choice::read(name, &text_of(value)).map(|choice| choices.push(choice)),
        }
    }
    let mut choices = Vec::new();
    collect("", &Value::Table(table), &mut choices).map(|()| choices)
}

/// Other programs set `PAWL_*` too, as Kubernetes does for a service, so an unknown one is no error.
fn from_variable(name: &str, value: &str) -> Result<Option<Choice>, String> {
    let Some(key) = name.strip_prefix("PAWL_").filter(|_| !value.trim().is_empty()) else {
        return Ok(None);
    };
    if keys::find(key).is_some() {
        return Choice::read(key, value).map(Some);
    }
    if let Some(meant) = keys::nearest(key) {
        warn!(
            "{name} is not a setting; did you mean PAWL_{}?",
            meant.replace('.', "_").to_uppercase()
        );
    }
    Ok(None)
}
