use pawl_proto::v1::{GamesJob, Scorer, Stage, Worker};

use super::world::{World, holder, learner, lie, play};
use crate::core::jobs::MAX_WAITING_AUDITS;
use crate::core::{Assignment, BatchSummary, Refusal};

fn world(share: f64, newcomer_share: f64) -> World {
    World::new(1, |config| {
        config.policy.audit.share = share;
        config.policy.audit.newcomer_share = newcomer_share;
    })
}

fn worker(world: &World, process: u64) -> Worker {
    world.core.status().workers.into_iter().find(|w| w.name == holder(process).name).unwrap()
}

fn take_turn(world: &mut World, process: u64, honestly: bool) -> GamesJob {
    let job = world.lease(process).unwrap();
    assert_eq!(
        world.submit(process, &job, if honestly { play(&job) } else { lie(&job) }),
        Ok(true)
    );
    job
}

#[test]
fn a_liar_is_convicted_by_two_others_whether_it_played_first_or_replayed() {
    let order = [1, 2, 3];
    for liar in [1, 2] {
        let mut world = world(1.0, 1.0);
        let jobs = order.map(|process| {
            let is_free = |worker: &Worker| worker.quarantine.is_none();
            assert!(world.core.status().workers.iter().all(is_free));
            world.restart();
            take_turn(&mut world, process, process != liar)
        });
        assert!(jobs.iter().all(|job| job.openings == jobs[0].openings));
        for process in order {
            assert_eq!(worker(&world, process).quarantine.is_some(), process == liar);
        }
        world.restart();
        let refused = world.core.lease_games(&holder(liar), &world.request());
        assert!(matches!(refused, Err(Refusal::Quarantined { .. })));
        assert_eq!(world.core.buffer.replay.size().positions == 0, liar == 1);
        assert_eq!(world.core.status().games, jobs[0].openings.len() as u64);
    }
}

#[test]
fn a_dispute_between_the_only_two_workers_convicts_neither() {
    let mut world = world(1.0, 1.0);
    for _ in 0..5 {
        take_turn(&mut world, 1, true);
        take_turn(&mut world, 2, false);
    }
    for worker in world.core.status().workers {
        assert!(worker.quarantine.is_none() && worker.audits.unwrap().disputed > 0);
    }
}

#[test]
fn a_lone_worker_never_audits_itself_and_its_audits_do_not_pile_up() {
    let mut world = world(1.0, 1.0);
    let first = take_turn(&mut world, 1, true);
    for _ in 0..10 * MAX_WAITING_AUDITS {
        assert_ne!(take_turn(&mut world, 1, true).openings, first.openings);
    }
    assert_eq!(world.core.jobs.iter().count(), MAX_WAITING_AUDITS);
}

#[test]
fn newcomers_are_audited_more_and_then_one_job_in_a_hundred() {
    let mut world = world(0.01, 0.25);
    world.config.learners = vec![learner("texel", u64::MAX, 1)];
    world.speed = 1;
    world.restart();
    let mut passed_after = |turns: u64| {
        (0..turns).for_each(|turn| drop(take_turn(&mut world, 1 + turn % 2, true)));
        worker(&world, 1).audits.unwrap().passed
    };
    let early = passed_after(60);
    let later = passed_after(10_000) - early;
    assert!(early >= 5 && (70..140).contains(&later), "{early}, then {later}");
}

#[test]
fn a_dropped_workers_pairs_are_played_again_and_the_verdict_is_the_honest_one() {
    let verdict = |with_liar: bool| {
        let mut world = World::new(1, |_| ());
        world.gain = -100.0;
        world.speed = 1;
        world.run_until(|core| core.status().activity.unwrap().stage() == Stage::Selection);
        for turn in 0..30 {
            let process = if with_liar { turn % 3 } else { 0 };
            let job = world.next_pairs(process);
            world.submit(process, &job, if process == 1 { lie(&job) } else { play(&job) }).unwrap();
        }
        if with_liar {
            world.restart();
            let counted = |world: &World| world.core.activity().done;
            assert!(counted(&world) >= 30);
            world.core.quarantine(&holder(1).name).unwrap();
            assert!(counted(&world) < 3);
            world.commit();
            world.restart();
        }
        world.decide(1).remove(0).selection
    };
    assert_eq!(verdict(true), verdict(false));
}

#[test]
fn dropped_games_stay_out_of_training_and_later_ones_come_in() {
    let mut world = World::new(1, |_| ());
    take_turn(&mut world, 1, true);
    take_turn(&mut world, 2, true);
    let training = world.next_training();
    world.core.drop_games(&holder(1).name).unwrap();
    assert!(!world.hand_in_candidate(&training));
    world.restart();
    assert_eq!(world.buffered_workers(), [holder(2).name]);
    take_turn(&mut world, 1, true);
    assert_eq!(world.buffered_workers(), [holder(2).name, holder(1).name]);
}

#[test]
fn lies_that_come_after_a_long_honest_time_alone_are_audited_when_others_come() {
    for seed in 0..20 {
        let mut world = World::new(seed, |config| {
            config.learners = vec![learner("texel", u64::MAX, 1)];
            config.policy.audit.share = 0.01;
        });
        world.speed = 1;
        (0..500).for_each(|job| drop(take_turn(&mut world, 1, job < 350)));
        world.restart();
        (0..2 * MAX_WAITING_AUDITS as u64)
            .for_each(|job| drop(take_turn(&mut world, 2 + job % 2, true)));
        assert!(worker(&world, 1).quarantine.is_some(), "seed {seed}");
    }
}

#[test]
fn false_scores_are_found_out_and_their_part_can_be_imported_again() {
    let mut world = world(1.0, 1.0);
    let part = |digest: &str| BatchSummary {
        digest: digest.into(),
        positions: 9,
        ..BatchSummary::default()
    };
    let scorer = Scorer { net: "net".into(), nodes: 10 };
    assert!(world.core.accept_unscored(part("part"), 9, scorer.clone(), 1));
    for (process, scores) in [(1, "false"), (2, "true"), (3, "true")] {
        let leased = world.core.lease_work(&holder(process), &world.request());
        let Ok(Some(Assignment::Scoring(job))) = leased else { panic!("{process} does not score") };
        assert_eq!(
            world.core.accept_scored(&job.id, &holder(process).name, part(scores)),
            Ok(true)
        );
        assert_eq!(world.core.status().imports.unwrap().unscored, 0);
    }
    assert!(worker(&world, 1).quarantine.is_some());
    assert_eq!(world.core.buffer.replay.size().positions, 0);
    assert!(world.core.accept_unscored(part("part"), 9, scorer, 1));
}
