//! Muon's step for the hidden layers (Jordan and others, "Muon: An optimizer for hidden layers in
//! neural networks", 2024).
//!
//! It orthogonalises the momentum of each matrix, so that rare directions are learnt as fast as
//! common ones. The momentum is AdamW's first moment, so a checkpoint serves both optimisers.

use std::ops::Range;

use burn::optim::{AdjustLrFn, MuonConfig, Optimizer};
use burn::tensor::Tensor;
use pawl_mcts::net::{Layer, Shape};

use crate::parameters::{floats, tensor};

/// The newest gradient's share of the direction, as in Nesterov's momentum.
const GRADIENT_SHARE: f32 = 0.1;

/// Where a layer's weights are among the net's values.
pub(super) struct Matrix {
    pub(super) place: Range<usize>,
    dims: [usize; 2],
}

/// The matrices that Muon trains. Biases, the squares' rows and the narrow layers are left to AdamW.
pub(super) fn hidden_matrices(shape: Shape) -> Vec<Matrix> {
    let mut first = 0;
    let layers = shape.layers(|Layer { rows, outputs, .. }| {
        let place = first..first + rows * outputs;
        first = place.end + outputs;
        Matrix { place, dims: [rows, outputs] }
    });
    let [value, _] = layers.value;
    let trunk = layers.blocks.into_iter().flat_map(|block| block.convolutions);
    trunk.chain([layers.stem, layers.heads, value]).collect()
}

impl Matrix {
    /// This matrix of `values` after one step. Each slice covers the whole net.
    pub(super) fn stepped(
        &self,
        values: &[f32],
        momentum: &[f32],
        gradient: &[f32],
        rate: f64,
    ) -> Vec<f32> {
        let part = |all: &[f32]| -> Tensor<2> {
            tensor(all[self.place.clone()].into()).reshape(self.dims)
        };
        let direction = part(momentum) * (1.0 - GRADIENT_SHARE) + part(gradient) * GRADIENT_SHARE;
        let muon = MuonConfig::new().with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW).build();
        let (stepped, _) = muon.step(rate, part(values), direction, None);
        floats(stepped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faint_direction_gets_about_as_long_a_step_as_a_strong_one() {
        let matrix = Matrix { place: 1..5, dims: [2, 2] };
        let gradient = [7.0, 1.0, 0.0, 0.0, -0.02];
        let stepped = matrix.stepped(&[0.0; 5], &gradient, &gradient, 1.0);
        assert!(stepped[0] < 0.0 && stepped[1] == 0.0 && stepped[2] == 0.0, "{stepped:?}");
        assert!((0.5..2.0).contains(&(-stepped[3] / stepped[0])), "{stepped:?}");
    }
}
