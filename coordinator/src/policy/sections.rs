//! The declarations of the settings that the coordinator decides by. `pawl config` prints each
//! field's comment, default and range, and the `pawl-settings` crate explains the attributes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// The value of a setting that names nothing.
pub const NONE: &str = "none";

/// All the sections of settings that the coordinator decides by.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Policy {
    /// The replay buffer.
    #[schemars(extend("needs" = "training"))]
    pub buffer: Buffer,
    /// Self-play.
    #[schemars(extend("needs" = "training"))]
    pub selfplay: SelfPlay,
    /// What all games have in common.
    pub games: Games,
    /// Selection and verification.
    #[schemars(extend("needs" = "training"))]
    pub gates: Gates,
    /// The matches behind the Elo curve.
    #[schemars(extend("needs" = "training"))]
    pub rating: Rating,
    /// Outside engines.
    #[schemars(extend("needs" = "chess"))]
    pub outside: Outside,
    /// What happens when candidates keep failing.
    #[schemars(extend("needs" = "training"))]
    pub plateau: Plateau,
    /// How work is handed out.
    pub jobs: Jobs,
    /// Which jobs are played again, to check a worker.
    pub audit: Audit,
    /// How much of the disk the games may take.
    pub disk: Disk,
}

/// The replay buffer.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Buffer {
    /// How many of the newest quiet positions the replay buffer holds. Raising it brings older
    /// games back from the archive. The trainer needs about 80 bytes for each.
    #[default(2_000_000)]
    #[schemars(range(min = 1000, max = 50_000_000))]
    pub positions: u64,
    /// After a champion gains this much Elo in verification, training skips all earlier games, and
    /// waits for its learner's fresh_positions of later ones. That can delay the first NNUE.
    #[default(200.0)]
    #[schemars(range(min = 1.0, max = 10_000.0))]
    pub stale_elo: f64,
}

/// Self-play.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct SelfPlay {
    /// Nodes a move in self-play, after the warm-up and before any growth or plateau. All nodes are
    /// soft: a search finishes the iteration that passes them. In Janggi a node is a simulation.
    #[default(100)]
    #[schemars(range(min = 1, max = 100_000_000))]
    pub nodes: u64,
    /// Over this many of the run's first positions, the nodes rise in steps from a quarter of
    /// selfplay.nodes.
    #[default(0)]
    #[schemars(range(min = 0, max = 10_000_000_000_u64))]
    pub warm_up_positions: u64,
    /// Once the run has more positions than this, the nodes rise in proportion to them. 0 keeps the
    /// nodes.
    #[default(100_000_000)]
    #[schemars(range(min = 0, max = 10_000_000_000_u64), extend("in_older_runs" = 0))]
    pub growth_positions: u64,
    /// Whether the nodes rise while games come faster than the trainers can read them.
    #[default(true)]
    #[schemars(extend("in_older_runs" = false))]
    pub follow_trainers: bool,
    /// The share of self-play games that start from a position of Chess960.
    #[default(0.0)]
    #[schemars(range(min = 0.0, max = 1.0))]
    #[schemars(extend("needs" = "chess"))]
    pub chess960_share: f64,
    /// The share that start from double Chess960, in which each side has a position of its own.
    #[default(0.0)]
    #[schemars(range(min = 0.0, max = 1.0))]
    #[schemars(extend("needs" = "chess"))]
    pub dfrc_share: f64,
}

/// What all games have in common.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Games {
    /// The hard node limit of a search, as a multiple of its soft limit.
    #[default(8)]
    #[schemars(range(min = 1, max = 1000))]
    pub hard_nodes_factor: u64,
    /// The size of each side's transposition table (TT), in KiB.
    #[default(256)]
    #[schemars(range(min = 16, max = 1_048_576))]
    pub table_kib: u32,
    /// A game is adjudicated a draw after this many plies.
    #[default(400)]
    #[schemars(range(min = 20, max = 2000))]
    pub max_plies: u32,
    /// Win adjudication: a lead in centipawns that wins, once both players have seen it twice in a
    /// row. 0 turns it off.
    #[default(1200)]
    #[schemars(range(min = 0, max = 30_000))]
    pub win_score: u32,
    /// Draw adjudication: from ply 60, this many scores in a row within ±15 centipawns are a draw.
    /// 0 turns it off.
    #[default(12)]
    #[schemars(range(min = 0, max = 2000))]
    pub draw_plies: u32,
}

