//! The declarations of each learner's settings. `pawl config` prints each field's comment, default
//! and range, and the `pawl-settings` crate explains the attributes.

use pawl_mcts::net::{Head, NetError, Shape, Trunk};
use pawl_nnue::{Activation, KingBuckets, Shape as NnueShape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::growth;
use crate::schedule::Schedule;

/// Every setting of a recipe, as `LEARNER.KEY`.
pub(crate) fn known_settings() -> Vec<String> {
    let recipes = serde_json::json!({
        "texel": TexelRecipe::default(),
        "nnue": NnueRecipe::default(),
        "mcts": MctsRecipe::default(),
    });
    let mut settings = Vec::new();
    for (learner, recipe) in recipes.as_object().into_iter().flatten() {
        let keys = recipe.as_object().into_iter().flat_map(|recipe| recipe.keys());
        settings.extend(keys.map(|key| format!("{learner}.{key}")));
    }
    settings
}

/// How classical weights are fitted.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct TexelRecipe {
    /// The positions that the run must have before the first fit.
    #[default(20_000)]
    #[schemars(range(min = 1000, max = 50_000_000))]
    pub first_positions: u64,
    /// The fresh positions that each later fit waits for.
    #[default(40_000)]
    #[schemars(range(min = 1000, max = 50_000_000))]
    pub fresh_positions: u64,
    /// How many of the newest usable positions are fitted.
    #[default(100_000)]
    #[schemars(range(min = 1000, max = 5_000_000))]
    pub window: usize,
    /// Epochs: passes over the window.
    #[default(10)]
    #[schemars(range(min = 1, max = 200))]
    pub epochs: usize,
    /// The batch size, in positions.
    #[default(512)]
    #[schemars(range(min = 16, max = 1_048_576))]
    pub batch: usize,
    /// Adam's learning rate at the start of a fit, in centipawns.
    #[default(5.0)]
    #[schemars(range(min = 0.001, max = 100.0))]
    pub learning_rate: f64,
    /// The WDL weight: the game result's share of the target.
    #[default(0.5)]
    #[schemars(range(min = 0.0, max = 1.0), extend("name" = "wdl_weight"))]
    pub result_weight: f32,
    /// The TD(λ) target's share of the target, as far as the WDL weight leaves room. It is made of
    /// the scores of the later plies. The rest is the search score.
    #[default(0.0)]
    #[schemars(range(min = 0.0, max = 1.0), extend("name" = "td_weight"))]
    pub outlook_weight: f32,
    /// L2 regularisation: how strongly the weights are pulled toward the champion's.
    #[default(30.0)]
    #[schemars(range(min = 0.0, max = 1_000_000.0))]
    pub pull: f32,
}

