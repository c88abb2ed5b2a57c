//! All the settings of a run, and the plan that they give its coordinator.

use pawl_alphabeta::{Net, NetKind};
use pawl_arena::{AnyNet, PlayerName};
use pawl_coordinator::policy::{Learner, NONE, Policy};
use pawl_coordinator::{Origin, Plan};
use pawl_games::GameKind;
use pawl_mcts::net::Network;
use pawl_nnue::Shape;
use pawl_proto::outside_net;
use pawl_trainer::{MctsRecipe, NnueRecipe, TexelRecipe};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use toml::Table;

use super::keys::{KEYS, flattened};

/// The settings of a run. One that names a file holds the hash of the run's copy of it.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// The game that the run plays; also --game. It is fixed once the run has begun.
    #[default("chess")]
    #[schemars(extend("enum" = ["chess", "janggi"], "fixed" = true))]
    pub(super) game: String,
    /// Generation 0: only the rules, classical weights, a net that ships with Pawl (builtin or
    /// builtin-large), or a net of yours. It is fixed once the run has begun.
    #[default("zero")]
    #[schemars(extend("format" = "file", "examples" = ["zero", "classical", "builtin"], "fixed" = true))]
    pub(super) start: String,
    /// The opening book: none for random openings, or a file of positions or games. Changing it restarts the
    /// open matches.
    #[default(NONE.into())]
    #[schemars(extend("format" = "file", "examples" = [NONE], "needs" = "chess"))]
    pub(super) book: String,
    /// What is trained. In chess, auto fits Texel weights until nnue.first_positions, then an NNUE,
    /// which must beat the Texel champion. With none, the workers play only tests. Changing it keeps
    /// the history.
    #[schemars(with = "String", extend("enum" = ["auto", "texel", "nnue", "mcts", "none"]))]
    pub(super) learner: LearnerChoice,
    /// Values for one setting of a recipe. Each training is done once for each, and the gates choose
    /// among the candidates.
    #[default(NONE.into())]
    #[schemars(extend("format" = "variants", "needs" = "training"))]
    pub(super) variants: String,
    /// Fixes the openings and the order of training. It is random unless it is set, and fixed once
    /// the run has begun.
    #[schemars(range(min = 0, max = i64::MAX), extend("fixed" = true))]
    pub seed: u64,
    /// The sections that the coordinator decides by.
    #[serde(flatten)]
    pub policy: Policy,
    /// How classical weights are fitted.
    #[schemars(extend("needs" = "texel"))]
    pub texel: TexelRecipe,
    /// How an NNUE is trained.
    #[schemars(extend("needs" = "nnue"))]
    pub nnue: NnueRecipe,
    /// How a policy and value net is trained.
    #[schemars(extend("needs" = "mcts"))]
    pub mcts: MctsRecipe,
}

/// What a run trains.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LearnerChoice {
    /// In chess, Texel tuning until there are enough positions, then an NNUE; in Janggi, mcts
    #[default]
    Auto,
    /// Classical weights only
    Texel,
    /// An NNUE only
    Nnue,
    /// A policy and value net for tree search, which plays Janggi
    Mcts,
    /// No training and no self-play: the workers play only tests
    None,
}

impl Settings {
    pub(super) fn game(&self) -> GameKind {
        self.game.parse().unwrap_or_default()
    }

    pub(super) fn plan(&self) -> Plan {
        let mut plan = Plan::new(self.game(), self.origin(), self.learners_with_variants());
        plan.settings = self.to_toml();
        plan.policy = self.policy.clone();
        plan.seed = self.seed;
        plan.book = (self.book != NONE).then(|| self.book.clone());
        plan.outside_kind = NetKind::Nnue.to_string();
        plan
    }

    fn origin(&self) -> Origin {
        let net = match (self.start.as_str(), self.game()) {
            ("zero", GameKind::Chess) => Some(AnyNet::Chess(Net::zero())),
            ("zero", GameKind::Janggi) => {
                let shape = self.mcts.shape().expect("the settings have been checked");
                Some(AnyNet::Janggi(Network::random(shape, self.seed)))
            }
            ("builtin", game) => PlayerName::builtin_for(game).shipped_net(),
            ("classical", _) => PlayerName::Classical.shipped_net(),
            _ => None,
        };
        net.map_or_else(|| Origin::File(self.start.clone()), |net| Origin::Bytes(net.to_bytes()))
    }

