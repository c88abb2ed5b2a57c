//! Positions are trained on in short stretches of one game. Neighbours differ in a few men, so each
//! costs a few rows of the first layer instead of one for every man.

use cozy_chess::{BitBoard, Color};
use pawl_alphabeta::nnue::input;
use pawl_games::chess::{LabelledPosition, Placement};

use crate::target::{Blend, target};

/// The positions in a stretch. Longer ones save little more, and make a batch less varied.
pub(super) const LENGTH: usize = 4;

/// Positions that follow each other in the buffer. They need not be alike; that only makes it quick.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'p> {
    pub(super) positions: &'p [LabelledPosition],
    /// Whether their files are reversed, which changes nothing but castling.
    pub(super) mirrored: bool,
}

/// A man that has come or gone since the last position.
#[derive(Clone, Copy)]
pub(super) struct Change {
    /// The input that it is to White, and to Black.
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
    pub(super) mover: Color,
    pub(super) target: f32,
}

/// The examples that go through the kernel together.
#[derive(Default)]
pub(super) struct Group {
    pub(super) examples: Vec<Example>,
    pub(super) changes: Vec<Change>,
}

impl Group {
    #[inline(always)]
    pub(super) fn refill(&mut self, stretches: &[Stretch], blend: Blend) {
        self.examples.clear();
        self.changes.clear();
        for stretch in stretches {
            let mut last: Option<&Placement> = None;
            for position in stretch.positions {
                let (now, first) = (&position.placement, self.changes.len());
                let changed = last.map_or(BitBoard::FULL, |last| last.differences(now));
                if let Some(last) = last {
                    self.note(last, changed, -1.0, stretch.mirrored);
                }
                self.note(now, changed, 1.0, stretch.mirrored);
                self.examples.push(Example {
                    fresh: last.replace(now).is_none(),
                    changes: (first, self.changes.len()),
                    mover: position.mover,
                    target: target(position, blend),
                });
            }
        }
    }

    #[inline(always)]
    fn note(&mut self, placement: &Placement, squares: BitBoard, sign: f32, mirrored: bool) {
        for inputs in inputs(placement, squares, mirrored) {
            self.changes.push(Change { inputs, sign });
        }
    }
}

/// For each man on `squares`, the input that White sees and the one that Black sees.
#[inline(always)]
pub(super) fn inputs(
    placement: &Placement,
    squares: BitBoard,
    mirrored: bool,
) -> impl Iterator<Item = [u16; 2]> {
    let flip = if mirrored { 7 } else { 0 };
    placement.men_on(squares).map(
        #[inline(always)]
        move |(owner, piece, square)| {
            let white = input(Color::White, owner, piece, square) ^ flip;
            [white as u16, (input(Color::Black, owner, piece, square) ^ flip) as u16]
        },
    )
}
