//! A board in characters.

use cozy_chess::{Board, Color, File, Move, Rank, Square};

use crate::step::checked_king;

/// Backgrounds among a terminal's 256 colours: for a dark square, and a light one.
const PLAIN: [u8; 2] = [137, 180];
const MOVED: [u8; 2] = [142, 143];
const CHECKED: u8 = 167;
const WHITE_PIECE: u8 = 231;
const BLACK_PIECE: u8 = 16;

/// The board from the `perspective` of one side: in colours and figurines, or else in plain letters.
pub(super) fn draw(board: &Board, perspective: Color, last: Option<Move>, colours: bool) -> String {
    let mut files = File::ALL;
    if perspective == Color::Black {
        files.reverse();
    }
    let mut text = String::from("\n");
    for rank in Rank::ALL.map(|rank| rank.relative_to(!perspective)) {
        let cell = |file| match Square::new(file, rank) {
            square if colours => coloured(board, square, last),
            square => format!(" {} ", letter(board, square)),
        };
        text += format!(" {rank} {}", files.map(cell).concat()).trim_end();
        text.push('\n');
    }
    text + format!("   {}", files.map(|file| format!(" {file} ")).concat()).trim_end() + "\n"
}

fn letter(board: &Board, square: Square) -> char {
    let letter = board.piece_on(square).map_or('.', char::from);
    if board.colors(Color::White).has(square) { letter.to_ascii_uppercase() } else { letter }
}

fn coloured(board: &Board, square: Square, last: Option<Move>) -> String {
    let shade = (square.file() as usize + square.rank() as usize) % 2;
    let background = if checked_king(board) == Some(square) {
        CHECKED
    } else if last.is_some_and(|mv| [mv.from, mv.to].contains(&square)) {
        MOVED[shade]
    } else {
        PLAIN[shade]
    };
    // The mark after the pawn keeps terminals from drawing it as an emoji.
    let figurine = board
        .piece_on(square)
        .map_or(" ", |piece| ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][piece as usize]);
    let ink = if board.colors(Color::White).has(square) { WHITE_PIECE } else { BLACK_PIECE };
    format!("\x1b[48;5;{background};38;5;{ink}m {figurine} \x1b[0m")
}
