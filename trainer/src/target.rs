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

/// The weights of the game's result (WDL) and of the TD(λ) target. The search score has the rest.
#[derive(Clone, Copy)]
pub(crate) struct Blend {
    pub(crate) wdl: f32,
    pub(crate) td: f32,
}

impl Blend {
    pub(crate) const SCORE: Self = Self { wdl: 0.0, td: 0.0 };

    /// The WDL weight comes first: the TD(λ) target gets no more than it leaves.
    pub(crate) fn new(wdl: f32, td: f32) -> Self {
        Self { wdl, td: td.min(1.0 - wdl) }
    }
}

/// The blended target for the side to move, or the result alone if the position has no score. Where
/// the result is unknown, the TD(λ) target stands in for it.
#[inline(always)]
pub(crate) fn target(position: &LabelledPosition, blend: Blend) -> f32 {
    let result = position
        .mover_half_points
        .map_or(position.td_target(), |half_points| f32::from(half_points) / 2.0);
    position.stm_score().map_or(result, |score| {
        (1.0 - blend.wdl - blend.td) * expected_score(score.into())
            + blend.td * position.td_target()
            + blend.wdl * result
    })
}

/// The mean of `losses`, unless there are none.
pub(crate) fn mean(losses: impl ExactSizeIterator<Item = f32>) -> Option<f64> {
    let count = losses.len();
    (count > 0).then(|| losses.map(f64::from).sum::<f64>() / count as f64)
}
