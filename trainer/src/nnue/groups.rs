//! The parameter groups: the learning rate and the weight decay of each of the model's tensors.

use crate::NnueRecipe;
use crate::epoch_loop::Step;

/// How the model's tensors are optimised. The arrays are in the order of those tensors.
///
/// Under one weight decay for all, the output weights shrink to a few quantisation steps, and the
/// first layer makes up for it with large activations. Such a net learns several times more slowly,
/// and changes much whenever an output weight is rounded the other way.
#[derive(Clone, Copy)]
pub(super) struct ParameterGroups {
    pub(super) weight_decays: [f32; 5],
    factoriser_lr_factor: f64,
    output_lr_factor: f64,
    frozen_output_share: f64,
}

impl ParameterGroups {
    pub(super) fn of(recipe: &NnueRecipe) -> Self {
        let first = recipe.weight_decay;
        let output = recipe.output_weight_decay as f32;
        Self {
            weight_decays: [first, first, first, output, output],
            factoriser_lr_factor: recipe.factoriser_lr_factor,
            output_lr_factor: recipe.output_lr_factor,
            frozen_output_share: recipe.frozen_output_share,
        }
    }

    /// The output weights stand still at the end of a training, so that the other tensors can settle
    /// on the integers that they are rounded to.
    pub(super) fn learning_rates(&self, Step { rate, done }: Step) -> [f64; 5] {
        let factoriser = rate * self.factoriser_lr_factor;
        let output = rate * self.output_lr_factor;
        let is_frozen = done > 1.0 - self.frozen_output_share;
        [rate, factoriser, rate, if is_frozen { 0.0 } else { output }, output]
    }
}
