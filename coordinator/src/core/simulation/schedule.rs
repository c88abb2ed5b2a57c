use pawl_proto::v1::{TrainingReport, Verdict};

use super::world::{POSITIONS_PER_GAME, World, learner};
use crate::core::{Core, Trained};
use crate::policy::Learner;

#[test]
fn the_buffer_holds_the_newest_positions_and_a_larger_one_brings_older_ones_back() {
    let mut world = World::new(1, |config| {
        config.policy.buffer.positions = 1000;
        config.learners = vec![learner("texel", u64::MAX, 1)];
    });
    world.speed = 1;
    world.run_until(|core| core.buffer.counts().games == 50);
    assert_eq!(world.core.status().positions, 50 * u64::from(POSITIONS_PER_GAME));
    assert_eq!(world.core.buffer.replay.size().positions, 1000);
    assert_eq!(world.core.buffer.replay.oldest(), Some(40));

    world.config.policy.buffer.positions = 3000;
    world.restart();
    assert_eq!(world.core.buffer.replay.size().positions, 3000);
    assert_eq!(world.core.buffer.replay.oldest(), Some(20));
}

#[test]
fn failures_make_training_wait_longer_then_raise_the_nodes_and_say_why() {
    let mut world = World::new(1, |config| config.learners = vec![learner("texel", 1000, 100_000)]);
    world.gain = -200.0;
    world.decide(2);
    let status = world.core.status();
    assert_eq!((status.nodes, status.plateau), (1000, None));
    assert_eq!(status.activity.unwrap().total, 225_000);

    world.decide(3);
    world.restart();
    let status = world.core.status();
    assert_eq!(status.nodes, 1500);
    assert!(status.plateau.unwrap().contains("most lost selection"));
    assert_eq!(world.lease(0).unwrap().conditions.unwrap().soft_nodes, 1500);

    world.gain = 200.0;
    world.decide(4);
    let status = world.core.status();
    assert_eq!((status.nodes, status.plateau), (1500, None));
    assert_eq!(status.activity.unwrap().total, 100_000);
}

#[test]
fn failures_never_make_training_wait_for_more_than_the_learner_reads() {
    let mut world = World::new(1, |config| {
        let learner = learner("texel", 1000, 100_000);
        config.learners = vec![Learner { max_fresh_positions: 180_000, ..learner }];
    });
    world.gain = -200.0;
    world.decide(2);
    assert_eq!(world.core.status().activity.unwrap().total, 180_000);
}

#[test]
fn a_longer_run_waits_for_more_fresh_positions_if_its_learner_says_so() {
    let wait_with = |growth_positions| {
        let mut world = World::new(1, |config| {
            config.learners =
                vec![Learner { growth_positions, ..learner("texel", 100_000, 50_000) }];
        });
        world.gain = 200.0;
        world.decide(1);
        world.core.status().activity.unwrap().total
    };
    assert_eq!(wait_with(0), 50_000);
    assert!((100_000..150_000).contains(&wait_with(50_000)));
}

#[test]
fn a_later_learner_takes_over_at_its_first_positions_and_must_win_too() {
    let mut world = World::new(1, |config| {
        config.learners = vec![learner("texel", 1000, 1_000_000), learner("nnue", 200_000, 1000)];
    });
    world.gain = 200.0;
    world.decide(1);
    world.gain = -200.0;
    let generations = world.decide(3);
    let history: Vec<_> = generations.iter().map(|g| (g.kind.as_str(), g.promoted)).collect();
    assert_eq!(history, [("texel", true), ("nnue", false), ("nnue", false)]);
    assert!(generations[1].games * u64::from(POSITIONS_PER_GAME) >= 200_000);
    assert_eq!(world.core.candidates.champion().kind, "texel");
}

#[test]
fn switching_the_learner_keeps_the_history_and_drops_the_old_job() {
    let mut world = World::new(1, |_| ());
    world.gain = 200.0;
    world.decide(1);
    let old = world.next_training();
    world.config.learners = vec![learner("nnue", 1000, 1000)];
    world.restart();
    assert!(!world.hand_in_candidate(&old));
    let kinds: Vec<_> = world.decide(2).into_iter().map(|generation| generation.kind).collect();
    assert_eq!(kinds, ["texel", "nnue"]);
}

#[test]
fn a_checkpoint_outlives_a_rejection_and_a_restart() {
    let mut world = World::new(1, |_| ());
    world.gain = -200.0;
    world.decide(1);
    world.restart();
    let job = world.next_training();
    assert_eq!(job.checkpoint.as_deref(), Some("checkpoint 1"));
    assert!(world.names("checkpoint 1"));
    world.hand_in_candidate(&job);
    assert!(!world.names("checkpoint 1") && world.names("checkpoint 2"));
}

