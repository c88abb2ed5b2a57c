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
    Fit::new(anchors, results).ratings()
}

/// Maximum-likelihood ratings, and what is known of their errors.
pub struct Fit {
    elos: Vec<f64>,
    linked: Vec<bool>,
    /// The players that are linked to an anchor, and are none.
    free: Vec<bool>,
    information: Cholesky,
}

impl Fit {
    /// Holds the players that have a rating in `anchors` at it, and fits the others.
    pub fn new(anchors: &[Option<f64>], results: &[Matchup]) -> Self {
        let played = results
            .iter()
            .filter(|played| played.first != played.second && played.result.pairs() > 0);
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
        Self { elos, linked, free, information }
    }

    /// Each player's rating, if a chain of matches links it to an anchor.
    pub fn ratings(&self) -> Vec<Option<Estimate>> {
        (0..self.elos.len()).map(|player| self.estimate(&[(player, 1.0)])).collect()
    }

    /// How far `to` is above `from`. The margin leaves out the error that their ratings share.
    pub fn difference(&self, from: usize, to: usize) -> Option<Estimate> {
        self.estimate(&[(from, -1.0), (to, 1.0)])
    }

    /// The sum of some players' ratings, each times its factor.
    fn estimate(&self, terms: &[(usize, f64)]) -> Option<Estimate> {
        let mut elo = 0.0;
        let mut factors = vec![0.0; self.elos.len()];
        for &(player, factor) in terms {
            self.linked.get(player).filter(|&&is_linked| is_linked)?;
            elo += factor * self.elos[player];
            factors[player] += if self.free[player] { factor } else { 0.0 };
        }
        let variance = self.information.inverse_quadratic_form(factors);
        Some(Estimate { elo, margin: Z_95 * ELO_PER_LOGIT * variance.sqrt() })
    }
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

    #[test]
    fn a_difference_along_a_chain_has_only_the_error_of_its_own_match() {
        let short = Pentanomial([0, 1, 2, 3, 4]);
        let long = Pentanomial([100, 200, 400, 300, 200]);
        let chain = [
            Matchup { first: 1, second: 0, result: short },
            Matchup { first: 2, second: 1, result: long },
        ];
        let fit = Fit::new(&[Some(0.0), None, None, None], &chain);
        let gain = fit.difference(1, 2).unwrap();
        assert!((gain.elo - long.estimate().elo).abs() < 0.1, "{gain:?}");
        assert!((gain.margin - long.estimate().margin).abs() < 0.1, "{gain:?}");
        assert!(fit.ratings()[2].unwrap().margin > 10.0 * gain.margin);
        assert_eq!(fit.difference(2, 2), Some(Estimate { elo: 0.0, margin: 0.0 }));
        assert_eq!(fit.difference(2, 3), None);
    }
}
