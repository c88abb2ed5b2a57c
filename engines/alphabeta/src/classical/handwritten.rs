//! The weights of `--start classical`: textbook values and a few rules of thumb, never tuned.

use cozy_chess::{Piece, Rank, Square};

use super::{Term, Weights};

/// Middlegame and endgame centipawns for each feature of each term but the piece-square tables.
const TERMS: [(Term, &[[i16; 2]]); 14] = [
    (Term::Material, &[[85, 110], [310, 300], [320, 310], [460, 530], [950, 980]]),
    (Term::Mobility, &[[5, 4], [5, 4], [3, 4], [2, 3]]),
    (Term::KingAttack, &[[8, 0], [8, 0], [12, 0], [14, 4]]),
    (Term::PassedPawn, &[[0, 5], [0, 10], [5, 25], [20, 40], [40, 80], [70, 130]]),
    (Term::PasserKingDistance, &[[0, -8], [0, 10]]),
    (Term::DoubledPawn, &[[-10, -20]]),
    (Term::IsolatedPawn, &[[-10, -10]]),
    (Term::DefendedPawn, &[[8, 8]]),
    (Term::PawnPhalanx, &[[5, 5]]),
    (Term::BishopPair, &[[25, 50]]),
    (Term::RookFile, &[[25, 5], [10, 5]]),
    (Term::PawnShield, &[[12, 0]]),
    (Term::Threat, &[[40, 30], [30, 20]]),
    (Term::Tempo, &[[15, 10]]),
];

pub(crate) fn handwritten() -> Weights {
    let mut weights = Weights::zero();
    for (term, values) in TERMS {
        weights.0[term.features()].copy_from_slice(values);
    }
    for (index, weight) in weights.0[Term::PieceSquare.features()].iter_mut().enumerate() {
        *weight = placement(Piece::index(index / 64), Square::index(index % 64));
    }
    weights
}

fn placement(piece: Piece, square: Square) -> [i16; 2] {
    let (file, rank) = (square.file() as i16, square.rank() as i16);
    let from_side = file.min(7 - file);
    // From -3 in a corner to 3 on the four central squares.
    let central = from_side + rank.min(7 - rank) - 3;
    match piece {
        Piece::Pawn => [(rank - 1).clamp(0, 3) * (3 * from_side - 2), 4 * (rank - 1).max(0)],
        Piece::Knight => [9 * central, 7 * central],
        Piece::Bishop => [4 * central, 3 * central],
        Piece::Rook if square.rank() == Rank::Seventh => [20, 15],
        Piece::Rook => [3 * from_side, 0],
        Piece::Queen => [central, 5 * central],
        Piece::King => [[15, 30, 5, -15][from_side as usize] - 25 * rank.min(4), 11 * central],
    }
}
