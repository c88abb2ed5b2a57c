//! Static exchange evaluation: what a move wins once both sides have traded on its square.

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves,
};
use pawl_games::chess::{captured_piece, is_castling, piece_at};

/// A piece's worth in an exchange.
#[inline(always)]
pub(super) fn value(piece: Piece) -> i32 {
    [100, 320, 320, 500, 950, 0][piece as usize]
}

/// Whether `mv` gains at least `threshold` centipawns. Pins are ignored.
#[inline(always)]
pub(super) fn gains_at_least(board: &Board, mv: Move, threshold: i32) -> bool {
    if is_castling(board, mv) {
        return threshold <= 0;
    }
    let promotion = mv.promotion.map_or(0, |piece| value(piece) - value(Piece::Pawn));
    // How far ahead of its threshold the side that has just captured is.
    let mut lead = captured_piece(board, mv).map_or(0, value) + promotion - threshold;
    if lead < 0 {
        return false;
    }
    lead -= value(mv.promotion.unwrap_or(piece_at(board, mv.from)));
    if lead >= 0 {
        return true;
    }

    let mut occupied = board.occupied() ^ mv.from.bitboard();
    let mut attackers = leapers(board, mv.to) | sliders(board, mv.to, occupied);
    let mut side = !board.side_to_move();
    loop {
        attackers &= occupied;
        let Some((piece, from)) = cheapest(board, attackers & board.colors(side)) else {
            break;
        };
        if piece == Piece::King && !(attackers & board.colors(!side)).is_empty() {
            break;
        }
        side = !side;
        lead = -lead - 1 - value(piece);
        if lead >= 0 {
            break;
        }
        occupied ^= from.bitboard();
        attackers |= sliders(board, mv.to, occupied);
    }
    // Whoever is to move has nothing left to gain.
    side != board.side_to_move()
}

#[inline(always)]
fn cheapest(board: &Board, attackers: BitBoard) -> Option<(Piece, Square)> {
    if attackers.is_empty() {
        return None;
    }
    let first_of = |piece| Some((piece, (attackers & board.pieces(piece)).next_square()?));
    Piece::ALL.into_iter().find_map(first_of)
}

#[inline(always)]
fn leapers(board: &Board, target: Square) -> BitBoard {
    let pawns =
        |color: Color| get_pawn_attacks(target, !color) & board.colored_pieces(color, Piece::Pawn);
    pawns(Color::White)
        | pawns(Color::Black)
        | get_knight_moves(target) & board.pieces(Piece::Knight)
        | get_king_moves(target) & board.pieces(Piece::King)
}

#[inline(always)]
fn sliders(board: &Board, target: Square, occupied: BitBoard) -> BitBoard {
    let queens = board.pieces(Piece::Queen);
    get_bishop_moves(target, occupied) & (board.pieces(Piece::Bishop) | queens)
        | get_rook_moves(target, occupied) & (board.pieces(Piece::Rook) | queens)
}

#[cfg(test)]
mod tests {
    use pawl_games::chess::read_fen;

    use super::*;

    #[test]
    fn exchanges_come_out_as_counted_by_hand() {
        for (fen, mv, gain) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w", "d1d5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w", "d1d5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "d2d5", 100),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w", "d2d5", 100),
            ("8/8/4k3/3p4/8/8/3R4/4K3 w", "d2d5", -400),
            ("4k3/8/8/2pP4/8/8/8/4K3 w - c6", "d5c6", 100),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w", "c3d5", -320),
            ("4k3/P7/8/8/8/8/8/4K3 w", "a7a8q", 850),
        ] {
            let (board, mv) = (read_fen(fen).unwrap(), mv.parse().unwrap());
            assert!(gains_at_least(&board, mv, gain), "{fen}");
            assert!(!gains_at_least(&board, mv, gain + 1), "{fen}");
        }
    }
}
