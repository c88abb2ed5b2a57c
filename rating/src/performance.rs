//! A rating from matches against opponents whose ratings are known.

use crate::elo::{ELO_PER_LOGIT, Z_95, expected_score};
use crate::{Estimate, Pentanomial};

/// No rating is looked for further than this from the opponents'.
const SEARCH_RANGE: f64 = 2000.0;
const BISECTIONS: usize = 50;

/// The rating at which the points that were won are the points that were to be expected, given each
/// opponent's rating and the result against it. There is none without a pair.
///
/// A win and a loss against the average opponent, each weighing half a game, keep a perfect score
/// finite.
pub fn performance(matches: &[(f64, Pentanomial)]) -> Option<Estimate> {
    let pairs: f64 = matches.iter().map(|(_, result)| result.pairs() as f64).sum();
    let total: f64 = matches.iter().map(|(rating, result)| rating * result.pairs() as f64).sum();
    let average = (pairs > 0.0).then(|| total / pairs)?;
    // Each entry is an opponent's rating, a score from 0 to 1, and how many pairs had it.
    let played = matches.iter().flat_map(|&(rating, result)| {
        (0..5).zip(result.0).map(move |(halves, n)| (rating, f64::from(halves) / 4.0, f64::from(n)))
    });
    let outcomes: Vec<_> = played.chain([(average, 0.0, 0.25), (average, 1.0, 0.25)]).collect();
    let sum = |rating: f64, term: fn(f64, f64) -> f64| -> f64 {
        let terms = outcomes.iter();
        terms.map(|(theirs, score, n)| n * term(*score, expected_score(rating - theirs))).sum()
    };

    let mut low = average - SEARCH_RANGE;
    let mut high = average + SEARCH_RANGE;
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        let surplus = sum(middle, |score, expected| score - expected);
        if surplus > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    let spread = sum(low, |score, expected| (score - expected).powi(2)).sqrt();
    let slope = sum(low, |_, expected| expected * (1.0 - expected)) / ELO_PER_LOGIT;
    Some(Estimate { elo: low, margin: Z_95 * spread / slope })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_opponent_gives_its_rating_plus_the_matchs_elo() {
        let result = Pentanomial([20, 100, 300, 380, 200]);
        let rating = performance(&[(2000.0, result)]).unwrap();
        let own = result.estimate();
        assert!((rating.elo - 2000.0 - own.elo).abs() < 0.5, "{rating:?} {own:?}");
        assert!((rating.margin - own.margin).abs() < 0.5, "{rating:?} {own:?}");
    }

    #[test]
    fn mirrored_results_meet_in_the_middle() {
        let matches =
            [(2000.0, Pentanomial([0, 1, 2, 3, 4])), (2400.0, Pentanomial([4, 3, 2, 1, 0]))];
        assert!((performance(&matches).unwrap().elo - 2200.0).abs() < 1e-6);
    }

    #[test]
    fn a_perfect_score_is_finite_and_unsure() {
        let rating = performance(&[(2000.0, Pentanomial([0, 0, 0, 0, 5]))]).unwrap();
        assert!((2400.0..2700.0).contains(&rating.elo) && rating.margin > 300.0, "{rating:?}");
        assert_eq!(performance(&[]), None);
    }
}
