//! bulletformat: 32 bytes a position, turned so that the side to move is White.
//!
//! After the pieces come the score and half points of the side to move, the square of its king,
//! that of the other king from its own side, and three spare bytes.

use std::io::BufRead;

use cozy_chess::{BoardBuilder, Color, Piece, Square};

use super::binary::{Decoded, PIECES_BYTES, SECOND_SIDE, pack_pieces, unpack_pieces};
use crate::chess::{LonePosition, build_board};
use crate::{Entry, Outcome, Side};

const RECORD_BYTES: usize = 32;

/// Whether most of the first records are positions.
pub(super) fn begins(head: &[u8]) -> bool {
    let records = head.as_chunks().0.iter().take(64);
    2 * records.clone().filter(|record| decode(record).is_ok()).count() > records.len()
}

pub(super) fn read(input: &mut dyn BufRead) -> Decoded {
    let mut record = [0; RECORD_BYTES];
    input.read_exact(&mut record)?;
    Ok(decode(&record).map(Entry::Position))
}

fn decode(record: &[u8; RECORD_BYTES]) -> Result<LonePosition, String> {
    let mut setup = BoardBuilder::empty();
    for (square, code) in unpack_pieces(record)? {
        let piece =
            Piece::try_index(usize::from(code & 7)).ok_or("it has an unknown piece code")?;
        let color = if code & SECOND_SIDE == 0 { Color::White } else { Color::Black };
        *setup.square_mut(square) = Some((piece, color));
    }
    let board = build_board(&setup).map_err(|error| error.to_string())?;
    let [.., low, high, half_points, our_king, their_king, _, _, _] = *record;
    let kings = [board.king(Color::White), board.king(Color::Black).flip_rank()];
    if kings.map(|king| king as u8) != [our_king, their_king] {
        return Err("its kings are not where it says".into());
    }
    let outcome = Outcome::of(Side::First, half_points).ok_or("its result is not 0, 1 or 2")?;
    Ok(LonePosition {
        board,
        mover_score: Some(i16::from_le_bytes([low, high]).max(-i16::MAX)),
        outcome,
    })
}

/// The position in bulletformat, if it has both a score and a result.
pub fn write_bullet(position: &LonePosition) -> Option<[u8; RECORD_BYTES]> {
    let board = &position.board;
    let stm = position.board.side_to_move();
    let score = position.mover_score?;
    let half_points = position.outcome.half_points(stm.into())?;
    let code = |seen: Square| {
        let square = seen.relative_to(stm);
        let side = if board.colors(stm).has(square) { 0 } else { SECOND_SIDE };
        board.piece_on(square).map_or(0, |piece| piece as u8 | side)
    };
    let occupied =
        if stm == Color::White { board.occupied() } else { board.occupied().flip_ranks() };
    let [our_king, their_king] = [stm, !stm].map(|side| board.king(side).relative_to(side) as u8);
    let [low, high] = score.to_le_bytes();
    let mut record = [0; RECORD_BYTES];
    record[..PIECES_BYTES].copy_from_slice(&pack_pieces(occupied, code));
    record[PIECES_BYTES..].copy_from_slice(&[
        low,
        high,
        half_points,
        our_king,
        their_king,
        0,
        0,
        0,
    ]);
    Some(record)
}
