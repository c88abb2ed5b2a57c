//! Tsume shogi as a page shows it. Nothing is stored.

use pawl_games::shogi::{Move, Shogi, write_move};
use pawl_mate::{ShogiProblem, ShogiRules};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::step::Step;

/// A problem of tsume shogi.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Tsume {
    /// An SFEN, or a `position` command of USI.
    sfen: String,
}

impl Tsume {
    /// The same problem as a plain SFEN, if it is a position of shogi.
    pub fn checked(&self) -> Result<Self> {
        Ok(Self { sfen: self.shogi()?.sfen() })
    }

    /// Runs the solver. This blocks for up to `seconds`.
    pub fn solve(&self, seconds: u64) -> Result<Proof> {
        let problem = ShogiProblem::new(self.shogi()?, ShogiRules::default());
        Proof::of(&problem, seconds, |before, mv| step(before.shogi(), mv))
    }

    fn shogi(&self) -> Result<Shogi> {
        Shogi::from_usi(self.sfen.trim().trim_start_matches("position")).map_err(Error::invalid)
    }
}

fn step(shogi: &Shogi, mv: Move) -> Step {
    let after = shogi.after(mv);
    let king = after.king(after.side_to_move()).filter(|_| after.is_in_check());
    Step {
        san: shogi.describe(mv),
        uci: write_move(mv),
        fen: after.sfen(),
        check: king.map(|king| format!("{}{}", king.file(), char::from(b'a' + king.rank() - 1))),
        capture: shogi.piece_on(mv.to()).is_some(),
    }
}
