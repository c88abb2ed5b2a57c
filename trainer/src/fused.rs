//! How the chess learners' kernels join burn: from parameters to a batch's loss in one step.
//!
//! A position turns on about 30 of hundreds of inputs. burn's own operations either multiply the
//! zeros or make large temporary tensors, and are over ten times slower. A kernel finds the loss and
//! its gradient in one pass over the batch, and this hands that gradient to burn's autodiff.

use burn::tensor::Tensor;
use rayon::prelude::*;

use crate::parameters::{floats, tensor};

/// A loss, and its derivative by each parameter.
pub(crate) struct LossGradient {
    pub(crate) loss: f32,
    pub(crate) gradient: Vec<f32>,
}

impl LossGradient {
    /// Splits `batch` among the pool's threads, and adds up what `kernel` finds for each part.
    pub(crate) fn summed<T: Sync>(
        batch: &[T],
        kernel: impl Fn(&[T]) -> Self + Sync + Send,
    ) -> Self {
        let parts = batch.par_chunks(batch.len().div_ceil(rayon::current_num_threads()));
        Self::sum(parts.map(kernel).collect())
    }

    pub(crate) fn sum(parts: Vec<Self>) -> Self {
        let add = |mut sum: Self, part: Self| {
            sum.loss += part.loss;
            sum.gradient.iter_mut().zip(part.gradient).for_each(|(sum, part)| *sum += part);
            sum
        };
        parts.into_iter().reduce(add).expect("a batch is not empty")
    }
}

/// The loss that `kernel` gives for `parameters` on the CPU, as a tensor that can be differentiated.
pub(crate) fn fused_loss(
    parameters: Tensor<1>,
    kernel: &dyn Fn(&[f32]) -> LossGradient,
) -> Tensor<1> {
    let LossGradient { loss, gradient } = kernel(&floats(parameters.clone()));
    known_gradient(parameters, tensor(vec![loss]), tensor(gradient))
}

/// A tensor whose value is `loss`, and whose derivative by `parameters` is `gradient`.
pub(crate) fn known_gradient(
    parameters: Tensor<1>,
    loss: Tensor<1>,
    gradient: Tensor<1>,
) -> Tensor<1> {
    let zeros = parameters.clone() - parameters.detach();
    (zeros * Tensor::from_inner(gradient)).sum() + Tensor::from_inner(loss)
}
