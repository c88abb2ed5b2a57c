//! The setting `variants`: several values for one setting of a recipe, which a run trains side by side.

use super::choice::Choice;
use super::keys::{Key, no_such_setting};
use super::settings::Settings;
use crate::file::text_of;

/// Each variant plays gates of its own.
const MAX_VARIANTS: usize = 8;
const RECIPES: [&str; 3] = ["texel", "nnue", "mcts"];
/// These say when training is due and on which games, which is the same for all variants.
const OF_THE_SCHEDULE: [&str; 5] =
    ["first_positions", "fresh_positions", "archive_positions", "archive_growth", "archive_share"];

/// Splits `KEY=A,B` into its key and those of its values that are not blank.
pub fn split_variants(text: &str) -> Option<(&str, Vec<&str>)> {
    let (key, values) = text.split_once('=')?;
    let values = values.split(',').map(str::trim).filter(|value| !value.is_empty());
    Some((key.trim(), values.collect()))
}

/// Checks `KEY=A,B`, and writes it as runs store it.
pub(super) fn read(text: &str) -> Result<String, String> {
    let (name, typed) = split_variants(text).unwrap_or((text, Vec::new()));
    let key = Key::find(name).ok_or_else(|| format!("variants: {}", no_such_setting(name)))?;
    let (section, within) = key.name.split_once('.').unwrap_or_default();
    if !RECIPES.contains(&section) || OF_THE_SCHEDULE.contains(&within) {
        return Err(format!(
            "variants differ in how they are trained, which {} does not say",
            key.name
        ));
    }
    let mut values = Vec::new();
    for value in typed.into_iter().take(MAX_VARIANTS + 1) {
        let value = text_of(&Choice::read(&key.name, value)?.value);
        if values.contains(&value) {
            return Err(format!("variants has the value {value} twice"));
        }
        values.push(value);
    }
    if !(2..=MAX_VARIANTS).contains(&values.len()) {
        return Err(format!("variants takes from 2 to {MAX_VARIANTS} values, separated by commas"));
    }
    Ok(format!("{}={}", key.name, values.join(",")))
}

impl Settings {
    /// Each variant as `KEY=VALUE`, and the settings that it is trained with.
    pub(super) fn variants(&self) -> Result<Vec<(String, Self)>, String> {
        let Some((key, values)) = split_variants(&self.variants) else { return Ok(Vec::new()) };
        let variant = |value: &str| {
            let plain = Self { variants: Self::default().variants, ..self.clone() };
            let changed = plain.with(vec![Choice::read(key, value)?]);
            Ok((format!("{key}={value}"), changed.map_err(|why| why.to_string())?))
        };
        values.into_iter().map(variant).collect()
    }
}
