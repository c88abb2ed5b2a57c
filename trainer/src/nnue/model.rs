//! The net in floats: what is trained, and how it becomes the net that is played.

use burn::tensor::Tensor;
use cozy_chess::Square;
use pawl_alphabeta::NetError;
use pawl_alphabeta::nnue::{INPUTS, Network, QB};
use pawl_games::Rng;
use pawl_proto::v1::Checkpoint;

use super::dense;
use super::kernel::Planes;
use super::stretch::Stretch;
use crate::fused::{Slope, fused_loss};
use crate::parameters::{Parameters, floats};
use crate::target::Blend;
use crate::{Device, NnueRecipe};

/// An output weight times an activation must fit the engine's 16 bits.
const WEIGHT_LIMIT: f32 = 1.98;
/// Two colours of six pieces.
const KINDS_OF_MAN: usize = INPUTS / Square::NUM;

/// Its tensors are the input weights, the factoriser, the input biases, the output weights and the
/// output bias. The factoriser has a row for each kind of man, which is added to those of all its
/// squares: what is learnt about a knight anywhere then holds for squares that it has never seen.
pub(super) struct Model {
    width: usize,
    device: Device,
    pub(super) parameters: Parameters<5>,
}

impl Model {
    pub(super) fn random(recipe: &NnueRecipe, rng: &mut Rng) -> Self {
        let mut noise = |count: usize, inputs: usize| -> Vec<f32> {
            let size = (inputs as f64).powf(-0.5);
            (0..count).map(|_| (size * (2.0 * rng.fraction() - 1.0)) as f32).collect()
        };
        let width = recipe.width;
        let flat = [noise((INPUTS + 1) * width, INPUTS), noise(2 * width + 1, 2 * width)];
        Self::from_flat(&flat.concat(), recipe)
    }

    /// `flat` is in the order that [`Network::quantise`] takes.
    pub(super) fn from_flat(flat: &[f32], recipe: &NnueRecipe) -> Self {
        let width = recipe.width;
        let (weights, rest) = flat.split_at(INPUTS * width);
        let (biases, rest) = rest.split_at(width);
        let (output, output_bias) = rest.split_at(2 * width);
        let values = [weights, &vec![0.0; KINDS_OF_MAN * width], biases, output, output_bias];
        Self {
            width,
            device: Device::default(),
            parameters: Parameters::new(values.map(<[f32]>::to_vec), recipe.weight_decay),
        }
    }

    /// The model in `checkpoint`, if it has the recipe's width.
    pub(super) fn restore(checkpoint: Checkpoint, recipe: &NnueRecipe) -> Option<Self> {
        let width = recipe.width;
        let sizes = [INPUTS * width, KINDS_OF_MAN * width, width, 2 * width, 1];
        Some(Self {
            width,
            device: Device::default(),
            parameters: Parameters::restore(checkpoint, sizes, recipe.weight_decay)?,
        })
    }

    pub(super) fn moved_to(self, device: Device) -> Self {
        Self { device, parameters: self.parameters.moved_to(&device.burn()), ..self }
    }

    /// One step of training on `batch`, and the batch's loss before it.
    pub(super) fn step(&mut self, batch: &[Stretch], blend: Blend, rate: f64) -> f32 {
        let (width, device, mut batch_loss) = (self.width, self.device, 0.0);
        let positions = batch.iter().map(|stretch| stretch.positions.len()).sum();
        self.parameters.step(rate, WEIGHT_LIMIT, |tensors| {
            let flat = fold(tensors, width);
            let loss = if device.is_cpu() {
                fused_loss(flat, &|flat| {
                    let net = Planes::new(flat);
                    Slope::summed(batch, |part| net.slope(part, blend, positions))
                })
            } else {
                dense::loss(flat, width, batch, blend)
            };
            batch_loss = loss.clone().into_scalar();
            loss
        });
        batch_loss
    }

    pub(super) fn flat(&self) -> Vec<f32> {
        floats(fold(self.parameters.values(), self.width))
    }

    pub(super) fn quantise(&self) -> Result<Network, NetError> {
        Network::quantise(self.width, &self.flat())
    }
}

/// The parameters as the kernel and the engine take them.
fn fold(
    [weights, factoriser, biases, output, output_bias]: [Tensor<1>; 5],
    width: usize,
) -> Tensor<1> {
    let weights = weights.reshape([KINDS_OF_MAN, Square::NUM, width])
        + factoriser.reshape([KINDS_OF_MAN, 1, width]);
    // The engine's output weights are coarse, so the forward pass rounds them as it does. The
    // gradient passes as if it did not.
    let rounding = (output.clone() * QB).round() / QB - output.clone();
    Tensor::cat(vec![weights.flatten(0, 2), biases, output + rounding.detach(), output_bias], 0)
}
