//! Evaluating one position with a net. The trainer tests this against the same net in burn.

use pawl_games::janggi::{Janggi, Move, Square};

use super::{Convolution, Head, MOVE_CHANNELS, Network, PLANES, VALUE_CHANNELS, View};
use crate::{Evaluator, Simd};

const HEAD_CHANNELS: usize = VALUE_CHANNELS + 2 * MOVE_CHANNELS;

/// A [`Network`], laid out for speed and with room to work in.
pub struct Inference {
    simd: Simd,
    head: Head,
    stem: Convolution,
    places: Vec<f32>,
    blocks: Vec<Block>,
    heads: Convolution,
    value: Perceptron,
    input: Vec<f32>,
    /// The trunk's channels, and two more such for a block's work.
    boards: [Vec<f32>; 3],
    output: Vec<f32>,
}

struct Block {
    convolutions: [Convolution; 2],
    excitation: Option<Perceptron>,
}

/// A layer's weights and biases.
type Matrix = (Vec<f32>, Vec<f32>);

/// Two layers with a ReLU between them, on the means of a board's first channels.
struct Perceptron([Matrix; 2]);

impl Network {
    /// Lays the net out for evaluating positions.
    pub fn inference(&self, simd: Simd) -> Inference {
        Inference::new(self, simd)
    }
}

impl Inference {
    fn new(network: &Network, simd: Simd) -> Self {
        let shape = network.shape();
        let mut rest = network.values();
        let mut take = |count| rest.split_off(..count).expect("the net has its shape").to_vec();
        let layers = shape.layers(|layer| (take(layer.rows * layer.outputs), take(layer.outputs)));
        let convolution =
            |inputs, (weights, biases): Matrix| Convolution::new(simd, inputs, &weights, &biases);
        let block = |block: super::Block<Matrix>| Block {
            convolutions: block.convolutions.map(|layer| convolution(shape.width(), layer)),
            excitation: block.excitation.map(Perceptron),
        };
        let (places, biases) = layers.places;
        Self {
            simd,
            head: shape.head(),
            stem: convolution(PLANES, layers.stem),
            places: places.iter().zip(biases.iter().cycle()).map(|(own, all)| own + all).collect(),
            blocks: layers.blocks.into_iter().map(block).collect(),
            heads: convolution(shape.width(), layers.heads),
            value: Perceptron(layers.value),
            input: vec![0.0; Square::COUNT * PLANES],
            boards: std::array::from_fn(|_| vec![0.0; Square::COUNT * shape.width()]),
            output: vec![0.0; Square::COUNT * HEAD_CHANNELS],
        }
    }

    /// Computes `output` from `input`, and returns the value.
    #[inline(always)]
    fn forward(&mut self) -> f32 {
        let [trunk, middle, change] = &mut self.boards;
        self.stem.apply(&self.input, trunk);
        for (channel, place) in trunk.iter_mut().zip(&self.places) {
            *channel = relu(*channel + place);
        }
        for Block { convolutions: [first, second], excitation } in &mut self.blocks {
            first.apply(trunk, middle);
            rectify(middle);
            second.apply(middle, change);
            match excitation {
                Some(excitation) => add_scaled(trunk, change, &excitation.apply(change)),
                None => std::mem::swap(trunk, change),
            }
            rectify(trunk);
        }
        self.heads.apply(trunk, &mut self.output);
        for square in self.output.as_chunks_mut::<HEAD_CHANNELS>().0 {
            rectify(&mut square[..VALUE_CHANNELS]);
        }
        libm::tanhf(self.value.apply(&self.output)[0])
    }

    fn logit(&self, [from, to]: [usize; 2]) -> f32 {
        let channels = |place: usize, first: usize| {
            &self.output[place * HEAD_CHANNELS + first..][..MOVE_CHANNELS]
        };
        let ends =
            channels(from, VALUE_CHANNELS).iter().zip(channels(to, VALUE_CHANNELS + MOVE_CHANNELS));
        let sum: f32 = match self.head {
            Head::Moves => ends.map(|(from, to)| from * to).sum(),
            Head::Squares => ends.map(|(from, to)| from + to).sum(),
        };
        sum / (MOVE_CHANNELS as f32).sqrt()
    }
}

impl Evaluator<Janggi> for Inference {
    fn judge(&mut self, game: &Janggi, moves: &[Move]) -> (f32, Vec<f32>) {
        let view = View { game, mirrored: false };
        view.fill(&mut self.input);
        let value = self.simd.run(
            #[inline(always)]
            || self.forward(),
        );
        // Weights that are each in range can still overflow together.
        let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
        (finite(value), moves.iter().map(|&mv| finite(self.logit(view.ends(mv)))).collect())
    }
}

impl Perceptron {
    #[inline(always)]
    fn apply(&self, board: &[f32]) -> Vec<f32> {
        let [first, second] = &self.0;
        let mut means = vec![0.0; first.0.len() / first.1.len()];
        for square in board.chunks_exact(board.len() / Square::COUNT) {
            for (mean, channel) in means.iter_mut().zip(square) {
                *mean += channel / Square::COUNT as f32;
            }
        }
        let mut hidden = product(&means, first);
        rectify(&mut hidden);
        product(&hidden, second)
    }
}

#[inline(always)]
fn product(inputs: &[f32], (weights, biases): &Matrix) -> Vec<f32> {
    let mut outputs = biases.clone();
    for (input, row) in inputs.iter().zip(weights.chunks_exact(biases.len())) {
        for (sum, weight) in outputs.iter_mut().zip(row) {
            *sum += input * weight;
        }
    }
    outputs
}

/// Adds `change`, with each channel scaled by the sigmoid of its one of `gates`.
#[inline(always)]
fn add_scaled(trunk: &mut [f32], change: &[f32], gates: &[f32]) {
    let scales: Vec<f32> = gates.iter().map(|gate| 1.0 / (1.0 + libm::expf(-gate))).collect();
    for (square, change) in
        trunk.chunks_exact_mut(gates.len()).zip(change.chunks_exact(gates.len()))
    {
        for ((channel, change), scale) in square.iter_mut().zip(change).zip(&scales) {
            *channel += change * scale;
        }
    }
}

#[inline(always)]
fn rectify(channels: &mut [f32]) {
    for channel in channels {
        *channel = relu(*channel);
    }
}

#[inline(always)]
fn relu(channel: f32) -> f32 {
    channel.max(0.0)
}
