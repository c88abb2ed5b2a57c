//! The values that follow from the settings, and from how far a run has come.

use pawl_proto::v1::Conditions;
use pawl_rating::Sprt;

use super::sections::{Games, Gates, NONE, Outside, Plateau, Policy};

impl Policy {
    /// The limits of self-play at `soft_nodes` a move.
    pub(crate) fn self_play_limits(&self, soft_nodes: u64) -> Conditions {
        let permille = |share: f64| (1000.0 * share).round() as u32;
        Conditions {
            explore: true,
            chess960_permille: permille(self.selfplay.chess960_share),
            dfrc_permille: permille(self.selfplay.dfrc_share),
            ..self.games.conditions(soft_nodes)
        }
    }

    /// The gates of a candidate that is made when the run has `positions`.
    ///
    /// The nodes grow in proportion to the positions. So do the pairs, up to a limit, while the bounds
    /// shrink with their square root. A test's length goes with the inverse square of its bounds, so
    /// verification keeps its error rates.
    ///
    /// Selection grows sooner. It is cheap, and 100 pairs would reject a fifth of the candidates
    /// once their gains are down to about 20 Elo.
    pub(crate) fn gates_at(&self, positions: u64) -> Gates {
        const MAX_GROWTH_OF_PAIRS: f64 = 8.0;
        const SELECTION_SOONER_BY: u64 = 4;
        let gates = &self.gates;
        let growth_at = |positions| growth(positions, gates.growth_positions);
        let growth_of_pairs = growth_at(positions).min(MAX_GROWTH_OF_PAIRS);
        let growth_of_selection =
            growth_at(positions.saturating_mul(SELECTION_SOONER_BY)).min(MAX_GROWTH_OF_PAIRS);
        Gates {
            nodes: self.plateau.raise(gates.nodes, growth_at(positions)),
            selection_pairs: (f64::from(gates.selection_pairs) * growth_of_selection) as u32,
            max_pairs: (f64::from(gates.max_pairs) * growth_of_pairs) as u32,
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
    /// The limits of a game at `soft_nodes` a move.
    pub fn conditions(&self, soft_nodes: u64) -> Conditions {
        Conditions {
            soft_nodes,
            hard_nodes: soft_nodes.saturating_mul(self.hard_nodes_factor),
            table_kib: self.table_kib,
            max_plies: self.max_plies,
            win_score: self.win_score,
            draw_plies: self.draw_plies,
            ..Conditions::default()
        }
    }
}

impl Outside {
    /// The name of the engine that is being trained.
    pub(crate) fn trained(&self) -> Option<&str> {
        self.embedded().map(|(name, _)| name).or(named(&self.engine))
    }

    /// That name and its git reference, if it is built with each net.
    pub(crate) fn embedded(&self) -> Option<(&str, &str)> {
        self.engine.strip_prefix("git:")?.split_once('@')
    }

    pub(crate) fn trainer(&self) -> Option<&str> {
        named(&self.trainer)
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
    /// The SPRT of verification.
    pub fn sprt(&self) -> Sprt {
        Sprt { elo0: self.elo0, elo1: self.elo1, alpha: self.alpha, beta: self.beta }
    }
}
