//! What the search learns as it goes: which moves tend to refute, and how the evaluation errs.

use cozy_chess::{Board, Color, Move, Piece, Square};
use pawl_games::chess::{captured_piece, piece_at};

use super::threats::Threats;
use crate::Score;

/// No counter's size exceeds this.
const LIMIT: i32 = 16_384;
const PIECE_SQUARES: usize = Color::NUM * Piece::NUM * Square::NUM;
const CORRECTION_BITS: u32 = 12;
/// A correction counter holds this many units for each centipawn.
const CORRECTION_GRAIN: i32 = 128;

/// A coloured piece arriving on a square.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PieceTo(u16);

impl PieceTo {
    /// No move: a white pawn never arrives on a1. Its history stays zero, so reading needs no branch.
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn new(color: Color, piece: Piece, to: Square) -> Self {
        Self(((color as usize * Piece::NUM + piece as usize) * Square::NUM + to as usize) as u16)
    }

    #[inline(always)]
    pub(super) fn of(board: &Board, mv: Move) -> Self {
        Self::new(board.side_to_move(), piece_at(board, mv.from), mv.to)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0.into()
    }
}

/// What the worth of a quiet move depends on.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// The last move and the one before it.
    pub(super) moves: [PieceTo; 2],
    pub(super) threats: Threats,
}

/// A running average that stays within [`LIMIT`]: the fuller it is, the less a bonus adds.
#[derive(Clone, Copy, Default)]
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

pub(crate) struct History {
    /// Quiet moves, by colour and origin, and by destination; each square also by whether it is attacked.
    quiet: Vec<[Counter; 2 * Square::NUM]>,
    /// Quiet moves, by an earlier move and this one.
    continuation: Vec<[Counter; PIECE_SQUARES]>,
    /// Captures and promotions, by move and victim.
    noisy: Vec<[Counter; Piece::NUM]>,
    /// Search score less evaluation, by pawn structure and mover.
    correction: Vec<[Counter; Color::NUM]>,
}

impl History {
    pub(crate) fn new() -> Self {
        Self {
            quiet: vec![[Counter(0); _]; Color::NUM * 2 * Square::NUM],
            continuation: vec![[Counter(0); _]; PIECE_SQUARES],
            noisy: vec![[Counter(0); _]; PIECE_SQUARES],
            correction: vec![[Counter(0); _]; 1 << CORRECTION_BITS],
        }
    }

    pub(crate) fn clear(&mut self) {
        self.quiet.as_flattened_mut().fill(Counter(0));
        self.continuation.as_flattened_mut().fill(Counter(0));
        self.noisy.as_flattened_mut().fill(Counter(0));
        self.correction.as_flattened_mut().fill(Counter(0));
    }

    /// How promising each quiet move of the `piece` on `from` is, by where it goes.
    #[inline(always)]
    pub(super) fn quiet(
        &self,
        (color, piece, from): (Color, Piece, Square),
        context: Context,
    ) -> impl Fn(Square) -> i32 {
        let man = PieceTo::new(color, piece, Square::A1).index() / Square::NUM;
        let plain = &self.quiet[origin(color, from, context.threats)];
        let first =
            &self.continuation[context.moves[0].index()].as_chunks::<{ Square::NUM }>().0[man];
        let second =
            &self.continuation[context.moves[1].index()].as_chunks::<{ Square::NUM }>().0[man];
        move |to| {
            plain[context.threats.index(to)].get()
                + first[to as usize].get()
                + second[to as usize].get()
        }
    }

    pub(super) fn reward_quiet(&mut self, board: &Board, mv: Move, context: Context, bonus: i32) {
        self.reward_anywhere(board.side_to_move(), mv, context.threats, bonus);
        let arrival = PieceTo::of(board, mv).index();
        for earlier in context.moves.into_iter().filter(|&earlier| earlier != PieceTo::NONE) {
            self.continuation[earlier.index()][arrival].add(bonus);
        }
    }

    /// Rewards a quiet move whatever came before it.
    #[inline(always)]
    pub(super) fn reward_anywhere(&mut self, mover: Color, mv: Move, threats: Threats, bonus: i32) {
        self.quiet[origin(mover, mv.from, threats)][threats.index(mv.to)].add(bonus);
    }

    /// How promising a capture or promotion is.
    #[inline(always)]
    pub(super) fn noisy(&self, arrival: PieceTo, victim: Option<Piece>) -> i32 {
        self.noisy[arrival.index()][victim_index(victim)].get()
    }

    pub(super) fn reward_noisy(&mut self, board: &Board, mv: Move, bonus: i32) {
        let victim = victim_index(captured_piece(board, mv));
        self.noisy[PieceTo::of(board, mv).index()][victim].add(bonus);
    }

    /// `evaluation`, shifted by how searches have differed from it with these pawns.
    #[inline(always)]
    pub(super) fn correct(&self, board: &Board, evaluation: Score) -> Score {
        let counter = self.correction[pawn_structure(board)][board.side_to_move() as usize];
        Score::evaluation(i32::from(evaluation.to_i16()) + counter.get() / CORRECTION_GRAIN)
    }

    /// Notes that a search to `depth` scored `error` above the corrected evaluation.
    pub(super) fn learn_correction(&mut self, board: &Board, error: i32, depth: i32) {
        let bonus = (2 * error * depth).clamp(-LIMIT / 4, LIMIT / 4);
        self.correction[pawn_structure(board)][board.side_to_move() as usize].add(bonus);
    }
}

#[inline(always)]
fn origin(color: Color, from: Square, threats: Threats) -> usize {
    color as usize * 2 * Square::NUM + threats.index(from)
}

/// Kings are never taken, so their place serves promotions that take nothing.
#[inline(always)]
fn victim_index(victim: Option<Piece>) -> usize {
    victim.unwrap_or(Piece::King) as usize
}

#[inline(always)]
fn pawn_structure(board: &Board) -> usize {
    let pawns = |color| board.colored_pieces(color, Piece::Pawn).0;
    let hash = pawns(Color::White).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ pawns(Color::Black).swap_bytes().wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (hash >> (u64::BITS - CORRECTION_BITS)) as usize
}
