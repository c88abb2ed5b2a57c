//! Several candidates at once: in training, and at the gates.

use std::collections::BTreeSet;
use std::sync::Arc;

use pawl_games::chess::Chess;
use pawl_games::{Book, Opening, Purpose};
use pawl_proto::v1::{Stage, TrainingReport, Verdict};

use super::world::{World, holder, learner, play, quick_job, strength};
use crate::core::{Config, Kind, Trained};

fn with_room(candidates: u32, adjust: impl FnOnce(&mut Config)) -> World {
    World::new(1, |config| {
        config.policy.gates.candidates = candidates;
        config.policy.plateau.data_growth = 1.0;
        config.policy.plateau.nodes_growth = 1.0;
        config.policy.jobs.match_share = 0.75;
        config.policy.rating.pairs = 1;
        adjust(config);
    })
}

impl World {
    /// Brings a candidate of each true Elo to the gates. The pairs that are leased meanwhile stay unplayed.
    fn line_up(&mut self, strengths: &[f64]) {
        for &elo in strengths {
            let training = self.train_beside_the_gates(0);
            self.gain = elo - strength(&training.champion);
            assert!(self.hand_in_candidate(&training));
        }
        self.config.learners = vec![learner("texel", u64::MAX, u64::MAX)];
        self.restart();
        self.wait(100);
    }

    fn train_beside_the_gates(&mut self, trainer: u64) -> pawl_proto::v1::TrainingJob {
        for _ in 0..1000 {
            if let Some(job) = self.lease_training(trainer) {
                return job;
            }
            let job = self.lease(9).unwrap();
            if !job.paired {
                self.hand_in(&job);
            }
        }
        panic!("no training is due");
    }

    fn verdicts(&mut self, count: usize) -> Vec<(Verdict, u32)> {
        self.decide(count).iter().map(|it| (it.verdict(), it.parent)).collect()
    }
}

#[test]
fn by_default_a_trainer_goes_on_while_one_candidate_is_at_the_gates() {
    let mut world = with_room(0, |_| ());
    let first = world.next_training();
    world.hand_in_candidate(&first);
    let second = world.train_beside_the_gates(0);
    assert_eq!((second.generation, second.checkpoint.as_deref()), (2, Some("checkpoint 1")));
    let stages: Vec<_> =
        world.core.status().pipeline.iter().map(|it| (it.generation, it.stage())).collect();
    assert_eq!(stages, [(1, Stage::Selection), (2, Stage::Training)]);

    world.hand_in_candidate(&second);
    for _ in 0..8 {
        let job = world.lease(9).unwrap();
        if !job.paired {
            world.hand_in(&job);
        }
    }
    assert_eq!(world.lease_training(0), None);
    assert_eq!(world.lease_training(1).map(|job| job.generation), Some(3));
}

#[test]
fn a_candidate_that_beat_a_dethroned_champion_is_verified_again() {
    for (second, verdict) in [(200.0, Verdict::LostVerification), (600.0, Verdict::Promoted)] {
        let mut world = with_room(4, |_| ());
        world.line_up(&[400.0, second]);
        let has_won = |world: &World| {
            let gate = world.core.tests.gate_of(2).unwrap();
            gate.kind == Kind::Verification && gate.pairs.decision().is_some()
        };
        while !has_won(&world) {
            let job = world.lease(0).unwrap();
            if !job.paired || job.first.starts_with("net 2") {
                world.submit(0, &job, play(&job)).unwrap();
            }
        }
        assert!(world.core.status().pipeline[1].description.contains("waits for the earlier ones"));
        world.restart();
        assert_eq!(world.verdicts(2), [(Verdict::Promoted, 0), (verdict, 1)]);
    }
}

#[test]
fn verdicts_come_in_order_even_if_a_later_training_fails_first() {
    let mut world = with_room(4, |_| ());
    world.gain = 300.0;
    let first = world.next_training();
    world.hand_in_candidate(&first);
    let second = world.train_beside_the_gates(0);
    let failure = Trained::Unusable("it diverged".into());
    world
        .core
        .accept_training(&second.id, &holder(0).name, TrainingReport::default(), failure)
        .unwrap();
    world.commit();
    world.restart();
    assert_eq!(world.core.status().generations, []);
    let generations = world.decide(2);
    assert!(generations[0].promoted && generations[1].reason.contains("it diverged"));
}

#[test]
fn a_rollback_withdraws_every_candidate() {
    let mut world = with_room(4, |_| ());
    world.line_up(&[300.0, 600.0, 900.0]);
    world.decide(1);
    world.core.roll_back(world.core.earlier_champion(0).unwrap());
    assert_eq!(
        world.verdicts(3),
        [(Verdict::Promoted, 0), (Verdict::Withdrawn, 1), (Verdict::Withdrawn, 1)]
    );
}

