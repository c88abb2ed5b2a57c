//! What a position should be worth. Losses are mean squared errors in expected score, from 0 to 1.

use pawl_alphabeta::nnue::SCALE;
use pawl_games::chess::LabelledPosition;

#[inline(always)]
pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[inline(always)]
pub(crate) fn expected_score(centipawns: f32) -> f32 {
    sigmoid(centipawns / SCALE as f32)
}

/// The mover's result blended with its search score, or the result alone if there is no score.
#[inline(always)]
pub(crate) fn target(position: &LabelledPosition, result_weight: f32) -> f32 {
    let result = f32::from(position.mover_half_points) / 2.0;
    position.mover_score.map_or(result, |score| {
        result_weight * result + (1.0 - result_weight) * expected_score(score.into())
    })
}

/// The mean of `losses`, unless there are none.
pub(crate) fn mean(losses: impl ExactSizeIterator<Item = f32>) -> Option<f64> {
    let count = losses.len();
    (count > 0).then(|| losses.map(f64::from).sum::<f64>() / count as f64)
}
