//! Float weights with their optimiser's state, and the checkpoint that holds both.

use burn::optim::{AdamW, AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor, TensorData};
use pawl_proto::v1::{Checkpoint, CheckpointTensor};

pub(crate) const CHECKPOINT_VERSION: u32 = 1;
/// The version of a checkpoint that names the shape of its NNUE.
pub(crate) const SHAPED_CHECKPOINT_VERSION: u32 = 2;
/// burn's default of 1e-5 is larger than the gradients of rare inputs.
const EPSILON: f32 = 1e-8;

/// `N` flat tensors that are trained together, each with its own learning rate and weight decay.
pub(crate) struct Parameters<const N: usize> {
    values: [Tensor<1>; N],
    states: [Option<AdamWState<1>>; N],
    optimisers: [AdamW; N],
}

pub(crate) fn tensor(values: Vec<f32>) -> Tensor<1> {
    let shape = [values.len()];
    Tensor::from_data(TensorData::new(values, shape), &Device::flex())
}

pub(crate) fn floats<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().try_into_vec().expect("every tensor here holds f32")
}

impl<const N: usize> Parameters<N> {
    pub(crate) fn new(values: [Vec<f32>; N], weight_decays: [f32; N]) -> Self {
        let optimisers = weight_decays
            .map(|decay| AdamWConfig::new().with_epsilon(EPSILON).with_weight_decay(decay).build());
        Self { values: values.map(tensor), states: std::array::from_fn(|_| None), optimisers }
    }

    /// The parameters in `checkpoint`, if its tensors have these `sizes`.
    pub(crate) fn restore(
        checkpoint: Checkpoint,
        sizes: [usize; N],
        weight_decays: [f32; N],
    ) -> Option<Self> {
        let saved: [CheckpointTensor; N] = checkpoint.tensors.try_into().ok()?;
        if ![CHECKPOINT_VERSION, SHAPED_CHECKPOINT_VERSION].contains(&checkpoint.version)
            || saved.each_ref().map(|t| t.values.len()) != sizes
        {
            return None;
        }
        let state = |saved: &CheckpointTensor| {
            let size = saved.values.len();
            (saved.first_moments.len() == size && saved.second_moments.len() == size).then(|| {
                AdamWState::new(AdaptiveMomentumState {
                    time: checkpoint.steps as usize,
                    moment_1: tensor(saved.first_moments.clone()),
                    moment_2: tensor(saved.second_moments.clone()),
                    max_moment_2: None,
                })
            })
        };
        let states = saved.each_ref().map(state);
        Some(Self { states, ..Self::new(saved.map(|saved| saved.values), weight_decays) })
    }

    /// The same parameters, with their state, on `device`.
    pub(crate) fn moved_to(self, device: &Device) -> Self {
        let state = |state: Option<_>| state.map(|state| AdamW::to_device(state, device));
        let values = self.values.map(|values| values.to_device(device));
        Self { values, states: self.states.map(state), ..self }
    }

    pub(crate) fn checkpoint(&self, learner: &str) -> Checkpoint {
        let momenta =
            self.states.each_ref().map(|state| state.as_ref().map(|state| &state.momentum));
        let save = |(values, momentum): (&Tensor<1>, Option<&AdaptiveMomentumState<1>>)| {
            CheckpointTensor {
                values: floats(values.clone()),
                first_moments: momentum.map_or(Vec::new(), |m| floats(m.moment_1.clone())),
                second_moments: momentum.map_or(Vec::new(), |m| floats(m.moment_2.clone())),
            }
        };
        Checkpoint {
            version: CHECKPOINT_VERSION,
            learner: learner.to_owned(),
            steps: self.steps(),
            tensors: self.values.iter().zip(momenta).map(save).collect(),
            ..Checkpoint::default()
        }
    }

    /// The steps that have been taken, in all generations.
    pub(crate) fn steps(&self) -> u64 {
        self.states[0].as_ref().map_or(0, |state| state.momentum.time as u64)
    }

    pub(crate) fn values(&self) -> [Tensor<1>; N] {
        self.values.clone()
    }

    /// Replaces the values, and keeps each within `limit` of zero. The optimiser's state stays.
    pub(crate) fn replace_values(&mut self, values: [Vec<f32>; N], limit: f32) {
        self.values = values.map(|values| tensor(values).clamp(-limit, limit));
    }

    /// Each tensor's first moments, once it has taken a step.
    pub(crate) fn first_moments(&self) -> [Option<Vec<f32>>; N] {
        let of_state = |state: &AdamWState<1>| floats(state.momentum.moment_1.clone());
        self.states.each_ref().map(|state| state.as_ref().map(of_state))
    }

    /// Takes one step down `loss`, and keeps each value within `limit` of zero. It gives the loss
    /// before the step.
    pub(crate) fn step(
        &mut self,
        rates: [f64; N],
        limit: f32,
        loss: impl FnOnce([Tensor<1>; N]) -> Tensor<1>,
    ) -> Tensor<1> {
        let leaves = self.values().map(|values| Tensor::from_inner(values).require_grad());
        let loss = loss(leaves.clone());
        let mut gradients = loss.backward();
        let gradient =
            |leaf: Tensor<1>| leaf.grad_remove(&mut gradients).expect("the loss uses every tensor");
        self.apply_gradients(rates, limit, leaves.map(gradient));
        loss.inner()
    }

    /// Takes one step against `gradients`, and keeps each value within `limit` of zero.
    pub(crate) fn apply_gradients(
        &mut self,
        rates: [f64; N],
        limit: f32,
        gradients: [Tensor<1>; N],
    ) {
        for (index, gradient) in gradients.into_iter().enumerate() {
            let values = self.values[index].clone();
            let state = self.states[index].take();
            let (stepped, state) =
                self.optimisers[index].step(rates[index], values, gradient, state);
            self.values[index] = stepped.clamp(-limit, limit);
            self.states[index] = state;
        }
    }
}