#[test]
fn verifications_at_the_same_time_share_no_line_of_the_book_even_if_they_are_lengthened() {
    let lines = (0..400).map(|seed| Opening::random::<Chess>(Purpose::Verification, seed));
    let book = Arc::new(Book::of::<Chess>(lines));
    let mut world = with_room(4, |config| {
        config.book = book.clone();
        config.policy.gates.selection_pairs = 10;
        config.policy.gates.min_pairs = 30;
        config.policy.gates.max_pairs = 30;
    });
    world.line_up(&[500.0, 500.0, 500.0]);
    let mut played = BTreeSet::new();
    let mut jobs = BTreeSet::new();
    for max_pairs in [30, 60] {
        world.config.policy.gates.max_pairs = max_pairs;
        world.restart();
        world.wait(5);
        for _ in 0..100 {
            let job = world.lease(max_pairs.into()).unwrap();
            let is_verification = world
                .core
                .held_games(&job.id, &holder(max_pairs.into()).name)
                .unwrap()
                .unwrap()
                .games
                .kind
                == Kind::Verification;
            if !is_verification {
                world.submit(max_pairs.into(), &job, play(&job)).unwrap();
            } else if jobs.insert(job.id.unwrap().number) {
                assert!(job.openings.iter().all(|opening| played.insert(opening.moves.clone())));
            }
        }
    }
    assert!(played.len() >= 3 * 60, "{}", played.len());
}

#[test]
fn variants_start_from_one_checkpoint_and_training_goes_on_from_the_one_that_is_promoted() {
    let mut world = with_room(0, |config| {
        config.learners[0].variants =
            ["a", "b", "c"].map(|name| (format!("texel.x={name}"), name.into())).into();
    });
    let first = world.next_training();
    let second = world.lease_training(1).unwrap();
    for (job, gain) in [(&first, -300.0), (&second, 300.0)] {
        world.gain = gain;
        world.hand_in_candidate(job);
    }
    world.restart();
    let third = world.lease_training(0).unwrap();
    let jobs =
        [&first, &second, &third].map(|job| (job.recipe.as_str(), job.checkpoint.as_deref()));
    assert_eq!(jobs, [("a", None), ("b", None), ("c", None)]);
    world.gain = -300.0;
    world.hand_in_candidate(&third);

    while world.core.candidates.history.generations().len() < 3 {
        let job = world.lease(0).unwrap();
        world.hand_in(&job);
    }
    let generations = world.core.status().generations;
    let verdicts: Vec<_> = generations.iter().map(|it| (it.variant(), it.promoted)).collect();
    assert_eq!(verdicts, [("texel.x=a", false), ("texel.x=b", true), ("texel.x=c", false)]);
    assert_eq!(world.core.candidates.schedule.stored().failures, 0);
    assert_eq!(world.next_training().checkpoint.as_deref(), Some("checkpoint 2"));
}

#[test]
fn a_slow_trainer_does_not_set_training_back() {
    let mut world = with_room(4, |_| ());
    let slow = world.next_training();
    let fast = world.train_beside_the_gates(1);
    world.hand_in_candidate(&fast);
    world.hand_in_candidate(&slow);
    assert_eq!(world.train_beside_the_gates(1).checkpoint.as_deref(), Some("checkpoint 2"));
}

#[test]
fn nodes_rise_while_games_come_faster_than_the_trainer_reads_them_and_then_fall_back() {
    let mut world = with_room(1, |config| config.policy.buffer.positions = 10_000);
    world.gain = -500.0;
    let mut nodes_after = |positions: u64| {
        let training = world.next_training();
        let wanted = world.core.buffer.counts().positions + positions;
        world.speed = 1;
        while world.core.buffer.counts().positions < wanted {
            let job = world.lease(1).unwrap();
            world.hand_in(&job);
        }
        world.hand_in_candidate(&training);
        world.restart();
        world.core.status().nodes
    };
    let nodes = [5000, 30_000, 1_000_000, 10_000, 0, 0, 0, 0].map(&mut nodes_after);
    assert_eq!(nodes, [1000, 3000, 12_000, 12_000, 6000, 3000, 1500, 1000]);
}

/// The share of candidates that are promoted, when up to four are at the gates, and each is truly
/// `gain` above the champion that it gets its verdict from.
fn promoted_share(gain: f64, count: usize) -> f64 {
    let mut world = with_room(4, |_| ());
    let mut most_at_once = 0;
    while world.core.candidates.history.generations().len() < count {
        world.wait(1);
        if let Some(job) = world.lease_training(0) {
            world.hand_in_candidate(&job);
        }
        most_at_once = most_at_once.max(world.core.candidates.at_gates().len());
        // Many jobs are out at once and the newest ends first, so later candidates get ahead.
        let request = world.request();
        let specs: Vec<_> =
            (0..60).filter_map(|_| world.core.lease_games(&holder(0), &request).unwrap()).collect();
        for spec in specs.iter().rev() {
            let mut job = quick_job(spec);
            job.first = format!("rated {gain}");
            job.second = "rated 0".into();
            world.core.accept_games(&job.id, &holder(0), play(&job)).unwrap();
        }
        world.core.take_effects();
    }
    assert_eq!(most_at_once, 4);
    let generations = world.core.status().generations;
    generations.iter().filter(|it| it.promoted).count() as f64 / generations.len() as f64
}

#[test]
fn the_gates_keep_their_error_rates() {
    let [false_positives, true_positives] = [0.0, 50.0].map(|gain| promoted_share(gain, 300));
    println!(
        "promoted: {false_positives:.3} of equal nets, and {true_positives:.3} of those that gain 50 Elo"
    );
    assert!(false_positives <= 0.05 && true_positives >= 0.9);
}
