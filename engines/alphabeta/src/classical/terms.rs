//! Which features there are, and their order in a file of weights.

use std::ops::Range;

/// A group of related features.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// A pawn, knight, bishop, rook or queen.
    Material,
    /// Each of the six pieces on each square, seen from its own side.
    PieceSquare,
    /// A square, not held by its own side or guarded by an enemy pawn, that a knight, bishop, rook
    /// or queen reaches.
    Mobility,
    /// A square next to the enemy king that a knight, bishop, rook or queen attacks.
    KingAttack,
    /// A passed pawn, on each rank from the second to the seventh.
    PassedPawn,
    /// A step between a passed pawn in the enemy's half and its own king, then the enemy king.
    PasserKingDistance,
    /// A pawn with another of its side ahead of it on its file.
    DoubledPawn,
    /// A pawn with none of its side on the files beside it.
    IsolatedPawn,
    /// A pawn that a pawn defends.
    DefendedPawn,
    /// Two pawns side by side.
    PawnPhalanx,
    /// Two bishops.
    BishopPair,
    /// A rook on a file without pawns, then on one with only the enemy's.
    RookFile,
    /// A pawn on one of the squares next to its king and ahead of it.
    PawnShield,
    /// A piece that a pawn attacks, then a rook or queen that a minor piece attacks.
    Threat,
    /// Having the move.
    Tempo,
}

/// The number of features.
pub const FEATURES: usize = Term::Tempo.features().end;

impl Term {
    /// How many features each term has, in the order of the variants.
    const SIZES: [usize; 15] = [5, 6 * 64, 4, 4, 6, 2, 1, 1, 1, 1, 1, 2, 1, 2, 1];

    /// The numbers of this term's features.
    #[inline(always)]
    pub const fn features(self) -> Range<usize> {
        let mut start = 0;
        let mut term = 0;
        while term < self as usize {
            start += Self::SIZES[term];
            term += 1;
        }
        start..start + Self::SIZES[term]
    }
}
