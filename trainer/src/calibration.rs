//! Holding a net's scale steady. Most of a target is made of the scores of the net that played, so a
//! net that takes a queen for 400 centipawns would pass that on for dozens of generations. Each net's
//! scores are therefore multiplied by the factor with which they best predict its games' results, as
//! Texel tuning does with its K.

use std::collections::HashMap;

use pawl_games::chess::{LabelledPosition, expected_score};

const BINS: usize = 64;
const BIN_CENTIPAWNS: usize = 32;
/// A factor outside these bounds would mean that a net's scores say almost nothing about its games.
const LEAST_FACTOR: f32 = 0.5;
const MOST_FACTOR: f32 = 4.0;
const FACTOR_STEP: f32 = 1.01;
/// A net with few games leans on those of all nets, as if they were this many positions of its own.
const PRIOR_POSITIONS: f32 = 20_000.0;

/// The results of some games' positions, binned by the size of their scores.
#[derive(Clone, Default)]
pub(crate) struct Outcomes(Vec<Bin>);

/// Sums over positions, from the view of the side that is ahead.
#[derive(Clone, Copy, Default)]
struct Bin {
    positions: f32,
    centipawns: f32,
    points: f32,
}

/// The part of a list of positions that comes from one batch.
#[derive(Clone, Default)]
pub(crate) struct Span {
    /// The net that played it. Imported scores are taken as they are, and have none.
    pub(crate) net: Option<String>,
    pub(crate) outcomes: Outcomes,
    pub(crate) train: usize,
    pub(crate) holdout: usize,
}

/// The factor for each net's scores.
pub(crate) struct Calibration(HashMap<String, f32>);

impl Outcomes {
    pub(crate) fn of(positions: &[LabelledPosition]) -> Self {
        let mut bins = vec![Bin::default(); BINS];
        let labels = |it: &LabelledPosition| it.stm_score().zip(it.mover_half_points);
        for (score, half_points) in positions.iter().filter_map(labels) {
            let lead = score.unsigned_abs();
            if let Some(bin) = bins.get_mut(usize::from(lead) / BIN_CENTIPAWNS) {
                bin.positions += 1.0;
                bin.centipawns += f32::from(lead);
                bin.points +=
                    f32::from(if score < 0 { 2 - half_points } else { half_points }) / 2.0;
            }
        }
        Self(bins)
    }

    fn add(&mut self, other: &Self, weight: f32) {
        self.0.resize(BINS, Bin::default());
        for (bin, more) in self.0.iter_mut().zip(&other.0) {
            bin.positions += weight * more.positions;
            bin.centipawns += weight * more.centipawns;
            bin.points += weight * more.points;
        }
    }

    fn positions(&self) -> f32 {
        self.0.iter().map(|bin| bin.positions).sum()
    }

    /// The factor that gives the least squared error. Without any results it is 1.
    fn best_factor(&self) -> f32 {
        let error = |factor: f32| -> f32 {
            let of_bin = |bin: &Bin| {
                let expected = expected_score(factor * bin.centipawns / bin.positions);
                bin.positions * (expected - bin.points / bin.positions).powi(2)
            };
            self.0.iter().filter(|bin| bin.positions > 0.0).map(of_bin).sum()
        };
        let factors =
            std::iter::successors(Some(LEAST_FACTOR), |factor| Some(factor * FACTOR_STEP));
        let factors = [1.0].into_iter().chain(factors.take_while(|&factor| factor <= MOST_FACTOR));
        let errors = factors.map(|factor| (error(factor), factor));
        errors.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, factor)| factor)
    }
}

impl Calibration {
    pub(crate) fn fit(spans: &[Span]) -> Self {
        let mut all = Outcomes::default();
        let mut by_net = HashMap::<&String, Outcomes>::new();
        for span in spans {
            if let Some(net) = &span.net {
                all.add(&span.outcomes, 1.0);
                by_net.entry(net).or_default().add(&span.outcomes, 1.0);
            }
        }
        let prior_weight = PRIOR_POSITIONS / all.positions().max(PRIOR_POSITIONS);
        let fit = |(net, mut outcomes): (&String, Outcomes)| {
            outcomes.add(&all, prior_weight);
            (net.clone(), outcomes.best_factor())
        };
        Self(by_net.into_iter().map(fit).collect())
    }

    pub(crate) fn factor(&self, net: &str) -> f32 {
        self.0.get(net).copied().unwrap_or(1.0)
    }

    /// Rescales `positions`. Each of `spans` in turn covers as many of them as `length` says.
    pub(crate) fn apply(
        &self,
        spans: &[Span],
        length: impl Fn(&Span) -> usize,
        mut positions: &mut [LabelledPosition],
    ) {
        for span in spans {
            let own =
                positions.split_off_mut(..length(span)).expect("the spans cover these positions");
            if let Some(net) = &span.net {
                let factor = self.factor(net);
                own.iter_mut().for_each(|position| position.rescale(factor));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pawl_games::Rng;

    use super::*;

    /// Positions whose results follow from `factor` times their scores.
    fn played(count: usize, factor: f32) -> Vec<LabelledPosition> {
        let mut rng = Rng::new(count as u64);
        let board = cozy_chess::Board::default();
        let position = |_| {
            let score = rng.below(1000) as i16 - 500;
            let wins = (rng.fraction() as f32) < expected_score(factor * f32::from(score));
            LabelledPosition::new(&board, Some(score), Some(2 * u8::from(wins)))
        };
        (0..count).map(position).collect()
    }

    #[test]
    fn each_nets_scores_get_the_scale_of_its_results_and_imported_ones_stay() {
        let batches = [(Some("timid"), 2.0), (None, 3.0), (Some("bold"), 0.8)];
        let mut positions = Vec::new();
        let spans = batches.map(|(net, factor)| {
            let own = played(300_000, factor);
            positions.extend(&own);
            let outcomes = Outcomes::of(&own);
            Span { net: net.map(Into::into), outcomes, train: own.len(), holdout: 0 }
        });
        let before = positions.clone();
        Calibration::fit(&spans).apply(&spans, |span| span.train, &mut positions);
        let size = |all: &[LabelledPosition], batch: usize| -> f32 {
            let own = all[300_000 * batch..][..1000].iter();
            own.map(|position| f32::from(position.stm_score().unwrap().abs())).sum()
        };
        for (batch, expected) in [2.0, 1.0, 0.8].into_iter().enumerate() {
            let factor = size(&positions, batch) / size(&before, batch);
            assert!((factor / expected - 1.0).abs() < 0.06, "{factor} for batch {batch}");
        }
        let first = positions[0];
        assert!(
            (first.td_target() - expected_score(first.stm_score().unwrap().into())).abs() < 0.002
        );
    }

    #[test]
    fn scores_without_results_keep_their_scale() {
        let position = LabelledPosition::new(&cozy_chess::Board::default(), Some(100), None);
        assert_eq!(Outcomes::of(&[position]).best_factor(), 1.0);
    }
}
