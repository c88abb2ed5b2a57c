//! The matrix product in which a net spends most of its time.
//!
//! It keeps the accumulators of 16 output channels for several rows in registers, so each weight
//! that is loaded serves all those rows.

use aligned_vec::{AVec, ConstAlign};

/// Outputs come in groups of this many channels.
pub const LANES: usize = 16;

/// One group of channels.
pub(super) type Lanes = [f32; LANES];

const CACHE_LINE: usize = 64;

/// Groups that each fill one cache line, so that no load crosses two.
pub(super) type AlignedLanes = AVec<Lanes, ConstAlign<CACHE_LINE>>;

/// With AVX2, the accumulators of so many rows take 10 of the 16 registers.
const ROWS_AT_ONCE: usize = 5;

pub(super) fn zeros(groups: usize) -> AlignedLanes {
    AVec::from_iter(CACHE_LINE, std::iter::repeat_n([0.0; LANES], groups))
}

/// Multiplies each row of `input` by `weights`, into a row of `output`. The rows must be a multiple
/// of five. `weights` has all the `inputs` for the first group of outputs, and then for the next.
#[inline(always)]
pub(super) fn multiply(input: &[f32], inputs: usize, weights: &[Lanes], output: &mut [Lanes]) {
    let groups = weights.len() / inputs;
    for (group, weights) in weights.chunks_exact(inputs).enumerate() {
        let outputs = output.chunks_exact_mut(ROWS_AT_ONCE * groups);
        for (input, output) in input.chunks_exact(ROWS_AT_ONCE * inputs).zip(outputs) {
            for (row, sum) in products(input, weights).iter().enumerate() {
                output[row * groups + group] = *sum;
            }
        }
    }
}

/// Multiplies the five rows of `input` by one group's `weights`. The rows are zipped, so that the loop
/// needs no bounds checks.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "the compiler unrolls these")]
fn products(input: &[f32], weights: &[Lanes]) -> [Lanes; ROWS_AT_ONCE] {
    let inputs = weights.len();
    let nth_row = |row: usize| &input[row * inputs..][..inputs];
    let [a, b, c, d, e] = [nth_row(0), nth_row(1), nth_row(2), nth_row(3), nth_row(4)];
    let mut sums = [[0.0; LANES]; ROWS_AT_ONCE];
    for (((((weights, a), b), c), d), e) in weights.iter().zip(a).zip(b).zip(c).zip(d).zip(e) {
        for (row, input) in [a, b, c, d, e].into_iter().enumerate() {
            for lane in 0..LANES {
                sums[row][lane] = input.mul_add(weights[lane], sums[row][lane]);
            }
        }
    }
    sums
}
