//! What follows the size of a run and of its nets.

use pawl_proto::v1::{GamesJob, NetInfo, TrainingReport};
use pawl_rating::{Hypothesis, PairScore, Pentanomial};

use super::world::{World, candidate, learner, lie};
use crate::core::Trained;
use crate::policy::{Learner, Policy};

fn hand_in_a_net_that_costs(world: &mut World, cost_percent: u32, train_positions: u64) {
    let job = world.next_training();
    let Trained::Candidate { net, checkpoint } = candidate(&job, 200.0) else { unreachable!() };
    let trained = Trained::Candidate { net: NetInfo { cost_percent, ..net }, checkpoint };
    let report = TrainingReport { train_positions, ..TrainingReport::default() };
    assert!(world.core.accept_training(&job.id, "machine-0", report, trained).unwrap());
    world.commit();
}

fn nodes_of_both(job: &GamesJob) -> [u64; 2] {
    let first = job.conditions.unwrap().soft_nodes;
    [first, job.lineup.as_ref().and_then(|setup| setup.second_nodes).unwrap_or(first)]
}

#[test]
fn a_costlier_net_meets_the_champion_at_equal_cost_in_both_gates_and_in_rating() {
    let mut world = World::new(1, |_| ());
    hand_in_a_net_that_costs(&mut world, 125, 0);
    let mut jobs = 0;
    while world.core.status().generations.first().is_none_or(|first| first.rating.is_none()) {
        world.restart();
        let job = world.next_pairs(0);
        assert_eq!(nodes_of_both(&job), [1000, 1250]);
        world.hand_in(&job);
        jobs += 1;
    }
    assert!(jobs >= 3 && world.core.candidates.champion().cost_percent == 125);

    hand_in_a_net_that_costs(&mut world, 125, 0);
    assert_eq!(world.next_pairs(0).lineup, None);
}

#[test]
fn games_at_unequal_nodes_are_audited_too() {
    let mut world = World::new(1, |_| ());
    hand_in_a_net_that_costs(&mut world, 125, 0);
    world.config.policy.audit.share = 1.0;
    world.restart();
    let job = world.next_pairs(0);
    world.submit(0, &job, lie(&job)).unwrap();
    let audit = world.lease(1).unwrap();
    assert_eq!((audit.openings, audit.lineup), (job.openings, job.lineup));
}

#[test]
fn self_play_and_the_gates_follow_the_positions_and_a_gate_keeps_the_config_that_it_began_with() {
    let mut world = World::new(1, |config| {
        config.policy.selfplay.growth_positions = 200_000;
        config.policy.gates.growth_positions = 100_000;
        config.policy.gates.selection_pairs = 50;
        config.learners = vec![learner("texel", 400_000, 1000)];
    });
    assert_eq!(world.core.status().nodes, 1000);
    hand_in_a_net_that_costs(&mut world, 100, 0);
    let status = world.core.status();
    assert_eq!((status.nodes, status.activity.unwrap().total), (2000, 400));

    while world.core.candidates.history.generations().is_empty() {
        world.restart();
        let job = world.next_pairs(0);
        assert_eq!(nodes_of_both(&job), [4000, 4000]);
        world.hand_in(&job);
    }
    assert!(world.core.buffer.counts().positions > 410_000);
    assert_eq!(world.core.candidates.history.generations()[0].sprt.unwrap().elo1, 10.0);
}

#[test]
fn selection_grows_before_verification_does() {
    let pairs = |millions: u64| {
        let gates = Policy::default().gates_at(millions * 1_000_000);
        (gates.selection_pairs, gates.max_pairs)
    };
    assert_eq!(pairs(12), (100, 1000));
    assert_eq!(pairs(25), (200, 1000));
    assert_eq!(pairs(50), (400, 1000));
    assert_eq!(pairs(200), (800, 4000));
}

/// How many of 300 candidates that truly gain `elo` pass verification when the run has `positions`.
fn passes(positions: u64, elo: impl Fn(f64) -> f64) -> usize {
    let gates = Policy::default().gates_at(positions);
    let wins = 1.0 / (1.0 + 10f64.powf(-elo(gates.elo1) / 400.0)) - 0.1;
    let mut rng = pawl_games::Rng::new(positions);
    let mut game = || match rng.fraction() {
        luck if luck < 0.2 => 1,
        luck if luck < 0.2 + wins => 2,
        _ => 0,
    };
    let mut verify = || {
        let mut result = Pentanomial::default();
        // Asking after every tenth pair keeps this quick, and changes the rates little.
        (0..gates.max_pairs / 10).find_map(|_| {
            (0..10).for_each(|_| result.add(PairScore::from_half_points(game() + game()).unwrap()));
            gates.sprt().conclusion(&result)
        })
    };
    (0..300).filter(|_| verify() == Some(Hypothesis::Alternative)).count()
}

#[test]
fn verification_keeps_its_error_rates_as_its_bounds_shrink() {
    let threshold = Policy::default().gates.growth_positions;
    // The cap on the pairs fails some true gains too, so the power is about 77% and not 90%.
    let expected = 231;
    let three_deviations = 22;
    for positions in [0, 4 * threshold, 100 * threshold] {
        assert!(passes(positions, |_| 0.0) <= 22, "{positions}");
        let passed = passes(positions, |elo1| elo1);
        assert!(passed.abs_diff(expected) <= three_deviations, "{passed} at {positions}");
    }
    let last = Policy::default().gates_at(u64::MAX);
    assert_eq!((last.nodes, last.max_pairs, last.elo1.round()), (20_000, 8000, 7.0));
}

#[test]
fn training_on_the_archive_leaves_out_its_oldest_share() {
    let mut world = World::new(1, |config| {
        config.policy.buffer.positions = 10_000;
        let plain = learner("nnue", 200_000, 1000);
        config.learners =
            vec![Learner { rehearsal_positions: u64::MAX, archive_share: 0.5, ..plain }];
    });
    let job = world.next_training();
    assert_eq!(job.rehearsal.unwrap().positions, world.core.buffer.counts().intake / 2);
}

#[test]
fn the_status_names_the_largest_net_that_the_last_training_had_enough_positions_for() {
    let mut world = World::new(1, |config| {
        config.learners[0].larger_nets = vec![(5000, "wide".into()), (9000, "wider".into())];
    });
    for (positions, expected) in [(4999, None), (5000, Some("(wide)")), (9500, Some("(wider)"))] {
        hand_in_a_net_that_costs(&mut world, 100, positions);
        world.decide(world.core.candidates.history.generations().len() + 1);
        match (world.core.status().growth_advice, expected) {
            (Some(advice), Some(net)) => assert!(advice.contains(net), "{advice}"),
            (advice, expected) => assert_eq!(advice.as_deref(), expected),
        }
    }
}
