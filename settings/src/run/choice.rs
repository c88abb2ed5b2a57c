//! One value for one setting, read as people type it.

use std::fmt;

use pawl_arena::{PlayerName, TimeControl, check_reference, engine_name};
use pawl_coordinator::policy::NONE;
use pawl_nnue::KingBuckets;
use pawl_numbers::read_count;
use pawl_proto::FileId;
use toml::{Table, Value};

use super::keys::{KEYS, Key, Kind, flattened, no_such_setting};
use super::settings::Settings;
use super::variants;
use crate::file::text_of;

/// A value that its setting may have.
#[derive(Debug, Clone)]
pub(super) struct Choice {
    /// What runs store the setting as.
    pub(super) field: &'static str,
    pub(super) value: Value,
    /// Whether the value is a path, whose file has yet to be read.
    pub(super) is_path: bool,
}

impl Choice {
    pub(super) fn read(name: &str, text: &str) -> Result<Self, String> {
        let key = Key::find(name).ok_or_else(|| no_such_setting(name))?;
        let typed = text.trim().trim_matches(['"', '\'']);
        let text = typed.to_ascii_lowercase();
        let value = match &key.kind {
            Kind::File(words) if words.contains(&text) || text.parse::<FileId>().is_ok() => {
                Some(text.clone().into())
            }
            Kind::File(_) if !text.is_empty() => {
                return Ok(Self { field: &key.field, value: typed.into(), is_path: true });
            }
            Kind::File(_) => None,
            Kind::TimeControl | Kind::Variants if text == NONE => Some(NONE.into()),
            Kind::Variants if text.contains('=') => Some(variants::read(&text)?.into()),
            Kind::Variants => None,
            Kind::EngineOrGit if let Ok(PlayerName::Git { engine, reference }) = typed.parse() => {
                check_reference(&reference).map_err(|why| format!("{}: {why}", key.name))?;
                engine_name(&engine).ok().map(|name| format!("git:{name}@{reference}").into())
            }
            Kind::Engine | Kind::EngineOrGit | Kind::Trainer => {
                engine_name(&text).ok().map(Value::from)
            }
            Kind::TimeControl => text.parse::<TimeControl>().ok().map(|tc| tc.to_string().into()),
            Kind::Switch => match text.as_str() {
                "true" | "yes" | "on" | "1" => Some(true.into()),
                "false" | "no" | "off" | "0" => Some(false.into()),
                _ => None,
            },
            Kind::KingBuckets => {
                let buckets: KingBuckets = text.parse().map_err(|why| format!("nnue.{why}"))?;
                Value::try_from(buckets).ok()
            }
            Kind::Word(words) => words.contains(&text).then(|| text.clone().into()),
            &Kind::Count(least, most) => {
                read_count(&text).filter(|n| (least..=most).contains(n)).map(Value::from)
            }
            &Kind::Number(least, most) => {
                text.parse().ok().filter(|n| (least..=most).contains(n)).map(Value::Float)
            }
        };
        let value =
            value.ok_or_else(|| format!("{} is {}, not {text:.60?}", key.name, key.kind))?;
        Ok(Self { field: &key.field, value, is_path: false })
    }

    /// Reads `KEY=VALUE`.
    pub(super) fn of_pair(pair: &str) -> Result<Self, String> {
        let wrong = || format!("a setting is given as KEY=VALUE, not {pair:.60?}");
        let (name, value) = pair.split_once('=').ok_or_else(wrong)?;
        Self::read(name, value)
    }

    /// Reads all of a file. It may not give a setting under two of its names.
    pub(super) fn of_table(table: Table) -> Result<Vec<Self>, String> {
        let mut choices: Vec<(String, Self)> = Vec::new();
        for (name, value) in flattened(table) {
            let choice = Self::read(&name, &text_of(&value))?;
            let contradicts = |(_, other): &&(_, Self)| {
                other.field == choice.field && other.value != choice.value
            };
            if let Some((other, _)) = choices.iter().find(contradicts) {
                return Err(format!("{other} and {name} are the same setting; keep only one"));
            }
            choices.push((name, choice));
        }
        Ok(choices.into_iter().map(|(_, choice)| choice).collect())
    }
}

/// Writes `KEY=VALUE`, under the name that users call the setting by.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = Key::find(self.field).map_or(self.field, |key| &key.name);
        match &self.value {
            // TOML would write 20 as 20.0.
            Value::Float(number) => write!(f, "{name}={number}"),
            value => write!(f, "{name}={}", text_of(value)),
        }
    }
}

impl Settings {
    pub(super) fn with(self, choices: Vec<Choice>) -> anyhow::Result<Self> {
        let mut table = Table::try_from(self)?;
        for Choice { field, value, .. } in choices {
            match field.split_once('.') {
                Some((section, name)) => table[section][name] = value,
                None => table[field] = value,
            }
        }
        Ok(table.try_into()?)
    }

    /// Reads the settings that a run has stored. A run keeps its recipe when Pawl is upgraded, so a
    /// setting that is newer than the run takes the value that changes nothing, and not its default.
    pub fn from_stored(text: &str) -> Result<Self, toml::de::Error> {
        let mut stored: Table = text.parse()?;
        for key in KEYS.iter() {
            if let Some(value) = &key.in_older_runs
                && let Some((section, name)) = key.field.split_once('.')
                && let Some(Value::Table(section)) = stored.get_mut(section)
            {
                section.entry(name).or_insert_with(|| value.clone());
            }
        }
        stored.try_into()
    }
}
