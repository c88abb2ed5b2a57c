//! Finding the moves that check without playing the others.

use std::array::from_fn;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use shunsai::{Bitboard, MoveSet};

use super::{Color, Move, Piece, PieceKind, Shogi, Square};

/// In files and ranks as Black sees them, forward first. A set of them has a bit for each.
const DIRECTIONS: [(i8, i8); 8] =
    [(0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0), (0, 1), (-1, 1), (1, 1)];
const FORWARD: u8 = 0b0000_0001;
const STRAIGHT: u8 = 0b0011_1001;
const DIAGONAL: u8 = !STRAIGHT;
const AS_GOLD: u8 = 0b0011_1111;

/// The directions in which a kind goes one square, and those in which it goes any number.
fn steps_and_slides(kind: PieceKind) -> (u8, u8) {
    match kind {
        PieceKind::Pawn => (FORWARD, 0),
        PieceKind::Lance => (0, FORWARD),
        PieceKind::Knight => (0, 0),
        PieceKind::Silver => (FORWARD | DIAGONAL, 0),
        PieceKind::Bishop => (0, DIAGONAL),
        PieceKind::Rook => (0, STRAIGHT),
        PieceKind::King => (STRAIGHT | DIAGONAL, 0),
        PieceKind::ProBishop => (STRAIGHT, DIAGONAL),
        PieceKind::ProRook => (DIAGONAL, STRAIGHT),
        _ => (AS_GOLD, 0),
    }
}

/// The squares from which `attacker` would reach `king` by repeating a step, the nearest first.
fn approach(
    king: Square,
    attacker: Color,
    (across, down): (i8, i8),
) -> impl Iterator<Item = Square> {
    let back = if attacker == Color::Black { -1 } else { 1 };
    let next = move |square: &Square| square.shift(back * across, back * down);
    std::iter::successors(next(&king), next)
}

/// Where an attacker's pieces would reach a king from, on an empty board.
struct Approaches {
    /// The [`approach`] in each direction.
    lines: [Vec<Square>; 8],
    knights: Bitboard,
}

impl Approaches {
    fn new(king: Square, attacker: Color) -> Self {
        let lines = DIRECTIONS.map(|step| approach(king, attacker, step).collect());
        let [left, right] = [-1, 1].map(|across| approach(king, attacker, (across, -2)).next());
        Self { lines, knights: set_of(left) | set_of(right) }
    }

    fn to(king: Square, attacker: Color) -> &'static Self {
        static ALL: LazyLock<Vec<[Approaches; 2]>> = LazyLock::new(|| {
            let of_both = |king| Color::all().map(|attacker| Approaches::new(king, attacker));
            Square::all().map(of_both).collect()
        });
        &ALL[king.array_index()][attacker.array_index()]
    }
}

/// The squares from which a king can be checked.
struct Exposure {
    /// For each direction, the square next to the king, and all up to the first piece.
    lines: [(Bitboard, Bitboard); 8],
    knights: Bitboard,
    /// The attacker's pieces that hide one of its own from the king.
    screens: Bitboard,
}

impl Exposure {
    fn of(shogi: &Shogi, king: Square, attacker: Color) -> Self {
        let approaches = Approaches::to(king, attacker);
        let mut screens = Bitboard::EMPTY;
        let lines = from_fn(|direction| {
            let mut squares = approaches.lines[direction].iter().copied();
            let mut near = None;
            let mut open = Bitboard::EMPTY;
            let first = squares.find(|&square| {
                near.get_or_insert(square);
                open |= Bitboard::single(square);
                shogi.piece_on(square).is_some()
            });
            let behind = squares.find_map(|square| shogi.piece_on(square));
            if behind.is_some_and(|piece| slides(piece, attacker, direction)) {
                screens |= set_of(first);
            }
            (set_of(near), open)
        });
        Self { lines, knights: approaches.knights, screens }
    }

    /// Where such a piece would check.
    fn to(&self, kind: PieceKind) -> Bitboard {
        let (steps, slides) = steps_and_slides(kind);
        let mut squares = if kind == PieceKind::Knight { self.knights } else { Bitboard::EMPTY };
        for (direction, &(near, open)) in self.lines.iter().enumerate() {
            if slides >> direction & 1 == 1 {
                squares |= open;
            } else if steps >> direction & 1 == 1 {
                squares |= near;
            }
        }
        squares
    }
}

fn set_of(square: Option<Square>) -> Bitboard {
    square.map_or(Bitboard::EMPTY, Bitboard::single)
}

fn slides(piece: Piece, owner: Color, direction: usize) -> bool {
    piece.color() == owner && steps_and_slides(piece.piece_kind()).1 >> direction & 1 == 1
}

impl Shogi {
    /// Visits the legal moves that check until `visit` returns true, and says whether it did.
    pub fn any_check(&self, mut visit: impl FnMut(Move) -> bool) -> bool {
        let stm = self.side_to_move();
        let Some(king) = self.king(stm.flip()) else { return false };
        let exposure = Exposure::of(self, king, stm);
        let flow = self.position.generate_moves(|set| {
            let is_done = match set {
                MoveSet::Normal { from, .. } if exposure.screens.contains(from) => {
                    set.into_iter().any(|mv| self.after(mv).is_in_check() && visit(mv))
                }
                MoveSet::Normal { piece, from, promotions, non_promotions } => {
                    let kind = piece.piece_kind();
                    let promoted = kind.promote().filter(|_| !promotions.is_empty());
                    let mut promoting =
                        promoted.map_or(Bitboard::EMPTY, |kind| promotions & exposure.to(kind));
                    let mut staying = non_promotions & exposure.to(kind);
                    promoting.any(|to| visit(Move::Normal { from, to, promote: true }))
                        || staying.any(|to| visit(Move::Normal { from, to, promote: false }))
                }
                MoveSet::Drop { piece, to } => {
                    (to & exposure.to(piece.piece_kind())).any(|to| visit(Move::Drop { piece, to }))
                }
            };
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        flow.is_break()
    }

    /// Whether the side to move is checked with room for a piece in between.
    pub fn is_checked_from_afar(&self) -> bool {
        let attacker = self.side_to_move().flip();
        let Some(king) = self.king(self.side_to_move()) else { return false };
        Approaches::to(king, attacker).lines.iter().enumerate().any(|(direction, line)| {
            let mut pieces = line.iter().map(|&square| self.piece_on(square));
            pieces.next() == Some(None)
                && pieces.flatten().next().is_some_and(|piece| slides(piece, attacker, direction))
        })
    }
}
