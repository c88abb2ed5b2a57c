//! The net in floats: what is trained, and how it becomes the net that is played.

use burn::tensor::Tensor;
use cozy_chess::Square;
use pawl_games::Rng;
use pawl_nnue::{INPUTS, NetError, Network, Shape};
use pawl_proto::v1::Checkpoint;

use super::groups::ParameterGroups;
use super::kernel::Planes;
use super::sequence::Sequence;
use crate::Device;
use crate::epoch_loop::Step;
use crate::fused::{LossGradient, fused_loss};
use crate::parameters::{Parameters, SHAPED_CHECKPOINT_VERSION, floats};
use crate::target::Blend;

pub(crate) const NAME: &str = "nnue";
/// No weight is larger than this, as in bullet.
const WEIGHT_LIMIT: f32 = 1.98;
/// The output weights start this many times larger than usual, which is about their trained size.
const OUTPUT_GAIN: f64 = 8.0;
/// Two colours of six pieces.
const KINDS_OF_PIECE: usize = INPUTS / Square::NUM;

/// Its tensors are the input weights, the factoriser, the input biases, the output weights and the
/// output biases.
///
/// The factoriser has a row for each kind of piece, which is added to those of all its squares: what is
/// learnt about a knight anywhere then holds for squares that it has never seen. With king buckets it
/// goes on with a row for each input, which is added to that input's rows in all the buckets.
pub(super) struct Model {
    pub(super) shape: Shape,
    device: Device,
    groups: ParameterGroups,
    parameters: Parameters<5>,
}

impl Model {
    pub(super) fn random(shape: Shape, groups: ParameterGroups, rng: &mut Rng) -> Self {
        let mut noise = |count: usize, size: f64| -> Vec<f32> {
            (0..count).map(|_| (size * (2.0 * rng.fraction() - 1.0)) as f32).collect()
        };
        let width = shape.width;
        let input_size = (INPUTS as f64).powf(-0.5);
        let output_size = OUTPUT_GAIN * (2.0 * width as f64).powf(-0.5);
        // All buckets start alike, so that what one learns means the same in the others.
        let flat = [
            noise(INPUTS * width, input_size).repeat(shape.king_buckets.count()),
            noise(width, input_size),
            noise(2 * width, output_size).repeat(shape.output_buckets),
            vec![0.0; shape.output_buckets],
        ];
        Self::from_flat(shape, &flat.concat(), groups)
    }

    /// `flat` is in the order of the shape's tensors.
    pub(super) fn from_flat(shape: Shape, flat: &[f32], groups: ParameterGroups) -> Self {
        let [weights, biases, output_weights, output_biases] = shape.split(flat).in_order();
        let factoriser = vec![0.0; factoriser_size(&shape)];
        let values = [weights, &factoriser, biases, output_weights, output_biases];
        let parameters = Parameters::new(values.map(<[f32]>::to_vec), groups.weight_decays);
        Self { shape, device: Device::default(), groups, parameters }
    }

    /// The model in `checkpoint`, unless that is damaged or another learner's.
    pub(super) fn restore(checkpoint: Checkpoint, groups: ParameterGroups) -> Option<Self> {
        let shape = match checkpoint.shape.as_str() {
            "" => Shape::plain(checkpoint.tensors.get(2)?.values.len()),
            text => Shape::from_toml(text).ok()?,
        };
        let [weights, biases, output_weights, output_biases] = shape.sizes().in_order();
        let sizes = [weights, factoriser_size(&shape), biases, output_weights, output_biases];
        let parameters = Parameters::restore(checkpoint, sizes, groups.weight_decays)?;
        Some(Self { shape, device: Device::default(), groups, parameters })
    }

    /// A plain net's checkpoint is written in the first version, which has no shape.
    pub(super) fn checkpoint(&self) -> Checkpoint {
        let plain = self.parameters.checkpoint(NAME);
        match self.shape.is_plain() {
            true => plain,
            false => Checkpoint {
                version: SHAPED_CHECKPOINT_VERSION,
                shape: self.shape.to_toml(),
                ..plain
            },
        }
    }

    /// The steps that it has taken, in all generations.
    pub(super) fn steps(&self) -> u64 {
        self.parameters.steps()
    }

    pub(super) fn moved_to(self, device: Device) -> Self {
        Self { device, parameters: self.parameters.moved_to(&device.burn()), ..self }
    }

    /// One step of training on `batch`, and the batch's loss before it.
    pub(super) fn step(&mut self, batch: &[Sequence], blend: Blend, step: Step) -> Tensor<1> {
        let Self { shape, device, groups, parameters } = self;
        parameters.step(groups.learning_rates(step), weight_limit(shape), |tensors| {
            let flat = fold(tensors, shape);
            match device.is_cpu() {
                #[cfg(feature = "gpu")]
                false => super::gpu::loss(flat, shape, batch, blend),
                _ => loss_on_cpu(flat, shape, batch, blend),
            }
        })
    }

    pub(super) fn flat(&self) -> Vec<f32> {
        floats(fold(self.parameters.values(), &self.shape))
    }

    pub(super) fn quantise(&self) -> Result<Network, NetError> {
        Network::from_floats(self.shape.clone(), &self.flat())
    }
}

fn loss_on_cpu(flat: Tensor<1>, shape: &Shape, batch: &[Sequence], blend: Blend) -> Tensor<1> {
    let positions = batch.iter().map(|sequence| sequence.positions.len()).sum();
    fused_loss(flat, &|flat| {
        let net = Planes::new(shape, flat);
        LossGradient::summed(batch, |part| net.gradient(part, blend, positions))
    })
}

fn factoriser_size(shape: &Shape) -> usize {
    let shared_by_buckets = if shape.king_buckets.count() > 1 { INPUTS } else { 0 };
    (KINDS_OF_PIECE + shared_by_buckets) * shape.width
}

/// An output weight times an activation must fit the engine's 16 bits.
fn weight_limit(shape: &Shape) -> f32 {
    let largest_integer = i32::from(i16::MAX) / shape.qa;
    WEIGHT_LIMIT.min(largest_integer as f32 / shape.qb as f32)
}

/// The parameters as the kernel and the engine take them.
fn fold(
    [weights, factoriser, biases, output_weights, output_biases]: [Tensor<1>; 5],
    shape: &Shape,
) -> Tensor<1> {
    let width = shape.width;
    let buckets = shape.king_buckets.count();
    let by_kind = factoriser.clone().narrow(0, 0, KINDS_OF_PIECE * width);
    let mut weights = weights.reshape([buckets, KINDS_OF_PIECE, Square::NUM, width])
        + by_kind.reshape([1, KINDS_OF_PIECE, 1, width]);
    if buckets > 1 {
        let by_input = factoriser.narrow(0, KINDS_OF_PIECE * width, INPUTS * width);
        weights = weights + by_input.reshape([1, KINDS_OF_PIECE, Square::NUM, width]);
    }
    // The engine's output weights are coarse, so the forward pass rounds them as it does. The
    // gradient passes as if it did not.
    let rounded = (output_weights.clone() * shape.qb).round() / shape.qb;
    let output_weights = output_weights.clone() + (rounded - output_weights).detach();
    Tensor::cat(vec![weights.flatten(0, 3), biases, output_weights, output_biases], 0)
}
