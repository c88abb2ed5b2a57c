//! How a training changes with its number of positions.
//!
//! Weight decay stands in for data, so it must fall as the data grows. And a net that has learnt from
//! many positions loses more to a high learning rate than the rest of a training wins back.

use crate::NnueRecipe;

/// At the defaults, this leaves a learning rate of 0.001, as is usual for billions of positions.
const LEAST_SHARE: f64 = 0.125;

/// `recipe` with the learning rate, the weight decay and the passes over the archive that suit a
/// training on so many `positions`.
pub(super) fn scaled(recipe: &NnueRecipe, positions: usize) -> NnueRecipe {
    let share = match recipe.settle_positions {
        0 => 1.0,
        full => (full as f64 / positions as f64).clamp(LEAST_SHARE, 1.0),
    };
    NnueRecipe {
        learning_rate: recipe.learning_rate * share,
        weight_decay: recipe.weight_decay * share as f32,
        rehearsal_epochs: (recipe.rehearsal_epochs as f64 * share.sqrt()).ceil() as usize,
        ..recipe.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_positions_mean_a_lower_rate_less_decay_and_fewer_epochs_down_to_a_floor() {
        let of = |settle_positions, positions| {
            let recipe = NnueRecipe {
                settle_positions,
                learning_rate: 1.0,
                weight_decay: 2.0,
                rehearsal_epochs: 16,
                ..NnueRecipe::default()
            };
            let scaled = scaled(&recipe, positions);
            (scaled.learning_rate, scaled.weight_decay, scaled.rehearsal_epochs)
        };
        assert_eq!(of(1000, 0), (1.0, 2.0, 16));
        assert_eq!(of(1000, 1000), (1.0, 2.0, 16));
        assert_eq!(of(1000, 4000), (0.25, 0.5, 8));
        assert_eq!(of(1000, 1_000_000), (0.125, 0.25, 6));
        assert_eq!(of(0, 1_000_000), (1.0, 2.0, 16));
    }
}
