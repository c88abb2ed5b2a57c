use pawl_games::GameKind;
use pawl_proto::v1::{BuildReport, TestAction, TestPlayer, TestSpec, TestState};

use super::super::world::holder;
use super::{Machine, built, from_git, net, only_testing, spec};
use crate::view;

fn on_a_clock() -> TestSpec {
    let player = TestPlayer { nodes: 0, time_control: "10+0.1".into(), ..from_git(0) };
    spec(&[player.clone(), player], 100)
}

#[test]
fn the_first_commit_and_bench_hold_for_all_and_clocks_follow_each_workers_speed() {
    let mut world = only_testing();
    let test = world.add(on_a_clock());
    let [mut first, mut slow, mut odd] = [1, 2, 3].map(Machine::new);
    let [job, racing] = [&first, &slow].map(|machine| machine.build_job(&mut world));
    assert!(first.report(&mut world, BuildReport { done: false, ..built(&job, "aaa", 0, 0) }));
    assert_eq!(world.test(test).reason(), "machine-1 is building its players");
    assert!(!slow.report(&mut world, built(&racing, "bbb", 7, 500)));
    world.restart();
    assert!(first.report(&mut world, built(&job, "aaa", 42, 1000)));

    let again = slow.build_job(&mut world);
    assert_eq!((again.players[0].commit(), again.players[0].bench()), ("aaa", 42));
    assert!(slow.report(&mut world, built(&again, "aaa", 42, 500)));
    let percents =
        [&first, &slow].map(|it| it.play(&mut world).unwrap().test.unwrap().clock_percent);
    assert_eq!(percents, [100, 200]);

    let job = odd.build_job(&mut world);
    assert!(!odd.report(&mut world, built(&job, "aaa", 43, 1000)));
    assert!(odd.ask(&mut world).is_none());
    let shown = world.test(test);
    assert_eq!(shown.state(), TestState::Running);
    assert!(shown.workers[2].fault().contains("43 nodes here, and 42"), "{shown:?}");
}

#[test]
fn a_failed_build_ends_the_test_only_once_no_other_worker_can_build_it() {
    let mut world = only_testing();
    let test = world.add(on_a_clock());
    let [mut first, second] = [1, 2].map(Machine::new);
    let [job, _] = [&first, &second].map(|machine| machine.build_job(&mut world));
    let fault = Some("the build failed; its output ends:\nerror: no such thing".into());
    first.report(
        &mut world,
        BuildReport { key: job.key, test: job.test, fault, ..Default::default() },
    );
    assert_eq!(world.test(test).state(), TestState::Queued);

    world.wait(31);
    assert!(first.ask(&mut world).is_none());
    let shown = world.test(test);
    assert_eq!(shown.state(), TestState::Error);
    assert!(shown.reason().starts_with("on machine-1,") && shown.reason().ends_with("such thing"));
    world.act(test, TestAction::Resume).unwrap();
    assert_eq!(first.build_job(&mut world).key, job.key);
}

#[test]
fn a_job_that_is_handed_back_goes_to_another_worker_at_once() {
    let mut world = only_testing();
    let test = world.add(spec(&[net(0), net(0)], 100));
    let [first, second] = [1, 2].map(Machine::new);
    second.play(&mut world);
    let job = first.games(&mut world).unwrap();
    assert_eq!(world.core.hand_back(&job.id, &holder(1).name, Some("no".into())), Ok(true));
    assert_eq!(first.games(&mut world), None);
    assert_eq!(second.play(&mut world).unwrap().id, job.id);
    assert_eq!(world.test(test).state(), TestState::Running);
}

#[test]
fn a_test_is_never_continued_with_another_program_or_another_version_of_pawl() {
    let mut world = only_testing();
    let program = TestPlayer { engine: "mine".into(), net: String::new(), ..net(0) };
    let of_programs = world.add(spec(&[program.clone(), program], 100));
    let mut machine = Machine::new(1);
    machine.play(&mut world).unwrap();
    machine.fingerprint = "second";
    assert_eq!(machine.games(&mut world), None);
    assert!(world.test(of_programs).reason().contains("another build of mine"));
    let repeated = world.act(of_programs, TestAction::Repeat).unwrap();
    assert_eq!(machine.play(&mut world).unwrap().test.unwrap().test, repeated.0);

    let of_nets = world.add(TestSpec { priority: 1, ..spec(&[net(0), net(0)], 100) });
    machine.play(&mut world).unwrap();
    world.config.engine_id = "engine-2".into();
    world.restart();
    assert_eq!(machine.games(&mut world).unwrap().test.unwrap().test, repeated.0);
    assert!(world.test(of_nets).reason().contains("another version of Pawl's engine"));
    world.wait(11);
    machine.games(&mut world);
    assert!(world.test(of_nets).reason().contains("Pawl's engine has changed"));
    assert!(world.act(of_nets, TestAction::Resume).is_err());
    assert_eq!(world.test(repeated).state(), TestState::Running);
}

#[test]
fn a_test_only_waits_while_the_run_is_of_a_game_with_another_engine() {
    let mut world = only_testing();
    let test = world.add(spec(&[net(0), net(0)], 100));
    let machine = Machine::new(1);
    machine.play(&mut world).unwrap();

    let chess_engine = std::mem::replace(&mut world.config.engine_id, "for Janggi".into());
    world.restart();
    world.core.run.game = GameKind::Janggi;
    world.wait(11);
    assert_eq!(machine.games(&mut world), None);
    world.wait(1);
    assert_eq!(world.test(test).reason(), "the current run is not of chess");
    assert_eq!(view::notices(&world.core, &machine.name()), Vec::<String>::new());

    world.core.run.game = GameKind::Chess;
    world.config.engine_id = chess_engine;
    world.commit();
    world.restart();
    assert!(machine.play(&mut world).is_some());
}