#[test]
fn failed_training_is_a_generation_and_the_run_goes_on() {
    let mut world = World::new(1, |_| ());
    let job = world.next_training();
    let failure = Trained::Unusable("it diverged".into());
    assert!(
        world
            .core
            .accept_training(&job.id, "machine-0", TrainingReport::default(), failure)
            .unwrap()
    );
    world.gain = 200.0;
    let generations = world.decide(2);
    assert_eq!(generations[0].verdict(), Verdict::Unusable);
    assert!(generations[0].reason.contains("it diverged"));
    assert!(generations[1].promoted);
}

#[test]
fn a_run_with_a_last_generation_rates_it_and_then_has_no_work() {
    let mut world = World::new(1, |config| config.generations = Some(2));
    world.gain = 200.0;
    world.run_until(Core::is_finished);
    let generations = world.core.status().generations;
    assert_eq!(generations.iter().filter(|generation| generation.rating.is_some()).count(), 2);
    assert_eq!((world.lease(0), world.lease_training(0)), (None, None));
}

#[test]
fn nodes_rise_from_a_quarter_over_the_warm_up() {
    let mut world = World::new(1, |config| {
        config.policy.selfplay.warm_up_positions = 3000;
        config.learners = vec![learner("texel", u64::MAX, 1)];
    });
    world.speed = 1;
    let nodes = [0, 999, 1000, 2000, 3000, 9000].map(|positions: u64| {
        world.run_until(|core| core.buffer.counts().positions + 100 > positions);
        world.core.status().nodes
    });
    assert_eq!(nodes, [250, 250, 500, 750, 1000, 1000]);
}

#[test]
fn after_a_leap_training_reads_only_the_new_champions_games() {
    for (gain, leaps) in [(80.0, false), (600.0, true)] {
        let mut world = World::new(1, |config| {
            config.policy.buffer.stale_elo = 200.0;
            config.learners = vec![learner("texel", 1000, 20_000)];
        });
        world.gain = gain;
        assert!(world.decide(1)[0].promoted);
        let at_promotion = world.core.buffer.counts().batches;
        world.restart();
        let batches = world.next_training().batches.unwrap();
        assert_eq!(batches.first, if leaps { at_promotion } else { 0 });
        assert!(
            world.core.buffer.replay.within(batches).map(|b| b.positions).sum::<u32>() >= 20_000
        );
    }
}

#[test]
fn once_the_archive_outgrows_the_buffer_it_is_trained_on_at_ever_longer_intervals() {
    let mut world = World::new(1, |config| {
        config.policy.buffer.positions = 100_000;
        let plain = learner("nnue", 50_000, 50_000);
        config.learners =
            vec![Learner { rehearsal_positions: 1_000_000, rehearsal_growth: 0.5, ..plain }];
    });
    world.gain = 200.0;
    world.speed = 100_000;
    let mut trained_at = Vec::new();
    while world.core.buffer.counts().intake < 2_000_000 {
        let job = world.next_training();
        let intake = world.core.buffer.counts().intake;
        assert_eq!(job.rehearsal.is_some(), intake >= 200_000);
        if let Some(archive) = job.rehearsal {
            let listed =
                world.core.archived_batches(&world.disk, job.batches.unwrap(), archive.positions);
            let train: u32 = listed.unwrap().iter().map(|batch| batch.train_positions).sum();
            let all_but_the_holdout = 0.95 * intake.min(1_000_000) as f64;
            assert!((0.99..=1.0).contains(&(f64::from(train) / all_but_the_holdout)), "{train}");
            trained_at.push(intake);
        }
        world.hand_in_candidate(&job);
        world.restart();
    }
    assert!(trained_at.len() >= 5, "{trained_at:?}");
    for step in trained_at.windows(2) {
        assert!(step[1] - step[0] >= step[0].min(1_000_000) / 2, "{trained_at:?}");
    }
}

#[test]
fn dropping_a_workers_games_takes_only_those_out_of_training_on_the_archive() {
    let mut world = World::new(1, |config| {
        config.policy.buffer.positions = 100_000;
        config.learners =
            vec![Learner { rehearsal_positions: u64::MAX, ..learner("nnue", 500_000, 1000) }];
    });
    world.run_until(|core| core.buffer.counts().intake > 400_000);
    let job = world.lease(1).unwrap();
    world.hand_in(&job);
    let dropped = job.openings.len() as u64 * u64::from(POSITIONS_PER_GAME);
    world.core.drop_games("machine-1").unwrap();

    let job = world.next_training();
    let range = job.batches.unwrap();
    let most = job.rehearsal.unwrap().positions;
    let listed = world.core.archived_batches(&world.disk, range, most).unwrap();
    let train: u64 = listed.iter().map(|batch| u64::from(batch.train_positions)).sum();
    assert_eq!(train, (world.core.buffer.counts().intake - dropped) * 19 / 20);
}
