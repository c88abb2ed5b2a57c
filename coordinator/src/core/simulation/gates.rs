use std::collections::BTreeSet;

use pawl_proto::v1::{GamesJob, Generation, Stage, Verdict};

use super::world::{World, play, strength};
use crate::core::Core;

fn stage(core: &Core) -> Stage {
    core.status().activity.unwrap().stage()
}

/// How many of `count` candidates are promoted, when each truly gains `gain`.
fn promotions(gain: f64, count: usize) -> usize {
    let mut world = World::new(1, |config| {
        config.policy.plateau.data_growth = 1.0;
        config.policy.plateau.nodes_growth = 1.0;
        config.policy.jobs.match_share = 0.75;
        config.policy.rating.pairs = 1;
    });
    world.gain = gain;
    world.decide(count).iter().filter(|generation| generation.promoted).count()
}

#[test]
fn equal_players_are_promoted_no_more_often_than_alpha() {
    // Selection passes about half, and verification at most 5% of those.
    let promoted = promotions(0.0, 400);
    assert!(promoted <= 400 * 5 / 100, "{promoted} of 400");
}

#[test]
fn a_gain_of_fifty_elo_is_nearly_always_promoted() {
    let promoted = promotions(50.0, 50);
    assert!(promoted >= 47, "{promoted} of 50");
}

#[test]
fn a_one_sided_match_gets_a_finite_verdict() {
    for (half_points, expected) in [(4, Verdict::Promoted), (2, Verdict::LostVerification)] {
        let mut world = World::new(1, |_| ());
        world.gain = 2000.0;
        world.run_until(|core| stage(core) == Stage::Verification);
        while world.core.candidates.history.generations().is_empty() {
            let job = world.next_pairs(0);
            let mut played = play(&job);
            played.pair_half_points.fill(half_points);
            world.submit(0, &job, played).unwrap();
        }
        let generation = &world.core.status().generations[0];
        let verification = generation.verification.as_ref().unwrap();
        assert_eq!(generation.verdict(), expected);
        assert!(verification.elo.is_finite() && verification.margin.is_finite());
        assert!(verification.pentanomial.iter().sum::<u32>() >= 20);
    }
}

#[test]
fn verification_rejects_at_its_cap() {
    let mut world = World::new(1, |config| {
        let gates = &mut config.policy.gates;
        gates.elo1 = 1.0;
        gates.max_pairs = 30;
    });
    world.gain = 100.0;
    let generation = world.decide(1).remove(0);
    assert_eq!(generation.verdict(), Verdict::Unproven);
    assert_eq!(generation.verification.unwrap().pentanomial.iter().sum::<u32>(), 30);
    assert_eq!(world.core.candidates.champion().generation, 0);
}

#[test]
fn delaying_the_lost_pairs_changes_no_verdict() {
    let verdict = |seed, delay: bool| -> Generation {
        let mut world = World::new(seed, |config| {
            config.policy.gates.max_pairs = 200;
            config.policy.gates.elo1 = 60.0;
        });
        world.gain = 40.0;
        world.speed = 1;
        let training = world.next_training();
        world.hand_in_candidate(&training);
        while world.core.candidates.history.generations().is_empty() {
            // All of a match's pairs are out at once, so both orders meet the same openings.
            let gate = world.core.tests.iter().next().unwrap();
            let pairs = gate.rule(&world.config.policy).max_pairs();
            let mut jobs: Vec<GamesJob> = (0..pairs).map(|_| world.next_pairs(0)).collect();
            jobs.sort_by_key(|job| delay && play(job).pair_half_points[0] < 2);
            for job in &jobs {
                world.hand_in(job);
            }
        }
        Generation { games: 0, ..world.core.status().generations.remove(0) }
    };
    for seed in 0..10 {
        assert_eq!(verdict(seed, true), verdict(seed, false));
    }
}

#[test]
fn a_match_that_is_killed_at_pair_7_of_20_ends_with_20_distinct_pairs() {
    let mut world = World::new(1, |config| {
        config.policy.gates.min_pairs = 20;
        config.policy.gates.max_pairs = 20;
    });
    world.gain = 400.0;
    world.speed = 1;
    world.run_until(|core| stage(core) == Stage::Verification);
    let mut openings = BTreeSet::new();
    while world.core.candidates.history.generations().is_empty() {
        let mut job = world.next_pairs(1);
        if openings.len() == 7 {
            world.restart();
            world.wait(5);
            job = world.next_pairs(2);
        }
        assert!(world.hand_in(&job));
        assert!(openings.insert(job.openings[0].moves.clone()));
    }
    assert_eq!(openings.len(), 20);
    assert_eq!(world.core.candidates.history.generations()[0].verification.iter().sum::<u32>(), 20);
}

#[test]
fn the_curve_follows_the_true_elo_where_verification_flatters() {
    let mut rated = 0.0;
    let mut verified = 0.0;
    let mut truth = 0.0;
    let mut covered = 0;
    const RUNS: u64 = 12;
    for seed in 0..RUNS {
        let mut world = World::new(seed, |config| {
            config.generations = Some(12);
            config.policy.jobs.match_share = 0.75;
            config.policy.gates.elo1 = 60.0;
            config.policy.rating.pairs = 100;
        });
        world.gain = 25.0;
        world.run_until(Core::is_finished);
        let champions: Vec<_> =
            world.core.status().generations.into_iter().filter(|g| g.promoted).collect();
        let Some(last) = champions.last() else { continue };
        let rating = last.rating.unwrap();
        let elo = strength(last.id());
        covered += u64::from((rating.elo - elo).abs() <= rating.margin);
        verified += champions.iter().map(|g| g.verification.as_ref().unwrap().elo).sum::<f64>();
        rated += rating.elo;
        truth += elo;
    }
    assert!(covered >= RUNS - 3, "the band covers the truth in {covered} of {RUNS} runs");
    assert!((rated / truth - 1.0).abs() < 0.25, "rated {rated}, truly {truth}");
    assert!(verified / truth > 1.5, "verified {verified}, truly {truth}");
}

#[test]
fn matches_keep_to_their_share_of_the_games() {
    let mut world = World::new(1, |config| {
        config.policy.plateau.data_growth = 1.0;
        config.policy.plateau.nodes_growth = 1.0;
    });
    world.gain = 15.0;
    world.decide(20);
    let [self_play, matches] = world.games.map(|games| games as f64);
    assert!((0.2..0.27).contains(&(matches / (self_play + matches))), "{:?}", world.games);
}
