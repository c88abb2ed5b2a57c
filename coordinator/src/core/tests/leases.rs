use pawl_proto::v1::{GamesJob, JobRef, Progress};

use super::world::{World, holder};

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
        let mut world = World::new(1, |terms| terms.policy.gates.selection_pairs = 1);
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
    assert_eq!(world.core.matches.len(), 1);
}
