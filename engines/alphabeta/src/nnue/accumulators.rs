//! The first layer's sums along the line that a search is looking at.
//!
//! A move only notes what it changed. The sums are brought up to date when a position is evaluated,
//! which many never are.

use std::sync::Arc;

use cozy_chess::{Color, Piece, Square};

use super::{Aligned, INPUTS, Network, QA, QB, SCALE, input};
use crate::Simd;
use crate::position::{Change, Man, Occupant, Position};
use crate::score::MAX_PLY;

/// The width that gets kernels of its own, with their loops unrolled.
const USUAL_WIDTH: usize = 128;

/// The row of weights for each man as each colour sees it. Nothing has the row of zeros.
static ROWS: [[u16; Color::NUM]; Man::NUM] = {
    let (mut rows, mut index) = ([[INPUTS as u16; _]; _], 0);
    while index < INPUTS {
        let (owner, piece) = (Color::ALL[index / 384], Piece::ALL[index / 64 % 6]);
        let square = Square::ALL[index % 64];
        let black = input(Color::Black, owner, piece, square);
        rows[Occupant::new(owner, piece).on(square).index()] = [index as u16, black as u16];
        index += 1;
    }
    rows
};

pub(crate) struct Accumulators {
    network: Arc<Network>,
    simd: Simd,
    /// For each ply, White's sums and then Black's.
    sums: Aligned,
    /// The move from each ply to the next.
    changes: Vec<Change>,
    /// The last ply whose sums are up to date.
    current: usize,
}

impl Accumulators {
    pub(crate) fn new(network: Arc<Network>, simd: Simd) -> Self {
        let sums = Aligned::zeros((MAX_PLY + 1) * 2 * network.width);
        Self { network, simd, sums, changes: Vec::with_capacity(MAX_PLY), current: 0 }
    }

    pub(crate) fn reset(&mut self, root: &Position) {
        self.changes.clear();
        self.current = 0;
        let Self { network, sums, simd, .. } = self;
        simd.run(
            #[inline(always)]
            || {
                for (viewer, sums) in Color::ALL.into_iter().zip(sums.chunks_mut(network.width)) {
                    recompute(network, root, viewer, sums);
                }
            },
        );
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, change: Change) {
        self.changes.push(change);
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.changes.pop();
        self.current = self.current.min(self.changes.len());
    }

    /// Centipawns for `mover` in the position that the pushes have led to.
    #[inline]
    pub(crate) fn evaluate(&mut self, mover: Color) -> i32 {
        self.simd.run(
            #[inline(always)]
            || match self.network.width {
                USUAL_WIDTH => self.catch_up_and_evaluate(USUAL_WIDTH, mover),
                width => self.catch_up_and_evaluate(width, mover),
            },
        )
    }

    #[inline(always)]
    fn catch_up_and_evaluate(&mut self, width: usize, mover: Color) -> i32 {
        let network = &*self.network;
        let weights = &network.input_weights[..(INPUTS + 1) * width];
        while let Some(&Change { put, lifted }) = self.changes.get(self.current) {
            let (before, after) = self.sums[2 * width * self.current..].split_at_mut(2 * width);
            for viewer in Color::ALL {
                let row = |man: Man| {
                    let row = usize::from(ROWS[man.index()][viewer as usize]).min(INPUTS);
                    &weights[row * width..][..width]
                };
                let before = &before[viewer as usize * width..][..width];
                let after = &mut after[viewer as usize * width..][..width];
                let lifted = [row(lifted[0]), row(lifted[1])];
                if put[1] == Man::NOBODY {
                    update(before, after, [row(put[0])], lifted);
                } else {
                    update(before, after, [row(put[0]), row(put[1])], lifted);
                }
            }
            self.current += 1;
        }

        let sums =
            |viewer: Color| &self.sums[(2 * self.current + viewer as usize) * width..][..width];
        let (ours, theirs) = network.output_weights[..2 * width].split_at(width);
        let output = activate(sums(mover), ours) + activate(sums(!mover), theirs);
        let output = i64::from(output / QA + i32::from(network.output_bias));
        (output * i64::from(SCALE) / i64::from(QA * QB)) as i32
    }
}

