//! A run's settings with their declarations, from which the dashboard builds its form.

use std::collections::HashMap;

use pawl_coordinator::policy::NONE;
use pawl_proto::outside_net;
use pawl_proto::v1::Declaration;
use toml::Value;

use super::choice::Choice;
use super::keys::{KEYS, Key, Kind, flattened};
use super::preset::Preset;
use super::settings::Settings;

/// Each setting's text, by the name that runs store it under.
type Values = HashMap<String, String>;

/// Describes the `stored` settings of a run. There is nothing to say of any that cannot be read.
pub(super) fn declare(stored: &str) -> Vec<Declaration> {
    let Ok(settings) = Settings::from_stored(stored) else { return Vec::new() };
    let values = values_of(&settings);
    let mut defaults =
        Preset::Default.settings(settings.game()).as_ref().map(values_of).unwrap_or_default();
    defaults.remove("seed");
    let declaration = |key: &Key| Declaration {
        key: key.name.clone(),
        section_meaning: key.section_meaning.clone(),
        meaning: key.meaning.clone(),
        value: values.get(&key.field).cloned().unwrap_or_default(),
        default_value: defaults.get(&key.field).cloned(),
        values: key.kind.to_string(),
        choices: choices(key, &settings),
        applies: key.needs.iter().all(|need| is_met(need, &settings, &values)),
        fixed: key.is_fixed,
    };
    KEYS.iter().map(declaration).collect()
}

fn values_of(settings: &Settings) -> Values {
    let text = |value| match value {
        Value::String(text) => text,
        // A 32-bit setting has noise from its eighth digit on.
        Value::Float(number) if f64::from(number as f32) == number => (number as f32).to_string(),
        Value::Float(number) => number.to_string(),
        other => other.to_string(),
    };
    let table = settings.to_toml().parse().expect("it was just written");
    flattened(table).into_iter().map(|(field, value)| (field, text(value))).collect()
}

/// The words that `key` may be, without any that the other settings rule out.
fn choices(key: &Key, settings: &Settings) -> Vec<String> {
    let is_possible = |word: &&String| {
        let choice = Choice::read(&key.name, word).ok();
        let changed = choice.and_then(|choice| settings.clone().with(vec![choice]).ok());
        changed.is_some_and(|changed| changed.check().is_ok())
    };
    match &key.kind {
        Kind::Word(words) => words.iter().filter(is_possible).cloned().collect(),
        Kind::Switch => vec!["true".into(), "false".into()],
        _ => Vec::new(),
    }
}

/// A `need` is `training`, a game, a learner, or a setting that must not be `none`.
fn is_met(need: &str, settings: &Settings, values: &Values) -> bool {
    let learners = settings.learners();
    // An outside trainer goes by the NNUE's schedule.
    let is_named = |name: &str| name == need || name == outside_net::KIND && need == "nnue";
    match values.get(need) {
        Some(value) => value != NONE,
        None if need == "training" => !learners.is_empty(),
        None => need == settings.game || learners.iter().any(|learner| is_named(&learner.name)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(stored: &str, key: &str) -> Declaration {
        declare(stored).into_iter().find(|declaration| declaration.key == key).unwrap()
    }

    #[test]
    fn a_setting_applies_only_with_its_game_its_learner_and_the_setting_that_it_refines() {
        for (stored, key, applies) in [
            ("", "nnue.width", true),
            ("", "mcts.width", false),
            ("learner = 'nnue'", "texel.pull", false),
            ("game = 'janggi'", "mcts.width", true),
            ("game = 'janggi'", "book", false),
            ("learner = 'none'", "gates.elo1", false),
            ("learner = 'none'", "jobs.seconds", true),
            ("", "outside.anchor_elo", false),
            ("outside.anchor = 'sf'", "outside.anchor_elo", true),
        ] {
            assert_eq!(declared(stored, key).applies, applies, "{key} with {stored}");
        }
    }

    #[test]
    fn a_declaration_has_the_standard_name_plain_numbers_and_the_choices_of_its_game() {
        let weight = declared("nnue.result_weight = 0.1", "nnue.wdl_weight");
        assert_eq!((&*weight.value, weight.default_value.as_deref()), ("0.1", Some("0.05")));
        assert_eq!(declared("game = 'janggi'", "learner").choices, ["auto", "mcts", "none"]);
        let fixed = declare("").into_iter().filter(|it| it.fixed).map(|it| it.key);
        assert_eq!(fixed.collect::<Vec<_>>(), ["game", "start", "seed"]);
    }
}
