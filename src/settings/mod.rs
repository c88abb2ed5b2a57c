//! A run's settings. `sources` collects what the user chose, and `keys` checks each choice.

mod keys;
mod sources;
#[cfg(test)]
mod tests;

use pawl_alphabeta::Net;
use pawl_coordinator::Plan;
use pawl_coordinator::policy::{Learner, Policy};
use pawl_trainer::{NnueRecipe, TexelRecipe};
use serde::{Deserialize, Serialize};
pub(crate) use sources::{Chosen, SettingFlags, revise};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) start: Start,
    learner: LearnerChoice,
    pub(crate) seed: u64,
    #[serde(flatten)]
    pub(crate) policy: Policy,
    texel: TexelRecipe,
    nnue: NnueRecipe,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Start {
    /// Only the rules
    #[default]
    Zero,
    /// Classical weights that were written by hand
    Classical,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum LearnerChoice {
    /// Texel tuning until there are enough positions, then an NNUE
    #[default]
    Auto,
    /// Classical weights only
    Texel,
    /// An NNUE only
    Nnue,
}

impl Start {
    pub(crate) fn net(self) -> Net {
        match self {
            Self::Zero => Net::zero(),
            Self::Classical => Net::classical(),
        }
    }
}

impl Settings {
    pub(crate) fn plan(&self) -> Plan {
        Plan {
            settings: self.to_toml(),
            policy: self.policy.clone(),
            learners: self.learners(),
            seed: self.seed,
            start: self.start.net().to_bytes(),
        }
    }

    pub(crate) fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are plain data")
    }

    /// The learners in the order in which they take over.
    pub(crate) fn learners(&self) -> Vec<Learner> {
        let texel =
            learner("texel", self.texel.first_positions, self.texel.fresh_positions, &self.texel);
        let nnue =
            learner("nnue", self.nnue.first_positions, self.nnue.fresh_positions, &self.nnue);
        match self.learner {
            LearnerChoice::Auto => vec![texel, nnue],
            LearnerChoice::Texel => vec![texel],
            LearnerChoice::Nnue => vec![nnue],
        }
    }

    /// Checks what the range of a single key cannot say.
    fn check(&self) -> Result<(), String> {
        let gates = &self.policy.gates;
        let blends = [
            ("texel", self.texel.result_weight, self.texel.outlook_weight),
            ("nnue", self.nnue.result_weight, self.nnue.outlook_weight),
        ];
        let is_over_one = |(_, result, outlook): &(&str, f32, f32)| result + outlook > 1.0;
        if gates.elo0 >= gates.elo1 {
            Err(format!("gates.elo0 ({}) must be below gates.elo1 ({})", gates.elo0, gates.elo1))
        } else if gates.min_pairs > gates.max_pairs {
            Err(format!(
                "gates.min_pairs ({}) must not exceed gates.max_pairs ({})",
                gates.min_pairs, gates.max_pairs
            ))
        } else if let Some((learner, result, outlook)) = blends.into_iter().find(is_over_one) {
            Err(format!(
                "{learner}.result_weight ({result}) and {learner}.outlook_weight ({outlook}) must not \
                 add up to more than 1"
            ))
        } else if !self.nnue.width.is_multiple_of(32) {
            Err(format!("nnue.width ({}) must be a multiple of 32", self.nnue.width))
        } else {
            Ok(())
        }
    }
}

fn learner(
    name: &str,
    first_positions: u64,
    fresh_positions: u64,
    recipe: &impl Serialize,
) -> Learner {
    let recipe = serde_json::to_string(recipe).expect("a recipe is plain data");
    Learner { name: name.to_owned(), first_positions, fresh_positions, recipe }
}
