//! The custom burn operation that the chess learners use: from parameters to a batch's loss in one step.
//!
//! A position turns on about 30 of hundreds of inputs. burn's own operations either multiply the
//! zeros or make large temporary tensors, and are over ten times slower. A kernel finds the loss and
//! its gradient in one pass over the batch, and this hands that gradient to burn's autodiff.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind, unary};
use burn::backend::ops::FloatTensorOps;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, Dispatch, Flex, backend_extension};
use burn::tensor::{Tensor, TensorData};
use rayon::prelude::*;

/// A loss, and its derivative by each parameter.
pub(crate) struct Slope {
    pub(crate) loss: f32,
    pub(crate) gradient: Vec<f32>,
}

impl Slope {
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

type Kernel<'k> = &'k dyn Fn(&[f32]) -> Slope;

/// The loss that `kernel` gives for `parameters`, as a tensor that can be differentiated.
pub(crate) fn fused_loss(parameters: Tensor<1>, kernel: Kernel) -> Tensor<1> {
    Tensor::from_dispatch(Dispatch::fused_loss(parameters.into_dispatch(), kernel))
}

#[backend_extension(Flex, Autodiff)]
trait Fused: Backend {
    fn fused_loss(parameters: FloatTensor<Self>, kernel: Kernel<'_>) -> FloatTensor<Self>;
}

impl Fused for Flex {
    fn fused_loss(parameters: FloatTensor<Self>, kernel: Kernel<'_>) -> FloatTensor<Self> {
        run(&parameters, kernel).0
    }
}

impl<C: CheckpointStrategy> Fused for Autodiff<Flex, C> {
    fn fused_loss(parameters: FloatTensor<Self>, kernel: Kernel<'_>) -> FloatTensor<Self> {
        let (loss, gradient) = run(parameters.primitive(), kernel);
        match KnownGradient.prepare::<C>([parameters.node()]).compute_bound().stateful() {
            OpsKind::Tracked(operation) => operation.finish(gradient, loss),
            OpsKind::UnTracked(operation) => operation.finish(loss),
        }
    }
}

fn run(parameters: &FloatTensor<Flex>, kernel: Kernel) -> (FloatTensor<Flex>, FloatTensor<Flex>) {
    let tensor = |values: Vec<f32>| {
        let shape = [values.len()];
        FloatTensor::<Flex>::from_data(TensorData::new(values, shape))
    };
    let parameters = parameters.to_contiguous();
    let slope = kernel(parameters.as_slice().expect("it is contiguous"));
    (tensor(vec![slope.loss]), tensor(slope.gradient))
}

#[derive(Debug)]
struct KnownGradient;

impl Backward<Flex, 1> for KnownGradient {
    type State = FloatTensor<Flex>;

    fn backward(self, ops: Ops<Self::State, 1>, grads: &mut Gradients, _: &mut Checkpointer) {
        unary::<Flex, _>(ops.parents, ops.node, grads, |upstream| {
            Flex::float_mul_scalar(
                ops.state,
                upstream.into_data().iter::<f32>().sum::<f32>().into(),
            )
        });
    }
}
