//! Mating a bare king. Self-play is adjudicated long before that, so no net learns it.

use cozy_chess::{BitBoard, Color, Piece, Square};

use crate::position::Position;
use crate::score::Score;

/// Each such win is worth at least this, so that the search trades down into one.
const WIN: i32 = 1500;
/// What each piece adds, so that none is given away and pawns are promoted.
const VALUES: [(Piece, i32); 5] = [
    (Piece::Pawn, 100),
    (Piece::Knight, 300),
    (Piece::Bishop, 300),
    (Piece::Rook, 500),
    (Piece::Queen, 1000),
];
/// The bonus for each step by which the bare king is further from the centre.
const EDGE: i32 = 20;
/// With bishop and knight, the bonus for each step towards a corner that the bishop can attack.
const CORNER: i32 = 180;
/// That bonus is counted from this many steps, so that a further piece is always worth more.
const CORNER_STEPS: i32 = 3;
/// The bonus for each step by which the kings are closer.
const CLOSENESS: i32 = 12;

/// The score in the search's centipawns, if one side has a bare king and the other can force mate.
#[inline(always)]
pub(crate) fn bare_king_score(position: &Position) -> Option<Score> {
    let us = position.stm();
    if position.colors(!us).len() == 1 {
        winning_score(position, us)
    } else if position.ours().len() == 1 {
        winning_score(position, !us).map(|score| -score)
    } else {
        None
    }
}

#[cold]
fn winning_score(position: &Position, winner: Color) -> Option<Score> {
    let has = |piece| !position.pieces(piece).is_empty();
    let bishops = position.pieces(Piece::Bishop);
    let has_dark_bishop = !bishops.is_disjoint(BitBoard::DARK_SQUARES);
    let has_light_bishop = !bishops.is_disjoint(BitBoard::LIGHT_SQUARES);
    let bare_king = position.king(!winner);
    let driven = if has(Piece::Queen) || has(Piece::Rook) || has_dark_bishop && has_light_bishop {
        EDGE * steps_from_centre(bare_king)
    } else if has(Piece::Bishop) && has(Piece::Knight) {
        let seen_as_dark = if has_dark_bishop { bare_king } else { bare_king.flip_file() };
        CORNER * (steps_from_light_diagonal(seen_as_dark) - CORNER_STEPS)
    } else {
        return None;
    };
    let material: i32 =
        VALUES.iter().map(|&(piece, value)| value * position.pieces(piece).len() as i32).sum();
    let apart = steps_between(position.king(winner), bare_king);
    Some(Score::evaluation(WIN + material + driven - CLOSENESS * apart))
}

/// Steps are counted along files and ranks.
fn steps_between(one: Square, other: Square) -> i32 {
    (one.file() as i32 - other.file() as i32).abs()
        + (one.rank() as i32 - other.rank() as i32).abs()
}

fn steps_from_centre(square: Square) -> i32 {
    let off_centre = |line: i32| (3 - line).max(line - 4);
    off_centre(square.file() as i32) + off_centre(square.rank() as i32)
}

/// The dark corners are the furthest from the diagonal a8–h1.
fn steps_from_light_diagonal(square: Square) -> i32 {
    (7 - square.file() as i32 - square.rank() as i32).abs()
}
