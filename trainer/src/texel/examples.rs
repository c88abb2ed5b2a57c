//! Positions as lists of classical features, and the kernel that fits weights to them.

use std::ops::Range;

use cozy_chess::Color;
use pawl_alphabeta::classical::{FEATURES, MAX_PHASE, features};
use pawl_alphabeta::nnue::SCALE;
use pawl_games::chess::LabelledPosition;

use crate::fused::LossGradient;
use crate::target::{Blend, expected_score, mean, target};

/// Positions this long after a capture or a pawn move are left out.
const MAX_QUIET_PLIES: u8 = 6;

#[derive(Default)]
pub(super) struct Examples {
    examples: Vec<Example>,
    /// A feature's number and its count, for all the examples in turn.
    counts: Vec<(u16, i16)>,
}

struct Example {
    counts: Range<usize>,
    /// The shares of the middlegame and the endgame weights.
    phases: [f32; 2],
    target: f32,
}

/// Won endings that a weak engine cannot convert would fill the data with drawn positions that are
/// a queen up, and teach it that a queen is worth nothing.
fn is_instructive(position: &LabelledPosition) -> bool {
    let has_more_than_a_king =
        |side| position.pieces().filter(|&(owner, ..)| owner == side).count() > 1;
    position.halfmove_clock < MAX_QUIET_PLIES && Color::ALL.into_iter().all(has_more_than_a_king)
}

impl Examples {
    /// Up to `most` instructive positions from the end of `positions`.
    pub(super) fn newest(positions: &[LabelledPosition], most: usize, blend: Blend) -> Self {
        let mut all = Self::default();
        for position in
            positions.iter().rev().filter(|position| is_instructive(position)).take(most)
        {
            let board = position.board();
            let mut counts = [0; FEATURES];
            let phase = features(&board, |feature, count| counts[feature] += count as i16);
            let first = all.counts.len();
            all.counts.extend((0..).zip(counts).filter(|&(_, count)| count != 0));
            let middlegame = phase as f32 / MAX_PHASE as f32;
            all.examples.push(Example {
                counts: first..all.counts.len(),
                phases: [middlegame, 1.0 - middlegame],
                target: target(position, blend),
            });
        }
        all
    }

    pub(super) fn len(&self) -> usize {
        self.examples.len()
    }

    pub(super) fn loss(&self, weights: &[f32]) -> Option<f64> {
        mean(
            self.examples
                .iter()
                .map(|example| (self.predict(weights, example) - example.target).powi(2)),
        )
    }

    /// What the examples in `part` add to the mean loss of a batch of `batch_size`.
    pub(super) fn gradient(
        &self,
        weights: &[f32],
        part: &[u32],
        batch_size: usize,
    ) -> LossGradient {
        let mut loss = 0.0;
        let mut gradient = vec![[0.0; 2]; FEATURES];
        for example in part.iter().map(|&number| &self.examples[number as usize]) {
            let predicted = self.predict(weights, example);
            let error = predicted - example.target;
            loss += error * error;
            let per_centipawn = 2.0 * error * predicted * (1.0 - predicted) / SCALE as f32;
            let shares = example.phases.map(|share| share * per_centipawn / batch_size as f32);
            for &(feature, count) in &self.counts[example.counts.clone()] {
                for (sum, share) in gradient[usize::from(feature)].iter_mut().zip(shares) {
                    *sum += f32::from(count) * share;
                }
            }
        }
        LossGradient { loss: loss / batch_size as f32, gradient: gradient.into_flattened() }
    }

    fn predict(&self, weights: &[f32], example: &Example) -> f32 {
        let weights = weights.as_chunks::<2>().0;
        let [middlegame, endgame] = example.phases;
        let worth = |&(feature, count): &(u16, i16)| {
            let [early, late] = weights[usize::from(feature)];
            f32::from(count) * (early * middlegame + late * endgame)
        };
        expected_score(self.counts[example.counts.clone()].iter().map(worth).sum())
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::Tensor;
    use burn::tensor::activation::sigmoid;
    use pawl_games::chess::read_fen;

    use super::*;
    use crate::fused::fused_loss;
    use crate::parameters::tensor;
    use crate::test_positions::{assert_same_gradient, noise, random_positions};

    #[test]
    fn the_gradient_is_burns_dense_one() {
        let mut positions = random_positions(300);
        let blend = Blend { wdl: 0.5, td: 0.0 };
        positions.retain(is_instructive);
        let mut inputs = Vec::new();
        let mut targets = Vec::new();
        for position in &positions {
            let board = position.board();
            let mut row = [[0.0; 2]; FEATURES];
            let middlegame = features(&board, |_, _| ()) as f32 / 24.0;
            features(&board, |feature, count| {
                row[feature][0] += count as f32 * middlegame;
                row[feature][1] += count as f32 * (1.0 - middlegame);
            });
            inputs.extend(row.as_flattened());
            targets.push(target(position, blend));
        }
        let dense = |weights: Tensor<1>| {
            let inputs = tensor(inputs).reshape([positions.len(), 2 * FEATURES]);
            let centipawns = inputs.matmul(weights.reshape([2 * FEATURES, 1])).flatten::<1>(0, 1);
            (sigmoid(centipawns / 400.0) - tensor(targets)).square().mean()
        };

        let examples = Examples::newest(&positions, usize::MAX, blend);
        let all: Vec<u32> = (0..examples.len() as u32).collect();
        let kernel = |weights: &[f32]| {
            LossGradient::summed(&all, |part| examples.gradient(weights, part, all.len()))
        };
        assert_same_gradient(
            noise(2 * FEATURES, 50.0),
            |weights| fused_loss(weights, &kernel),
            dense,
        );
    }

    #[test]
    fn bare_kings_and_long_shuffles_are_left_out() {
        let kept =
            |fen| is_instructive(&LabelledPosition::new(&read_fen(fen).unwrap(), None, None));
        assert!(kept("4k3/4p3/8/8/8/8/8/3QK3 w - - 5 40"));
        assert!(!kept("4k3/4p3/8/8/8/8/8/3QK3 w - - 6 40"));
        assert!(!kept("4k3/8/8/8/8/8/8/3QK3 b - - 0 40"));
    }
}
