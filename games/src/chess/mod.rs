//! Chess. Move generation is cozy-chess's; the draw rules, the FEN reader and labels are here.

mod fen;
mod labelled;
mod line;
mod lone;
mod moves;
mod notation;
mod packed;
mod perft;
mod placement;
mod position;
mod record_builder;
mod san;

use cozy_chess::{Board, Color, Move};

pub(crate) use fen::build_board;
pub use fen::{FenError, read_fen};
pub use labelled::{LabelledPosition, expected_score};
pub(crate) use labelled::{centipawns_for, labelled_positions};
pub use line::numbered;
pub use lone::{LonePosition, for_white};
pub use moves::{captured_piece, legal_moves, pack_move};
pub(crate) use moves::{is_castling, is_en_passant};
use moves::{is_noisy, unpack_move};
pub use notation::{is_chess960, read_move, write_fen, write_move};
#[doc(hidden)]
pub use packed::PackedPositions;
pub use perft::perft;
pub use placement::Placement;
pub use position::{en_passant_square, is_insufficient_material};
use position::{has_insufficient_material, has_legal_move, repetition_key};
pub(crate) use position::{legal_en_passant_square, with_counters};
pub(crate) use record_builder::RecordBuilder;
pub use san::{SanError, read_san};

use crate::{Ending, Game, GameResult, MoveCode, Outcome, Side};

/// A game of chess in progress.
///
/// ```
/// use pawl_games::{Ending, Game, chess::Chess};
///
/// let game = Chess::from_notation("7k/5Q2/6K1/8/8/8/8/8 b - -").unwrap();
/// assert_eq!(game.conclusion().unwrap().ending, Ending::Stalemate);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Chess {
    board: Board,
    /// The position after the last capture or pawn move, or else the first one.
    anchor: Board,
    /// The moves since then, each with the [`repetition_key`] of the position before it.
    reversible: Vec<(Move, u64)>,
}

impl Chess {
    /// The current position.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The earliest position that could stand again, and the moves from there to the current one.
    pub fn repeatable(&self) -> (&Board, impl Iterator<Item = Move>) {
        (&self.anchor, self.reversible.iter().map(|&(mv, _)| mv))
    }

    fn is_threefold(&self) -> bool {
        let key = self.key();
        self.reversible.iter().filter(|&&(_, earlier)| earlier == key).count() >= 2
    }
}

impl From<Board> for Chess {
    fn from(board: Board) -> Self {
        Self { anchor: board.clone(), board, reversible: Vec::new() }
    }
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        match color {
            Color::White => Self::First,
            Color::Black => Self::Second,
        }
    }
}

impl Game for Chess {
    type Move = Move;
    type NotationError = FenError;

    fn from_notation(position: &str) -> Result<Self, FenError> {
        read_fen(position).map(Self::from)
    }

    fn side_to_move(&self) -> Side {
        self.board.side_to_move().into()
    }

    fn legal_moves(&self) -> Vec<Move> {
        legal_moves(&self.board)
    }

    fn play(&mut self, mv: Move) {
        self.reversible.push((mv, self.key()));
        self.board.play_unchecked(mv);
        if self.board.halfmove_clock() == 0 {
            self.anchor = self.board.clone();
            self.reversible.clear();
        }
    }

    fn conclusion(&self) -> Option<GameResult> {
        let can_move = has_legal_move(&self.board);
        // Mate comes first: it stands even when the mating move is the hundredth quiet ply.
        if !can_move && !self.board.checkers().is_empty() {
            let outcome = Outcome::Win(!self.side_to_move());
            Some(GameResult { outcome, ending: Ending::Checkmate })
        } else if !can_move {
            Some(GameResult::draw(Ending::Stalemate))
        } else if has_insufficient_material(&self.board) {
            Some(GameResult::draw(Ending::InsufficientMaterial))
        } else if self.board.halfmove_clock() >= 100 {
            Some(GameResult::draw(Ending::FiftyMoves))
        } else {
            self.is_threefold().then_some(GameResult::draw(Ending::Repetition))
        }
    }

    fn can_win(&self, side: Side) -> bool {
        self.board.colors(Color::ALL[side as usize]).len() > 1
    }

    fn chess_board(&self) -> Option<&Board> {
        Some(&self.board)
    }

    fn encode(mv: Move) -> MoveCode {
        MoveCode(pack_move(mv))
    }

    fn decode(&self, code: MoveCode) -> Option<Move> {
        unpack_move(code.0).filter(|&mv| self.board.is_legal(mv))
    }

    fn key(&self) -> u64 {
        repetition_key(&self.board)
    }

    fn is_quiet(&self, best: Move) -> bool {
        self.board.checkers().is_empty() && !is_noisy(&self.board, best)
    }

    fn is_level(&self) -> bool {
        self.board.occupied().len() == 32
            && self.legal_moves().into_iter().all(|mv| self.is_quiet(mv))
    }
}
