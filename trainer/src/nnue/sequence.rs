//! Positions are trained on in short sequences of one game. Neighbours differ in a few pieces, so each
//! costs a few rows of the first layer instead of one for every piece.

use cozy_chess::{BitBoard, Color};
use pawl_games::chess::{LabelledPosition, Placement};
use pawl_nnue::{Perspective, Shape, input};

use crate::target::{Blend, target};

/// The positions in a sequence. Longer ones save little more, and make a batch less varied.
pub(super) const LENGTH: usize = 4;

/// Positions that follow each other in the buffer. They need not be alike, but training is faster
/// when they are.
#[derive(Clone, Copy)]
pub(super) struct Sequence<'p> {
    pub(super) positions: &'p [LabelledPosition],
    /// Whether their files are reversed, which changes nothing but castling.
    pub(super) mirrored: bool,
}

/// A piece that has come or gone since the last position.
#[derive(Clone, Copy)]
pub(super) struct Change {
    /// The piece's input from White's perspective, and from Black's.
    pub(super) inputs: [u16; 2],
    /// 1 if it has come, and −1 if it has gone.
    pub(super) sign: f32,
}

/// A position as the kernel sees it.
pub(super) struct Example {
    /// Whether its changes start from an empty board.
    pub(super) fresh: bool,
    /// Where its changes start and end in [`Group::changes`].
    pub(super) changes: (usize, usize),
    pub(super) side_to_move: Color,
    pub(super) output_bucket: usize,
    pub(super) target: f32,
}

/// The examples that go through the kernel together.
#[derive(Default)]
pub(super) struct Group {
    pub(super) examples: Vec<Example>,
    pub(super) changes: Vec<Change>,
    positions: Vec<LabelledPosition>,
}

impl Group {
    #[inline(always)]
    pub(super) fn refill(&mut self, shape: &Shape, sequences: &[Sequence], blend: Blend) {
        self.examples.clear();
        self.changes.clear();
        // The sequences lie anywhere in the buffer. Copying them first lets the cache misses overlap.
        let mut positions = std::mem::take(&mut self.positions);
        positions.clear();
        sequences.iter().for_each(|sequence| positions.extend_from_slice(sequence.positions));
        let mut copies = positions.iter();
        for sequence in sequences {
            let mut last: Option<(&Placement, [Perspective; 2])> = None;
            for position in copies.by_ref().take(sequence.positions.len()) {
                let now = &position.placement;
                let seen = perspectives(shape, now, sequence.mirrored);
                let first = self.changes.len();
                // A king that leaves its bucket or its wing changes every input.
                let before = last.replace((now, seen)).filter(|(_, before)| *before == seen);
                let changed = before.map_or(BitBoard::FULL, |(before, _)| before.differences(now));
                if let Some((before, _)) = before {
                    self.push_changes(before, changed, -1.0, seen);
                }
                self.push_changes(now, changed, 1.0, seen);
                self.examples.push(Example {
                    fresh: before.is_none(),
                    changes: (first, self.changes.len()),
                    side_to_move: position.mover,
                    output_bucket: shape.output_bucket(now.count()),
                    target: target(position, blend),
                });
            }
        }
        self.positions = positions;
    }

    #[inline(always)]
    fn push_changes(
        &mut self,
        placement: &Placement,
        squares: BitBoard,
        sign: f32,
        seen: [Perspective; 2],
    ) {
        for inputs in inputs(placement, squares, seen) {
            self.changes.push(Change { inputs, sign });
        }
    }
}

/// How White and Black see `placement`, or its reflection if it is `mirrored`.
#[inline(always)]
pub(super) fn perspectives(
    shape: &Shape,
    placement: &Placement,
    mirrored: bool,
) -> [Perspective; 2] {
    let mut perspectives = [Perspective::default(); 2];
    for side in Color::ALL {
        let king = placement.king(side);
        perspectives[side as usize] = match mirrored {
            true => shape.perspective(side, king.flip_file()).flipped(),
            false => shape.perspective(side, king),
        };
    }
    perspectives
}

/// For each piece on `squares`, the input that White sees and the one that Black sees.
#[inline(always)]
pub(super) fn inputs(
    placement: &Placement,
    squares: BitBoard,
    [white, black]: [Perspective; 2],
) -> impl Iterator<Item = [u16; 2]> {
    placement.pieces_on(squares).map(
        #[inline(always)]
        move |(owner, piece, square)| {
            [
                white.map(input(Color::White, owner, piece, square)) as u16,
                black.map(input(Color::Black, owner, piece, square)) as u16,
            ]
        },
    )
}
