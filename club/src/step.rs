//! A move as a page shows it.

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Move, Square};
use pawl_games::chess::{captured_piece, write_fen, write_move};
use serde::Serialize;
use utoipa::ToSchema;

/// A move, and what it leads to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Step {
    pub(crate) san: String,
    pub(crate) uci: String,
    /// The position after it.
    pub(crate) fen: String,
    /// The square of a king that it checks.
    pub(crate) check: Option<String>,
    pub(crate) capture: bool,
}

impl Step {
    /// Describes `mv`, which must be legal on `board`.
    pub fn new(board: &Board, mv: Move) -> Self {
        let mut after = board.clone();
        after.play_unchecked(mv);
        Self {
            san: display_san_move(board, mv).to_string(),
            uci: write_move(board, mv, false),
            fen: write_fen(&after),
            check: checked_king(&after).map(|square| square.to_string()),
            capture: captured_piece(board, mv).is_some(),
        }
    }
}

/// The square of a king that is in check.
pub(crate) fn checked_king(board: &Board) -> Option<Square> {
    (!board.checkers().is_empty()).then(|| board.king(board.side_to_move()))
}
