use pawl_proto::v1::{GamesJob, JobRef, Progress, Verdict};

use pawl_proto::ids::JobId;

use super::world::{World, holder, play};
use crate::core::Refusal;

fn report(world: &mut World, job: &GamesJob, process: u64, done: u64) -> bool {
    world.core.note_progress(&Progress { job: job.id.clone(), holder: Some(holder(process)), done })
}

#[test]
fn a_resent_batch_counts_once_even_across_a_restart() {
    let mut world = World::new(1, |_| ());
    let job = world.lease(1).unwrap();
    assert!(world.hand_in(&job));
    assert!(!world.hand_in(&job));
    world.restart();
    assert!(!world.hand_in(&job));
    assert_eq!(world.core.status().games, job.openings.len() as u64);
}

#[test]
fn a_job_from_before_a_restart_still_counts() {
    let mut world = World::new(1, |_| ());
    let job = world.lease(1).unwrap();
    world.restart();
    assert!(report(&mut world, &job, 1, 10));
    world.wait(10);
    assert_ne!(world.lease(2).unwrap().id, job.id);
    assert!(world.hand_in(&job));
}

#[test]
fn a_job_of_another_run_does_not_count() {
    let mut world = World::new(1, |_| ());
    let mut job = world.lease(1).unwrap();
    job.id = job.id.map(|id| JobRef { run: "another".into(), ..id });
    assert!(!world.hand_in(&job));
}

#[test]
fn only_progress_keeps_a_pair_from_going_to_another_worker() {
    for progresses in [false, true] {
        let mut world = World::new(1, |config| config.policy.gates.selection_pairs = 1);
        world.speed = 1;
        let training = world.next_training();
        world.hand_in_candidate(&training);
        let last_pair = world.next_pairs(1);
        for second in 1..=60 {
            world.wait(1);
            assert!(report(&mut world, &last_pair, 1, if progresses { second } else { 0 }));
        }
        assert_eq!(world.lease(2).unwrap() == last_pair, !progresses);
    }
}

#[test]
fn a_dead_trainers_job_goes_to_another_and_counts_once() {
    let mut world = World::new(1, |_| ());
    let first = world.next_training();
    assert_eq!(world.lease_training(1), None);
    world.wait(31);
    let second = world.lease_training(1).unwrap();
    assert!(world.hand_in_candidate(&second));
    assert!(!world.hand_in_candidate(&first));
    assert_eq!(world.core.tests.iter().count(), 1);
}

#[test]
fn a_result_for_a_job_that_was_never_leased_to_the_sender_is_refused() {
    let mut world = World::new(1, |_| ());
    let mut job = world.lease(1).unwrap();
    world.restart();
    assert!(matches!(world.submit(2, &job, play(&job)), Err(Refusal::NeverLeased(_))));
    job.id.as_mut().unwrap().number = 1000;
    assert_eq!(world.submit(1, &job, play(&job)), Err(Refusal::NeverLeased(JobId(1000))));
    assert_eq!(world.core.status().games, 0);
}

#[test]
fn jobs_follow_the_speed_that_a_worker_shows_and_not_the_one_that_it_claims() {
    let mut world = World::new(1, |_| ());
    let sizes = [0; 8].map(|_| {
        let job = world.lease(1).unwrap();
        // A game takes it a second, and a job should take three.
        world.wait(job.openings.len() as u64);
        world.hand_in(&job);
        job.openings.len()
    });
    assert!(sizes[0] > 20 && sizes[7] == 3, "{sizes:?}");
}

#[test]
fn a_fast_worker_overtakes_a_slow_one_that_holds_up_a_gate() {
    let mut world = World::new(1, |config| config.policy.gates.selection_pairs = 1);
    let training = world.next_training();
    world.hand_in_candidate(&training);
    let last_pair = world.next_pairs(1);
    let waited = (1..30).find(|&second| {
        world.wait(1);
        report(&mut world, &last_pair, 1, second);
        world.lease(2).unwrap().id == last_pair.id
    });
    assert!(waited.is_some_and(|seconds| (4..10).contains(&seconds)), "{waited:?}");
    assert_eq!(world.submit(2, &last_pair, play(&last_pair)), Ok(true));
    assert!(!report(&mut world, &last_pair, 1, 100));
}

#[test]
fn a_job_that_kills_every_worker_or_trainer_is_given_up_and_the_run_goes_on() {
    for kills_trainers in [false, true] {
        let mut world = World::new(1, |config| config.policy.gates.selection_pairs = 1);
        world.gain = 2000.0;
        let training = world.next_training();
        let mut deadly = training.id.clone();
        if !kills_trainers {
            world.hand_in_candidate(&training);
            deadly = world.next_pairs(0).id;
        }
        let takes_it = |&process: &u64| {
            world.restart();
            world.wait(100);
            match kills_trainers {
                true => world.lease_training(process).is_some_and(|job| job.id == deadly),
                false => world.lease(process).is_some_and(|job| job.id == deadly),
            }
        };
        assert_eq!((1..100).take_while(takes_it).count(), 4);
        let verdicts: Vec<_> = world.decide(2).iter().map(|g| g.verdict()).collect();
        assert_eq!(verdicts, [Verdict::Unusable, Verdict::Promoted]);
    }
}

#[test]
fn a_worker_holds_only_so_many_jobs_in_all_its_processes_and_others_are_still_served() {
    let mut world = World::new(1, |_| ());
    let mut hoard = |process| {
        let from = pawl_proto::v1::Holder { process, ..holder(1) };
        let request = world.request();
        std::iter::from_fn(|| world.core.lease_work(&from, &request).unwrap()).count()
    };
    assert_eq!([hoard(1), hoard(2)], [2048, 0]);
    assert!(world.core.notices(&holder(1).name)[0].contains("as many jobs as it may"));
    assert!(world.lease(2).is_some());
    world.wait(31);
    assert!(world.lease(1).is_some());
}
