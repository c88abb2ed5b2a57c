//! The points of the board, and the lines between them.

use std::fmt;

use crate::Side;

/// One of the 90 points. Ranks count from Cho's back rank, and files from Cho's left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Square(u8);

/// So many files and ranks further.
pub(super) type Offset = (i8, i8);

pub(super) const STRAIGHT: [Offset; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
pub(super) const DIAGONAL: [Offset; 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];

impl Square {
    /// How wide the board is.
    pub const FILES: usize = 9;
    /// How long it is.
    pub const RANKS: usize = 10;
    /// How many points it has.
    pub const COUNT: usize = Self::FILES * Self::RANKS;

    /// The square on `file` and `rank`, which both count from 0.
    pub fn new(file: usize, rank: usize) -> Option<Self> {
        (file < Self::FILES && rank < Self::RANKS).then(|| Self((rank * Self::FILES + file) as u8))
    }

    pub(super) fn from_index(index: usize) -> Option<Self> {
        (index < Self::COUNT).then_some(Self(index as u8))
    }

    /// a1 is 0, b1 is 1, and i10 is 89.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its file, from 0.
    pub fn file(self) -> usize {
        self.index() % Self::FILES
    }

    /// Its rank, from 0.
    pub fn rank(self) -> usize {
        self.index() / Self::FILES
    }

    /// The side in whose palace it is.
    pub(super) fn palace(self) -> Option<Side> {
        match (self.file(), self.rank()) {
            (3..=5, 0..=2) => Some(Side::First),
            (3..=5, 7..=9) => Some(Side::Second),
            _ => None,
        }
    }

    pub(super) fn moved(self, (files, ranks): Offset) -> Option<Self> {
        let add = |place: usize, offset: i8| place.wrapping_add_signed(offset.into());
        Self::new(add(self.file(), files), add(self.rank(), ranks))
    }

    /// The next point, if a line is drawn to it. Diagonals run only through a palace's centre.
    pub(super) fn along(self, direction: Offset) -> Option<Self> {
        let is_centre = |square: Self| square.file() == 4 && matches!(square.rank(), 1 | 8);
        let is_straight = direction.0 == 0 || direction.1 == 0;
        self.moved(direction).filter(|&next| is_straight || is_centre(self) || is_centre(next))
    }

    /// The points of that line, to its end.
    pub(super) fn ray(self, direction: Offset) -> impl Iterator<Item = Self> {
        std::iter::successors(self.along(direction), move |square| square.along(direction))
    }
}

/// Such as `e10`.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file() as u8), self.rank() + 1)
    }
}
