use pawl_proto::ids::QueueId;
use pawl_proto::v1::{
    Exhibition, GamesJob, GamesKind, NetInfo, StoredMatch, TestAction, TestChange, TestKind,
    TestPlayer, TestSpec, TestSprt, TestState,
};
use pawl_rating::spsa::read_parameters;
use prost::Message;

use super::super::world::{Disk, lie, play};
use super::{Machine, SPRT, net, only_testing, spec};
use crate::core::{BatchSummary, Key, Table};
use crate::view::match_state;

fn sprt(elo: i32) -> TestSpec {
    TestSpec { sprt: Some(SPRT), seed: Some(1), ..spec(&[net(elo), net(0)], 1_000_000) }
}

#[test]
fn an_sprts_result_does_not_depend_on_the_order_of_results_on_restarts_or_on_the_run() {
    let mut calm = only_testing();
    let test = calm.add(sprt(40));
    Machine::new(1).play_all(&mut calm);

    let mut world = only_testing();
    world.add(sprt(40));
    let machine = Machine::new(1);
    for round in 0.. {
        let jobs: Vec<_> = (0..4).filter_map(|_| machine.games(&mut world)).collect();
        for job in jobs[usize::from(round == 2)..].iter().rev() {
            world.submit(1, job, play(job)).unwrap();
            world.restart();
        }
        if round == 2 {
            world.switch_to(Disk::default());
            world.commit();
        }
        if !world.test(test).is_open() {
            break;
        }
    }
    assert_eq!(world.core.run.id, "other");
    assert_eq!(world.test(test).verdict(), "passed");
    assert_eq!(world.test(test).pentanomial, calm.test(test).pentanomial);
}

#[test]
fn the_long_test_begins_only_when_the_short_one_passes() {
    let mut world = only_testing();
    let then_sprt = Some(TestSprt { elo1: 80.0, ..SPRT });
    let twice = |elo| TestSpec { then_time_control: "60+0.6".into(), then_sprt, ..sprt(elo) };
    let [gain, loss] = [100, -100].map(|elo| world.add(twice(elo)));
    Machine::new(1).play_all(&mut world);
    assert_eq!((world.test(loss).verdict(), world.test(loss).next), ("failed", None));
    let long = world.test(QueueId(world.test(gain).next.unwrap()));
    assert_eq!((long.verdict(), long.follows, long.next), ("passed", Some(gain.0), None));
    let spec = long.spec.unwrap();
    assert_eq!((&*spec.players[1].time_control, spec.sprt), ("60+0.6", then_sprt));
    assert_ne!(spec.seed, Some(1));
}

#[test]
fn a_workers_odd_results_are_flagged_and_dropping_them_takes_back_the_verdict() {
    let mut world = only_testing();
    let bounds = TestSprt { elo1: 5.0, ..SPRT };
    let test = world.add(TestSpec { sprt: Some(bounds), ..sprt(-20) });
    let [honest, liar, late] = [1, 2, 3].map(Machine::new);
    while world.test(test).is_open() {
        honest.play(&mut world);
        if let Some(job) = late.games(&mut world) {
            world.wait(1);
            world.submit(3, &job, BatchSummary { time_losses: 1, ..play(&job) }).unwrap();
        }
        if let Some(job) = liar.games(&mut world) {
            world.wait(1);
            world.submit(2, &job, lie(&job)).unwrap();
        }
    }
    let shown = world.test(test);
    assert_eq!(shown.verdict(), "passed");
    assert_eq!(shown.flagged, [liar.name(), late.name()]);

    world.restart();
    let drop_worker = Some(liar.name());
    world.change(TestChange { id: test.0, drop_worker, ..TestChange::default() }).unwrap();
    let left = world.test(test);
    assert_eq!(left.workers[1].pentanomial, [0; 5]);
    assert_eq!(
        left.pentanomial[4],
        left.workers[0].pentanomial[4] + left.workers[2].pentanomial[4]
    );
    assert_eq!(liar.games(&mut world), None);
    honest.play_all(&mut world);
    assert_eq!(world.test(test).verdict(), "failed");
    assert!(world.test(test).history.is_sorted_by_key(|point| point.pairs));
}

