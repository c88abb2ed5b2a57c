//! A line of moves, for people.

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Color, Move};

/// Such as `12… Nf6 13. e5`.
pub fn numbered(board: &Board, moves: impl IntoIterator<Item = Move>) -> String {
    let mut board = board.clone();
    let mut words = Vec::new();
    for mv in moves {
        if !board.is_legal(mv) {
            break;
        }
        match board.side_to_move() {
            Color::White => words.push(format!("{}.", board.fullmove_number())),
            Color::Black if words.is_empty() => words.push(format!("{}…", board.fullmove_number())),
            Color::Black => {}
        }
        words.push(display_san_move(&board, mv).to_string());
        board.play_unchecked(mv);
    }
    words.join(" ")
}
