//! The accumulators along the line that a search is looking at.
//!
//! A move only notes what it changed. The accumulators are brought up to date when a position is
//! evaluated, which many never are.

use std::sync::Arc;

use cozy_chess::Color;
use pawl_simd::Simd;

use crate::network::{Aligned, aligned};
use crate::refresh::RefreshCache;
use crate::{Change, INPUTS, Network, Perspective, PieceSquare, Pieces, Shape, output};

/// A net, following a search down and up its tree.
pub struct Accumulators {
    network: Arc<Network>,
    simd: Simd,
    /// Whether the net is the plain 768→2×128→1, which has a kernel of its own.
    is_default_shape: bool,
    /// The row of zeros, which comes after those of the inputs.
    no_input: usize,
    /// The output bucket for each number of pieces.
    output_buckets: [u8; 65],
    /// For each ply, White's accumulator and then Black's.
    values: Aligned,
    /// For each ply, the perspectives that its accumulators were made in.
    perspectives: Vec<[Perspective; Color::NUM]>,
    /// The move from each ply to the next.
    changes: Vec<Change>,
    /// The last ply whose accumulators are up to date.
    current: usize,
    cache: RefreshCache,
}

impl Accumulators {
    /// With room for lines of `plies` moves.
    pub fn new(network: Arc<Network>, simd: Simd, plies: usize) -> Self {
        let shape = &network.shape;
        Self {
            simd,
            is_default_shape: *shape == Shape::default(),
            no_input: shape.inputs(),
            output_buckets: std::array::from_fn(|pieces| shape.output_bucket(pieces as u32) as u8),
            values: aligned(std::iter::repeat_n(0, (plies + 1) * Color::NUM * shape.width)),
            perspectives: vec![Default::default(); plies + 1],
            changes: Vec::with_capacity(plies),
            current: 0,
            cache: RefreshCache::new(&network),
            network,
        }
    }

    /// Starts afresh at `root`.
    pub fn reset(&mut self, root: &impl Pieces) {
        self.changes.clear();
        self.current = 0;
        for side in Color::ALL {
            self.refresh(root, side, self.network.shape.perspective(side, root.king(side)));
        }
    }

    /// Follows a move.
    #[inline(always)]
    pub fn push(&mut self, change: Change) {
        self.changes.push(change);
    }

    /// Takes back the last [`Accumulators::push`].
    #[inline]
    pub fn pop(&mut self) {
        self.changes.pop();
        self.current = self.current.min(self.changes.len());
    }

    /// Centipawns for the side to move on `board`, which is the position that the pushes have led to.
    #[inline]
    pub fn evaluate(&mut self, board: &impl Pieces) -> i32 {
        if self.is_default_shape {
            return self.simd.run(
                #[inline(always)]
                || self.evaluate_default(board),
            );
        }
        self.simd.run(
            #[inline(always)]
            || match self.network.shape.width {
                // The usual widths get their loops unrolled.
                128 => self.evaluate_any(board, 128),
                256 => self.evaluate_any(board, 256),
                width => self.evaluate_any(board, width),
            },
        )
    }

    #[inline(always)]
    fn evaluate_default(&mut self, board: &impl Pieces) -> i32 {
        let shape = &Shape::default();
        self.catch_up(shape.width, INPUTS, Default::default());
        let [ours, theirs] = self.for_side_to_move(board, shape.width);
        output::score(&self.network, shape, 0, ours, theirs)
    }

    /// The moves are followed in the old perspectives, and a side whose king has left its own is
    /// then refreshed. So every ply up to the current one is right in the perspective that it names.
    #[inline(always)]
    fn evaluate_any(&mut self, board: &impl Pieces, width: usize) -> i32 {
        let old = self.perspectives[self.current];
        self.perspectives[self.current..=self.changes.len()].fill(old);
        self.catch_up(width, self.no_input, old);
        for side in Color::ALL {
            let perspective = self.network.shape.perspective(side, board.king(side));
            if perspective != old[side as usize] {
                self.refresh(board, side, perspective);
            }
        }
        let bucket = self.output_buckets[board.count() as usize].into();
        let [ours, theirs] = self.for_side_to_move(board, width);
        let shape = Shape { width, king_buckets: Default::default(), ..self.network.shape };
        output::score(&self.network, &shape, bucket, ours, theirs)
    }

    #[inline(always)]
    fn for_side_to_move(&self, board: &impl Pieces, width: usize) -> [&[i16]; 2] {
        let of = |side: Color| &self.values[(2 * self.current + side as usize) * width..][..width];
        [of(board.side_to_move()), of(!board.side_to_move())]
    }

    #[inline(always)]
    fn catch_up(&mut self, width: usize, no_input: usize, perspectives: [Perspective; 2]) {
        let weights = &self.network.input_weights[..(no_input + 1) * width];
        while let Some(&Change { added, removed }) = self.changes.get(self.current) {
            let (before, after) = self.values[2 * width * self.current..].split_at_mut(2 * width);
            for side in Color::ALL {
                let row = |piece: PieceSquare| {
                    let input = perspectives[side as usize].map(piece.input(side));
                    &weights[input.min(no_input) * width..][..width]
                };
                let before = &before[side as usize * width..][..width];
                let after = &mut after[side as usize * width..][..width];
                let removed = [row(removed[0]), row(removed[1])];
                if added[1] == PieceSquare::NONE {
                    update(before, after, [row(added[0])], removed);
                } else {
                    update(before, after, [row(added[0]), row(added[1])], removed);
                }
            }
            self.current += 1;
        }
    }

    /// Makes the current ply's accumulator of `side` from `board`.
    fn refresh(&mut self, board: &impl Pieces, side: Color, perspective: Perspective) {
        self.perspectives[self.current][side as usize] = perspective;
        let width = self.network.shape.width;
        let accumulator = &mut self.values[(2 * self.current + side as usize) * width..][..width];
        let fresh = self.simd.run(
            #[inline(always)]
            || self.cache.refresh(&self.network, board, side, perspective),
        );
        accumulator.copy_from_slice(fresh);
    }
}

/// `Network` guarantees that the result fits, so wrapping on the way there is harmless.
#[inline(always)]
fn update<const ADDED: usize, const REMOVED: usize>(
    before: &[i16],
    after: &mut [i16],
    added: [&[i16]; ADDED],
    removed: [&[i16]; REMOVED],
) {
    for i in 0..after.len() {
        let sum = added.iter().fold(before[i], |sum, row| sum.wrapping_add(row[i]));
        after[i] = removed.iter().fold(sum, |sum, row| sum.wrapping_sub(row[i]));
    }
}
