//! The loss of the policy and value net on a batch of examples.

use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;
use pawl_games::janggi::Square;
use pawl_mcts::net::View;
use rayon::prelude::*;

use super::examples::{Example, Labelled};
use super::model::{Input, Model, Output};
use crate::MctsRecipe;
use crate::parameters::floats;

/// Adding this to a logit makes the move's probability zero.
const IMPOSSIBLE: f32 = -1e4;
/// A GPU takes a whole batch at once, whose games the threads replay in parts of this size.
const LABELLED_AT_ONCE: usize = 16;

pub(super) struct Batch {
    input: Input,
    /// For each position, the target for each of its moves.
    shares: Vec<Vec<f32>>,
    values: Vec<f32>,
}

/// Sums over a batch.
pub(super) struct Totals {
    /// The policy's cross-entropy.
    pub(super) policy: f32,
    /// The value's squared error.
    pub(super) value: f32,
    /// The positions whose highest logit is for the move with the largest share.
    pub(super) hits: usize,
}

impl Batch {
    pub(super) fn of(examples: &[Example], recipe: &MctsRecipe) -> Self {
        let parts = examples.par_iter().with_min_len(LABELLED_AT_ONCE);
        let labelled: Vec<Labelled> = parts.map(|each| each.labelled(recipe)).collect();
        let positions =
            examples.iter().zip(&labelled).map(|(example, Labelled { position, moves, .. })| {
                (
                    View { game: position, mirrored: example.mirrored },
                    moves.iter().map(|&(mv, _)| mv).collect(),
                )
            });
        Self {
            input: Input::of(positions),
            shares: labelled
                .iter()
                .map(|each| each.moves.iter().map(|&(_, share)| share).collect())
                .collect(),
            values: labelled.iter().map(|each| each.value).collect(),
        }
    }

    /// The sum of the positions' losses, and its parts.
    pub(super) fn loss(&self, model: &Model, value_weight: f32) -> (Tensor<1>, Totals) {
        let Output { values, logits, squares } = model.forward(&self.input);
        let constant = |values| model.constant(values, self.values.len());
        let entropy = |logits, target| -(log_softmax(logits, 1) * constant(target)).sum();
        let policy = match squares {
            Some([from, to]) => entropy(from, self.by_square(0)) + entropy(to, self.by_square(1)),
            None => {
                let legal = constant(self.padded(|_| 0.0, IMPOSSIBLE));
                entropy(logits.clone() + legal, self.padded(|share| share, 0.0))
            }
        };
        let value = (values - constant(self.values.clone())).square().sum();
        let logits = floats(logits);
        let most = self.input.most_moves();
        let is_hit = |(logits, shares): &(&[f32], &Vec<f32>)| {
            highest(&logits[..shares.len()]) == highest(shares)
        };
        let totals = Totals {
            policy: policy.clone().into_scalar(),
            value: value.clone().into_scalar(),
            hits: logits.chunks(most).zip(&self.shares).filter(is_hit).count(),
        };
        (policy + value * value_weight, totals)
    }

    /// A number for each move of each position, in rows of equal length.
    fn padded(&self, of_share: impl Fn(f32) -> f32, padding: f32) -> Vec<f32> {
        let most = self.input.most_moves();
        let of_share = &of_share;
        let rows = self.shares.iter().map(|shares| shares.iter().map(|&share| of_share(share)));
        rows.flat_map(|row| row.chain(std::iter::repeat(padding)).take(most)).collect()
    }

    /// The shares of each position's squares as origins (`end` 0) or as destinations (1).
    fn by_square(&self, end: usize) -> Vec<f32> {
        let mut boards = vec![[0.0; Square::COUNT]; self.shares.len()];
        for ((board, moves), shares) in boards.iter_mut().zip(&self.input.ends).zip(&self.shares) {
            moves.iter().zip(shares).for_each(|(ends, share)| board[ends[end]] += share);
        }
        boards.into_flattened()
    }
}

fn highest(numbers: &[f32]) -> Option<usize> {
    (0..numbers.len()).max_by(|&a, &b| numbers[a].total_cmp(&numbers[b]))
}
