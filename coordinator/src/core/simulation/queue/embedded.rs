use pawl_proto::v1::{BuildReport, Verdict};

use super::{Machine, built};
use crate::core::simulation::world::{World, learner};

/// A run whose champion is an NNUE, and that trains `git:toy@main`.
fn training_toy() -> World {
    let mut world = World::new(1, |config| config.learners = vec![learner("nnue", 1000, 1000)]);
    world.gain = 200.0;
    world.config.generations = Some(1);
    world.restart();
    world.run_until(|core| core.is_finished());
    world.config.policy.outside.engine = "git:toy@main".into();
    world.config.generations = None;
    world.restart();
    world
}

/// Has `machine` build what it is asked to, as `commit`, and says whether that was to check the reading of nets.
fn build(machine: &mut Machine, world: &mut World, commit: &str) -> bool {
    let job = machine.build_job(world);
    assert!(machine.report(world, built(&job, commit, 0, 0)));
    job.check_reading
}

fn fail(machine: &mut Machine, world: &mut World) {
    let job = machine.build_job(world);
    let report =
        BuildReport { key: job.key, fault: Some("toy: no good".into()), ..Default::default() };
    assert!(!machine.report(world, report));
}

#[test]
fn each_worker_builds_each_net_at_the_first_commit_before_it_plays_that_net() {
    let mut world = training_toy();
    let [mut first, mut second] = [1, 2].map(Machine::new);
    let early = second.build_job(&mut world);
    assert!(build(&mut first, &mut world, "old"));
    assert!(!second.report(&mut world, built(&early, "new", 0, 0)));
    world.restart();
    let again = second.build_job(&mut world);
    assert!(again.players[0].commit() == "old" && !again.check_reading);

    let job = first.play(&mut world).unwrap();
    assert!(
        job.test_players().iter().all(|player| player.commit() == "old" && player.net == job.first)
    );
    let training = world.next_training();
    world.hand_in_candidate(&training);
    assert!(!build(&mut first, &mut world, "old"));
    assert!(first.games(&mut world).unwrap().paired);

    world.config.policy.outside.engine = "git:toy@dev".into();
    world.restart();
    assert!(build(&mut first, &mut world, "newer"));
    build(&mut first, &mut world, "newer");
    assert_eq!(first.games(&mut world).unwrap().test_players()[0].commit(), "newer");
}

#[test]
fn an_engine_that_cannot_be_used_spends_no_games_and_says_why_until_it_is_tried_again() {
    let mut world = training_toy();
    let mut machine = Machine::new(1);
    world.wait(11);
    fail(&mut machine, &mut world);
    assert!(machine.ask(&mut world).is_none());
    world.lease_training(0);
    assert!(world.core.status().advice.unwrap().contains("machine-1 cannot use toy: no good"));
    world.wait(600);
    build(&mut machine, &mut world, "same");
    assert!(machine.play(&mut world).is_some() && world.core.notices(&machine.name()).is_empty());
}

#[test]
fn a_candidate_that_no_worker_can_build_is_rejected_with_the_reason() {
    let mut world = training_toy();
    let [mut first, mut second] = [1, 2].map(Machine::new);
    build(&mut first, &mut world, "same");
    build(&mut second, &mut world, "same");
    let training = world.next_training();
    world.hand_in_candidate(&training);
    fail(&mut first, &mut world);
    assert_eq!(world.core.status().generations.len(), 1);
    fail(&mut second, &mut world);
    let rejected = world.core.status().generations.pop().unwrap();
    assert!(rejected.verdict() == Verdict::Unusable && rejected.reason.contains("no good"));
    assert!(first.play(&mut world).is_some_and(|job| !job.paired));
}
