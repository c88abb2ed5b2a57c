//! Correction history: how searches have differed from the static evaluation in positions that have
//! something in common with this one.

use cozy_chess::Color;

use super::counter::{Counter, Grid, grid};
use super::params::{self, CORRECTION_BITS, CORRECTION_GRAIN, UNIT_WEIGHT, weigh};
use crate::position::{PlacedPiece, Position};

/// The pawns, White's other pieces, Black's, the minor pieces, the last move, and the last two.
const TABLES: usize = 6;
const KEYS: usize = 1 << CORRECTION_BITS;

pub(super) struct CorrectionHistory(Grid<TABLES, { Color::NUM * KEYS }>);

impl CorrectionHistory {
    pub(super) fn new() -> Self {
        Self(grid())
    }

    pub(super) fn clear(&mut self) {
        self.0.as_flattened_mut().fill(Counter::default());
    }

    /// What to add to the static evaluation of `position`, which the `last_moves` led to.
    #[inline(always)]
    pub(super) fn get(&self, position: &Position, last_moves: [PlacedPiece; 2]) -> i32 {
        let weights = [
            params::correction_pawn_weight(),
            params::correction_non_pawn_weight(),
            params::correction_non_pawn_weight(),
            params::correction_minor_weight(),
            params::correction_last_move_weight(),
            params::correction_continuation_weight(),
        ];
        let indices = indices(position, last_moves);
        let mut sum = 0;
        for table in 0..TABLES {
            sum += weights[table] * self.0[table][indices[table]].get();
        }
        sum / (CORRECTION_GRAIN * UNIT_WEIGHT)
    }

    /// Notes that a search to `depth` scored `error` above the corrected evaluation.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        position: &Position,
        last_moves: [PlacedPiece; 2],
        error: i32,
        depth: i32,
    ) {
        let max = params::correction_bonus_max();
        let bonus = (weigh(error, params::correction_bonus_weight()) * depth).clamp(-max, max);
        for (table, index) in self.0.iter_mut().zip(indices(position, last_moves)) {
            table[index].add(bonus);
        }
    }
}

#[inline(always)]
fn indices(position: &Position, last_moves: [PlacedPiece; 2]) -> [usize; TABLES] {
    let keys = position.partial_keys();
    let last = last_moves[0].index();
    let both = ((last * PlacedPiece::NUM + last_moves[1].index()) as u32).wrapping_mul(0x9e37_79b1);
    let index = |key: usize| position.stm() as usize * KEYS + key % KEYS;
    [
        index(keys.pawns()),
        index(keys.non_pawns(Color::White)),
        index(keys.non_pawns(Color::Black)),
        index(keys.minors()),
        index(last),
        index((both >> (u32::BITS - CORRECTION_BITS)) as usize),
    ]
}
