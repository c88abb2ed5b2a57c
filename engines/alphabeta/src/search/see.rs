//! Static exchange evaluation (SEE): what a move wins once both sides have traded on its square.

use std::hint::select_unpredictable as select;

use cozy_chess::{BitBoard, Piece};

use super::params::SEE_VALUES;
use crate::position::{Move, Occupant, Position};

#[inline(always)]
pub(super) fn value(occupant: Occupant) -> i32 {
    SEE_VALUES[occupant.piece()]
}

/// Whether `mv` gains at least `threshold` centipawns. Pins are ignored.
#[inline(always)]
pub(super) fn see_ge(position: &Position, mv: Move, threshold: i32) -> bool {
    if position.is_castling(mv) {
        return threshold <= 0;
    }
    let piece = position.on(mv.from());
    let to = mv.to();
    let becomes = piece.after(mv);
    // How far ahead of its threshold the side that has just captured is.
    let mut balance = value(position.victim(mv)) + value(becomes) - value(piece) - threshold;
    if balance < 0 {
        return false;
    }
    balance -= value(becomes);
    if balance >= 0 {
        return true;
    }

    let mut occupied = position.occupied() ^ mv.from().bitboard();
    let leapers = position.leapers_at(to);
    // The pieces of the side that captures next.
    let mut side = !position.ours();
    loop {
        let attackers = (leapers | position.sliders_at(to, occupied)) & occupied;
        if attackers.is_disjoint(side) {
            break;
        }
        let (piece, from) = least_valuable(position, attackers & side);
        if piece == Piece::King && !attackers.is_subset(side) {
            break;
        }
        side = !side;
        balance = -balance - 1 - SEE_VALUES[piece as usize];
        if balance >= 0 {
            break;
        }
        occupied ^= from;
    }
    // Whoever is to move has nothing left to gain.
    side != position.ours()
}

/// The least valuable of `attackers`, of which there is at least one, and its square.
#[inline(always)]
fn least_valuable(position: &Position, attackers: BitBoard) -> (Piece, BitBoard) {
    let mut least_valuable = Piece::King;
    let mut squares = attackers.0;
    for piece in [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Pawn] {
        let these = (attackers & position.pieces(piece)).0;
        least_valuable = select(these != 0, piece, least_valuable);
        squares = select(these != 0, these, squares);
    }
    (least_valuable, BitBoard(squares & squares.wrapping_neg()))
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
            let position = Position::from(&read_fen(fen).unwrap());
            let mv = Move::pack(mv.parse().unwrap());
            assert!(see_ge(&position, mv, gain), "{fen}");
            assert!(!see_ge(&position, mv, gain + 1), "{fen}");
        }
    }
}