#[inline(always)]
fn recompute(network: &Network, board: &Position, viewer: Color, sums: &mut [i16]) {
    sums.copy_from_slice(&network.input_biases);
    for owner in Color::ALL {
        for piece in Piece::ALL {
            for square in board.men(owner) & board.pieces(piece) {
                let row =
                    &network.input_weights[input(viewer, owner, piece, square) * sums.len()..];
                for (sum, weight) in sums.iter_mut().zip(row) {
                    *sum = sum.wrapping_add(*weight);
                }
            }
        }
    }
}

/// `Network` guarantees that the result fits, so wrapping on the way there is harmless.
#[inline(always)]
fn update<const PUT: usize, const LIFTED: usize>(
    before: &[i16],
    after: &mut [i16],
    put: [&[i16]; PUT],
    lifted: [&[i16]; LIFTED],
) {
    for i in 0..after.len() {
        let sum = put.iter().fold(before[i], |sum, row| sum.wrapping_add(row[i]));
        after[i] = lifted.iter().fold(sum, |sum, row| sum.wrapping_sub(row[i]));
    }
}

/// Σ clamp(sum)² · weight. Multiplying by the weight first keeps both factors in 16 bits, which
/// vector units multiply and add in one instruction.
#[inline(always)]
fn activate(sums: &[i16], weights: &[i16]) -> i32 {
    sums.iter().zip(weights).fold(0, |total: i32, (&sum, &weight)| {
        let active = sum.clamp(0, QA as i16);
        total.wrapping_add(i32::from(active.wrapping_mul(weight)).wrapping_mul(active.into()))
    })
}

#[cfg(test)]
mod tests {
    use cozy_chess::Board;
    use pawl_games::Rng;
    use pawl_games::chess::{legal_moves, read_fen};

    use super::*;
    use crate::bench::scrambled_network;
    use crate::position::Move;

    /// The definition, in wide integers and without any of the code under test.
    fn by_definition(network: &Network, board: &Board) -> i32 {
        let (width, mover) = (network.width, board.side_to_move());
        let mut output = 0i64;
        for (half, viewer) in [mover, !mover].into_iter().enumerate() {
            for neuron in 0..width {
                let mut sum = i64::from(network.input_biases[neuron]);
                for square in board.occupied() {
                    let enemy = usize::from(board.color_on(square) != Some(viewer));
                    let seen = square as usize ^ if viewer == Color::Black { 56 } else { 0 };
                    let input = 384 * enemy + 64 * board.piece_on(square).unwrap() as usize + seen;
                    sum += i64::from(network.input_weights[input * width + neuron]);
                }
                let weight = i64::from(network.output_weights[half * width + neuron]);
                output += sum.clamp(0, 255).pow(2) * weight;
            }
        }
        ((output / 255 + i64::from(network.output_bias)) * 400 / (255 * 64)) as i32
    }

    fn walk(accumulators: &mut Accumulators, board: &Board, depth: u32, rng: &mut Rng) {
        // Skipping some positions leaves several moves to catch up on.
        if depth == 0 || rng.below(2) == 0 {
            let expected = by_definition(&accumulators.network, board);
            assert_eq!(accumulators.evaluate(board.side_to_move()), expected, "{board}");
        }
        for mv in legal_moves(board).into_iter().filter(|_| depth > 0) {
            let mut child = board.clone();
            child.play(mv);
            accumulators.push(Position::from(board).play(Move::pack(mv), |_| ()));
            walk(accumulators, &child, depth - 1, rng);
            accumulators.pop();
        }
    }

    #[test]
    fn incremental_equals_recomputed_on_every_simd_path() {
        let special_moves = [
            "4k3/8/8/8/8/8/1p6/4K3 b - -",
            "r3k2r/1P4P1/8/2pP4/5p2/8/1p2P1p1/R3K2R w KQkq c6",
            "1rk4r/8/8/8/8/8/8/R4KR1 w GAhb -",
        ];
        for (simd, width) in Simd::available().into_iter().flat_map(|s| [(s, 128), (s, 96)]) {
            let mut accumulators = Accumulators::new(scrambled_network(width).into(), simd);
            for fen in special_moves {
                let board = read_fen(fen).unwrap();
                accumulators.reset(&Position::from(&board));
                walk(&mut accumulators, &board, 2, &mut Rng::new(1));
            }
        }
    }
}
