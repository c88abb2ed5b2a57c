//! Each learner's settings. `pawl config` gives their ranges.

use pawl_mcts::net::{Head, NetError, Shape, Trunk};
use pawl_nnue::{Activation, KingBuckets};
use serde::{Deserialize, Serialize};

use crate::{Schedule, nnue};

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
    /// Whether the files are reversed for a side whose king is on e to h.
    pub mirrored: bool,
    /// Which first layer a side uses, by where its king stands.
    pub king_buckets: KingBuckets,
    /// How many outputs there are. The number of pieces chooses one.
    pub output_buckets: usize,
    /// What a neuron gives for its accumulator.
    pub activation: Activation,
    /// The integer that stands for 1.0 in the first layer.
    pub qa: i32,
    /// The integer that stands for 1.0 in the output weights.
    pub qb: i32,
    /// Centipawns for one unit of the output.
    pub scale: i32,
    /// Whether it goes on to larger shapes when there are enough positions for them.
    pub grow: bool,
    /// Passes over the buffer.
    pub epochs: usize,
    /// The most positions in a step.
    pub batch: usize,
    /// The highest learning rate of a training.
    pub learning_rate: f64,
    /// How the learning rate falls within a training.
    pub lr_schedule: Schedule,
    /// The share of `learning_rate` that it ends at.
    pub final_lr_share: f64,
    /// The learning rate first rises from zero over this many steps.
    pub warmup_steps: usize,
    /// Once the net has taken this many steps, their size falls with the square root of their number.
    pub settle_steps: u64,
    /// AdamW's weight decay.
    pub weight_decay: f32,
    /// The share of the target that is the game's result.
    pub result_weight: f32,
    /// The share that is the scores of the next moves. The rest is the position's own score.
    pub outlook_weight: f32,
    /// Whether a run multiplies each net's scores by the factor with which they best predict its results.
    pub calibrate: bool,
    /// How the result's share moves from `result_weight` within a training.
    pub wdl_schedule: Schedule,
    /// The result's share that it ends at, unless that schedule is constant.
    pub final_result_weight: f32,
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
    /// The share of the run's positions, from the newest back, that training on the archive reads.
    pub archive_share: f64,
}

impl Default for NnueRecipe {
    fn default() -> Self {
        let shape = pawl_nnue::Shape::default();
        Self {
            first_positions: 1_000_000,
            fresh_positions: 1_000_000,
            width: shape.width,
            mirrored: shape.mirrored,
            king_buckets: shape.king_buckets,
            output_buckets: shape.output_buckets,
            activation: shape.activation,
            qa: shape.qa,
            qb: shape.qb,
            scale: shape.scale,
            grow: false,
            epochs: 4,
            batch: 65_536,
            learning_rate: 0.008,
            lr_schedule: Schedule::Cosine,
            final_lr_share: 0.01,
            warmup_steps: 50,
            settle_steps: 300,
            weight_decay: 0.1,
            result_weight: 0.05,
            outlook_weight: 0.65,
            calibrate: true,
            wdl_schedule: Schedule::Constant,
            final_result_weight: 0.0,
            pretrain_positions: 3_000_000,
            pretrain_epochs: 2,
            pretrain_learning_rate: 0.003,
            rehearsal_positions: 1_000_000_000,
            rehearsal_growth: 0.3,
            rehearsal_epochs: 16,
            archive_share: 0.7,
        }
    }
}

impl NnueRecipe {
    /// The net that it trains, or starts from if it may grow.
    pub fn shape(&self) -> Result<pawl_nnue::Shape, pawl_nnue::NetError> {
        let mut shape = pawl_nnue::Shape::plain(self.width);
        shape.mirrored = self.mirrored;
        shape.king_buckets = self.king_buckets.clone();
        shape.output_buckets = self.output_buckets;
        shape.activation = self.activation;
        shape.qa = self.qa;
        shape.qb = self.qb;
        shape.scale = self.scale;
        nnue::check_trainable(&shape).map(|()| shape)
    }

    /// Each shape that it would grow into, with the training positions that it needs.
    #[doc(hidden)]
    pub fn larger_shapes(&self) -> Vec<(u64, pawl_nnue::Shape)> {
        self.shape().map_or(Vec::new(), |shape| nnue::larger_shapes(&shape))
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
