//! Ratings for many players from the matches between them.

use crate::elo::{ELO_PER_LOGIT, Z_95, expected_score};
use crate::pentanomial::Distribution;
use crate::skyline::{Cholesky, Skyline};
use crate::{Estimate, Pentanomial};

/// Each match counts one more pair, shaped like two fair coin tosses. It keeps a whitewash finite
/// and an all-drawn match from looking exact, and errs toward smaller differences.
const PRIOR_PAIR: [f64; 5] = [0.25, 0.0, 0.5, 0.0, 0.25];

const MAX_STEPS: usize = 200;
const MAX_STEP_ELO: f64 = 150.0;
const CONVERGED_ELO: f64 = 1e-6;

/// The result of a match between two players, who are numbered from 0.
#[derive(Debug, Clone, Copy)]
pub struct Matchup {
    /// The player from whose view `result` is.
    pub first: usize,
    /// The opponent.
    pub second: usize,
    /// The counts of its pairs.
    pub result: Pentanomial,
}

/// One match, reduced to what the fit needs.
struct Link {
    first: usize,
    second: usize,
    score: f64,
    /// How many independent win-or-lose games would be as informative.
    weight: f64,
}

impl Link {
    fn new(played: &Matchup) -> Self {
        let counts = std::array::from_fn(|i| f64::from(played.result.0[i]) + PRIOR_PAIR[i]);
        let distribution = Distribution::of(counts);
        let score = distribution.mean();
        let weight = distribution.pairs * score * (1.0 - score) / distribution.variance();
        Self { first: played.first, second: played.second, score, weight }
    }
}

/// The maximum-likelihood Elo of each of `players` above player 0, with its 95% margin. A player
/// whom no chain of matches links to player 0 has none, and a match against oneself says nothing.
pub fn fit_ratings(players: usize, results: &[Matchup]) -> Vec<Option<Estimate>> {
    let anchors: Vec<_> = (0..players).map(|player| (player == 0).then_some(0.0)).collect();
    fit_anchored(&anchors, results)
}

/// The maximum-likelihood rating of each player, when those that have one in `anchors` are held at
/// it. A player whom no chain of matches links to such an anchor has none.
pub fn fit_anchored(anchors: &[Option<f64>], results: &[Matchup]) -> Vec<Option<Estimate>> {
    let played =
        results.iter().filter(|played| played.first != played.second && played.result.pairs() > 0);
    let mut links: Vec<Link> = played.map(Link::new).collect();
    let linked = linked_to_an_anchor(anchors, &links);
    links.retain(|link| linked[link.first]);
    let is_free = |(anchor, &is_linked): (&Option<f64>, &bool)| is_linked && anchor.is_none();
    let free: Vec<bool> = anchors.iter().zip(&linked).map(is_free).collect();

    let known = anchors.iter().flatten();
    let mean = known.clone().sum::<f64>() / known.count().max(1) as f64;
    let mut elos: Vec<f64> = anchors.iter().map(|anchor| anchor.unwrap_or(mean)).collect();
    for _ in 0..MAX_STEPS {
        let (information, mut step) = linearise(&elos, &links, &free);
        information.solve(&mut step);
        // Newton's method overshoots on the logistic curve's flat ends, so long steps are damped.
        let changes = links.iter().map(|link| (step[link.first] - step[link.second]).abs());
        let longest = ELO_PER_LOGIT * changes.fold(0.0, f64::max);
        if longest < CONVERGED_ELO {
            break;
        }
        for (elo, step) in elos.iter_mut().zip(step) {
            *elo += ELO_PER_LOGIT * step * (MAX_STEP_ELO / longest).min(1.0);
        }
    }

    let (information, _) = linearise(&elos, &links, &free);
    let estimate = |player: usize| {
        let variance = if free[player] { information.inverse_diagonal(player) } else { 0.0 };
        Estimate { elo: elos[player], margin: Z_95 * ELO_PER_LOGIT * variance.sqrt() }
    };
    (0..anchors.len()).map(|player| linked[player].then(|| estimate(player))).collect()
}

fn linked_to_an_anchor(anchors: &[Option<f64>], links: &[Link]) -> Vec<bool> {
    let mut linked: Vec<bool> = anchors.iter().map(Option::is_some).collect();
    let mut grew = true;
    while std::mem::take(&mut grew) {
        for link in links {
            if linked[link.first] != linked[link.second] {
                linked[link.first] = true;
                linked[link.second] = true;
                grew = true;
            }
        }
    }
    linked
}

/// The information matrix and the gradient of the log-likelihood at `elos`, in log-odds. A player
/// that is not `free` gets a row of the identity, which holds it still.
fn linearise(elos: &[f64], links: &[Link], free: &[bool]) -> (Cholesky, Vec<f64>) {
    let mut information = Skyline::zeros(elos.len());
    let mut gradient = vec![0.0; elos.len()];
    for player in (0..elos.len()).filter(|&player| !free[player]) {
        information.add(player, player, 1.0);
    }
    for link in links {
        let expected = expected_score(elos[link.first] - elos[link.second]);
        let curvature = link.weight * (expected * (1.0 - expected)).max(f64::EPSILON);
        for (player, sign) in [(link.first, 1.0), (link.second, -1.0)] {
            if free[player] {
                information.add(player, player, curvature);
                gradient[player] += sign * link.weight * (link.score - expected);
            }
        }
        if free[link.first] && free[link.second] {
            information.add(link.first, link.second, -curvature);
        }
    }
    (information.factorise(), gradient)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_keep_their_ratings_and_place_the_others() {
        // A score of 75% is 191 Elo.
        let ahead = Pentanomial([0, 1000, 2000, 3000, 4000]);
        let results = [(0, 1), (2, 0), (3, 2)].map(|(first, second)| Matchup {
            first,
            second,
            result: ahead,
        });
        let fitted = fit_anchored(&[None, Some(2809.0), Some(3191.0), None, None], &results);
        for (player, expected) in [3000.0, 2809.0, 3191.0, 3382.0].into_iter().enumerate() {
            let Estimate { elo, margin } = fitted[player].unwrap();
            assert!((elo - expected).abs() < 1.0, "{fitted:?}");
            assert_eq!(margin == 0.0, [1, 2].contains(&player));
        }
        assert_eq!(fitted[4], None);
    }
}
