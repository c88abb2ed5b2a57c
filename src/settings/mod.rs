//! A run's settings. `sources` collects what the user chose, `keys` checks each choice,
//! `attachments` reads the files that some name, and `catalogue` describes them all.

mod attachments;
mod catalogue;
mod keys;
mod preset;
mod sources;
#[cfg(test)]
mod tests;

pub(crate) use attachments::shape_of;
pub(crate) use catalogue::{Entry, catalogue};
pub(crate) use keys::{no_such_setting, positions};
use pawl_alphabeta::{Net, NetKind};
use pawl_coordinator::policy::{Learner, NONE, Policy};
use pawl_coordinator::{Origin, Plan};
use pawl_games::GameKind;
use pawl_mcts::net::Network;
use pawl_nnue::Shape;
use pawl_trainer::{MctsRecipe, NnueRecipe, TexelRecipe};
use serde::{Deserialize, Serialize};
pub(crate) use sources::{Chosen, SettingFlags, revise};
use toml::{Table, Value};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    game: String,
    /// A word, or the hash of a file that the run keeps. So is the book.
    start: String,
    book: String,
    learner: LearnerChoice,
    pub(crate) seed: u64,
    #[serde(flatten)]
    pub(crate) policy: Policy,
    pub(crate) texel: TexelRecipe,
    pub(crate) nnue: NnueRecipe,
    pub(crate) mcts: MctsRecipe,
}

impl Default for Settings {
    fn default() -> Self {
        let (learner, seed, policy, texel, nnue, mcts) = Default::default();
        let (game, start, book) = (GameKind::Chess.to_string(), "zero".into(), NONE.into());
        Self { game, start, book, learner, seed, policy, texel, nnue, mcts }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum LearnerChoice {
    /// In chess, Texel tuning until there are enough positions, then an NNUE; in Janggi, mcts
    #[default]
    Auto,
    /// Classical weights only
    Texel,
    /// An NNUE only
    Nnue,
    /// A policy and value net for tree search, which plays Janggi
    Mcts,
}

impl Settings {
    pub(crate) fn usual(game: GameKind) -> anyhow::Result<Self> {
        preset::Preset::Default.settings(game)
    }

    /// Reads the settings that a run has stored. A run keeps its recipe when Pawl is upgraded, so a
    /// setting that is newer than the run takes the value that changes nothing, and not its default.
    fn from_stored(text: &str) -> Result<Self, toml::de::Error> {
        let mut stored: Table = text.parse()?;
        for (name, unchanged) in include_str!("unchanged.toml").parse::<Table>()? {
            if let (Some(Value::Table(section)), Value::Table(unchanged)) =
                (stored.get_mut(&name), unchanged)
            {
                *section = unchanged.into_iter().chain(std::mem::take(section)).collect();
            }
        }
        stored.try_into()
    }

    pub(crate) fn game(&self) -> GameKind {
        self.game.parse().unwrap_or_default()
    }

    pub(crate) fn plan(&self) -> Plan {
        let mut plan = Plan::new(self.game(), self.origin(), self.learners());
        plan.settings = self.to_toml();
        plan.policy = self.policy.clone();
        plan.seed = self.seed;
        plan.book = (self.book != NONE).then(|| self.book.clone());
        plan.outside_kind = NetKind::Nnue.to_string();
        plan
    }

    fn origin(&self) -> Origin {
        match self.start.as_str() {
            "zero" if self.game() == GameKind::Janggi => {
                let shape = self.mcts.shape().expect("the settings have been checked");
                Origin::Bytes(Network::random(shape, self.seed).to_bytes())
            }
            "zero" => Origin::Bytes(Net::zero().to_bytes()),
            "classical" => Origin::Bytes(Net::classical().to_bytes()),
            "builtin" => Origin::Bytes(Net::builtin().to_bytes()),
            id => Origin::File(id.to_owned()),
        }
    }

    pub(crate) fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are plain data")
    }

    /// The learners in the order in which they take over.
    pub(crate) fn learners(&self) -> Vec<Learner> {
        let texel =
            learner("texel", self.texel.first_positions, self.texel.fresh_positions, &self.texel);
        let mut nnue =
            learner("nnue", self.nnue.first_positions, self.nnue.fresh_positions, &self.nnue);
        nnue.rehearsal_positions = self.nnue.rehearsal_positions;
        nnue.rehearsal_growth = self.nnue.rehearsal_growth;
        nnue.archive_share = self.nnue.archive_share;
        // An outside engine is built for one shape.
        if !self.nnue.grow && self.policy.outside.engine == NONE {
            let describe = |(positions, shape): (u64, Shape)| (positions, shape.to_string());
            nnue.larger_nets = self.nnue.larger_shapes().into_iter().map(describe).collect();
        }
        let mcts = learner(
            Network::KIND,
            self.mcts.first_positions,
            self.mcts.fresh_positions,
            &self.mcts,
        );
        match self.learner {
            LearnerChoice::Auto if self.game() == GameKind::Janggi => vec![mcts],
            LearnerChoice::Mcts => vec![mcts],
            LearnerChoice::Auto => vec![texel, nnue],
            LearnerChoice::Texel => vec![texel],
            LearnerChoice::Nnue => vec![nnue],
        }
    }

    /// Checks what the range of a single key cannot say.
    fn check(&self) -> Result<(), String> {
        let gates = &self.policy.gates;
        if gates.elo0 >= gates.elo1 {
            Err(format!("gates.elo0 ({}) must be below gates.elo1 ({})", gates.elo0, gates.elo1))
        } else if gates.min_pairs > gates.max_pairs {
            Err(format!(
                "gates.min_pairs ({}) must not exceed gates.max_pairs ({})",
                gates.min_pairs, gates.max_pairs
            ))
        } else if self.policy.outside.engine != NONE && self.learner == LearnerChoice::Texel {
            Err("outside.engine can be handed only an NNUE, so the learner must not be texel"
                .into())
        } else if self.policy.outside.engine != NONE && self.nnue.grow {
            Err("outside.engine is built for one shape of net, so nnue.grow must be false".into())
        } else if !self.nnue.width.is_multiple_of(32) {
            Err(format!("nnue.width ({}) must be a multiple of 32", self.nnue.width))
        } else if let Err(why) = self.nnue.shape() {
            Err(format!("the settings under nnue do not make a net: {why}"))
        } else if self.mcts.shape().is_err() {
            Err(format!("mcts.width ({}) must be a multiple of 16", self.mcts.width))
        } else {
            self.check_game()
        }
    }

    fn check_game(&self) -> Result<(), String> {
        let outside = &self.policy.outside;
        let only_for_chess = [
            ("that learner", matches!(self.learner, LearnerChoice::Texel | LearnerChoice::Nnue)),
            ("that start", ["classical", "builtin"].contains(&self.start.as_str())),
            ("a book", self.book != NONE),
            ("an outside engine", outside.engine != NONE || outside.anchor != NONE),
        ];
        match (self.game(), only_for_chess.iter().find(|(_, is_chosen)| *is_chosen)) {
            (GameKind::Chess, _) if self.learner == LearnerChoice::Mcts => {
                Err("the learner mcts is for Janggi; add --game janggi".into())
            }
            (GameKind::Janggi, Some((what, _))) => {
                Err(format!("{what} is for chess, and the game is janggi"))
            }
            _ => Ok(()),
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
    Learner::new(name, first_positions, fresh_positions, recipe)
}
