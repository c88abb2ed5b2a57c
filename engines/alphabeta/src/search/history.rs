//! The history tables: which moves tend to cause cutoffs.

use cozy_chess::{BitBoard, Color, Square};

use super::correction::CorrectionHistory;
use super::counter::{Counter, Grid, grid};
use super::params::{self, weigh};
use crate::position::{Move, Occupant, PlacedPiece, Position, Threats};

/// What the worth of a quiet move depends on.
pub(super) struct Context {
    /// The piece and destination of the last move and of the one before it.
    pub(super) moves: [PlacedPiece; 2],
    pub(super) threats: Threats,
}

pub(crate) struct History {
    /// Butterfly history: quiet moves, by colour and origin, and by destination; each square also
    /// by whether it is attacked.
    quiet: Grid<{ Color::NUM * 2 * Square::NUM }, { 2 * Square::NUM }>,
    /// Continuation history: quiet moves, by an earlier move and this one.
    continuation: Grid<{ PlacedPiece::NUM }, { PlacedPiece::NUM }>,
    /// Capture history: captures and promotions, by move and victim.
    noisy: Grid<{ PlacedPiece::NUM }, { Occupant::PIECES }>,
    pub(super) correction: CorrectionHistory,
}

impl History {
    pub(crate) fn new() -> Self {
        let correction = CorrectionHistory::new();
        Self { quiet: grid(), continuation: grid(), noisy: grid(), correction }
    }

    pub(crate) fn clear(&mut self) {
        self.quiet.as_flattened_mut().fill(Counter::default());
        self.continuation.as_flattened_mut().fill(Counter::default());
        self.noisy.as_flattened_mut().fill(Counter::default());
        self.correction.clear();
    }

    /// How promising each quiet move of the piece on `from` is, by where it goes.
    #[inline(always)]
    pub(super) fn quiet(
        &self,
        position: &Position,
        from: Square,
        context: &Context,
    ) -> impl Fn(Square) -> i32 {
        let attacked = context.threats.attacked();
        let butterfly = &self.quiet[origin(position.stm(), from, attacked)];
        let occupant = position.on(from).index();
        let first =
            &self.continuation[context.moves[0].index()].as_chunks::<{ Square::NUM }>().0[occupant];
        let second =
            &self.continuation[context.moves[1].index()].as_chunks::<{ Square::NUM }>().0[occupant];
        move |to| {
            butterfly[index(to, attacked)].get()
                + first[to as usize].get()
                + second[to as usize].get()
        }
    }

    #[inline(always)]
    pub(super) fn update_quiet(
        &mut self,
        position: &Position,
        mv: Move,
        context: &Context,
        bonus: i32,
    ) {
        let butterfly_bonus = weigh(bonus, params::butterfly_bonus_weight());
        self.update_butterfly(position.stm(), mv, context.threats.attacked(), butterfly_bonus);
        let continuation_bonus = weigh(bonus, params::continuation_bonus_weight());
        for earlier in context.moves {
            self.update_continuation(earlier, position.arrival(mv), continuation_bonus);
        }
    }

    /// `attacked` are the squares that the opponent attacks before the move.
    #[inline(always)]
    pub(super) fn update_butterfly(
        &mut self,
        stm: Color,
        mv: Move,
        attacked: BitBoard,
        bonus: i32,
    ) {
        self.quiet[origin(stm, mv.from(), attacked)][index(mv.to(), attacked)].add(bonus);
    }

    #[inline(always)]
    pub(super) fn update_continuation(
        &mut self,
        earlier: PlacedPiece,
        arrival: PlacedPiece,
        bonus: i32,
    ) {
        if earlier != PlacedPiece::NONE {
            self.continuation[earlier.index()][arrival.index()].add(bonus);
        }
    }

    /// How promising a capture or promotion is.
    #[inline(always)]
    pub(super) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[position.arrival(mv).index()][position.victim(mv).piece()].get()
    }

    #[inline(always)]
    pub(super) fn update_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let bonus = weigh(bonus, params::noisy_bonus_weight());
        self.noisy[position.arrival(mv).index()][position.victim(mv).piece()].add(bonus);
    }
}

#[inline(always)]
fn origin(color: Color, from: Square, attacked: BitBoard) -> usize {
    color as usize * 2 * Square::NUM + index(from, attacked)
}

/// An index below 128 for `square` and whether it is attacked.
#[inline(always)]
fn index(square: Square, attacked: BitBoard) -> usize {
    2 * square as usize + usize::from(attacked.has(square))
}
