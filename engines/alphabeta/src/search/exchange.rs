//! Static exchange evaluation: what a move wins once both sides have traded on its square.

use std::hint::select_unpredictable as select;

use cozy_chess::{BitBoard, Piece};

use crate::position::{Move, Occupant, Position};

/// Each piece's worth in an exchange.
static VALUES: [i32; Occupant::PIECES] = [100, 320, 320, 500, 950, 0, 0, 0];

#[inline(always)]
pub(super) fn value(occupant: Occupant) -> i32 {
    VALUES[occupant.piece()]
}

/// Whether `mv` gains at least `threshold` centipawns. Pins are ignored.
#[inline(always)]
pub(super) fn gains_at_least(position: &Position, mv: Move, threshold: i32) -> bool {
    if position.is_castling(mv) {
        return threshold <= 0;
    }
    let (piece, to) = (position.on(mv.from()), mv.to());
    let becomes = piece.after(mv);
    // How far ahead of its threshold the side that has just captured is.
    let mut lead = value(position.victim(mv)) + value(becomes) - value(piece) - threshold;
    if lead < 0 {
        return false;
    }
    lead -= value(becomes);
    if lead >= 0 {
        return true;
    }

    let mut occupied = position.occupied() ^ mv.from().bitboard();
    let leapers = position.leapers_at(to);
    // The men of the side that captures next.
    let mut side = !position.ours();
    loop {
        let attackers = (leapers | position.sliders_at(to, occupied)) & occupied;
        if attackers.is_disjoint(side) {
            break;
        }
        let (piece, from) = cheapest(position, attackers & side);
        if piece == Piece::King && !attackers.is_subset(side) {
            break;
        }
        side = !side;
        lead = -lead - 1 - VALUES[piece as usize];
        if lead >= 0 {
            break;
        }
        occupied ^= from;
    }
    // Whoever is to move has nothing left to gain.
    side != position.ours()
}

/// The least of `attackers`, of which there is at least one, and its square.
#[inline(always)]
fn cheapest(position: &Position, attackers: BitBoard) -> (Piece, BitBoard) {
    let (mut cheapest, mut men) = (Piece::King, attackers.0);
    for piece in [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Pawn] {
        let these = (attackers & position.pieces(piece)).0;
        (cheapest, men) = (select(these != 0, piece, cheapest), select(these != 0, these, men));
    }
    (cheapest, BitBoard(men & men.wrapping_neg()))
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
            assert!(gains_at_least(&position, mv, gain), "{fen}");
            assert!(!gains_at_least(&position, mv, gain + 1), "{fen}");
        }
    }
}
