//! Where the pieces stand, and where they reach.

use std::sync::LazyLock;

use super::square::{DIAGONAL, Offset, STRAIGHT};
use super::{Move, Piece, Role, Square};
use crate::{Rng, Side};

/// What Han gets for moving second, in half points.
const HANDICAP: i32 = 3;

/// For each square of a king, a bit for each square from which some kind of piece might attack it.
static IN_RANGE: LazyLock<[u128; Square::COUNT]> = LazyLock::new(|| {
    let squares = || (0..Square::COUNT).filter_map(Square::from_index);
    let mut table = [0; Square::COUNT];
    for (king, from) in squares().flat_map(|king| squares().map(move |from| (king, from))) {
        let roles = [Role::Chariot, Role::Horse, Role::Elephant, Role::Soldier];
        let is_near = roles.into_iter().any(|role| is_in_range(from, role, king));
        table[king.index()] |= u128::from(is_near) << from.index();
    }
    table
});

/// A position, without its history. Each side has a king, in its palace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Board {
    pieces: [Option<Piece>; Square::COUNT],
    /// For each side, a bit for each square that it has a piece on.
    held: [u128; 2],
    kings: [Square; 2],
    pub(super) stm: Side,
    key: u64,
}

impl Board {
    /// `pieces` are on different squares, and include `kings`.
    pub(super) fn new(pieces: &[(Square, Piece)], kings: [Square; 2], stm: Side) -> Self {
        let mut board = Self { pieces: [None; Square::COUNT], held: [0; 2], kings, stm, key: 0 };
        pieces.iter().for_each(|&(square, piece)| board.put(square, piece));
        board
    }

    /// What stands on `square`.
    pub(crate) fn piece_on(&self, square: Square) -> Option<Piece> {
        self.pieces[square.index()]
    }

    /// The pieces of `side`, from a1 on.
    pub fn pieces(&self, side: Side) -> impl Iterator<Item = (Square, Role)> {
        self.pieces_on(self.held[side as usize])
    }

    /// The pieces on the squares that have a bit in `rest`, which must all be held.
    fn pieces_on(&self, mut rest: u128) -> impl Iterator<Item = (Square, Role)> {
        std::iter::from_fn(move || {
            let square = Square::from_index(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some((square, self.piece_on(square)?.role))
        })
    }

    /// Where the king of `side` stands.
    pub fn king(&self, side: Side) -> Square {
        self.kings[side as usize]
    }

    /// By how many half points `side` would win a count. It is never 0.
    pub fn lead(&self, side: Side) -> i32 {
        let half_points = |side| {
            let points: i32 = self.pieces(side).map(|(_, role)| role.points()).sum();
            2 * points + HANDICAP * i32::from(side == Side::Second)
        };
        half_points(side) - half_points(!side)
    }

    /// Whether the king of `side` could be taken.
    pub fn is_in_check(&self, side: Side) -> bool {
        let king = self.king(side);
        let mut attacks = false;
        let near = self.pieces_on(self.held[!side as usize] & IN_RANGE[king.index()]);
        for (from, _) in near.filter(|&(from, role)| is_in_range(from, role, king)) {
            self.reach(from, |to| attacks |= to == king);
        }
        attacks
    }

    /// Whether the kings face each other on an open file.
    pub(super) fn is_bikjang(&self) -> bool {
        let [cho, han] = self.kings;
        cho.file() == han.file()
            && cho.ray((0, 1)).find(|&square| self.piece_on(square).is_some()) == Some(han)
    }

    /// Shows `visit` each square that the piece on `from` could move to, attacks or defends.
    pub fn reach(&self, from: Square, mut visit: impl FnMut(Square)) {
        let Some(Piece { side, role }) = self.piece_on(from) else { return };
        let diagonals = if from.palace().is_some() { &DIAGONAL[..] } else { &[] };
        let lines = STRAIGHT.iter().chain(diagonals).copied();
        let backward = if side == Side::First { -1 } else { 1 };
        match role {
            Role::Chariot => lines.for_each(|line| self.slide(from, line, &mut visit)),
            Role::Cannon => lines.for_each(|line| self.jump(from, line, &mut visit)),
            Role::Horse => self.leap(from, 1, visit),
            Role::Elephant => self.leap(from, 2, visit),
            Role::Soldier => {
                let ahead = lines.filter(|line| line.1 != backward);
                ahead.filter_map(|line| from.along(line)).for_each(visit);
            }
            Role::Guard | Role::King => {
                let next = lines.filter_map(|line| from.along(line));
                next.filter(|to| to.palace().is_some()).for_each(visit);
            }
        }
    }

    pub(super) fn key(&self) -> u64 {
        self.key ^ if self.stm == Side::First { 0 } else { u64::MAX }
    }

    /// The board after `mv`, which must be a move of the side to move that takes no king.
    pub(super) fn after(mut self, mv: Move) -> Self {
        if let Some(piece) = self.lift(mv.from) {
            self.lift(mv.to);
            self.put(mv.to, piece);
        }
        self.stm = !self.stm;
        self
    }

    fn put(&mut self, square: Square, piece: Piece) {
        self.pieces[square.index()] = Some(piece);
        self.toggle(square, piece);
        if piece.role == Role::King {
            self.kings[piece.side as usize] = square;
        }
    }

    fn lift(&mut self, square: Square) -> Option<Piece> {
        self.pieces[square.index()].take().inspect(|&piece| self.toggle(square, piece))
    }

    fn toggle(&mut self, square: Square, Piece { side, role }: Piece) {
        self.held[side as usize] ^= 1 << square.index();
        let number = square.index() << 4 | (side as usize) << 3 | role as usize;
        self.key ^= Rng::new(number as u64).next_u64();
    }

    fn slide(&self, from: Square, line: Offset, mut visit: impl FnMut(Square)) {
        for square in from.ray(line) {
            visit(square);
            if self.piece_on(square).is_some() {
                break;
            }
        }
    }

    /// A cannon jumps exactly one piece. It neither jumps nor takes another cannon.
    fn jump(&self, from: Square, line: Offset, mut visit: impl FnMut(Square)) {
        let is_cannon = |square| self.piece_on(square).is_some_and(|on| on.role == Role::Cannon);
        let screen = from.ray(line).find(|&square| self.piece_on(square).is_some());
        if let Some(screen) = screen.filter(|&screen| !is_cannon(screen)) {
            self.slide(screen, line, |to| {
                if !is_cannon(to) {
                    visit(to);
                }
            });
        }
    }

    /// One step straight and then `diagonals` outward, over empty points.
    fn leap(&self, from: Square, diagonals: usize, mut visit: impl FnMut(Square)) {
        for (files, ranks) in STRAIGHT {
            for turn in [-1, 1] {
                let outward = (files + turn * ranks, ranks + turn * files);
                let step =
                    |at: Square, _| self.piece_on(at).is_none().then(|| at.moved(outward))?;
                let first = from.moved((files, ranks));
                first.and_then(|first| (0..diagonals).try_fold(first, step)).map(&mut visit);
            }
        }
    }
}

/// Whether a piece could attack `king` if nothing else mattered.
fn is_in_range(from: Square, role: Role, king: Square) -> bool {
    let files = from.file().abs_diff(king.file());
    let ranks = from.rank().abs_diff(king.rank());
    match role {
        Role::Chariot | Role::Cannon => {
            files * ranks == 0 || (files == ranks && from.palace().is_some())
        }
        Role::Horse => files * ranks == 2,
        Role::Elephant => files * ranks == 6,
        Role::Soldier => files.max(ranks) == 1,
        Role::Guard | Role::King => false,
    }
}
