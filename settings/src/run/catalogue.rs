//! Every setting that the settings file can hold, with its default and its meaning.

use std::collections::HashMap;
use std::fmt;

use pawl_data::UsageError;
use pawl_games::GameKind;
use schemars::JsonSchema;
use serde::Serialize;
use toml::{Table, Value};

use super::keys::{KEYS, fields_of, flattened, meaning, no_such_setting, schema_of};
use super::preset::Preset;
use crate::engines::EngineSection;
use crate::trainers::TrainerSection;

const LINE_WIDTH: usize = 100;

/// The settings of a run, and then those of a machine. As text it is a settings file in which
/// every setting is commented out, since a value there would override the one stored with a run.
#[derive(Serialize)]
pub struct Catalogue {
    pub(super) settings: Vec<Entry>,
    #[serde(skip)]
    game: GameKind,
}

#[derive(Serialize)]
pub(super) struct Entry {
    pub(super) key: String,
    /// It is absent for a setting that is unset or random by default.
    pub(super) default: Option<Value>,
    /// What it may be, unless its meaning says so.
    pub(super) values: Option<String>,
    pub(super) meaning: String,
    /// A name that it had in a release, and that still works.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) old_name: Option<&'static str>,
}

impl Catalogue {
    /// Lists all settings, with their defaults for `game`.
    pub fn of(game: GameKind) -> anyhow::Result<Self> {
        let defaults = Preset::Default.settings(game)?.to_toml().parse()?;
        let mut defaults: HashMap<_, _> = flattened(defaults).into_iter().collect();
        defaults.remove("seed");
        let of_a_run = KEYS.iter().map(|key| Entry {
            key: key.name.clone(),
            default: defaults.remove(&key.field),
            values: Some(key.kind.to_string()),
            meaning: key.meaning.clone(),
            old_name: key.old_name(),
        });
        let mut settings: Vec<_> = of_a_run.collect();
        settings.extend(machine_section::<pawl_club::lichess::Settings>("lichess")?);
        settings.extend(machine_section::<EngineSection>("engines.NAME")?);
        settings.extend(machine_section::<TrainerSection>("trainers.NAME")?);
        Ok(Self { settings, game })
    }

    /// Keeps the settings whose names contain `filter`, or if none does, those whose meanings do.
    pub fn search(&mut self, filter: &str) -> Result<(), UsageError> {
        let word = filter.trim().to_lowercase();
        let is_in = |text: &str| text.to_lowercase().contains(&word);
        let is_named = |entry: &Entry| is_in(&entry.key) || entry.old_name.is_some_and(is_in);
        if self.settings.iter().any(is_named) {
            self.settings.retain(is_named);
        } else {
            self.settings.retain(|entry| is_in(&entry.meaning));
        }
        if self.settings.is_empty() { Err(UsageError(no_such_setting(filter))) } else { Ok(()) }
    }
}

/// The entries of a section that is about the machine: those without a default, and then the others.
fn machine_section<T: JsonSchema + Serialize + Default>(name: &str) -> anyhow::Result<Vec<Entry>> {
    let schema = schema_of::<T>();
    let defaults = Table::try_from(T::default())?;
    let fields = schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
    let fields =
        fields.filter(|field| !defaults.contains_key(*field)).cloned().chain(fields_of::<T>());
    let entry = |field: String| Entry {
        key: format!("{name}.{field}"),
        default: defaults.get(&field).cloned(),
        values: None,
        meaning: meaning(&schema["properties"][&field]),
        old_name: None,
    };
    Ok(fields.map(entry).collect())
}

/// The text of a run's `stored` settings, with the standard name for each that has been renamed.
pub fn with_standard_names(stored: &str) -> String {
    let start_of_line = |key: &str| format!("\n{} = ", key.rsplit('.').next().unwrap_or(key));
    KEYS.iter().fold(stored.to_owned(), |text, key| {
        text.replace(&start_of_line(&key.field), &start_of_line(&key.name))
    })
}

/// A run's `stored` settings, in which each that has been renamed is under both of its names.
pub fn with_both_names(stored: &str) -> Result<Table, toml::de::Error> {
    let mut table: Table = stored.parse()?;
    for (name, renamed) in with_standard_names(stored).parse::<Table>()? {
        if let (Some(Value::Table(section)), Value::Table(renamed)) =
            (table.get_mut(&name), renamed)
        {
            section.extend(renamed);
        }
    }
    Ok(table)
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.game;
        writeln!(
            f,
            "## Pawl's settings, with their defaults for {game}, as `pawl config` prints them."
        )?;
        writeln!(f, "## Save this as pawl.toml, and take the # off each line that you change.")?;
        let mut last_section = "";
        for Entry { key, default, values, meaning, old_name } in &self.settings {
            let (section, name) = key.rsplit_once('.').unwrap_or(("", key));
            if section != std::mem::replace(&mut last_section, section) {
                let is_pattern = section.ends_with("NAME");
                writeln!(f, "\n{}[{section}]", if is_pattern { "# " } else { "" })?;
            }
            writeln!(f)?;
            let alias = old_name.map(|old| format!(" Its old name, {old}, works too."));
            for line in wrapped(&format!("{meaning}{}", alias.unwrap_or_default())) {
                writeln!(f, "## {line}")?;
            }
            let default = default.as_ref().map_or(String::new(), |default| format!(" {default}"));
            let values = values.as_ref().map_or(String::new(), |values| format!("  # {values}"));
            writeln!(f, "# {name} ={default}{values}")?;
        }
        Ok(())
    }
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
