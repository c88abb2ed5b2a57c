//! The men that can move, and where to. They are gathered without a branch for each, since whether
//! one has a move is hard for a CPU to foresee.

use cozy_chess::{BitBoard, Square};

/// Enough for 15 queens, which are shown twice, and a king; and the place that is written next.
const PLACES: usize = 32;

pub(super) struct Movers {
    from: [Square; PLACES],
    targets: [BitBoard; PLACES],
    count: usize,
}

impl Movers {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { from: [Square::A1; _], targets: [BitBoard::EMPTY; _], count: 0 }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, from: Square, targets: BitBoard) {
        (self.from[self.count % PLACES], self.targets[self.count % PLACES]) = (from, targets);
        self.count += usize::from(!targets.is_empty());
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (Square, BitBoard)> {
        (0..self.count).map(|index| (self.from[index % PLACES], self.targets[index % PLACES]))
    }
}
