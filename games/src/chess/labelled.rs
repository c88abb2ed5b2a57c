//! Quiet positions with their labels, packed so that millions fit in memory.

use cozy_chess::{BitBoard, Board, BoardBuilder, Color, Piece, Square};

use super::Chess;
use crate::{Record, RecordError};

/// A position in 32 bytes, seen by the side to move: when that is Black, ranks and colours are
/// flipped, so the mover is always White. Castling and en passant rights are not kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LabelledPosition {
    occupied: u64,
    /// Four bits for each occupied square in turn: the piece, plus 8 if it is the opponent's.
    men: [u64; 2],
    /// The search score in centipawns for the mover, if there is one.
    pub mover_score: Option<i16>,
    /// The game's result for the mover: 2, 1 or 0.
    pub mover_half_points: u8,
    /// Plies since the last capture or pawn move.
    pub halfmove_clock: u8,
}

impl LabelledPosition {
    /// Packs `board` with its labels.
    pub fn new(board: &Board, mover_score: Option<i16>, mover_half_points: u8) -> Self {
        let us = board.side_to_move();
        let seen = |squares: BitBoard| match us {
            Color::White => squares,
            Color::Black => squares.flip_ranks(),
        };
        let (occupied, theirs) = (seen(board.occupied()), seen(board.colors(!us)));
        let mut men = 0u128;
        for piece in Piece::ALL {
            for square in seen(board.pieces(piece)) {
                let slot = (occupied.0 & (square.bitboard().0 - 1)).count_ones();
                men |= (piece as u128 | u128::from(theirs.has(square)) << 3) << (4 * slot);
            }
        }
        Self {
            occupied: occupied.0,
            men: [men as u64, (men >> 64) as u64],
            mover_score,
            mover_half_points,
            halfmove_clock: board.halfmove_clock(),
        }
    }

    /// Every man on the board. The mover's are White.
    #[inline]
    pub fn men(&self) -> impl Iterator<Item = (Color, Piece, Square)> {
        let mut men = u128::from(self.men[0]) | u128::from(self.men[1]) << 64;
        BitBoard(self.occupied).into_iter().map(move |square| {
            let man = men as usize & 15;
            men >>= 4;
            (Color::index(man >> 3), Piece::index((man & 7).min(Piece::NUM - 1)), square)
        })
    }

    /// The position as a board, with White to move.
    pub fn board(&self) -> Board {
        let mut setup = BoardBuilder::empty();
        for (color, piece, square) in self.men() {
            *setup.square_mut(square) = Some((piece, color));
        }
        setup.halfmove_clock = self.halfmove_clock;
        setup.build().expect("it was packed from a valid board")
    }
}

/// The quiet positions of a game, each labelled with its score and the game's result.
pub fn labelled_positions(record: &Record) -> Result<Vec<LabelledPosition>, RecordError> {
    let mut positions = Vec::with_capacity(record.quiet_positions());
    record.replay(|game: &Chess, _, ply| {
        if ply.quiet {
            let mover = game.board().side_to_move().into();
            let result = record.conclusion.outcome.half_points(mover);
            positions.push(LabelledPosition::new(game.board(), ply.mover_score, result));
        }
    })?;
    Ok(positions)
}
