//! A 3×3 convolution by Winograd's minimal filtering (Lavin and Gray, "Fast algorithms for
//! convolutional neural networks", 2016).
//!
//! The board is cut into 15 tiles of two ranks and three files. Each tile, with the squares around
//! it, is transformed into 20 points. A point needs one product with its own weights, and the 20
//! products are transformed back into the tile's outputs. That is 20 products in place of 54.

use pawl_games::janggi::Square;

use super::matrix::{AlignedLanes, LANES, Lanes, multiply, zeros};

const TILE_RANKS: usize = 2;
const TILE_FILES: usize = 3;
const TILES: usize = Square::COUNT / (TILE_RANKS * TILE_FILES);
const POINT_RANKS: usize = TILE_RANKS + 2;
const POINT_FILES: usize = TILE_FILES + 2;
const POINTS: usize = POINT_RANKS * POINT_FILES;
const FRAMED_RANKS: usize = Square::RANKS + 2;
const FRAMED_FILES: usize = Square::FILES + 2;

/// The paper's Bᵀ, G and Aᵀ for one direction, with `OUTPUTS` squares and `POINTS` points.
struct Transforms<const OUTPUTS: usize, const POINTS: usize> {
    input: [[f32; POINTS]; POINTS],
    weights: [[f32; 3]; POINTS],
    output: [[f32; POINTS]; OUTPUTS],
}

/// F(2, 3), which interpolates at 0, 1, −1 and ∞.
const RANKS: Transforms<TILE_RANKS, POINT_RANKS> = Transforms {
    input: [
        [1.0, 0.0, -1.0, 0.0],
        [0.0, 1.0, 1.0, 0.0],
        [0.0, -1.0, 1.0, 0.0],
        [0.0, 1.0, 0.0, -1.0],
    ],
    weights: [[1.0, 0.0, 0.0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0.0, 0.0, 1.0]],
    output: [[1.0, 1.0, 1.0, 0.0], [0.0, 1.0, -1.0, -1.0]],
};

/// F(3, 3), which interpolates at 0, 1, −1, 2 and ∞.
const FILES: Transforms<TILE_FILES, POINT_FILES> = Transforms {
    input: [
        [2.0, -1.0, -2.0, 1.0, 0.0],
        [0.0, -2.0, -1.0, 1.0, 0.0],
        [0.0, 2.0, -3.0, 1.0, 0.0],
        [0.0, -1.0, 0.0, 1.0, 0.0],
        [0.0, 2.0, -1.0, -2.0, 1.0],
    ],
    weights: [
        [0.5, 0.0, 0.0],
        [-0.5, -0.5, -0.5],
        [-1.0 / 6.0, 1.0 / 6.0, -1.0 / 6.0],
        [1.0 / 6.0, 1.0 / 3.0, 2.0 / 3.0],
        [0.0, 0.0, 1.0],
    ],
    output: [[1.0, 1.0, 1.0, 1.0, 0.0], [0.0, 1.0, -1.0, 2.0, 0.0], [0.0, 1.0, 1.0, 4.0, 1.0]],
};

/// The transformed weights of a 3×3 convolution, with room to work in.
pub(super) struct Winograd {
    input_groups: usize,
    output_groups: usize,
    /// For each point, the weights as [`multiply`] takes them.
    weights: AlignedLanes,
    /// The input, in a frame of zeros. Its channels are padded to whole groups.
    framed: AlignedLanes,
    /// For each point, a row of input channels for each tile.
    points: AlignedLanes,
    /// For each point, a row of output channels for each tile.
    products: AlignedLanes,
}

impl Winograd {
    /// `window` has a row of outputs for each of the `inputs` channels of each of its nine squares.
    #[inline(always)]
    pub(super) fn new(inputs: usize, window: &[Lanes]) -> Self {
        let input_groups = inputs.div_ceil(LANES);
        let output_groups = window.len() / (9 * inputs);
        let padded = input_groups * LANES;
        let mut weights = zeros(POINTS * output_groups * padded);
        for group in 0..output_groups {
            for input in 0..inputs {
                transform(
                    (&RANKS.weights, &FILES.weights),
                    |rank, file| {
                        window[((3 * rank + file) * inputs + input) * output_groups + group]
                    },
                    |rank, file, lanes| {
                        let point = rank * POINT_FILES + file;
                        weights[(point * output_groups + group) * padded + input] = lanes;
                    },
                );
            }
        }
        Self {
            input_groups,
            output_groups,
            weights,
            framed: zeros(FRAMED_RANKS * FRAMED_FILES * input_groups),
            points: zeros(POINTS * TILES * input_groups),
            products: zeros(POINTS * TILES * output_groups),
        }
    }

