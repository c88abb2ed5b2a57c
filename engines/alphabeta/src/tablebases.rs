//! Syzygy endgame tablebases, through Fathom.

use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering};

use cozy_chess::{Board, Color, Move, Piece, Square};
use fathom_syzygy_sys as fathom;
use parking_lot::Mutex;
use pawl_games::{Outcome, Side};

use crate::position::Position;
use crate::score::Score;

/// Fathom keeps its tables in globals, so a process has one set at a time.
static IN_USE: AtomicBool = AtomicBool::new(false);
/// Fathom's root probe must not run on two threads at once.
static ROOT_PROBE: Mutex<()> = Mutex::new(());
/// Fathom's `TB_MAX_MOVES`: the results of a root probe, and the mark at their end.
const MAX_RESULTS: usize = 193;

/// The tables in some folders.
#[derive(Debug)]
pub struct Tablebases {
    largest: u32,
}

/// Why there are no tablebases.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum TablebaseError {
    #[error("there are no Syzygy tables in {0:?}")]
    NoneFound(String),
    #[error("this process already has tablebases open")]
    InUse,
}

impl Tablebases {
    /// Opens the tables in `folders`, which are separated as in `PATH`.
    pub fn open(folders: &str) -> Result<Self, TablebaseError> {
        let none_found = || TablebaseError::NoneFound(folders.to_owned());
        let paths = CString::new(folders).map_err(|_| none_found())?;
        if IN_USE.swap(true, Ordering::Acquire) {
            return Err(TablebaseError::InUse);
        }
        // SAFETY: the flag keeps all other users out, and the string outlives the call. The read is
        // volatile because the bindings call `TB_LARGEST` constant, and `tb_init` sets it.
        let largest = unsafe {
            fathom::tb_init(paths.as_ptr().cast());
            (&raw const fathom::TB_LARGEST).read_volatile()
        };
        let tablebases = Self { largest };
        if largest > 0 { Ok(tablebases) } else { Err(none_found()) }
    }

    /// The most pieces that a table has.
    pub fn largest(&self) -> u32 {
        self.largest
    }

    /// How a game ends from `board` with best play, if the tables know it.
    pub fn outcome(&self, board: &Board) -> Option<Outcome> {
        let stm = Side::from(board.side_to_move());
        Some(match self.probe(&Position::from(board), 0)? {
            Score::DRAW => Outcome::Draw,
            score if score > Score::DRAW => Outcome::Win(stm),
            _ => Outcome::Win(!stm),
        })
    }

    /// The score of a position `ply` plies from the root. The tables know it only straight after a
    /// capture or a pawn move.
    #[inline]
    pub(crate) fn probe(&self, position: &Position, ply: usize) -> Option<Score> {
        if position.halfmove_clock() != 0 {
            return None;
        }
        let ([w, b, k, q, r, bi, n, p], en_passant, turn) = self.describe(position)?;
        // SAFETY: the tables are open while `self` lives, the position is legal, and this probe may
        // run on many threads.
        let result =
            unsafe { fathom::tb_probe_wdl(w, b, k, q, r, bi, n, p, 0, 0, en_passant, turn) };
        (result != fathom::TB_RESULT_FAILED).then(|| score(result, ply))
    }

    /// Keeps those of `moves` that hold the best result and, in a won or lost position, make the
    /// most or the least progress. Gives that result, if the tables have it.
    pub(crate) fn keep_best(&self, position: &Position, moves: &mut Vec<Move>) -> Option<Score> {
        let ([w, b, k, q, r, bi, n, p], en_passant, turn) = self.describe(position)?;
        let clock = position.halfmove_clock().into();
        let mut results = [0; MAX_RESULTS];
        let _guard = ROOT_PROBE.lock();
        // SAFETY: as in `probe`; the lock is held, and `results` has the length that Fathom asks for.
        let outcome = unsafe {
            fathom::tb_probe_root(
                w,
                b,
                k,
                q,
                r,
                bi,
                n,
                p,
                clock,
                0,
                en_passant,
                turn,
                results.as_mut_ptr(),
            )
        };
        if outcome == fathom::TB_RESULT_FAILED || moves.is_empty() {
            return None;
        }
        let results = results.into_iter().take_while(|&result| result != fathom::TB_RESULT_FAILED);
        let ranked: Vec<_> = results.map(rank).filter(|(_, mv)| moves.contains(mv)).collect();
        let best = ranked.iter().map(|&(rank, _)| rank).max()?;
        moves.retain(|&mv| ranked.contains(&(best, mv)));
        Some(score(best.0, 0))
    }

    /// The position as Fathom takes it, if a table could have it.
    fn describe(&self, position: &Position) -> Option<([u64; 8], u32, u8)> {
        if position.occupied().len() > self.largest || position.may_castle() {
            return None;
        }
        let stm = position.stm();
        let [white, black] = Color::ALL.map(|c| position.colors(c).0);
        let [pawns, knights, bishops, rooks, queens, kings] =
            Piece::ALL.map(|p| position.pieces(p).0);
        let en_passant = position.en_passant().next_square();
        let bitboards = [white, black, kings, queens, rooks, bishops, knights, pawns];
        Some((
            bitboards,
            en_passant.map_or(0, |square| square as u32),
            (stm == Color::White).into(),
        ))
    }
}

impl Drop for Tablebases {
    fn drop(&mut self) {
        // SAFETY: nothing borrows `self`, so no probe is running. An empty path closes the tables;
        // `tb_free` would leave pointers that the next `tb_init` follows.
        unsafe { fathom::tb_init(c"".as_ptr().cast()) };
        IN_USE.store(false, Ordering::Release);
    }
}

/// A win that the fifty-move rule spoils is a draw.
fn score(outcome: u32, ply: usize) -> Score {
    match outcome {
        fathom::TB_WIN => Score::tb_win(ply),
        fathom::TB_LOSS => -Score::tb_win(ply),
        _ => Score::DRAW,
    }
}

/// A root probe's result for one move: its outcome and progress, which order it, and the move.
fn rank(result: u32) -> ((u32, i32), Move) {
    // The bindings' masks for the promotion and for en passant are swapped, so only shifts are used.
    let field = |shift: u32, bits: u32| (result >> shift) as usize & ((1 << bits) - 1);
    let promotions = [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight];
    let promotion = field(fathom::TB_RESULT_PROMOTES_SHIFT, 3).checked_sub(1);
    let mv = Move {
        from: Square::index(field(fathom::TB_RESULT_FROM_SHIFT, 6)),
        to: Square::index(field(fathom::TB_RESULT_TO_SHIFT, 6)),
        promotion: promotion.and_then(|index| promotions.get(index).copied()),
    };
    let outcome = result & fathom::TB_RESULT_WDL_MASK;
    let distance = field(fathom::TB_RESULT_DTZ_SHIFT, 12);
    let progress = if outcome > fathom::TB_DRAW { -(distance as i32) } else { distance as i32 };
    ((outcome, progress), mv)
}
