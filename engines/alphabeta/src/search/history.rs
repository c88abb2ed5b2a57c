//! The history tables: which moves tend to cause cutoffs, and how the static evaluation errs.

use cozy_chess::{Color, Piece, Square};

use super::params::{
    CORRECTION_BITS, CORRECTION_BONUS_MAX, CORRECTION_BONUS_SCALE, CORRECTION_GRAIN, HISTORY_MAX,
};
use crate::position::{Move, Occupant, PlacedPiece, Position, Threats};
use crate::score::Score;

/// What the worth of a quiet move depends on.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The piece and destination of the last move and of the one before it.
    pub(super) moves: [PlacedPiece; 2],
    pub(super) threats: Threats,
}

/// A running average that stays within [`HISTORY_MAX`]: the fuller it is, the less a bonus adds
/// (history gravity).
#[derive(Debug, Clone, Copy)]
struct Counter(i16);

impl Counter {
    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn add(&mut self, bonus: i32) {
        self.0 += (bonus - self.get() * bonus.abs() / HISTORY_MAX) as i16;
    }
}

/// Counters in rows and columns.
type Grid<const ROWS: usize, const COLUMNS: usize> = Box<[[Counter; COLUMNS]; ROWS]>;

fn grid<const ROWS: usize, const COLUMNS: usize>() -> Grid<ROWS, COLUMNS> {
    vec![[Counter(0); COLUMNS]; ROWS].try_into().expect("it has that many rows")
}

pub(crate) struct History {
    /// Butterfly history: quiet moves, by colour and origin, and by destination; each square also
    /// by whether it is attacked.
    quiet: Grid<{ Color::NUM * 2 * Square::NUM }, { 2 * Square::NUM }>,
    /// Continuation history: quiet moves, by an earlier move and this one.
    continuation: Grid<{ PlacedPiece::NUM }, { PlacedPiece::NUM }>,
    /// Capture history: captures and promotions, by move and victim.
    noisy: Grid<{ PlacedPiece::NUM }, { Occupant::PIECES }>,
    /// Correction history: the score less the static evaluation, by pawn structure and side to
    /// move.
    correction: Grid<{ 1 << CORRECTION_BITS }, { Color::NUM }>,
}

impl History {
    pub(crate) fn new() -> Self {
        Self { quiet: grid(), continuation: grid(), noisy: grid(), correction: grid() }
    }

    pub(crate) fn clear(&mut self) {
        self.quiet.as_flattened_mut().fill(Counter(0));
        self.continuation.as_flattened_mut().fill(Counter(0));
        self.noisy.as_flattened_mut().fill(Counter(0));
        self.correction.as_flattened_mut().fill(Counter(0));
    }

    /// How promising each quiet move of the piece on `from` is, by where it goes.
    #[inline(always)]
    pub(super) fn quiet(
        &self,
        position: &Position,
        from: Square,
        context: Context,
    ) -> impl Fn(Square) -> i32 {
        let butterfly = &self.quiet[origin(position.stm(), from, context.threats)];
        let occupant = position.on(from).index();
        let first =
            &self.continuation[context.moves[0].index()].as_chunks::<{ Square::NUM }>().0[occupant];
        let second =
            &self.continuation[context.moves[1].index()].as_chunks::<{ Square::NUM }>().0[occupant];
        move |to| {
            butterfly[context.threats.index(to)].get()
                + first[to as usize].get()
                + second[to as usize].get()
        }
    }

    #[inline(always)]
    pub(super) fn update_quiet(
        &mut self,
        position: &Position,
        mv: Move,
        context: Context,
        bonus: i32,
    ) {
        self.update_butterfly(position.stm(), mv, context.threats, bonus);
        let arrival = position.arrival(mv).index();
        for earlier in context.moves.into_iter().filter(|&earlier| earlier != PlacedPiece::NONE) {
            self.continuation[earlier.index()][arrival].add(bonus);
        }
    }

    /// Updates only the butterfly history, which does not depend on earlier moves.
    #[inline(always)]
    pub(super) fn update_butterfly(&mut self, stm: Color, mv: Move, threats: Threats, bonus: i32) {
        self.quiet[origin(stm, mv.from(), threats)][threats.index(mv.to())].add(bonus);
    }

    /// How promising a capture or promotion is.
    #[inline(always)]
    pub(super) fn noisy(&self, arrival: PlacedPiece, victim: Occupant) -> i32 {
        self.noisy[arrival.index()][victim.piece()].get()
    }

    #[inline(always)]
    pub(super) fn update_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.noisy[position.arrival(mv).index()][position.victim(mv).piece()].add(bonus);
    }

    /// `static_eval`, shifted by how searches have differed from it with these pawns.
    #[inline(always)]
    pub(super) fn correct(&self, position: &Position, static_eval: Score) -> Score {
        let counter = self.correction[pawn_structure(position)][position.stm() as usize];
        Score::evaluation(i32::from(static_eval.to_i16()) + counter.get() / CORRECTION_GRAIN)
    }

    /// Notes that a search to `depth` scored `error` above the corrected evaluation.
    #[inline(always)]
    pub(super) fn update_correction(&mut self, position: &Position, error: i32, depth: i32) {
        let bonus = (CORRECTION_BONUS_SCALE * error * depth)
            .clamp(-CORRECTION_BONUS_MAX, CORRECTION_BONUS_MAX);
        self.correction[pawn_structure(position)][position.stm() as usize].add(bonus);
    }
}

#[inline(always)]
fn origin(color: Color, from: Square, threats: Threats) -> usize {
    color as usize * 2 * Square::NUM + threats.index(from)
}

#[inline(always)]
fn pawn_structure(position: &Position) -> usize {
    let pawns = |color| (position.colors(color) & position.pieces(Piece::Pawn)).0;
    let hash = pawns(Color::White).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ pawns(Color::Black).swap_bytes().wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (hash >> (u64::BITS - CORRECTION_BITS)) as usize
}
