//! The net in burn. A board's channels are the rows of a matrix, 90 rows to a position.

use burn::tensor::activation::{relu, sigmoid};
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Device, Int, Tensor, TensorData};
use pawl_games::janggi::{Move, Square};
use pawl_mcts::net::{Head, Layers, MOVE_CHANNELS, PLANES, Shape, VALUE_CHANNELS, View};

use super::convolution::convolve;
use crate::fused::LossGradient;
use crate::parameters::floats;

/// Whose convolutions are used. burn's run on every back end; on the CPU, Pawl's are much faster.
#[derive(Clone, Copy)]
pub(super) enum Kernels {
    Own,
    Burn,
}

pub(super) struct Model {
    pub(super) shape: Shape,
    /// Each layer's weights and then its biases.
    tensors: Vec<Tensor<2>>,
    kernels: Kernels,
}

/// A layer's weights, and its biases as one row.
type Layer = [Tensor<2>; 2];

/// Positions as the net takes them.
pub(super) struct Input {
    planes: Vec<f32>,
    /// For each position, the places of each move's origin and destination.
    pub(super) ends: Vec<Vec<[usize; 2]>>,
}

/// The net's outputs. Each tensor has a row for each position.
pub(super) struct Output {
    pub(super) values: Tensor<2>,
    /// The logits of each position's moves. Short rows are padded with meaningless values.
    pub(super) logits: Tensor<2>,
    /// With [`Head::Squares`], the logits of its squares as origins and as destinations.
    pub(super) squares: Option<[Tensor<2>; 2]>,
}

impl Input {
    pub(super) fn of<'g>(positions: impl Iterator<Item = (View<'g>, Vec<Move>)>) -> Self {
        let mut planes = Vec::new();
        let mut ends = Vec::new();
        for (view, moves) in positions {
            let first = planes.len();
            planes.resize(first + Square::COUNT * PLANES, 0.0);
            view.fill(&mut planes[first..]);
            ends.push(moves.into_iter().map(|mv| view.ends(mv)).collect());
        }
        Self { planes, ends }
    }

    pub(super) fn most_moves(&self) -> usize {
        self.ends.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The row of each move's origin (`end` 0) or destination (1).
    fn rows(&self, end: usize, device: &Device) -> Tensor<1, Int> {
        let most = self.most_moves();
        let rows = self.ends.iter().enumerate().flat_map(|(position, moves)| {
            let places = moves.iter().map(|ends| ends[end]).chain(std::iter::repeat(0));
            places.take(most).map(move |place| (position * Square::COUNT + place) as i32)
        });
        Tensor::from_data(
            TensorData::new(rows.collect::<Vec<_>>(), [self.ends.len() * most]),
            device,
        )
    }
}

impl Model {
    pub(super) fn new(shape: Shape, mut values: &[f32], device: &Device, kernels: Kernels) -> Self {
        let mut tensors = Vec::new();
        shape.layers(|layer| {
            for rows in [layer.rows, 1] {
                let taken = values.split_off(..rows * layer.outputs).expect("they fit the shape");
                tensors.push(Tensor::from_data(
                    TensorData::new(taken.to_vec(), [rows, layer.outputs]),
                    device,
                ));
            }
        });
        Self { shape, tensors, kernels }
    }

    /// The same model with autodiff turned on, as [`Model::gradient`] needs it.
    pub(super) fn tracked(self) -> Self {
        let track = |tensor| Tensor::from_inner(tensor).require_grad();
        Self { tensors: self.tensors.into_iter().map(track).collect(), ..self }
    }

    /// The gradient of `loss`, which must have been computed from this model's output.
    pub(super) fn gradient(self, loss: Tensor<1>) -> LossGradient {
        let mut gradients = loss.backward();
        let of_leaf = |leaf: Tensor<2>| -> Tensor<1> {
            leaf.grad_remove(&mut gradients).expect("the loss uses every tensor").flatten(0, 1)
        };
        // Each reading waits for a GPU, so there is only one.
        let gradient = floats(Tensor::cat(self.tensors.into_iter().map(of_leaf).collect(), 0));
        LossGradient { loss: loss.into_scalar(), gradient }
    }

