//! Every setting that the settings file can hold, with its default and its meaning.

use pawl_games::GameKind;
use pawl_worker::EngineSetting;
use serde::Serialize;
use toml::{Table, Value};

use super::Settings;
use super::keys::KEYS;

const MEANINGS: &str = include_str!("meanings.toml");

#[derive(Serialize)]
pub(crate) struct Entry {
    pub(crate) key: &'static str,
    /// Absent for a setting that is unset or random by default.
    pub(crate) default: Option<Value>,
    /// What it may be, unless its meaning says so.
    pub(crate) values: Option<String>,
    pub(crate) meaning: String,
}

/// A run's settings, with the defaults for `game`, and then those of a machine.
pub(crate) fn catalogue(game: GameKind) -> anyhow::Result<Vec<Entry>> {
    let meanings: Table = MEANINGS.parse()?;
    let mut defaults: Table = Settings::usual(game)?.to_toml().parse()?;
    defaults.remove("seed");
    let of_a_run =
        KEYS.iter().map(|&(key, kind)| (key, at(&defaults, key), Some(kind.to_string())));
    let of_a_machine = machine_defaults().into_iter().map(|(key, default)| (key, default, None));
    let entry = |(key, default, values)| {
        let meaning = at(&meanings, key).and_then(|text| text.try_into().ok()).unwrap_or_default();
        Entry { key, default, values, meaning }
    };
    Ok(of_a_run.chain(of_a_machine).map(entry).collect())
}

fn machine_defaults() -> Vec<(&'static str, Option<Value>)> {
    let lichess = pawl_club::lichess::Settings::default();
    let engine = EngineSetting::new(String::new(), Default::default());
    vec![
        ("lichess.speeds", Some(lichess.speeds.into())),
        ("lichess.variants", Some(lichess.variants.into())),
        ("lichess.modes", Some(lichess.modes.into())),
        ("lichess.opponents", Some(lichess.opponents.into())),
        ("lichess.games", Some((lichess.games as i64).into())),
        ("lichess.ponder", Some(lichess.ponder.into())),
        ("lichess.overhead_ms", Some(lichess.overhead_ms.into())),
        ("engines.NAME.path", None),
        ("engines.NAME.options", None),
        ("engines.NAME.net_option", Some(engine.net_option.into())),
        ("engines.NAME.version", None),
    ]
}

fn at(table: &Table, key: &str) -> Option<Value> {
    match key.split_once('.') {
        Some((section, rest)) => at(table.get(section)?.as_table()?, rest),
        None => table.get(key).cloned(),
    }
}