    /// Convolves `input` into `output`. Both hold the channels of 90 squares.
    #[inline(always)]
    pub(super) fn apply(&mut self, input: &[f32], output: &mut [Lanes]) {
        self.frame(input);
        self.transform_input();
        self.multiply_points();
        self.transform_output(output);
    }

    #[inline(always)]
    fn frame(&mut self, input: &[f32]) {
        let groups = self.input_groups;
        for (square, channels) in input.chunks_exact(input.len() / Square::COUNT).enumerate() {
            let rank = square / Square::FILES + 1;
            let file = square % Square::FILES + 1;
            let framed = &mut self.framed[(rank * FRAMED_FILES + file) * groups..][..groups];
            framed.as_flattened_mut()[..channels.len()].copy_from_slice(channels);
        }
    }

    #[inline(always)]
    fn transform_input(&mut self) {
        let groups = self.input_groups;
        for tile in 0..TILES {
            let (rank, file) = corner(tile);
            for group in 0..groups {
                let framed = &self.framed[(rank * FRAMED_FILES + file) * groups + group..];
                let points = &mut self.points[tile * groups + group..];
                transform(
                    (&RANKS.input, &FILES.input),
                    |rank, file| framed[(rank * FRAMED_FILES + file) * groups],
                    |rank, file, lanes| {
                        points[(rank * POINT_FILES + file) * TILES * groups] = lanes
                    },
                );
            }
        }
    }

    #[inline(always)]
    fn multiply_points(&mut self) {
        let inputs = self.input_groups * LANES;
        let points = self.points.as_flattened().chunks_exact(TILES * inputs);
        let weights = self.weights.chunks_exact(self.output_groups * inputs);
        let products = self.products.chunks_exact_mut(TILES * self.output_groups);
        for ((points, weights), products) in points.zip(weights).zip(products) {
            multiply(points, inputs, weights, products);
        }
    }

    #[inline(always)]
    fn transform_output(&self, output: &mut [Lanes]) {
        let groups = self.output_groups;
        for tile in 0..TILES {
            let (rank, file) = corner(tile);
            for group in 0..groups {
                let products = &self.products[tile * groups + group..];
                let output = &mut output[(rank * Square::FILES + file) * groups + group..];
                transform(
                    (&RANKS.output, &FILES.output),
                    |rank, file| products[(rank * POINT_FILES + file) * TILES * groups],
                    |rank, file, lanes| output[(rank * Square::FILES + file) * groups] = lanes,
                );
            }
        }
    }
}

/// The rank and the file of a tile's first square.
#[inline(always)]
fn corner(tile: usize) -> (usize, usize) {
    const ACROSS: usize = Square::FILES / TILE_FILES;
    (tile / ACROSS * TILE_RANKS, tile % ACROSS * TILE_FILES)
}

/// Applies one matrix across the ranks of a block, and another across its files. The block is `read`
/// and the result written by rank and file.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "the compiler unrolls these")]
fn transform<const R: usize, const F: usize, const NEW_R: usize, const NEW_F: usize>(
    (by_rank, by_file): (&[[f32; R]; NEW_R], &[[f32; F]; NEW_F]),
    read: impl Fn(usize, usize) -> Lanes,
    mut write: impl FnMut(usize, usize, Lanes),
) {
    let mut half = [[[0.0; LANES]; F]; NEW_R];
    for file in 0..F {
        let column = std::array::from_fn(|rank| read(rank, file));
        for rank in 0..NEW_R {
            half[rank][file] = combination(&by_rank[rank], &column);
        }
    }
    for rank in 0..NEW_R {
        for file in 0..NEW_F {
            write(rank, file, combination(&by_file[file], &half[rank]));
        }
    }
}

/// The factors are constants, so the compiler leaves out those that are 0 or 1.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "the compiler unrolls these")]
fn combination<const N: usize>(factors: &[f32; N], terms: &[Lanes; N]) -> Lanes {
    let mut sum = [-0.0; LANES];
    for term in 0..N {
        if factors[term] != 0.0 {
            for lane in 0..LANES {
                sum[lane] += factors[term] * terms[term][lane];
            }
        }
    }
    sum
}
