//! Nets differ in how many centipawns they give for the same advantage, while the search's margins
//! are constants. So the search works in centipawns of its own, and converts on the way in and out.

use std::sync::LazyLock;

use cozy_chess::{Color, Piece};
use pawl_games::chess::read_fen;

use super::Evaluator;
use crate::bench_positions::POSITIONS;
use crate::position::Position;
use crate::score::Score;

/// In the search's centipawns, a pawn or minor piece of the [`PROBES`] is worth this on average.
const SEARCH_VALUE: i32 = 180;
/// A net is taken to be at most this many times larger or smaller in scale. One that is further off
/// has learnt too little to be measured.
const MAX_RATIO: i32 = 4;
const ONE: i32 = 1024;

static PROBES: LazyLock<Vec<Position>> = LazyLock::new(|| {
    let read = |fen| Position::from(&read_fen(fen).expect("the bench positions are valid"));
    POSITIONS.lines().step_by(4).map(read).collect()
});

/// The search's centipawns for each of a net's, in fractions of [`ONE`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scale(i32);

impl Scale {
    /// Measures by how much the evaluation changes when a pawn or a minor piece is taken away.
    pub(crate) fn of(evaluator: &mut Evaluator) -> Self {
        if evaluator.is_blank() {
            return Self(ONE);
        }
        let mut evaluate = |position: &Position| {
            evaluator.reset(position);
            evaluator.evaluate(position)
        };
        let mut sum = 0;
        let mut count = 0;
        for position in PROBES.iter() {
            let whole = evaluate(position);
            for color in Color::ALL {
                for piece in [Piece::Pawn, Piece::Knight, Piece::Bishop] {
                    for square in position.colors(color) & position.pieces(piece) {
                        let mut without = position.clone();
                        without.toggle(color, piece, square);
                        sum += (whole - evaluate(&without)).abs();
                        count += 1;
                    }
                }
            }
        }
        let factor = ONE * SEARCH_VALUE * count / sum.max(1);
        Self(factor.clamp(ONE / MAX_RATIO, ONE * MAX_RATIO))
    }

    /// A net's evaluation, in the search's centipawns.
    #[inline(always)]
    pub(crate) fn to_search(self, score: Score) -> Score {
        Score::evaluation(i32::from(score.to_i16()) * self.0 / ONE)
    }

    /// A search's score, in the net's centipawns.
    pub(crate) fn to_net(self, score: Score) -> Score {
        if score.is_decisive() {
            return score;
        }
        Score::evaluation(i32::from(score.to_i16()) * ONE / self.0)
    }
}
