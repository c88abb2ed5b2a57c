//! Each learner's settings. `docs/settings.md` gives their ranges.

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
        }
    }
}