/// Selection and verification.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Gates {
    /// Nodes a move in selection and verification.
    #[default(500)]
    #[schemars(range(min = 1, max = 100_000_000))]
    pub nodes: u64,
    /// The pairs over which a candidate must score above 50%.
    #[default(100)]
    #[schemars(range(min = 1, max = 5000))]
    pub selection_pairs: u32,
    /// The null hypothesis of verification's SPRT, in logistic Elo.
    #[default(0.0)]
    #[schemars(range(min = -1000.0, max = 1000.0))]
    pub elo0: f64,
    /// The alternative hypothesis of that SPRT: the gain that verification looks for.
    #[default(20.0)]
    #[schemars(range(min = -1000.0, max = 1000.0))]
    pub elo1: f64,
    /// The SPRT's false positive rate: how often a gain of elo0 may pass.
    #[default(0.05)]
    #[schemars(range(min = 0.0001, max = 0.49))]
    pub alpha: f64,
    /// The SPRT's false negative rate: how often a gain of elo1 may fail.
    #[default(0.10)]
    #[schemars(range(min = 0.0001, max = 0.49))]
    pub beta: f64,
    /// Verification has no verdict before this many pairs.
    #[default(20)]
    #[schemars(range(min = 1, max = 5000))]
    pub min_pairs: u32,
    /// Verification rejects a candidate that has no verdict after this many pairs.
    #[default(1000)]
    #[schemars(range(min = 1, max = 5000))]
    pub max_pairs: u32,
    /// Once the run has more positions than this, the gates' nodes rise in proportion to them. So
    /// do their pairs, up to 8 times, while elo0 and elo1 shrink with the square root, which keeps
    /// the error rates. Selection's pairs begin to rise at a quarter of this. 0 keeps the gates as
    /// they are set.
    #[default(50_000_000)]
    #[schemars(range(min = 0, max = 10_000_000_000_u64), extend("in_older_runs" = 0))]
    pub growth_positions: u64,
    /// Training waits while this many candidates are in training or at the gates. 0 allows one more
    /// than there are trainers.
    #[default(0)]
    #[schemars(range(min = 0, max = 64))]
    pub candidates: u32,
}

/// The matches behind the Elo curve.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Rating {
    /// Nodes a move in rating games. Changing it in a run mixes two scales in one curve.
    #[default(500)]
    #[schemars(range(min = 1, max = 100_000_000))]
    pub nodes: u64,
    /// Pairs against each of up to three earlier champions.
    #[default(50)]
    #[schemars(range(min = 1, max = 5000))]
    pub pairs: u32,
}

/// Outside engines, by the names that workers have for them.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Outside {
    /// The outside engine that is being trained, by the name that workers have for it. It plays all
    /// games between NNUEs. As git:NAME@REF it is built with each net as EVALFILE.
    #[default(NONE.into())]
    #[schemars(extend("format" = "engine-or-git"))]
    pub engine: String,
    /// Whether workers check that each build of an engine from git plays the net that it was given.
    #[default(true)]
    #[schemars(extend("needs" = "outside.engine"))]
    pub check_nets: bool,
    /// The command that trains in place of Pawl, by the name that the trainer's machine has for it.
    /// Only outside.engine reads its nets.
    #[default(NONE.into())]
    #[schemars(extend("format" = "trainer"))]
    pub trainer: String,
    /// Whether workers without that engine play self-play with Pawl's and the same net.
    #[default(Others::Play)]
    #[schemars(with = "String", extend("enum" = ["play", "wait"]))]
    #[schemars(extend("needs" = "outside.engine"))]
    pub others: Others,
    /// The engine that each champion is rated against, in rating.pairs pairs.
    #[default(NONE.into())]
    #[schemars(extend("format" = "engine"))]
    pub anchor: String,
    /// The anchor's nodes a move. The champion has rating.nodes.
    #[default(1000)]
    #[schemars(range(min = 1, max = 100_000_000))]
    #[schemars(extend("needs" = "outside.anchor"))]
    pub anchor_nodes: u64,
    /// A clock for the anchor and the champion, in place of the nodes.
    #[default(NONE.into())]
    #[schemars(extend("format" = "time-control"))]
    #[schemars(extend("needs" = "outside.anchor"))]
    pub anchor_clock: String,
    /// The rating that the anchor is taken to have.
    #[default(0.0)]
    #[schemars(range(min = 0.0, max = 10_000.0))]
    #[schemars(extend("needs" = "outside.anchor"))]
    pub anchor_elo: f64,
}

