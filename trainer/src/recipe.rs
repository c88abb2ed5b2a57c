//! Each learner's settings. `pawl config` gives their ranges.

use pawl_mcts::net::{Head, NetError, Shape, Trunk};
use serde::{Deserialize, Serialize};

/// How classical weights are fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TexelRecipe {
    /// The positions that the run must have before the first fit.
    pub first_positions: u64,
    /// The fresh positions that each later fit waits for.
    pub fresh_positions: u64,
    /// How many of the buffer's newest usable positions it is fitted to.
    pub window: usize,
    /// Passes over them.
    pub epochs: usize,
    /// Positions in a step.
    pub batch: usize,
    /// Adam's first step size, in centipawns.
    pub learning_rate: f64,
    /// The share of the target that is the game's result.
    pub result_weight: f32,
    /// The share that is the scores of the next moves. The rest is the position's own score.
    pub outlook_weight: f32,
    /// How strongly the weights are pulled toward the current ones.
    pub pull: f32,
}

impl Default for TexelRecipe {
    fn default() -> Self {
        Self {
            first_positions: 20_000,
            fresh_positions: 40_000,
            window: 100_000,
            epochs: 10,
            batch: 512,
            learning_rate: 5.0,
            result_weight: 0.5,
            outlook_weight: 0.0,
            pull: 30.0,
        }
    }
}

/// How an NNUE is trained.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct NnueRecipe {
    /// The positions that the run must have before the first training.
    pub first_positions: u64,
    /// The fresh positions that each later training waits for.
    pub fresh_positions: u64,
    /// Neurons for each side.
    pub width: usize,
    /// Passes over the buffer.
    pub epochs: usize,
    /// The most positions in a step.
    pub batch: usize,
    /// Adam's first step size.
    pub learning_rate: f64,
    /// Once the net has taken this many steps, their size falls with the square root of their number.
    pub settle_steps: u64,
    /// AdamW's weight decay.
    pub weight_decay: f32,
    /// The share of the target that is the game's result.
    pub result_weight: f32,
    /// The share that is the scores of the next moves. The rest is the position's own score.
    pub outlook_weight: f32,
    /// How many positions a new net first learns the champion's static evaluation on.
    pub pretrain_positions: usize,
    /// Passes over those.
    pub pretrain_epochs: usize,
    /// Adam's first step size on those.
    pub pretrain_learning_rate: f64,
    /// The most of the archive's positions that a rehearsal passes over; 0 for no rehearsals.
    pub rehearsal_positions: u64,
    /// A rehearsal waits for this share of the last one's positions in fresh ones.
    pub rehearsal_growth: f64,
    /// Passes over them.
    pub rehearsal_epochs: usize,
}

impl Default for NnueRecipe {
    fn default() -> Self {
        Self {
            first_positions: 400_000,
            fresh_positions: 400_000,
            width: 128,
            epochs: 2,
            batch: 16_384,
            learning_rate: 0.003,
            settle_steps: 300,
            weight_decay: 0.1,
            result_weight: 0.1,
            outlook_weight: 0.65,
            pretrain_positions: 3_000_000,
            pretrain_epochs: 2,
            pretrain_learning_rate: 0.003,
            rehearsal_positions: 100_000_000,
            rehearsal_growth: 0.25,
            rehearsal_epochs: 6,
        }
    }
}

/// How a policy and value net is trained.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MctsRecipe {
    /// The positions that the run must have before the first training.
    pub first_positions: u64,
    /// The fresh positions that each later training waits for.
    pub fresh_positions: u64,
    /// `residual` or `plain`.
    pub trunk: String,
    /// The policy's: `moves` or `squares`.
    pub head: String,
    /// The trunk's depth, in blocks of two convolutions.
    pub blocks: usize,
    /// Its channels.
    pub width: usize,
    /// Passes over imported records, in all trainings together, before self-play is learnt from.
    pub record_epochs: usize,
    /// How many of the buffer's newest positions it learns from after that.
    pub window: usize,
    /// Passes over those.
    pub epochs: usize,
    /// One training takes no longer than this.
    pub minutes: f64,
    /// Positions in a step.
    pub batch: usize,
    /// Adam's first step size.
    pub learning_rate: f64,
    /// AdamW's weight decay.
    pub weight_decay: f32,
    /// How much the value's loss counts beside the policy's.
    pub value_weight: f32,
    /// The share of the value's target that is the game's result.
    pub result_weight: f32,
    /// The share that is the material and the scores of the next moves. The rest is the position's own score.
    pub outlook_weight: f32,
}

impl Default for MctsRecipe {
    fn default() -> Self {
        Self {
            first_positions: 20_000,
            fresh_positions: 40_000,
            trunk: "residual".into(),
            head: "moves".into(),
            blocks: Shape::default().blocks(),
            width: Shape::default().width(),
            record_epochs: 6,
            window: 160_000,
            epochs: 1,
            minutes: 8.0,
            batch: 128,
            learning_rate: 0.003,
            weight_decay: 0.02,
            value_weight: 4.0,
            result_weight: 0.15,
            outlook_weight: 0.6,
        }
    }
}

impl MctsRecipe {
    /// The net that it trains.
    pub fn shape(&self) -> Result<Shape, NetError> {
        let trunk = if self.trunk == "plain" { Trunk::Plain } else { Trunk::Residual };
        let head = if self.head == "squares" { Head::Squares } else { Head::Moves };
        Shape::new(trunk, head, self.blocks, self.width)
    }
}
