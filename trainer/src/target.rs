//! What a position should be worth. Losses are mean squared errors in expected score, from 0 to 1.

use pawl_games::chess::LabelledPosition;
pub(crate) use pawl_games::chess::expected_score;
use pawl_nnue::{SCALE, Shape};

#[inline(always)]
pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// What one unit of a net's output is inside the sigmoid, which takes centipawns over [`SCALE`].
pub(crate) fn logit_scale(shape: &Shape) -> f32 {
    shape.scale as f32 / SCALE as f32
}

/// The shares of a target that come from later in the game. The rest is the search score.
#[derive(Clone, Copy)]
pub(crate) struct Blend {
    pub(crate) result: f32,
    pub(crate) outlook: f32,
}

impl Blend {
    pub(crate) const SCORE: Self = Self { result: 0.0, outlook: 0.0 };

    /// The result comes first: the TD(λ) target gets no more than that leaves.
    pub(crate) fn new(result: f32, outlook: f32) -> Self {
        Self { result, outlook: outlook.min(1.0 - result) }
    }
}

/// The blend for the mover, or the result alone if the position has no score. Where the result is
/// unknown, the outlook stands in for it.
#[inline(always)]
pub(crate) fn target(position: &LabelledPosition, blend: Blend) -> f32 {
    let result = position
        .mover_half_points
        .map_or(position.mover_outlook(), |half_points| f32::from(half_points) / 2.0);
    position.mover_score().map_or(result, |score| {
        (1.0 - blend.result - blend.outlook) * expected_score(score.into())
            + blend.outlook * position.mover_outlook()
            + blend.result * result
    })
}

/// The mean of `losses`, unless there are none.
pub(crate) fn mean(losses: impl ExactSizeIterator<Item = f32>) -> Option<f64> {
    let count = losses.len();
    (count > 0).then(|| losses.map(f64::from).sum::<f64>() / count as f64)
}
