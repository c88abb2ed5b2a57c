//! Accumulator refreshes. The cache (a Finny table) keeps the last accumulator of each perspective
//! with the pieces that it was made of, so a refresh costs only the pieces that have changed since.

use cozy_chess::{BitBoard, Color, Piece};

use crate::network::{Aligned, aligned};
use crate::{Network, Perspective, Pieces, input};

pub(crate) struct RefreshCache(Vec<Entry>);

struct Entry {
    accumulator: Aligned,
    pieces: [[BitBoard; Piece::NUM]; Color::NUM],
}

impl RefreshCache {
    pub(crate) fn new(network: &Network) -> Self {
        let empty_board = || Entry {
            accumulator: aligned(network.input_biases.iter().copied()),
            pieces: [[BitBoard::EMPTY; _]; _],
        };
        let perspectives = 2 * network.shape.king_buckets.count();
        Self(std::iter::repeat_with(empty_board).take(Color::NUM * perspectives).collect())
    }

    /// The accumulator of `side` on `board`.
    #[inline(always)]
    pub(crate) fn refresh(
        &mut self,
        network: &Network,
        board: &impl Pieces,
        side: Color,
        perspective: Perspective,
    ) -> &[i16] {
        let entry = &mut self.0[Color::NUM * perspective.index() + side as usize];
        let width = entry.accumulator.len();
        for owner in Color::ALL {
            for piece in Piece::ALL {
                let now = board.squares(owner, piece);
                let before =
                    std::mem::replace(&mut entry.pieces[owner as usize][piece as usize], now);
                let row = |square| {
                    let input = perspective.map(input(side, owner, piece, square));
                    &network.input_weights[input * width..][..width]
                };
                for square in now - before {
                    for (value, weight) in entry.accumulator.iter_mut().zip(row(square)) {
                        *value = value.wrapping_add(*weight);
                    }
                }
                for square in before - now {
                    for (value, weight) in entry.accumulator.iter_mut().zip(row(square)) {
                        *value = value.wrapping_sub(*weight);
                    }
                }
            }
        }
        &entry.accumulator
    }
}
