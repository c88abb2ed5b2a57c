//! Moves and positions as UCI writes them.

use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{Board, Color, File, Move};

/// Whether someone may still castle with a king or rook that is not where standard chess has it.
pub fn is_chess960(board: &Board) -> bool {
    Color::ALL.into_iter().any(|color| {
        let rights = board.castle_rights(color);
        let is_odd = |rook: Option<File>, usual| {
            rook.is_some_and(|rook| rook != usual || board.king(color).file() != File::E)
        };
        is_odd(rights.short, File::H) || is_odd(rights.long, File::A)
    })
}

/// The FEN. In Chess960 its castling rights name the rooks' files.
pub fn write_fen(board: &Board) -> String {
    if is_chess960(board) { format!("{board:#}") } else { board.to_string() }
}

/// `mv` in coordinates. Castling is the king taking its rook in `chess960`, and else its two steps.
pub fn write_move(board: &Board, mv: Move, chess960: bool) -> String {
    if chess960 || is_chess960(board) {
        mv.to_string()
    } else {
        display_uci_move(board, mv).to_string()
    }
}

/// The legal move that `text` gives in coordinates, with castling written either way.
///
/// ```
/// use pawl_games::chess::{read_fen, read_move};
///
/// let board = read_fen("4k3/8/8/8/8/8/8/4K2R w K -").unwrap();
/// assert_eq!(read_move(&board, "e1g1"), Some("e1h1".parse().unwrap()));
/// assert_eq!(read_move(&board, "e1h1"), read_move(&board, "E1G1"));
/// assert_eq!(read_move(&board, "e1c1"), None);
/// ```
pub fn read_move(board: &Board, text: &str) -> Option<Move> {
    if !text.is_ascii() || !(4..=5).contains(&text.len()) {
        return None;
    }
    let text = text.to_ascii_lowercase();
    let readings = [text.parse().ok(), parse_uci_move(board, &text).ok()];
    readings.into_iter().flatten().find(|&mv| board.is_legal(mv))
}