/// How an NNUE is trained.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct NnueRecipe {
    /// The positions that the run must have before the first training.
    #[default(1_000_000)]
    #[schemars(range(min = 1000, max = 50_000_000))]
    pub first_positions: u64,
    /// The fresh positions that each later training waits for.
    #[default(1_000_000)]
    #[schemars(range(min = 1000, max = 50_000_000))]
    pub fresh_positions: u64,
    /// Neurons for each side, a multiple of 32. A larger shape goes on from what the net has
    /// learnt; any other starts a new net, which first imitates the champion.
    #[default(NnueShape::default().width)]
    #[schemars(range(min = 32, max = 2048))]
    pub width: usize,
    /// Whether the files are reversed for a side whose king is on e to h (horizontal mirroring).
    #[default(NnueShape::default().mirrored)]
    #[schemars(extend("declared" = true))]
    pub mirrored: bool,
    /// Which first layer a side uses, by where its king stands. Training adds a factoriser that all
    /// the buckets share.
    #[default(NnueShape::default().king_buckets)]
    #[schemars(with = "String", extend("format" = "king-buckets"))]
    #[schemars(extend("declared" = true))]
    pub king_buckets: KingBuckets,
    /// How many outputs the net has. The number of pieces chooses one.
    #[default(NnueShape::default().output_buckets)]
    #[schemars(range(min = *NnueShape::OUTPUT_BUCKETS.start(), max = *NnueShape::OUTPUT_BUCKETS.end()))]
    #[schemars(extend("declared" = true))]
    pub output_buckets: usize,
    /// SCReLU (the squared clipped ReLU) or CReLU (the clipped ReLU).
    #[default(NnueShape::default().activation)]
    #[schemars(with = "String", extend("enum" = ["screlu", "crelu"]))]
    #[schemars(extend("declared" = true))]
    pub activation: Activation,
    /// QA, the quantisation of the first layer: the integer that stands for 1.0.
    #[default(NnueShape::default().qa)]
    #[schemars(range(min = *NnueShape::QUANTISATIONS.start(), max = *NnueShape::QUANTISATIONS.end()))]
    #[schemars(extend("declared" = true))]
    pub qa: i32,
    /// QB, the quantisation of the output weights: the integer that stands for 1.0.
    #[default(NnueShape::default().qb)]
    #[schemars(range(min = *NnueShape::QUANTISATIONS.start(), max = *NnueShape::QUANTISATIONS.end()))]
    #[schemars(extend("declared" = true))]
    pub qb: i32,
    /// Centipawns for one unit of the net's output.
    #[default(NnueShape::default().scale)]
    #[schemars(range(min = *NnueShape::SCALES.start(), max = *NnueShape::SCALES.end()))]
    #[schemars(extend("declared" = true))]
    pub scale: i32,
    /// Whether the run goes on to larger shapes once it has the positions for them. Each must win
    /// the gates at equal cost.
    #[default(false)]
    #[schemars(extend("declared" = true))]
    pub grow: bool,
    /// Epochs: passes over the buffer.
    #[default(4)]
    #[schemars(range(min = 1, max = 200))]
    pub epochs: usize,
    /// The largest batch size, in positions. An epoch has at least 100 steps, and in pre-training
    /// 700.
    #[default(32_768)]
    #[schemars(range(min = 16, max = 1_048_576))]
    pub batch: usize,
    /// AdamW's highest learning rate in a training.
    #[default(0.008)]
    #[schemars(range(min = 0.000_001, max = 1.0))]
    pub learning_rate: f64,
    /// How the learning rate (LR) falls within a training. step drops it twice, after a third and
    /// after two thirds.
    #[default(Schedule::Cosine)]
    #[schemars(with = "String")]
    #[schemars(extend("enum" = ["cosine", "linear", "exponential", "step", "constant"]))]
    #[schemars(extend("declared" = true))]
    pub lr_schedule: Schedule,
    /// The share of the learning rate that a training ends at.
    #[default(0.01)]
    #[schemars(range(min = 0.000_001, max = 1.0))]
    #[schemars(extend("declared" = true))]
    pub final_lr_share: f64,
    /// The learning rate first rises from zero over this many steps, or over a tenth of a shorter
    /// training.
    #[default(200)]
    #[schemars(range(min = 0, max = 1_000_000), extend("in_older_runs" = 0))]
    #[schemars(extend("declared" = true))]
    pub warmup_steps: usize,
    /// Once the net has taken this many steps, the learning rate falls with the square root of
    /// their number, to a tenth. This does not apply to training on the archive.
    #[default(300)]
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub settle_steps: u64,
    /// A training on more positions than this lowers the weight decay in proportion, to an eighth.
    /// It lowers the learning rate likewise, unless the net is new. Its passes over the archive fall
    /// with the square root. 0 keeps all three.
    #[default(12_000_000)]
    #[schemars(range(min = 0, max = 1_000_000_000), extend("in_older_runs" = 0))]
    #[schemars(extend("declared" = true))]
    pub settle_positions: u64,
    /// AdamW's weight decay in the first layer.
    #[default(0.3)]
    #[schemars(range(min = 0.0, max = 10.0))]
    pub weight_decay: f32,
    /// AdamW's weight decay in the output layer.
    #[default(0.0)]
    #[schemars(range(min = 0.0, max = 10.0), extend("in_older_runs" = 0.1))]
    #[schemars(extend("declared" = true))]
    pub output_weight_decay: f64,
    /// The output layer's learning rate, as a multiple of the first layer's.
    #[default(3.0)]
    #[schemars(range(min = 0.0, max = 100.0), extend("in_older_runs" = 1.0))]
    #[schemars(extend("declared" = true))]
    pub output_lr_factor: f64,
    /// The factoriser's learning rate, as a multiple of the first layer's.
    #[default(0.3)]
    #[schemars(range(min = 0.0, max = 100.0), extend("in_older_runs" = 1.0))]
    #[schemars(extend("declared" = true))]
    pub factoriser_lr_factor: f64,
    /// The output weights are frozen for this last share of a training, so that the rest of the net
    /// settles on their quantised values.
    #[default(0.2)]
    #[schemars(range(min = 0.0, max = 1.0), extend("in_older_runs" = 0.0))]
    #[schemars(extend("declared" = true))]
    pub frozen_output_share: f64,
    /// The WDL weight: the game result's share of the target, as bullet's wdl.
    #[default(0.05)]
    #[schemars(range(min = 0.0, max = 1.0), extend("name" = "wdl_weight"))]
    pub result_weight: f32,
    /// The TD(λ) target's share of the target, as far as the WDL weight leaves room. It is made of
    /// the scores of the later plies. The rest is the search score.
    #[default(0.65)]
    #[schemars(range(min = 0.0, max = 1.0), extend("name" = "td_weight"))]
    pub outlook_weight: f32,
    /// Whether each net's search scores are multiplied by the factor with which they best predict
    /// the results of its games, which holds the scale steady. Imported scores, and those of `pawl
    /// train`, are taken as they are.
    #[default(true)]
    #[schemars(extend("in_older_runs" = false))]
    #[schemars(extend("declared" = true))]
    pub calibrate: bool,
    /// How the WDL weight moves within a training, from wdl_weight to final_wdl_weight.
    #[default(Schedule::Constant)]
    #[schemars(with = "String", extend("enum" = ["constant", "linear", "cosine"]))]
    #[schemars(extend("declared" = true))]
    pub wdl_schedule: Schedule,
    /// The WDL weight that a training ends at, unless its schedule is constant.
    #[default(0.0)]
    #[schemars(range(min = 0.0, max = 1.0))]
    #[schemars(extend("declared" = true))]
    pub final_wdl_weight: f32,
    /// The positions on which a new net first learns the champion's static evaluation.
    #[default(3_000_000)]
    #[schemars(range(min = 0, max = 50_000_000))]
    pub pretrain_positions: usize,
    /// Passes over the positions of pre-training.
    #[default(2)]
    #[schemars(range(min = 1, max = 200))]
    pub pretrain_epochs: usize,
    /// AdamW's learning rate at the start of pre-training.
    #[default(0.003)]
    #[schemars(range(min = 0.000_001, max = 1.0))]
    pub pretrain_learning_rate: f64,
    /// Once the archive would fill the buffer twice, each training passes over up to this many of
    /// the archive's newest positions, a bufferful at a time. 0 trains on the buffer alone.
    #[default(1_000_000_000)]
    #[schemars(range(min = 0, max = 1_000_000_000), extend("name" = "archive_positions"))]
    pub rehearsal_positions: u64,
    /// Training on the archive waits until the archive has grown by this share.
    #[default(0.3)]
    #[schemars(range(min = 0.0, max = 10.0), extend("name" = "archive_growth"))]
    pub rehearsal_growth: f64,
    /// Passes over the archive in each training on it.
    #[default(16)]
    #[schemars(range(min = 1, max = 200), extend("name" = "archive_epochs"))]
    pub rehearsal_epochs: usize,
    /// Training on the archive reads this share of the run's positions, and leaves out the oldest.
    #[default(0.7)]
    #[schemars(range(min = 0.01, max = 1.0), extend("in_older_runs" = 1.0))]
    pub archive_share: f64,
}

