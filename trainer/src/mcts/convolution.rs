//! The engine's convolution as a custom burn operation, with its gradients.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, Dispatch, Flex, TensorMetadata, backend_extension};
use burn::tensor::{Tensor, TensorData};
use pawl_games::janggi::Square;
use pawl_mcts::Simd;
use pawl_mcts::net::{Convolution, LANES};

type Matrix = FloatTensor<Flex>;

/// `input` has a row for each square of each position. The rest is as [`Convolution::new`] takes it.
pub(super) fn convolve(input: Tensor<2>, weights: Tensor<2>, biases: Tensor<2>) -> Tensor<2> {
    let [input, weights, biases] = [input, weights, biases].map(Tensor::into_dispatch);
    Tensor::from_dispatch(Dispatch::convolve(input, weights, biases))
}

#[backend_extension(Flex, Autodiff)]
trait Convolve: Backend {
    fn convolve(
        input: FloatTensor<Self>,
        weights: FloatTensor<Self>,
        biases: FloatTensor<Self>,
    ) -> FloatTensor<Self>;
}

impl Convolve for Flex {
    fn convolve(
        input: FloatTensor<Self>,
        weights: FloatTensor<Self>,
        biases: FloatTensor<Self>,
    ) -> FloatTensor<Self> {
        apply(
            &input.to_contiguous(),
            values(&weights.to_contiguous()),
            values(&biases.to_contiguous()),
        )
    }
}

impl<C: CheckpointStrategy> Convolve for Autodiff<Flex, C> {
    fn convolve(
        input: FloatTensor<Self>,
        weights: FloatTensor<Self>,
        biases: FloatTensor<Self>,
    ) -> FloatTensor<Self> {
        let state = [&input, &weights].map(|tensor| tensor.primitive().to_contiguous());
        let output =
            apply(&state[0], values(&state[1]), values(&biases.primitive().to_contiguous()));
        match Convolved
            .prepare::<C>([input.node(), weights.node(), biases.node()])
            .compute_bound()
            .stateful()
        {
            OpsKind::Tracked(operation) => operation.finish(state, output),
            OpsKind::UnTracked(operation) => operation.finish(output),
        }
    }
}

#[derive(Debug)]
struct Convolved;

impl Backward<Flex, 3> for Convolved {
    /// The input and the weights.
    type State = [Matrix; 2];

    fn backward(self, ops: Ops<Self::State, 3>, grads: &mut Gradients, _: &mut Checkpointer) {
        let [input, weights] = &ops.state;
        let upstream = grads.consume::<Flex>(&ops.node).to_contiguous();
        let gradients: [&dyn Fn() -> Matrix; 3] = [
            &|| by_input(&upstream, weights, columns(input)),
            &|| by_weights(&upstream, input, values(weights).len()),
            &|| by_biases(&upstream),
        ];
        for (parent, gradient) in ops.parents.into_iter().zip(gradients) {
            if let Some(parent) = parent {
                grads.register::<Flex>(parent.id, gradient());
            }
        }
    }
}

fn apply(input: &Matrix, weights: &[f32], biases: &[f32]) -> Matrix {
    let inputs = columns(input);
    let outputs = biases.len();
    let mut convolution = Convolution::new(Simd::best(), inputs, weights, biases);
    let mut output = vec![0.0; values(input).len() / inputs * outputs];
    let boards = values(input).chunks_exact(Square::COUNT * inputs);
    for (input, output) in boards.zip(output.chunks_exact_mut(Square::COUNT * outputs)) {
        convolution.apply(input, output);
    }
    matrix(output, outputs)
}

/// The gradient by the input is a convolution too, with the window reversed and with inputs and
/// outputs swapped.
fn by_input(upstream: &Matrix, weights: &Matrix, inputs: usize) -> Matrix {
    let outputs = columns(upstream);
    let mut turned = Vec::with_capacity(values(weights).len());
    for tap in values(weights).chunks_exact(inputs * outputs).rev() {
        for output in 0..outputs {
            turned.extend(tap[output..].iter().step_by(outputs));
        }
    }
    apply(upstream, &turned, &vec![0.0; inputs])
}

fn by_biases(upstream: &Matrix) -> Matrix {
    let mut sums = vec![0.0; columns(upstream)];
    for row in values(upstream).chunks_exact(sums.len()) {
        sums.iter_mut().zip(row).for_each(|(sum, gradient)| *sum += gradient);
    }
    matrix(sums, columns(upstream))
}

/// A weight's gradient is the sum of the products of the input and the output's gradient that it joins.
fn by_weights(upstream: &Matrix, input: &Matrix, count: usize) -> Matrix {
    let inputs = columns(input);
    let outputs = columns(upstream);
    let simd = Simd::best();
    let mut gradient = vec![0.0; count];
    let side = (count / (inputs * outputs)).isqrt();
    let joins: Vec<_> = (0..side * side).map(|tap| joined_squares(side, tap)).collect();
    let boards = values(input).chunks_exact(Square::COUNT * inputs);
    for (input, upstream) in boards.zip(values(upstream).chunks_exact(Square::COUNT * outputs)) {
        for (gradient, joins) in gradient.chunks_exact_mut(inputs * outputs).zip(&joins) {
            let gradient = gradient.as_chunks_mut().0;
            let upstream = upstream.as_chunks().0;
            simd.run(
                #[inline(always)]
                || add_products(gradient, input.as_chunks().0, upstream, joins),
            );
        }
    }
    matrix(gradient, outputs)
}

/// For one place in the window, each square of the input with the square of the output that it feeds.
fn joined_squares(side: usize, tap: usize) -> Vec<[usize; 2]> {
    let source = |square: usize| {
        let shifted = |line: usize, by: usize| (line + by).checked_sub(side / 2);
        Square::new(
            shifted(square % Square::FILES, tap % side)?,
            shifted(square / Square::FILES, tap / side)?,
        )
    };
    (0..Square::COUNT).filter_map(|square| Some([source(square)?.index(), square])).collect()
}

/// The inputs in a tile. With more, the compiler vectorises across the inputs, with gathers, which
/// is 40 times slower.
const TALL: usize = 4;

/// The sums for `TALL` inputs and a group of outputs stay in registers.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "the compiler unrolls these")]
fn add_products(
    gradient: &mut [[f32; LANES]],
    input: &[[f32; TALL]],
    upstream: &[[f32; LANES]],
    joins: &[[usize; 2]],
) {
    let tiles = input.len() / Square::COUNT;
    let groups = upstream.len() / Square::COUNT;
    for (tile, gradient) in gradient.chunks_exact_mut(TALL * groups).enumerate() {
        for group in 0..groups {
            let mut sums = [[0.0; LANES]; TALL];
            for row in 0..TALL {
                sums[row] = gradient[row * groups + group];
            }
            for [from, to] in joins {
                let inputs = &input[from * tiles + tile];
                let gradients = upstream[to * groups + group];
                for row in 0..TALL {
                    for lane in 0..LANES {
                        sums[row][lane] = inputs[row].mul_add(gradients[lane], sums[row][lane]);
                    }
                }
            }
            for row in 0..TALL {
                gradient[row * groups + group] = sums[row];
            }
        }
    }
}

fn values(matrix: &Matrix) -> &[f32] {
    matrix.as_slice().expect("it is contiguous")
}

fn columns(matrix: &Matrix) -> usize {
    matrix.shape()[1]
}

fn matrix(values: Vec<f32>, columns: usize) -> Matrix {
    let shape = [values.len() / columns, columns];
    Matrix::from_data(TensorData::new(values, shape))
}
