//! What the search learns as it goes: which moves tend to refute, and how the evaluation errs.

use cozy_chess::{Color, Piece, Square};

use crate::Score;
use crate::position::{Man, Move, Occupant, Position, Threats};

/// No counter's size exceeds this.
const LIMIT: i32 = 16_384;
const CORRECTION_BITS: u32 = 12;
/// A correction counter holds this many units for each centipawn.
const CORRECTION_GRAIN: i32 = 128;

/// What the worth of a quiet move depends on.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Who arrived with the last move and the one before it.
    pub(super) moves: [Man; 2],
    pub(super) threats: Threats,
}

/// A running average that stays within [`LIMIT`]: the fuller it is, the less a bonus adds.
#[derive(Debug, Clone, Copy)]
struct Counter(i16);

impl Counter {
    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn add(&mut self, bonus: i32) {
        self.0 += (bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

/// Counters in rows and columns.
type Grid<const ROWS: usize, const COLUMNS: usize> = Box<[[Counter; COLUMNS]; ROWS]>;

fn grid<const ROWS: usize, const COLUMNS: usize>() -> Grid<ROWS, COLUMNS> {
    vec![[Counter(0); COLUMNS]; ROWS].try_into().expect("it has that many rows")
}

pub(crate) struct History {
    /// Quiet moves, by colour and origin, and by destination; each square also by whether it is attacked.
    quiet: Grid<{ Color::NUM * 2 * Square::NUM }, { 2 * Square::NUM }>,
    /// Quiet moves, by an earlier move and this one.
    continuation: Grid<{ Man::NUM }, { Man::NUM }>,
    /// Captures and promotions, by move and victim.
    noisy: Grid<{ Man::NUM }, { Occupant::PIECES }>,
    /// Search score less evaluation, by pawn structure and mover.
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

    /// How promising each quiet move of the man on `from` is, by where it goes.
    #[inline(always)]
    pub(super) fn quiet(
        &self,
        position: &Position,
        from: Square,
        context: Context,
    ) -> impl Fn(Square) -> i32 {
        let plain = &self.quiet[origin(position.mover(), from, context.threats)];
        let occupant = position.on(from).index();
        let first =
            &self.continuation[context.moves[0].index()].as_chunks::<{ Square::NUM }>().0[occupant];
        let second =
            &self.continuation[context.moves[1].index()].as_chunks::<{ Square::NUM }>().0[occupant];
        move |to| {
            plain[context.threats.index(to)].get()
                + first[to as usize].get()
                + second[to as usize].get()
        }
    }

    #[inline(always)]
    pub(super) fn reward_quiet(
        &mut self,
        position: &Position,
        mv: Move,
        context: Context,
        bonus: i32,
    ) {
        self.reward_anywhere(position.mover(), mv, context.threats, bonus);
        let arrival = position.arrival(mv).index();
        for earlier in context.moves.into_iter().filter(|&earlier| earlier != Man::NOBODY) {
            self.continuation[earlier.index()][arrival].add(bonus);
        }
    }

    /// Rewards a quiet move whatever came before it.
    #[inline(always)]
    pub(super) fn reward_anywhere(&mut self, mover: Color, mv: Move, threats: Threats, bonus: i32) {
        self.quiet[origin(mover, mv.from(), threats)][threats.index(mv.to())].add(bonus);
    }

    /// How promising a capture or promotion is.
    #[inline(always)]
    pub(super) fn noisy(&self, arrival: Man, victim: Occupant) -> i32 {
        self.noisy[arrival.index()][victim.piece()].get()
    }

    #[inline(always)]
    pub(super) fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.noisy[position.arrival(mv).index()][position.victim(mv).piece()].add(bonus);
    }

    /// `evaluation`, shifted by how searches have differed from it with these pawns.
    #[inline(always)]
    pub(super) fn correct(&self, position: &Position, evaluation: Score) -> Score {
        let counter = self.correction[pawn_structure(position)][position.mover() as usize];
        Score::evaluation(i32::from(evaluation.to_i16()) + counter.get() / CORRECTION_GRAIN)
    }

    /// Notes that a search to `depth` scored `error` above the corrected evaluation.
    #[inline(always)]
    pub(super) fn learn_correction(&mut self, position: &Position, error: i32, depth: i32) {
        let bonus = (2 * error * depth).clamp(-LIMIT / 4, LIMIT / 4);
        self.correction[pawn_structure(position)][position.mover() as usize].add(bonus);
    }
}

#[inline(always)]
fn origin(color: Color, from: Square, threats: Threats) -> usize {
    color as usize * 2 * Square::NUM + threats.index(from)
}

#[inline(always)]
fn pawn_structure(position: &Position) -> usize {
    let pawns = |color| (position.men(color) & position.pieces(Piece::Pawn)).0;
    let hash = pawns(Color::White).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ pawns(Color::Black).swap_bytes().wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (hash >> (u64::BITS - CORRECTION_BITS)) as usize
}
