//! What follows from the messages about tests, for all who read them.

use pawl_rating::spsa::Parameter;
use pawl_rating::{EloModel, Rule, Sprt};

use crate::v1::{Test, TestKind, TestPlayer, TestSpec, TestSprt, TestState, TunedParameter};

#[doc(hidden)]
impl TestSpec {
    /// No two players play more pairs than this.
    pub const MAX_PAIRS: u32 = 1_000_000;

    /// When each two of its players stop.
    pub fn rule(&self) -> Rule {
        let sprt = |TestSprt { elo0, elo1, alpha, beta, .. }| Sprt { elo0, elo1, alpha, beta };
        let is_normalized = self.sprt.is_some_and(|sprt| sprt.normalized);
        let model = if is_normalized { EloModel::Normalized } else { EloModel::Logistic };
        Rule::up_to(self.max_pairs, self.sprt.map(sprt)).in_model(model)
    }

    /// Who meets whom, by their places among the players.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        let against_later = |first: usize| (first + 1..count).map(move |second| [first, second]);
        match self.kind() {
            TestKind::Tune | TestKind::Datagen => vec![[0, 0]],
            TestKind::RoundRobin => (0..count).flat_map(against_later).collect(),
            _ => against_later(0).collect(),
        }
    }

    /// A tune's parameters, at their values now.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.params.iter().map(Parameter::from).collect()
    }
}

#[doc(hidden)]
impl TestPlayer {
    /// Whether workers build it from a repository.
    pub fn is_from_git(&self) -> bool {
        !self.git_ref.is_empty()
    }

    /// The cores that it needs.
    pub fn threads(&self) -> u32 {
        let option = self.options.iter().find(|(name, _)| name.eq_ignore_ascii_case("Threads"));
        option.and_then(|(_, value)| value.parse().ok()).unwrap_or(1).max(1)
    }

    /// A name for each of `players`. Those that have the same one are told apart by a letter.
    pub fn labels(players: &[Self]) -> Vec<String> {
        let label = |(place, player): (usize, &Self)| {
            let is_shared = players.iter().filter(|other| other.name == player.name).count() > 1;
            match char::from_digit(10 + place as u32, 36) {
                _ if !is_shared => player.name.clone(),
                Some(letter) => format!("{} ({})", player.name, letter.to_ascii_uppercase()),
                None => format!("{} ({})", player.name, place + 1),
            }
        };
        players.iter().enumerate().map(label).collect()
    }
}

#[doc(hidden)]
impl Test {
    /// How much of its data is there, from 0 to 1, if it is data generation.
    pub fn share_generated(&self) -> Option<f64> {
        Some(self.spec.as_ref()?.datagen?.share_done(&self.generated?).min(1.0))
    }

    /// Whether it has not ended.
    pub fn is_open(&self) -> bool {
        matches!(self.state(), TestState::Queued | TestState::Running | TestState::Paused)
    }
}

impl From<&TunedParameter> for Parameter {
    fn from(tuned: &TunedParameter) -> Self {
        let TunedParameter { name, integer, typed, value, min, max, c_end, r_end, .. } =
            tuned.clone();
        Self { name, is_integer: integer, is_typed: typed, value, min, max, c_end, r_end }
    }
}

impl From<Parameter> for TunedParameter {
    fn from(parameter: Parameter) -> Self {
        let Parameter { name, is_integer, is_typed, value, min, max, c_end, r_end } = parameter;
        Self {
            name,
            integer: is_integer,
            typed: is_typed,
            start: value,
            value,
            min,
            max,
            c_end,
            r_end,
        }
    }
}