#[test]
fn a_tune_approaches_the_optimum_across_restarts() {
    let mut world = only_testing();
    let program = TestPlayer { engine: "mine".into(), net: String::new(), ..net(0) };
    let params = read_parameters("Care, int, 20, 0, 100, 10, 0.01").unwrap();
    let test = world.add(TestSpec {
        kind: TestKind::Tune.into(),
        params: params.into_iter().map(Into::into).collect(),
        ..spec(&[program], 2000)
    });
    let machine = Machine::new(1);
    while let Some(job) = machine.games(&mut world) {
        let [first, second] = [0, 1].map(|player| {
            let care: f64 =
                job.test.as_ref().unwrap().players[player].options["Care"].parse().unwrap();
            format!("rated {}", -(care - 70.0).powi(2) / 10.0)
        });
        world.wait(1);
        world.submit(1, &job, play(&GamesJob { first, second, ..job.clone() })).unwrap();
        if job.id.unwrap().number.is_multiple_of(50) {
            world.restart();
        }
    }
    let shown = world.test(test);
    let care = shown.spec.unwrap().params[0].value;
    assert!((care - 70.0).abs() < 12.0 && shown.pairs == 2000, "{care}");
    assert!((20..=200).contains(&shown.history.len()));
}

#[test]
fn a_gauntlet_and_a_round_robin_rate_their_players_on_the_anchors_scale() {
    for (kind, pairings) in [(TestKind::Gauntlet, 3), (TestKind::RoundRobin, 6)] {
        let mut world = only_testing();
        let anchor = |elo| TestPlayer { rating: Some(f64::from(3000 + elo)), ..net(elo) };
        let players = [net(50), anchor(0), anchor(200), net(-100)];
        let test = world.add(TestSpec { kind: kind.into(), ..spec(&players, 600) });
        Machine::new(1).play_all(&mut world);
        let shown = world.test(test);
        assert_eq!(shown.pairs, 600 * pairings);
        for (rated, truth) in shown.ratings.iter().zip([3200.0, 3050.0, 3000.0, 2900.0]) {
            assert!((rated.rating - truth).abs() <= 1.5 * rated.margin, "{:?}", shown.ratings);
        }
        assert_eq!(shown.ratings.len(), 4);
    }
}

#[test]
fn a_removed_test_leaves_no_record_and_its_id_is_not_used_again() {
    let mut world = only_testing();
    let test = world.add(spec(&[net(7), net(0)], 3));
    assert!(world.act(test, TestAction::Remove).is_err());
    Machine::new(1).play_all(&mut world);
    assert!(world.names("net rated 7"));
    world.act(test, TestAction::Remove).unwrap();
    assert!(!world.names("net rated 7"));
    assert!(world.disk.0.keys().all(|key| key.table <= Table::Queue));
    world.restart();
    assert!(world.add(spec(&[net(0), net(0)], 1)) > test);
}

#[test]
fn a_match_that_the_last_release_left_open_goes_on_in_the_queue() {
    let mut world = only_testing();
    let net = |id: &str| Some(NetInfo { id: id.into(), ..NetInfo::default() });
    let released = StoredMatch {
        number: 9,
        kind: GamesKind::Exhibition.into(),
        first: net("a rated 0"),
        second: net("b rated 0"),
        conditions: Some(world.config.policy.games.conditions(300)),
        issued: 3,
        results: vec![4, 255, 4],
        players: vec![1, 0, 1],
        exhibition: Some(Exhibition { title: "a against b".into(), pairs: 4, sprt: None }),
        ..StoredMatch::default()
    };
    world.disk.0.insert(Key::numbered(Table::Match, 9), released.encode_to_vec());
    world.restart();
    world.restart();
    assert_eq!(match_state(&world.core, QueueId(9)).unwrap().pentanomial, [0, 0, 0, 0, 1]);
    for _ in 0..2 {
        let job = world.lease(1).unwrap();
        assert_eq!(job.conditions, released.conditions);
        world.submit(1, &job, BatchSummary { pair_half_points: vec![0], ..play(&job) }).unwrap();
    }
    assert_eq!(match_state(&world.core, QueueId(9)).unwrap().pentanomial, [2, 0, 0, 0, 2]);
    assert_eq!(world.test(QueueId(9)).state(), TestState::Finished);
    assert_eq!(world.core.status().tests.len(), 1);
}