impl NnueRecipe {
    /// The net that it trains, or starts from if it may grow.
    pub fn shape(&self) -> Result<NnueShape, pawl_nnue::NetError> {
        let mut shape = NnueShape::plain(self.width);
        shape.mirrored = self.mirrored;
        shape.king_buckets = self.king_buckets.clone();
        shape.output_buckets = self.output_buckets;
        shape.activation = self.activation;
        shape.qa = self.qa;
        shape.qb = self.qb;
        shape.scale = self.scale;
        growth::check_trainable(&shape).map(|()| shape)
    }

    /// Each shape that it would grow into, with the training positions that it needs.
    #[doc(hidden)]
    pub fn larger_shapes(&self) -> Vec<(u64, NnueShape)> {
        self.shape().map_or(Vec::new(), |shape| growth::larger_shapes(&shape))
    }
}

/// How a policy and value net is trained.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct MctsRecipe {
    /// The positions that the run must have before the first training.
    #[default(50_000)]
    #[schemars(range(min = 1000, max = 50_000_000))]
    pub first_positions: u64,
    /// The fresh positions that each later training waits for.
    #[default(100_000)]
    #[schemars(range(min = 1000, max = 50_000_000))]
    pub fresh_positions: u64,
    /// The kind of trunk of Janggi's net. A change to it, the head, the blocks or the width starts
    /// a new net.
    #[default("residual")]
    #[schemars(extend("enum" = ["residual", "plain"]))]
    pub trunk: String,
    /// The kind of policy head.
    #[default("moves")]
    #[schemars(extend("enum" = ["moves", "squares"]))]
    pub head: String,
    /// The trunk's depth, in blocks of two convolutions.
    #[default(Shape::default().blocks())]
    #[schemars(range(min = 1, max = Shape::MAX_BLOCKS))]
    pub blocks: usize,
    /// The trunk's channels, a multiple of 16.
    #[default(Shape::default().width())]
    #[schemars(range(min = 16, max = Shape::MAX_WIDTH))]
    pub width: usize,
    /// Passes over imported records, in all trainings together, before self-play is learnt from.
    #[default(6)]
    #[schemars(range(min = 0, max = 200))]
    pub record_epochs: usize,
    /// How many of the newest positions the net learns from, after any imported records.
    #[default(400_000)]
    #[schemars(range(min = 1000, max = 50_000_000))]
    pub window: usize,
    /// Beyond this many positions of self-play, the window grows and the learning rate falls in
    /// proportion, until the buffer is full. The fresh positions grow too, up to mcts.window.
    /// 0 keeps all three.
    #[default(500_000)]
    #[schemars(range(min = 0, max = 1_000_000_000), extend("in_older_runs" = 0))]
    #[schemars(extend("declared" = true))]
    pub settle_positions: u64,
    /// Epochs: passes over the window.
    #[default(1)]
    #[schemars(range(min = 1, max = 200))]
    pub epochs: usize,
    /// The most minutes that one training takes.
    #[default(8.0)]
    #[schemars(range(min = 0.01, max = 9.0))]
    pub minutes: f64,
    /// The batch size, in positions.
    #[default(128)]
    #[schemars(range(min = 16, max = 16_384))]
    pub batch: usize,
    /// AdamW's highest learning rate in a training.
    #[default(0.003)]
    #[schemars(range(min = 0.000_001, max = 1.0))]
    pub learning_rate: f64,
    /// Muon trains the hidden layers, at this multiple of the learning rate. 0 leaves them to AdamW.
    #[default(3.0)]
    #[schemars(range(min = 0.0, max = 100.0), extend("in_older_runs" = 0.0))]
    #[schemars(extend("declared" = true))]
    pub muon_lr_factor: f64,
    /// The weight decay, also of the layers that Muon trains.
    #[default(0.02)]
    #[schemars(range(min = 0.0, max = 10.0))]
    pub weight_decay: f32,
    /// The weight of the value loss beside the policy loss.
    #[default(4.0)]
    #[schemars(range(min = 0.0, max = 100.0))]
    pub value_weight: f32,
    /// The WDL weight: the game result's share of the value target.
    #[default(0.15)]
    #[schemars(range(min = 0.0, max = 1.0), extend("name" = "wdl_weight"))]
    pub result_weight: f32,
    /// The TD(λ) target's share of the value target. It is made of the material and the values of
    /// the next moves. The rest is the search's value.
    #[default(0.6)]
    #[schemars(range(min = 0.0, max = 1.0), extend("name" = "td_weight"))]
    pub outlook_weight: f32,
}

impl MctsRecipe {
    /// The net that it trains.
    pub fn shape(&self) -> Result<Shape, NetError> {
        let trunk = if self.trunk == "plain" { Trunk::Plain } else { Trunk::Residual };
        let head = if self.head == "squares" { Head::Squares } else { Head::Moves };
        Shape::new(trunk, head, self.blocks, self.width)
    }
}
