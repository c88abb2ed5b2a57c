//! Writing a position on a line. Each function needs it to have both a score and a result.

use crate::Side;
use crate::chess::{LonePosition, for_white, write_fen};

/// The line before those of [`write_csv_row`].
pub const CSV_HEADER: &str = "fen,score,result\n";

/// `FEN | score | result` and a line end, if the position has both labels.
pub fn write_position(position: &LonePosition) -> Option<String> {
    cells(position, " | ")
}

/// The same with commas.
pub fn write_csv_row(position: &LonePosition) -> Option<String> {
    cells(position, ",")
}

/// EPD with the score for the side to move in `ce`, and the result in `c9`.
pub fn write_epd(position: &LonePosition) -> Option<String> {
    let board = &position.board;
    let score = position.mover_score?;
    let result = ["0-1", "1/2-1/2", "1-0"][usize::from(position.outcome.half_points(Side::First)?)];
    let fen = write_fen(board);
    let fields: Vec<_> = fen.split(' ').take(4).collect();
    let clock = board.halfmove_clock();
    let number = board.fullmove_number();
    Some(format!(
        "{} c9 \"{result}\"; ce {score}; fmvn {number}; hmvc {clock};\n",
        fields.join(" ")
    ))
}

fn cells(position: &LonePosition, delimiter: &str) -> Option<String> {
    let score = for_white(position.mover_score?, position.board.side_to_move());
    let result = f32::from(position.outcome.half_points(Side::First)?) / 2.0;
    Some(format!("{}{delimiter}{score}{delimiter}{result:.1}\n", write_fen(&position.board)))
}
