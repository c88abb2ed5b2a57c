//! The kernel in which a net spends nearly all its time.
//!
//! It keeps the accumulators of 16 output channels for several squares of a file in registers, so
//! each weight that is loaded serves all those squares.

use aligned_vec::{AVec, ConstAlign};
use pawl_games::janggi::Square;

use crate::Simd;

/// Outputs come in groups of this many channels.
pub const LANES: usize = 16;

const FILES: usize = Square::FILES;
const RANKS: usize = Square::RANKS;

/// A 1×1 or 3×3 convolution over one board, with zeros beyond its edge.
pub struct Convolution {
    simd: Simd,
    /// 1 or 3.
    side: usize,
    inputs: usize,
    /// For each group of outputs, a row for each rank, file and channel of the window.
    weights: AlignedRows,
    biases: AlignedRows,
    /// The input, in a frame of zeros.
    framed: Vec<f32>,
}

const CACHE_LINE: usize = 64;

/// Rows that each fill one cache line, so that no load crosses two.
type AlignedRows = AVec<[f32; LANES], ConstAlign<CACHE_LINE>>;

impl Convolution {
    /// `weights` has a column for each of `biases`, and a row for each of the `inputs` channels of
    /// each square of the window, rank by rank.
    pub fn new(simd: Simd, inputs: usize, weights: &[f32], biases: &[f32]) -> Self {
        let side = (weights.len() / (inputs * biases.len())).isqrt();
        let rows = weights.as_chunks::<LANES>().0;
        let biases = biases.as_chunks::<LANES>().0;
        let group = |group: usize| rows[group..].iter().step_by(biases.len()).copied();
        Self {
            simd,
            side,
            inputs,
            weights: AVec::from_iter(CACHE_LINE, (0..biases.len()).flat_map(group)),
            biases: AVec::from_slice(CACHE_LINE, biases),
            framed: vec![0.0; (RANKS + side - 1) * (FILES + side - 1) * inputs],
        }
    }

    /// Convolves `input` into `output`. Both hold the channels of 90 squares.
    pub fn apply(&mut self, input: &[f32], output: &mut [f32]) {
        let margin = self.side / 2;
        let stride = self.stride();
        for (rank, squares) in input.chunks_exact(FILES * self.inputs).enumerate() {
            let first = (rank + margin) * stride + margin * self.inputs;
            self.framed[first..][..squares.len()].copy_from_slice(squares);
        }
        let output = output.as_chunks_mut().0;
        self.simd.run(
            #[inline(always)]
            || match self.simd.lanes() {
                LANES => self.in_tiles::<RANKS>(output),
                _ => self.in_tiles::<{ RANKS / 2 }>(output),
            },
        );
    }

    fn stride(&self) -> usize {
        (FILES + self.side - 1) * self.inputs
    }

    #[inline(always)]
    fn in_tiles<const TALL: usize>(&self, output: &mut [[f32; LANES]]) {
        let groups = self.biases.len();
        let stride = self.stride();
        let run = self.side * self.inputs;
        for (group, weights) in self.weights.chunks_exact(self.side * run).enumerate() {
            for tile in 0..Square::COUNT / TALL {
                let (rank, file) = (tile / FILES * TALL, tile % FILES);
                let mut accumulators = [self.biases[group]; TALL];
                for (down, weights) in weights.chunks_exact(run).enumerate() {
                    let corner = &self.framed[(rank + down) * stride + file * self.inputs..];
                    accumulators = accumulated(accumulators, corner, stride, weights);
                }
                for (row, sum) in accumulators.iter().enumerate() {
                    output[((rank + row) * FILES + file) * groups + group] = *sum;
                }
            }
        }
    }
}

/// Adds to each of `accumulators` the product of `weights` and its own run of `inputs`, which are
/// `stride` apart.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "with equal lengths, indices need no bounds checks")]
fn accumulated<const TALL: usize>(
    mut accumulators: [[f32; LANES]; TALL],
    inputs: &[f32],
    stride: usize,
    weights: &[[f32; LANES]],
) -> [[f32; LANES]; TALL] {
    let mut runs = [&inputs[..weights.len()]; TALL];
    for row in 0..TALL {
        runs[row] = &inputs[row * stride..][..weights.len()];
    }
    for index in 0..weights.len() {
        let weights = weights[index];
        for row in 0..TALL {
            let input = runs[row][index];
            for lane in 0..LANES {
                accumulators[row][lane] = input.mul_add(weights[lane], accumulators[row][lane]);
            }
        }
    }
    accumulators
}
