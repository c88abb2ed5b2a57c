//! Elo, the SPRT, pair order and the rating fit.

use pawl_rating::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SPRT: Sprt = Sprt { elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.1 };

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

fn pair(half_points: u8) -> PairScore {
    PairScore::from_half_points(half_points).unwrap()
}

/// The expected values are those of fishtest's statistics functions.
#[test]
fn statistics_agree_with_fishtest() {
    let result = Pentanomial([9, 41, 86, 51, 13]);
    assert_near(result.estimate().elo, 15.645, 0.001);
    assert_near(result.estimate().margin, 22.816, 0.001);
    assert_near(result.los(), 0.91113, 0.0001);
    assert_near(SPRT.llr(&result), 0.83281, 0.0001);
    assert_near(SPRT.llr_normalized(&result), 0.88377, 0.0001);
}

#[test]
fn bounds_are_walds() {
    assert_near(SPRT.bounds().0, -2.2513, 0.0001);
    assert_near(SPRT.bounds().1, 2.8904, 0.0001);
}

#[test]
fn one_sided_matches_reach_a_verdict() {
    for (half_points, expected) in
        [(4, Hypothesis::Alternative), (2, Hypothesis::Null), (0, Hypothesis::Null)]
    {
        let mut log = PairLog::default();
        (0..60).for_each(|index| log.record(index, pair(half_points)));
        assert_eq!(log.count_until(|result| SPRT.conclusion(result)), Some(expected));
    }
}

#[test]
fn delaying_the_lost_pairs_changes_nothing() {
    let scores: Vec<u8> = (0..1000).map(|index| [4, 0, 3, 1, 2][index % 5]).collect();
    let verdict = |order: &[u32]| {
        let mut log = PairLog::default();
        let verdict = order.iter().find_map(|&index| {
            log.record(index, pair(scores[index as usize]));
            log.count_until(|result| SPRT.conclusion(result))
        });
        (verdict, log.counted())
    };
    let issued: Vec<u32> = (0..1000).collect();
    let mut wins_first = issued.clone();
    wins_first.sort_by_key(|&index| 4 - scores[index as usize]);
    assert_eq!(verdict(&issued).0, Some(Hypothesis::Null));
    assert_eq!(verdict(&wins_first), verdict(&issued));
}

#[test]
fn pair_counts_once() {
    let mut log = PairLog::default();
    log.record(0, pair(4));
    log.record(0, pair(0));
    assert_eq!(log.count_until(|_| None::<()>), None);
    assert_eq!(log.counted(), Pentanomial([0, 0, 0, 0, 1]));
}

#[test]
fn counts_read_as_other_tools_print_them() {
    assert_eq!("[1, 2, 3, 4, 5]".parse::<Pentanomial>().unwrap(), Pentanomial([1, 2, 3, 4, 5]));
    assert!("1,2,3".parse::<Pentanomial>().unwrap_err().to_string().contains("found 3"));
    assert!("1,2,-3,4,5".parse::<Pentanomial>().unwrap_err().to_string().contains("\"-3\""));
}

/// 64% is 100 Elo.
const PLUS_100: Pentanomial = Pentanomial([200, 1000, 3600, 3400, 1800]);

#[test]
fn ratings_add_up_along_a_chain_and_so_do_variances() {
    let chain: Vec<_> =
        (1..1000).map(|n| Matchup { first: n, second: n - 1, result: PLUS_100 }).collect();
    let ratings = fit_ratings(1000, &chain);
    assert_eq!(ratings[0], Some(Estimate { elo: 0.0, margin: 0.0 }));
    assert_near(ratings[900].unwrap().elo, 90_000.0, 90.0);
    assert_near(ratings[900].unwrap().margin, 30.0 * PLUS_100.estimate().margin, 0.1);
}

#[test]
fn triangle_narrows_the_margin_as_parallel_resistors_do() {
    let even = Pentanomial([1000, 2000, 4000, 2000, 1000]);
    let sides =
        [(1, 0), (2, 1), (2, 0)].map(|(first, second)| Matchup { first, second, result: even });
    let rating = fit_ratings(3, &sides)[2].unwrap();
    assert_near(rating.elo, 0.0, 1e-6);
    assert_near(rating.margin, even.estimate().margin * (2.0f64 / 3.0).sqrt(), 0.01);
}

#[test]
fn a_match_against_oneself_changes_no_rating() {
    let [real, mirror] = [0, 1].map(|second| Matchup { first: 1, second, result: PLUS_100 });
    assert_eq!(fit_ratings(2, &[real, mirror]), fit_ratings(2, &[real]));
}

#[test]
fn player_without_a_link_to_the_anchor_has_no_rating() {
    let ratings = fit_ratings(3, &[Matchup { first: 2, second: 1, result: PLUS_100 }]);
    assert_eq!(ratings[1..], [None, None]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_statistic_is_finite_and_antisymmetric(
        counts in prop::array::uniform5(prop_oneof![Just(0), 0u32..50, Just(u32::MAX)]),
    ) {
        let result = Pentanomial(counts);
        let Estimate { elo, margin } = result.estimate();
        for value in [elo, margin, result.los(), SPRT.llr(&result), SPRT.llr_normalized(&result)] {
            prop_assert!(value.is_finite());
        }
        let mut reversed = counts;
        reversed.reverse();
        prop_assert!((Pentanomial(reversed).estimate().elo + elo).abs() < 1e-6);
    }

    #[test]
    fn fit_is_finite_for_any_matches(
        matches in prop::collection::vec(
            (1usize..6, 1usize..6, prop::array::uniform5(prop_oneof![Just(0), 0u32..200])),
            1..12,
        ),
    ) {
        let results: Vec<_> = matches
            .into_iter()
            .map(|(first, back, counts)| Matchup {
                first,
                second: first.saturating_sub(back),
                result: Pentanomial(counts),
            })
            .collect();
        for rating in fit_ratings(6, &results).into_iter().flatten() {
            prop_assert!(rating.elo.abs() < 10_000.0 && rating.margin.is_finite());
        }
    }
}
