//! Finding a position's features. The engine and the trainer both use this, so they cannot differ.

use cozy_chess::{
    BitBoard, Color, File, Piece, Rank, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_rook_moves,
};

use super::Term;
use crate::position::{Position, forward, pawn_attacks};

/// The phase with all pieces on the board.
pub const MAX_PHASE: i32 = 24;

/// How far the position is from the endgame: 0 with only kings and pawns.
#[inline(always)]
pub(super) fn phase(position: &Position) -> i32 {
    let count = |piece| position.pieces(piece).len() as i32;
    let minors = count(Piece::Knight) + count(Piece::Bishop);
    (minors + 2 * count(Piece::Rook) + 4 * count(Piece::Queen)).min(MAX_PHASE)
}

/// See [`features`](super::features()).
#[inline(always)]
pub(super) fn for_each_feature(position: &Position, mut found: impl FnMut(usize, i32)) {
    let stm = position.stm();
    found(Term::Tempo.features().start, 1);
    for (color, sign) in [(stm, 1), (!stm, -1)] {
        let mut side = SideFeatures { position, color, sign, found: &mut found };
        side.placement();
        side.pawn_structure();
        side.passed_pawns();
        side.activity();
    }
}

/// Finds the features of one side's pieces.
struct SideFeatures<'a, F> {
    position: &'a Position,
    color: Color,
    sign: i32,
    found: &'a mut F,
}

impl<F: FnMut(usize, i32)> SideFeatures<'_, F> {
    #[inline(always)]
    fn report(&mut self, term: Term, index: usize, count: u32) {
        (self.found)(term.features().start + index, self.sign * count as i32);
    }

    #[inline(always)]
    fn ours(&self, piece: Piece) -> BitBoard {
        self.position.colors(self.color) & self.position.pieces(piece)
    }

    #[inline(always)]
    fn theirs(&self, piece: Piece) -> BitBoard {
        self.position.colors(!self.color) & self.position.pieces(piece)
    }

    #[inline(always)]
    fn placement(&mut self) {
        for piece in Piece::ALL {
            if piece != Piece::King {
                self.report(Term::Material, piece as usize, self.ours(piece).len());
            }
            for square in self.ours(piece) {
                let square = square.relative_to(self.color) as usize;
                self.report(Term::PieceSquare, 64 * piece as usize + square, 1);
            }
        }
        self.report(Term::BishopPair, 0, u32::from(self.ours(Piece::Bishop).len() >= 2));
    }

    #[inline(always)]
    fn pawn_structure(&mut self) {
        let color = self.color;
        let pawns = self.ours(Piece::Pawn);
        let files = pawns | ahead(pawns, color) | ahead(pawns, !color);
        self.report(Term::DoubledPawn, 0, (pawns & ahead(pawns, !color)).len());
        self.report(Term::IsolatedPawn, 0, (pawns - beside(files)).len());
        self.report(Term::DefendedPawn, 0, (pawns & pawn_attacks(pawns, color)).len());
        self.report(Term::PawnPhalanx, 0, (pawns & east(pawns)).len());

        let front = forward(self.ours(Piece::King), color);
        self.report(Term::PawnShield, 0, (pawns & (front | beside(front))).len());

        let their_pawns = self.theirs(Piece::Pawn);
        let their_files = their_pawns | ahead(their_pawns, color) | ahead(their_pawns, !color);
        let free_rooks = self.ours(Piece::Rook) - files;
        self.report(Term::RookFile, 0, (free_rooks - their_files).len());
        self.report(Term::RookFile, 1, (free_rooks & their_files).len());
    }

    #[inline(always)]
    fn passed_pawns(&mut self) {
        let color = self.color;
        let barred = ahead(self.theirs(Piece::Pawn), !color);
        for pawn in self.ours(Piece::Pawn) - barred - beside(barred) {
            let rank = pawn.rank().relative_to(color);
            self.report(Term::PassedPawn, rank as usize - 1, 1);
            if rank >= Rank::Fifth {
                self.report(Term::PasserKingDistance, 0, steps(pawn, self.position.king(color)));
                self.report(Term::PasserKingDistance, 1, steps(pawn, self.position.king(!color)));
            }
        }
    }

    #[inline(always)]
    fn activity(&mut self) {
        let position = self.position;
        let color = self.color;
        let safe = !position.colors(color) - pawn_attacks(self.theirs(Piece::Pawn), !color);
        let king_ring = get_king_moves(position.king(!color));
        let majors = self.theirs(Piece::Rook) | self.theirs(Piece::Queen);
        for (index, piece) in
            [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen].into_iter().enumerate()
        {
            for square in self.ours(piece) {
                let attacks = attacks(piece, square, position.occupied());
                self.report(Term::Mobility, index, (attacks & safe).len());
                self.report(Term::KingAttack, index, (attacks & king_ring).len());
                if piece <= Piece::Bishop {
                    self.report(Term::Threat, 1, (attacks & majors).len());
                }
            }
        }
        let pieces = majors | self.theirs(Piece::Knight) | self.theirs(Piece::Bishop);
        self.report(Term::Threat, 0, (pawn_attacks(self.ours(Piece::Pawn), color) & pieces).len());
    }
}

#[inline(always)]
fn attacks(piece: Piece, from: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        _ => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
    }
}

#[inline(always)]
fn advance(squares: BitBoard, color: Color, ranks: u32) -> BitBoard {
    BitBoard(match color {
        Color::White => squares.0 << (8 * ranks),
        Color::Black => squares.0 >> (8 * ranks),
    })
}

/// Every square in front of `squares`, as `color` moves.
#[inline(always)]
fn ahead(squares: BitBoard, color: Color) -> BitBoard {
    [1, 2, 4]
        .into_iter()
        .fold(forward(squares, color), |span, ranks| span | advance(span, color, ranks))
}

#[inline(always)]
fn east(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::H.bitboard()).0 << 1)
}

#[inline(always)]
fn beside(squares: BitBoard) -> BitBoard {
    east(squares) | BitBoard((squares - File::A.bitboard()).0 >> 1)
}

#[inline(always)]
fn steps(a: Square, b: Square) -> u32 {
    (a.file() as u32).abs_diff(b.file() as u32).max((a.rank() as u32).abs_diff(b.rank() as u32))
}
