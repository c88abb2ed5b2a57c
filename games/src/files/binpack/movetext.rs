//! The later entries of a chain. Each is the index of the piece that moves among those of its side,
//! the index of the move among that piece's pseudo-legal moves, and how much the score has changed.

use cozy_chess::{
    BitBoard, Board, Move, Piece, Rank, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_pawn_quiets, get_rook_moves,
};

use super::bits::{BitReader, BitWriter, unzigzag, zigzag};
use crate::chess::legal_en_passant_square;
use crate::files::chain::TrainingEntry;

const PROMOTIONS: [Option<Piece>; 4] =
    [Some(Piece::Knight), Some(Piece::Bishop), Some(Piece::Rook), Some(Piece::Queen)];

pub(super) fn read(bits: &mut BitReader, last: &TrainingEntry) -> Result<TrainingEntry, String> {
    let board = last.board_after();
    let ours = board.colors(board.side_to_move());
    let from = ours.iter().nth(bits.index(ours.len() as usize)?);
    let moves = moves_from(&board, from.ok_or("a move names no piece")?);
    let mv = moves.get(bits.index(moves.len())?).copied().filter(|&mv| board.is_legal(mv));
    Ok(TrainingEntry {
        mv: mv.ok_or("a move is illegal")?,
        score: unzigzag(bits.variable()?).wrapping_sub(last.score),
        result: -last.result,
        board,
    })
}

pub(super) fn write(bits: &mut BitWriter, last: &TrainingEntry, entry: &TrainingEntry) {
    let TrainingEntry { board, mv, .. } = entry;
    let ours = board.colors(board.side_to_move());
    let piece = ours.iter().take_while(|&square| square != mv.from).count();
    bits.index(piece, ours.len() as usize);
    let moves = moves_from(board, mv.from);
    bits.index(moves.iter().take_while(|&other| other != mv).count(), moves.len());
    bits.variable(zigzag(entry.score.wrapping_add(last.score)));
}

/// In the order of their destinations, with a king's castling last: long, and then short.
fn moves_from(board: &Board, from: Square) -> Vec<Move> {
    let us = board.side_to_move();
    let occupied = board.occupied();
    let piece = board.piece_on(from).unwrap_or(Piece::Pawn);
    let reached = match piece {
        Piece::Pawn => {
            let en_passant =
                legal_en_passant_square(board).map_or(BitBoard::EMPTY, Square::bitboard);
            let captures = get_pawn_attacks(from, us) & (board.colors(!us) | en_passant);
            captures | get_pawn_quiets(from, us, occupied)
        }
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Piece::King => get_king_moves(from),
    };
    let rights = board.castle_rights(us);
    let rooks = [rights.long, rights.short].into_iter().flatten().filter(|_| piece == Piece::King);
    let castlings = rooks.map(|file| Square::new(file, from.rank()));
    let promotes = piece == Piece::Pawn && from.rank() == Rank::Seventh.relative_to(us);
    let promotions: &[_] = if promotes { &PROMOTIONS } else { &[None] };
    let destinations = (reached - board.colors(us)).into_iter().chain(castlings);
    destinations
        .flat_map(|to| promotions.iter().map(move |&promotion| Move { from, to, promotion }))
        .collect()
}