    /// `values` as a tensor that can meet the model's.
    pub(super) fn constant(&self, values: Vec<f32>, rows: usize) -> Tensor<2> {
        let shape = [rows, values.len() / rows];
        Tensor::from_data(TensorData::new(values, shape), &self.tensors[0].device())
    }

    pub(super) fn forward(&self, input: &Input) -> Output {
        let mut pairs = self.tensors.as_chunks().0.iter().cloned();
        let layers: Layers<Layer> =
            self.shape.layers(|_| pairs.next().expect("they fit the shape"));
        let planes = self.constant(input.planes.clone(), input.ends.len() * Square::COUNT);
        let [places, everywhere] = layers.places;
        let places = (places + everywhere).unsqueeze();
        let mut trunk = relu(rows(boards(self.convolve(planes, layers.stem)) + places));
        for block in layers.blocks {
            let [first, second] = block.convolutions;
            let change = self.convolve(relu(self.convolve(trunk.clone(), first)), second);
            trunk = relu(match block.excitation {
                Some(layers) => {
                    let scales = sigmoid(perceptron(change.clone(), layers)).unsqueeze_dim(1);
                    trunk + rows(boards(change) * scales)
                }
                None => change,
            });
        }
        let head = |first: usize, count: usize| {
            self.convolve(
                trunk.clone(),
                layers.heads.clone().map(|all| all.narrow(1, first, count)),
            )
        };
        let values = perceptron(relu(head(0, VALUE_CHANNELS)), layers.value).tanh();
        let ends = [0, 1].map(|end| head(VALUE_CHANNELS + end * MOVE_CHANNELS, MOVE_CHANNELS));
        let (logits, squares) = self.policy(ends, input);
        Output { values, logits, squares }
    }

    /// Computes the policy's logits from each square's channels as an origin and as a destination.
    fn policy(&self, ends: [Tensor<2>; 2], input: &Input) -> (Tensor<2>, Option<[Tensor<2>; 2]>) {
        let count = input.ends.len();
        let device = ends[0].device();
        let of_moves = |ends: &[Tensor<2>; 2]| {
            [0, 1].map(|end| ends[end].clone().select(0, input.rows(end, &device)))
        };
        let logit = |channels: Tensor<2>| channels.sum_dim(1) / (MOVE_CHANNELS as f32).sqrt();
        match self.shape.head() {
            Head::Moves => {
                let [from, to] = of_moves(&ends);
                (logit(from * to).reshape([count, input.most_moves()]), None)
            }
            Head::Squares => {
                let squares = ends.map(logit);
                let [from, to] = of_moves(&squares);
                let squares = squares.map(|logits| logits.reshape([count, Square::COUNT]));
                ((from + to).reshape([count, input.most_moves()]), Some(squares))
            }
        }
    }

    fn convolve(&self, input: Tensor<2>, [weights, biases]: Layer) -> Tensor<2> {
        let [squares, inputs] = input.dims();
        let [window, outputs] = weights.dims();
        match (self.kernels, (window / inputs).isqrt()) {
            (Kernels::Own, _) => convolve(input, weights, biases),
            (Kernels::Burn, 1) => input.matmul(weights) + biases,
            (Kernels::Burn, side) => {
                let input =
                    input.reshape([squares / Square::COUNT, Square::RANKS, Square::FILES, inputs]);
                let output = conv2d(
                    input.permute([0, 3, 1, 2]),
                    weights.reshape([side, side, inputs, outputs]).permute([3, 2, 0, 1]),
                    Some(biases.reshape([outputs])),
                    ConvOptions::new([1, 1], [side / 2; 2], [1, 1], 1),
                );
                output.permute([0, 2, 3, 1]).reshape([squares, outputs])
            }
        }
    }
}

/// Two layers with a ReLU between them, on the means of each position's channels.
fn perceptron(channels: Tensor<2>, [first, second]: [Layer; 2]) -> Tensor<2> {
    let apply = |input: Tensor<2>, [weights, biases]: Layer| input.matmul(weights) + biases;
    apply(relu(apply(rows(boards(channels).mean_dim(1)), first)), second)
}

fn boards(channels: Tensor<2>) -> Tensor<3> {
    let [squares, width] = channels.dims();
    channels.reshape([squares / Square::COUNT, Square::COUNT, width])
}

fn rows(boards: Tensor<3>) -> Tensor<2> {
    boards.flatten(0, 1)
}
