//! Positions as Fairy-Stockfish writes them.

use super::{Board, Piece, Role, Square};
use crate::Side;

const MAX_BYTES: usize = 256;

/// Why a text is no position of Janggi.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum FenError {
    #[error("the FEN is longer than {MAX_BYTES} bytes")]
    TooLong,
    #[error("a FEN of Janggi has 10 ranks separated by '/'")]
    Ranks,
    #[error("the rank {0:?} does not have 9 points")]
    Rank(String),
    #[error("{0:?} is not a piece; use RNBAKCP for Cho and rnbakcp for Han")]
    Piece(char),
    #[error("the side to move is w for Cho or b for Han")]
    Mover,
    #[error("the position is impossible: {0}")]
    Impossible(&'static str),
}

/// The board, the plies since the last capture, and the move's number.
pub(super) fn read(text: &str) -> Result<(Board, u32, u32), FenError> {
    if text.len() > MAX_BYTES {
        return Err(FenError::TooLong);
    }
    let mut fields = text.trim_matches(['\u{feff}', '"', '\'']).split_whitespace();
    let ranks: Vec<&str> = fields.next().unwrap_or_default().rsplit('/').collect();
    if ranks.len() != Square::RANKS {
        return Err(FenError::Ranks);
    }
    let mut pieces = Vec::new();
    for (rank, text) in ranks.into_iter().enumerate() {
        let mut file = 0;
        let misfit = || FenError::Rank(text.to_owned());
        for letter in text.chars() {
            if !letter.is_ascii_digit() {
                pieces.push((Square::new(file, rank).ok_or_else(misfit)?, piece(letter)?));
            }
            file += letter.to_digit(10).unwrap_or(1) as usize;
        }
        if file != Square::FILES {
            return Err(misfit());
        }
    }
    let stm = match fields.next().map(str::to_ascii_lowercase).as_deref() {
        Some("w") => Side::First,
        Some("b") => Side::Second,
        _ => return Err(FenError::Mover),
    };
    let mut counters = fields.filter_map(|field| field.parse::<u16>().ok()).map(u32::from);
    let quiet = counters.next().unwrap_or(0);
    let number = counters.next().unwrap_or(1);
    Ok((build(&pieces, stm)?, quiet, number.max(1)))
}

/// The board with `pieces`, which are on different squares, if play could go on from it.
pub(crate) fn build(pieces: &[(Square, Piece)], stm: Side) -> Result<Board, FenError> {
    let check = |holds: bool, fault| holds.then_some(()).ok_or(FenError::Impossible(fault));
    for &(square, piece @ Piece { side, role }) in pieces {
        let count = pieces.iter().filter(|(_, other)| *other == piece).count();
        check(count <= role.most(), "a side has more pieces of a kind than it starts with")?;
        let is_home = square.palace() == Some(side) || !matches!(role, Role::King | Role::Guard);
        check(is_home, "a king or a guard is outside its palace")?;
    }
    let king = |side| {
        let found = pieces.iter().find(|(_, piece)| *piece == Piece { side, role: Role::King });
        found.map(|&(square, _)| square).ok_or(FenError::Impossible("each side needs a king"))
    };
    let board = Board::new(pieces, [king(Side::First)?, king(Side::Second)?], stm);
    // A pass that accepts bikjang may leave a check standing.
    check(
        !board.is_in_check(!stm) || board.is_bikjang(),
        "the side that is not to move is in check",
    )?;
    Ok(board)
}

pub(super) fn write(board: &Board, quiet_plies: u32, move_number: u32) -> String {
    let rank = |rank| {
        let mut text = String::new();
        for square in (0..Square::FILES).filter_map(|file| Square::new(file, rank)) {
            match (board.piece_on(square), text.chars().last()) {
                (Some(Piece { side: Side::First, role }), _) => {
                    text.push(role.fen_letter().to_ascii_uppercase());
                }
                (Some(piece), _) => text.push(piece.role.fen_letter()),
                (None, Some(empty @ '1'..='8')) => {
                    text.pop();
                    text.push(char::from(empty as u8 + 1));
                }
                (None, _) => text.push('1'),
            }
        }
        text
    };
    let ranks: Vec<String> = (0..Square::RANKS).rev().map(rank).collect();
    let stm = ['w', 'b'][board.stm as usize];
    format!("{} {stm} - - {quiet_plies} {move_number}", ranks.join("/"))
}

/// Some programs write H for the horse and E for the elephant.
fn piece(letter: char) -> Result<Piece, FenError> {
    let is_named = |role: &Role| {
        [role.fen_letter(), role.initial()].iter().any(|each| each.eq_ignore_ascii_case(&letter))
    };
    let role = Role::ALL.into_iter().find(is_named).ok_or(FenError::Piece(letter))?;
    Ok(Piece { side: if letter.is_ascii_uppercase() { Side::First } else { Side::Second }, role })
}