    pub(super) fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are plain data")
    }

    fn learners_with_variants(&self) -> Vec<Learner> {
        let mut learners = self.learners();
        learners.iter_mut().for_each(|learner| learner.needs = self.needs_of(&learner.name));
        for (name, variant) in self.variants().expect("the settings have been checked") {
            for (learner, changed) in learners.iter_mut().zip(variant.learners()) {
                if name.split('.').next() == Some(&learner.name) {
                    learner.variants.push((name.clone(), changed.recipe));
                    learner.needs.extend(variant.needs_of(&learner.name));
                }
            }
        }
        learners
    }

    /// The settings of a learner's recipe that a trainer would get wrong by ignoring them.
    fn needs_of(&self, learner: &str) -> Vec<String> {
        let values = |settings: &Self| {
            flattened(Table::try_from(settings).expect("settings are plain data"))
        };
        let defaults = values(&Self::default());
        let is_needed = |(field, value): &(String, toml::Value)| {
            let key = KEYS.iter().find(|key| key.field == *field && key.is_declared);
            key.is_some_and(|key| match &key.in_older_runs {
                Some(older) => older != value,
                None => !defaults.contains(&(field.clone(), value.clone())),
            })
        };
        let needed = values(self).into_iter().filter(is_needed).map(|(field, _)| field);
        needed.filter(|field| field.split('.').next() == Some(learner)).collect()
    }

    /// The learners in the order in which they take over.
    pub(super) fn learners(&self) -> Vec<Learner> {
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
        let mut mcts = learner(
            Network::KIND,
            self.mcts.first_positions,
            self.mcts.fresh_positions,
            &self.mcts,
        );
        mcts.growth_positions = self.mcts.settle_positions;
        // Positions beyond the window would never be learnt from.
        mcts.max_fresh_positions = self.mcts.window as u64;
        match self.learner {
            LearnerChoice::Auto | LearnerChoice::Nnue if self.policy.outside.trainer != NONE => {
                nnue.name = outside_net::KIND.into();
                vec![nnue]
            }
            LearnerChoice::Auto if self.game() == GameKind::Janggi => vec![mcts],
            LearnerChoice::Mcts => vec![mcts],
            LearnerChoice::Auto => vec![texel, nnue],
            LearnerChoice::Texel => vec![texel],
            LearnerChoice::Nnue => vec![nnue],
            LearnerChoice::None => Vec::new(),
        }
    }

    /// Checks what the range of a single key cannot say.
    pub(super) fn check(&self) -> Result<(), String> {
        let gates = &self.policy.gates;
        if gates.elo0 >= gates.elo1 {
            Err(format!("gates.elo0 ({}) must be below gates.elo1 ({})", gates.elo0, gates.elo1))
        } else if gates.min_pairs > gates.max_pairs {
            Err(format!(
                "gates.min_pairs ({}) must not exceed gates.max_pairs ({})",
                gates.min_pairs, gates.max_pairs
            ))
        } else if self.policy.outside.engine != NONE && self.learner == LearnerChoice::Texel {
            Err("outside.engine can load only an NNUE, so the learner must not be texel".into())
        } else if self.policy.outside.engine != NONE && self.nnue.grow {
            Err("outside.engine is built for one shape of net, so nnue.grow must be false".into())
        } else if self.policy.outside.trainer != NONE && self.policy.outside.engine == NONE {
            Err("only an outside engine reads the nets of outside.trainer; set outside.engine"
                .into())
        } else if self.policy.selfplay.chess960_share + self.policy.selfplay.dfrc_share > 1.0 {
            Err("selfplay.chess960_share and selfplay.dfrc_share add up to more than 1".into())
        } else if !self.nnue.width.is_multiple_of(32) {
            Err(format!("nnue.width ({}) must be a multiple of 32", self.nnue.width))
        } else if let Err(why) = self.nnue.shape() {
            Err(format!("the settings under nnue do not make a net: {why}"))
        } else if self.mcts.shape().is_err() {
            Err(format!("mcts.width ({}) must be a multiple of 16", self.mcts.width))
        } else {
            self.check_game().and_then(|()| self.check_variants())
        }
    }

    fn check_variants(&self) -> Result<(), String> {
        for (name, variant) in self.variants()? {
            let learner = name.split('.').next().unwrap_or_default();
            if self.learner != LearnerChoice::None
                && self.learners().iter().all(|it| it.name != learner)
            {
                return Err(format!(
                    "the variant {name} is for {learner}, which this run does not train"
                ));
            }
            variant.check().map_err(|why| format!("in the variant {name}, {why}"))?;
        }
        Ok(())
    }

    fn check_game(&self) -> Result<(), String> {
        let Policy { outside, selfplay, .. } = &self.policy;
        let only_for_chess = [
            ("that learner", matches!(self.learner, LearnerChoice::Texel | LearnerChoice::Nnue)),
            ("that start", self.start == "classical"),
            ("a book", self.book != NONE),
            ("Chess960", selfplay.chess960_share + selfplay.dfrc_share > 0.0),
            (
                "training an outside engine, or an anchor,",
                outside.engine != NONE || outside.anchor != NONE,
            ),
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
