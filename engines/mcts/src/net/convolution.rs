//! A convolution over the board.

use super::matrix::{AlignedLanes, Lanes, multiply, zeros};
use super::winograd::Winograd;
use crate::Simd;

/// A 1×1 or 3×3 convolution over one board, with zeros beyond its edge.
pub struct Convolution {
    simd: Simd,
    kernel: Kernel,
    biases: Vec<Lanes>,
}

enum Kernel {
    /// The weights of a 1×1 convolution, as [`multiply`] takes them.
    Pointwise(AlignedLanes),
    Window(Winograd),
}

impl Convolution {
    /// `weights` has a column for each of `biases`, and a row for each of the `inputs` channels of
    /// each square of the window, rank by rank.
    pub fn new(simd: Simd, inputs: usize, weights: &[f32], biases: &[f32]) -> Self {
        let weights = weights.as_chunks().0;
        let biases = biases.as_chunks().0.to_vec();
        let kernel = match weights.len() == inputs * biases.len() {
            true => Kernel::Pointwise(by_group(weights, inputs)),
            false => Kernel::Window(simd.run(
                #[inline(always)]
                || Winograd::new(inputs, weights),
            )),
        };
        Self { simd, kernel, biases }
    }

    /// Convolves `input` into `output`. Both hold the channels of 90 squares.
    pub fn apply(&mut self, input: &[f32], output: &mut [f32]) {
        let output = output.as_chunks_mut().0;
        self.simd.run(
            #[inline(always)]
            || {
                match &mut self.kernel {
                    Kernel::Pointwise(weights) => {
                        multiply(input, weights.len() / self.biases.len(), weights, output);
                    }
                    Kernel::Window(winograd) => winograd.apply(input, output),
                }
                add_biases(output, &self.biases);
            },
        );
    }
}

/// Reorders weights that have a row for each of the `inputs`, so that each group of outputs has one.
fn by_group(weights: &[Lanes], inputs: usize) -> AlignedLanes {
    let groups = weights.len() / inputs;
    let mut ordered = zeros(weights.len());
    for (index, lanes) in weights.iter().enumerate() {
        ordered[index % groups * inputs + index / groups] = *lanes;
    }
    ordered
}

#[inline(always)]
fn add_biases(output: &mut [Lanes], biases: &[Lanes]) {
    for square in output.chunks_exact_mut(biases.len()) {
        for (channel, bias) in square.as_flattened_mut().iter_mut().zip(biases.as_flattened()) {
            *channel += bias;
        }
    }
}

#[cfg(test)]
mod tests {
    use pawl_games::Rng;
    use pawl_games::janggi::Square;

    use super::*;

    #[test]
    fn every_path_gives_the_sums_that_define_a_convolution_and_the_same_bits() {
        let mut rng = Rng::new(0);
        let mut random =
            |count| (0..count).map(|_| 2.0 * rng.fraction() as f32 - 1.0).collect::<Vec<_>>();
        for (side, inputs, outputs) in [(1, 32, 48), (1, 5, 16), (3, 32, 32), (3, 19, 48)] {
            let weights = random(side * side * inputs * outputs);
            let biases = random(outputs);
            let input = random(Square::COUNT * inputs);
            let defined = |square: usize, output: usize| {
                let term = |row: usize| {
                    let tap = row / inputs;
                    let file = (square % Square::FILES + tap % side).checked_sub(side / 2)?;
                    let rank = (square / Square::FILES + tap / side).checked_sub(side / 2)?;
                    let channel = Square::new(file, rank)?.index() * inputs + row % inputs;
                    Some(input[channel] * weights[row * outputs + output])
                };
                biases[output] + (0..side * side * inputs).filter_map(term).sum::<f32>()
            };
            let on = |simd| {
                let mut output = vec![f32::NAN; Square::COUNT * outputs];
                Convolution::new(simd, inputs, &weights, &biases).apply(&input, &mut output);
                output
            };
            let best = on(Simd::best());
            for (index, found) in best.iter().enumerate() {
                let expected = defined(index / outputs, index % outputs);
                assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
            }
            for simd in Simd::available() {
                assert_eq!(on(simd), best, "{simd}");
            }
        }
    }
}
