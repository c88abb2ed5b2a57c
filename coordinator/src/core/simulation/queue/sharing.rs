use pawl_proto::ids::QueueId;
use pawl_proto::v1::{GamesJob, TestAction, TestPlayer, TestSpec, TestState};

use super::super::world::{World, play};
use super::{Machine, net, only_testing, spec};

fn test_of(job: &GamesJob) -> Option<QueueId> {
    job.test.as_ref().map(|test| QueueId(test.test))
}

fn long() -> TestSpec {
    spec(&[net(0), net(0)], 1_000_000)
}

#[test]
fn the_run_and_the_tests_get_their_shares_of_the_time_however_long_their_jobs_are() {
    let mut world = World::new(1, |config| {
        config.policy.jobs.test_share = 0.6;
        config.learners[0].first_positions = u64::MAX;
    });
    let on_a_clock = TestPlayer { nodes: 0, time_control: "60+1".into(), ..net(0) };
    let slow = world.add(TestSpec { share: 200, ..spec(&[on_a_clock.clone(), on_a_clock], 1000) });
    let fast = world.add(long());
    let machine = Machine::new(1);
    let mut seconds = [0.0; 3];
    while seconds.iter().sum::<f64>() < 6000.0 {
        let job = machine.games(&mut world).unwrap();
        let (owner, time) = match test_of(&job) {
            None => (0, 3),
            Some(test) if test == slow => (1, 20),
            Some(_) => (2, job.openings.len() as u64),
        };
        seconds[owner] += time as f64;
        world.wait(time);
        world.submit(1, &job, play(&job)).unwrap();
    }
    for (had, share) in seconds.into_iter().zip([0.4, 0.4, 0.2]) {
        assert!((had / 6000.0 - share).abs() < 0.05, "{seconds:?}");
    }
    let left = world.test(fast).seconds_left.unwrap() as f64;
    assert!((left / (1_000_000.0 / 0.2) - 1.0).abs() < 0.2, "{left}");
}

#[test]
fn a_run_goes_on_promoting_beside_a_long_test() {
    let mut world = World::new(1, |_| ());
    world.gain = 200.0;
    let test = world.add(long());
    for _ in 0..500 {
        if let Some(training) = world.lease_training(0) {
            world.hand_in_candidate(&training);
        }
        Machine::new(1).play(&mut world);
    }
    assert!(world.core.status().champion.unwrap().generation >= 2);
    assert!(world.test(test).pairs > 0);
}

#[test]
fn a_higher_priority_goes_first_where_it_can_be_played_and_the_other_test_says_so() {
    let mut world = only_testing();
    let usual = world.add(long());
    assert_eq!(world.test(usual).reason(), "no worker is connected");
    let needs_a_program = TestPlayer { engine: "mine".into(), net: String::new(), ..net(0) };
    let urgent = world.add(TestSpec { priority: 1, ..spec(&[needs_a_program, net(0)], 3) });
    let machine = Machine::new(1);
    assert_eq!(test_of(&machine.play(&mut world).unwrap()), Some(urgent));
    assert_eq!(world.test(usual).state(), TestState::Queued);
    assert_eq!(world.test(usual).reason(), format!("test {urgent} has a higher priority"));

    // A worker of the last release has no such program, and can still play two of Pawl's nets.
    assert_eq!(test_of(&world.lease(2).unwrap()), Some(usual));
    assert_eq!(world.test(usual).reason, None);
}

#[test]
fn a_test_says_what_the_nearest_worker_lacks() {
    let program = |engine: &str| TestPlayer { engine: engine.into(), net: String::new(), ..net(0) };
    let mut threaded = program("mine");
    threaded.options.insert("threads".into(), "4".into());
    let of_git = TestPlayer { git_ref: "main".into(), ..program("other") };
    for (test, lack) in [
        (spec(&[program("other"), net(0)], 1), "--engine other=PATH"),
        (spec(&[of_git, net(0)], 1), "machine-1 may not build other"),
        (spec(&[threaded, net(0)], 1), "machine-1 has fewer than 4 threads"),
        (TestSpec { syzygy_pieces: 5, ..long() }, "machine-1 has no Syzygy tables for 5 pieces"),
    ] {
        let mut world = only_testing();
        let test = world.add(test);
        assert_eq!(world.lease(2), None);
        assert!(world.test(test).reason().contains("too old"));
        assert_eq!(Machine::new(1).games(&mut world), None);
        assert!(world.test(test).reason().contains(lack), "{:?}", world.test(test).reason);
        assert_eq!(world.core.notices("machine-1").len(), 1);
    }
}

#[test]
fn a_paused_test_takes_the_jobs_in_hand_and_a_stopped_one_can_go_on_without_a_gap() {
    let mut world = only_testing();
    let test = world.add(spec(&[net(0), net(0)], 5));
    let machine = Machine::new(1);
    let [first, second] = [(); 2].map(|()| machine.games(&mut world).unwrap());
    world.act(test, TestAction::Pause).unwrap();
    assert_eq!(world.submit(1, &first, play(&first)), Ok(true));
    world.wait(100);
    assert_eq!(machine.games(&mut world), None);

    world.act(test, TestAction::Stop).unwrap();
    assert_eq!(world.submit(1, &second, play(&second)), Ok(false));
    world.restart();
    world.act(test, TestAction::Resume).unwrap();
    assert_eq!(machine.play(&mut world).unwrap().openings, second.openings);
    machine.play_all(&mut world);
    assert_eq!((world.test(test).state(), world.test(test).pairs), (TestState::Finished, 5));
    assert!(world.act(test, TestAction::Resume).is_err());
}

#[test]
fn the_end_of_a_test_does_not_wait_for_a_slow_worker() {
    let mut world = World::new(1, |config| {
        config.learners.clear();
        config.policy.jobs.lease_seconds = 3000.0;
    });
    let test = world.add(spec(&[net(0), net(0)], 4));
    let slow = Machine::new(1).games(&mut world).unwrap();
    let fast = Machine::new(2);
    fast.play_all(&mut world);
    assert_eq!(world.test(test).pairs, 0);
    world.wait(10);
    assert_eq!(fast.play(&mut world).unwrap().id, slow.id);
    assert_eq!(world.test(test).state(), TestState::Finished);
}