/// What workers do that lack the engine that is being trained.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Others {
    /// Self-play with Pawl's engine and the same net.
    Play,
    /// Only jobs that are not self-play.
    Wait,
}

/// What happens when candidates keep failing.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Plateau {
    /// Each failed candidate multiplies the fresh positions that training waits for by this, up to
    /// a whole buffer, or in Janggi to mcts.window. A promotion resets it.
    #[default(1.5)]
    #[schemars(range(min = 1.0, max = 10.0))]
    pub data_growth: f64,
    /// This many failures in a row are a plateau, which the status explains.
    #[default(3)]
    #[schemars(range(min = 1, max = 1000))]
    pub patience: u32,
    /// Each plateau multiplies self-play's nodes by this.
    #[default(1.5)]
    #[schemars(range(min = 1.0, max = 10.0))]
    pub nodes_growth: f64,
    /// Neither plateaus nor growth raise any node limit above this.
    #[default(20_000)]
    #[schemars(range(min = 1, max = 100_000_000))]
    pub max_nodes: u64,
}

/// How work is handed out.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Jobs {
    /// How long a job should take one thread of its worker. In a large fleet, jobs of self-play and
    /// of the queue take longer, so that at most 300 end in a second.
    #[default(3.0)]
    #[schemars(range(min = 0.1, max = 600.0))]
    pub seconds: f64,
    /// A job that makes no progress for this long goes to another worker.
    #[default(30.0)]
    #[schemars(range(min = 2.0, max = 3600.0))]
    pub lease_seconds: f64,
    /// The most of the run's time that its gates and rating matches may take, beyond a head start of
    /// 1,000 games.
    #[default(0.25)]
    #[schemars(range(min = 0.01, max = 0.75))]
    pub match_share: f64,
    /// The share of the workers' time that the tests of the queue get, while the run has work too.
    #[default(0.5)]
    #[schemars(range(min = 0.01, max = 0.99))]
    pub test_share: f64,
    /// Whether a worker gets jobs if its engine is not the coordinator's. Only workers with the
    /// same engine can audit it.
    #[default(true)]
    pub other_engines: bool,
}

/// Which jobs are played again, to check a worker.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Audit {
    /// The share of a worker's jobs that another worker plays again. 0 turns audits off.
    #[default(0.01)]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub share: f64,
    /// The share of a newcomer's jobs that another worker plays again.
    #[default(0.25)]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub newcomer_share: f64,
    /// A worker is a newcomer until it has passed this many audits.
    #[default(5)]
    #[schemars(range(min = 0, max = 1_000_000))]
    pub probation: u64,
    /// While a second worker is connected, a promotion waits for this many of its verification's
    /// pairs to be played again.
    #[default(16)]
    #[schemars(range(min = 0, max = 1_000_000))]
    pub promotion_pairs: u32,
}

/// How much of the disk the games may take.
#[derive(Debug, Clone, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Disk {
    /// Once the folder's games take more than this many megabytes, the oldest are deleted.
    #[default(20_000)]
    #[schemars(range(min = 0, max = 1_000_000_000_000_u64))]
    pub archive_mb: u64,
    /// The run waits while the disk has fewer megabytes free.
    #[default(100)]
    #[schemars(range(min = 0, max = 1_000_000_000_000_u64))]
    pub min_free_mb: u64,
}
