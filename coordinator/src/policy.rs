//! The numbers that the coordinator decides by. `pawl config` gives their ranges.

use pawl_proto::v1::Conditions;
use pawl_rating::Sprt;
use serde::{Deserialize, Serialize};

/// The value of a setting that names nothing.
pub const NONE: &str = "none";

/// Declares a section of settings, each with its default.
macro_rules! section {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty = $default:expr,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

section! {
    /// All the sections.
    Policy {
        /// The replay buffer.
        buffer: Buffer = Buffer::default(),
        /// Self-play.
        selfplay: SelfPlay = SelfPlay::default(),
        /// What all games have in common.
        games: Games = Games::default(),
        /// Selection and verification.
        gates: Gates = Gates::default(),
        /// The matches behind the Elo curve.
        rating: Rating = Rating::default(),
        /// Outside engines.
        outside: Outside = Outside::default(),
        /// What happens when candidates keep failing.
        plateau: Plateau = Plateau::default(),
        /// How work is handed out.
        jobs: Jobs = Jobs::default(),
        /// Which jobs are played again, to check a worker.
        audit: Audit = Audit::default(),
        /// How much of the disk the games may take.
        disk: Disk = Disk::default(),
    }
}

section! {
    /// The replay buffer.
    Buffer {
        /// How many of the newest quiet positions it holds.
        positions: u64 = 2_000_000,
        /// A champion that gains this much makes all earlier games too weak to train on.
        stale_elo: f64 = 200.0,
    }
}

section! {
    /// Self-play.
    SelfPlay {
        /// Soft nodes a move, after the warm-up and before any growth or plateau.
        nodes: u64 = 100,
        /// The nodes rise from a quarter of that over this many of the run's first positions.
        warm_up_positions: u64 = 0,
        /// Beyond this many positions the nodes rise in proportion to them; 0 for never.
        growth_positions: u64 = 20_000_000,
    }
}

section! {
    /// What all games have in common.
    Games {
        /// A search stops at this multiple of its soft nodes.
        hard_nodes_factor: u64 = 8,
        /// The size of each side's transposition table.
        table_kib: u32 = 256,
        /// A game this long is stopped.
        max_plies: u32 = 400,
        /// A lead in centipawns that wins a game, once both players see it; 0 for none.
        win_score: u32 = 1200,
        /// This many level scores in a row draw a game; 0 for never.
        draw_plies: u32 = 12,
    }
}

section! {
    /// Selection and verification.
    Gates {
        /// Soft nodes a move.
        nodes: u64 = 500,
        /// The pairs over which a candidate must score above 50%.
        selection_pairs: u32 = 100,
        /// The gain that verification takes for none.
        elo0: f64 = 0.0,
        /// The gain that verification looks for.
        elo1: f64 = 20.0,
        /// How often a gain of `elo0` may pass.
        alpha: f64 = 0.05,
        /// How often a gain of `elo1` may fail.
        beta: f64 = 0.10,
        /// Verification has no verdict before this many pairs.
        min_pairs: u32 = 20,
        /// Verification rejects after this many pairs.
        max_pairs: u32 = 1000,
        /// Beyond this many positions the gates search deeper and look for smaller gains; 0 for never.
        growth_positions: u64 = 20_000_000,
    }
}

section! {
    /// The matches behind the Elo curve.
    Rating {
        /// Soft nodes a move.
        nodes: u64 = 500,
        /// Pairs against each earlier champion.
        pairs: u32 = 50,
    }
}

section! {
    /// Outside engines, by the names that workers have for them.
    Outside {
        /// The one that is being trained.
        engine: String = NONE.into(),
        /// What workers without it do.
        others: Others = Others::Play,
        /// The one that each champion is rated against.
        anchor: String = NONE.into(),
        /// Its nodes a move.
        anchor_nodes: u64 = 1000,
        /// A time control for both players, in place of their nodes.
        anchor_clock: String = NONE.into(),
        /// The rating that it is taken to have.
        anchor_elo: f64 = 0.0,
    }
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

section! {
    /// What happens when candidates keep failing.
    Plateau {
        /// Each failure multiplies the fresh positions that training waits for by this.
        data_growth: f64 = 1.5,
        /// This many failures in a row are a plateau.
        patience: u32 = 3,
        /// Each plateau multiplies self-play's nodes by this.
        nodes_growth: f64 = 1.5,
        /// Neither plateaus nor growth raise any nodes further than this.
        max_nodes: u64 = 20_000,
    }
}

section! {
    /// How work is handed out.
    Jobs {
        /// How long a job should take its worker.
        seconds: f64 = 3.0,
        /// A job that makes no progress for this long goes to someone else.
        lease_seconds: f64 = 30.0,
        /// The share of the workers' time that matches may take.
        match_share: f64 = 0.25,
    }
}

section! {
    /// Which jobs are played again, to check a worker.
    Audit {
        /// The share of a worker's jobs; 0 turns audits off.
        share: f64 = 0.01,
        /// The share of a newcomer's.
        newcomer_share: f64 = 0.25,
        /// A worker is a newcomer until it has passed this many audits.
        probation: u64 = 5,
        /// A promotion waits for this many of its verification's pairs to be played again.
        promotion_pairs: u32 = 16,
    }
}

section! {
    /// How much of the disk the games may take.
    Disk {
        /// The oldest games beyond this many megabytes are deleted.
        archive_mb: u64 = 20_000,
        /// The run waits while the disk has fewer megabytes free.
        min_free_mb: u64 = 100,
    }
}

/// A way of training, as far as the coordinator needs to know it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Learner {
    /// What trainers call it.
    pub name: String,
    /// The positions that the run must have before it is first trained.
    pub first_positions: u64,
    /// The fresh positions that it waits for after that.
    pub fresh_positions: u64,
    /// The most of the archive's positions that it passes over once they have outgrown the buffer;
    /// 0 if it reads only the buffer.
    pub rehearsal_positions: u64,
    /// A rehearsal waits for this share of the last one's positions in fresh ones.
    pub rehearsal_growth: f64,
    /// The share of the run's positions, from the newest back, that training on the archive reads.
    pub archive_share: f64,
    /// Larger nets that it may not go on to by itself: the training positions that each needs, from
    /// the fewest, and what people call it.
    pub larger_nets: Vec<(u64, String)>,
    /// Its settings as JSON, which go to the trainer unread.
    pub recipe: String,
}

impl Learner {
    /// One that reads only the buffer.
    pub fn new(name: &str, first_positions: u64, fresh_positions: u64, recipe: String) -> Self {
        Self {
            name: name.to_owned(),
            first_positions,
            fresh_positions,
            rehearsal_positions: 0,
            rehearsal_growth: 0.0,
            archive_share: 1.0,
            larger_nets: Vec::new(),
            recipe,
        }
    }
}

impl Policy {
    /// The gates of a candidate that is made when the run has `positions`.
    ///
    /// The nodes grow in proportion to the positions. So do the pairs, up to a limit, while the bounds
    /// shrink with their square root. A test's length goes with the inverse square of its bounds, so
    /// both gates keep their error rates.
    pub(crate) fn gates_at(&self, positions: u64) -> Gates {
        const MAX_GROWTH_OF_PAIRS: f64 = 8.0;
        let gates = &self.gates;
        let growth = growth(positions, gates.growth_positions);
        let growth_of_pairs = growth.min(MAX_GROWTH_OF_PAIRS);
        let more_pairs = |pairs: u32| (f64::from(pairs) * growth_of_pairs) as u32;
        Gates {
            nodes: self.plateau.raise(gates.nodes, growth),
            selection_pairs: more_pairs(gates.selection_pairs),
            max_pairs: more_pairs(gates.max_pairs),
            elo0: gates.elo0 / growth_of_pairs.sqrt(),
            elo1: gates.elo1 / growth_of_pairs.sqrt(),
            ..*gates
        }
    }
}

/// How many times `positions` are `threshold`, and at least 1. It rises in steps of a tenth, so that
/// people see round numbers.
pub(crate) fn growth(positions: u64, threshold: u64) -> f64 {
    let tenths = positions.saturating_mul(10).checked_div(threshold).unwrap_or(0);
    (tenths as f64 / 10.0).max(1.0)
}

impl Plateau {
    /// `nodes` times `factor`, as far as the limit allows. It never lowers them.
    pub(crate) fn raise(&self, nodes: u64, factor: f64) -> u64 {
        ((nodes as f64 * factor).round() as u64).min(self.max_nodes).max(nodes)
    }
}

impl Games {
    /// The conditions of a game at `soft_nodes` a move.
    pub fn conditions(&self, soft_nodes: u64) -> Conditions {
        Conditions {
            soft_nodes,
            hard_nodes: soft_nodes.saturating_mul(self.hard_nodes_factor),
            table_kib: self.table_kib,
            max_plies: self.max_plies,
            win_score: self.win_score,
            draw_plies: self.draw_plies,
            explore: false,
        }
    }
}

impl Outside {
    pub(crate) fn trained(&self) -> Option<&str> {
        named(&self.engine)
    }

    pub(crate) fn anchor(&self) -> Option<&str> {
        named(&self.anchor)
    }

    pub(crate) fn anchor_clock(&self) -> Option<&str> {
        named(&self.anchor_clock)
    }
}

fn named(setting: &str) -> Option<&str> {
    (setting != NONE).then_some(setting)
}

impl Gates {
    /// Verification's test.
    pub fn sprt(&self) -> Sprt {
        Sprt { elo0: self.elo0, elo1: self.elo1, alpha: self.alpha, beta: self.beta }
    }
}
