//! The pieces that can move, and where to. They are gathered without a branch for each, since
//! whether one has a move is hard for a CPU to predict.

use cozy_chess::{BitBoard, Square};

/// There is room for 15 queens, which are reported twice, a king, and the slot that is written
/// next.
const PLACES: usize = 32;

pub(super) struct PieceMoves {
    from: [Square; PLACES],
    targets: [BitBoard; PLACES],
    count: usize,
}

impl PieceMoves {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { from: [Square::A1; _], targets: [BitBoard::EMPTY; _], count: 0 }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, from: Square, targets: BitBoard) {
        self.from[self.count % PLACES] = from;
        self.targets[self.count % PLACES] = targets;
        self.count += usize::from(!targets.is_empty());
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (Square, BitBoard)> {
        (0..self.count).map(|index| (self.from[index % PLACES], self.targets[index % PLACES]))
    }
}
