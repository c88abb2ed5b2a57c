use pawl_proto::v1::{
    EngineCopy, Exhibition, GamesJob, GamesKind, LeaseGamesRequest, Lineup, Progress, SprtTerms,
    StartMatchRequest, StoredBatch, TestPlayer,
};

use super::queue::{able, net, spec};
use super::world::{World, holder, learner, play};
use crate::core::{BatchSummary, Records, Refusal, Table};
use crate::policy::Others;
use crate::view::match_state;

/// A run whose champion is an NNUE, and that trains the engine `mine`.
fn training_mine(others: Others) -> World {
    let mut world = World::new(1, |config| config.learners = vec![learner("nnue", 1000, 1000)]);
    world.gain = 200.0;
    world.config.generations = Some(1);
    world.restart();
    world.run_until(|core| core.is_finished());
    world.config.policy.outside.engine = "mine".into();
    world.config.policy.outside.others = others;
    world.config.generations = None;
    world.config.policy.audit.share = 1.0;
    world.restart();
    world
}

fn lease_with(world: &mut World, process: u64, name: &str, fingerprint: &str) -> Option<GamesJob> {
    let build = EngineCopy {
        name: name.into(),
        identity: "Mine 1".into(),
        fingerprint: fingerprint.into(),
        takes_nets: true,
    };
    let request = LeaseGamesRequest { engines: vec![build], ..world.request() };
    let spec = world.core.lease_games(&holder(process), &request).unwrap();
    world.commit();
    spec.map(|spec| spec.job())
}

fn is_by_mine(job: &GamesJob) -> bool {
    job.lineup.as_ref().is_some_and(|setup| setup.engines() == [Some("mine"); 2])
}

#[test]
fn only_the_runs_build_plays_the_engines_games_and_the_others_are_told_why() {
    let mut world = training_mine(Others::Play);
    let job = lease_with(&mut world, 1, "mine", "first").unwrap();
    assert!(is_by_mine(&job) && !job.paired);
    world.hand_in(&job);
    assert!(!world.core.jobs.iter().any(|job| job.is_audit()));
    let training = world.next_training();
    world.hand_in_candidate(&training);

    for job in [world.lease(2), lease_with(&mut world, 3, "mine", "second")] {
        assert!(job.is_some_and(|job| job.lineup.is_none() && !job.paired));
    }
    assert!(
        lease_with(&mut world, 1, "mine", "first")
            .is_some_and(|job| is_by_mine(&job) && job.paired)
    );
    let notices = [1, 2, 3].map(|process| world.core.notices(&holder(process).name).concat());
    assert!(notices[0].is_empty() && notices[1].contains("--engine mine=PATH"), "{notices:?}");
    assert!(notices[2].contains("(second), and the run's is Mine 1 (first)"), "{notices:?}");
}

#[test]
fn workers_without_the_engine_can_be_made_to_wait() {
    let mut world = training_mine(Others::Wait);
    world.wait(11);
    world.lease_training(0);
    assert_eq!(world.lease(2), None);
    assert!(
        world.core.status().advice.unwrap().contains("no connected worker has the engine mine")
    );
}

#[test]
fn a_rebuilt_engine_takes_over_once_the_old_build_is_gone_and_the_gate_starts_afresh() {
    let mut world = training_mine(Others::Play);
    let training = world.next_training();
    world.hand_in_candidate(&training);
    world.wait(11);
    let old = lease_with(&mut world, 1, "mine", "first").unwrap();
    let new = lease_with(&mut world, 1, "mine", "second").unwrap();
    assert!(is_by_mine(&new) && new.paired && new.openings == old.openings);
    assert_eq!(world.submit(1, &old, play(&old)), Ok(false));
}

#[test]
fn a_worker_that_is_busy_across_a_restart_keeps_its_build_the_runs() {
    let mut world = training_mine(Others::Play);
    let job = lease_with(&mut world, 1, "mine", "first").unwrap();
    world.restart();
    world.wait(11);
    world.core.note_progress(&Progress { job: job.id.clone(), holder: Some(holder(1)), done: 1 });
    assert!(!is_by_mine(&lease_with(&mut world, 2, "mine", "second").unwrap()));
    assert!(world.hand_in(&job));
}

#[test]
fn a_worker_that_is_busy_across_a_restart_is_not_said_to_lack_its_engine() {
    let mut world = training_mine(Others::Play);
    let job = lease_with(&mut world, 1, "mine", "first").unwrap();
    world.restart();
    world.wait(11);
    world.lease_training(0);
    let progress = Progress { job: job.id, holder: Some(holder(1)), done: 1 };
    assert!(world.core.note_progress(&progress));
    assert_eq!(world.core.notices(&holder(1).name), Vec::<String>::new());
    assert_ne!(world.core.status().stall.as_deref(), Some("engine"));
}

#[test]
fn a_worker_is_told_once_of_an_engine_that_both_the_run_and_a_test_need() {
    let mut world = training_mine(Others::Wait);
    let program = TestPlayer { engine: "mine".into(), ..net(0) };
    world.core.add_test(spec(&[program, net(0)], 1)).unwrap();
    let request = able(world.request(), Vec::new());
    world.core.lease_work(&holder(1), &request).unwrap();
    let notices = world.core.notices(&holder(1).name);
    assert_eq!(notices, ["it has no engine mine; name it with --engine mine=PATH"]);
}

#[test]
fn a_run_does_not_wait_for_an_anchor_that_no_one_worker_can_play() {
    let mut world = training_mine(Others::Wait);
    world.config.policy.outside.anchor = "rival".into();
    world.config.generations = Some(1);
    world.restart();
    assert_eq!(
        (lease_with(&mut world, 1, "mine", "only"), lease_with(&mut world, 2, "rival", "only")),
        (None, None)
    );
    assert!(world.core.is_finished());
}

#[test]
fn each_champion_is_rated_against_the_anchor_once() {
    let mut world = World::new(1, |config| {
        config.policy.outside.anchor = "rival".into();
        config.policy.outside.anchor_elo = 2000.0;
    });
    assert!(world.lease(2).is_some_and(|job| job.lineup.is_none()));
    while world.core.status().measurements.is_empty() {
        let job = lease_with(&mut world, 1, "rival", "only").unwrap();
        // One and a half points in each pair are 191 Elo.
        let played = BatchSummary {
            pair_half_points: vec![3; job.openings.len()],
            ..play(&GamesJob { second: job.first.clone(), ..job.clone() })
        };
        assert_eq!(job.players()[1] == "uci:rival", job.paired);
        world.submit(1, &job, played).unwrap();
    }
    world.restart();
    let [measurement] = &world.core.status().measurements[..] else { panic!("there is one") };
    assert!(
        (measurement.rating - 2191.0).abs() < 1.0 && measurement.caveat.is_none(),
        "{measurement:?}"
    );
    assert!(world.core.tests.iter().next().is_none());
}

#[test]
fn an_anchor_on_a_clock_keeps_to_the_matches_share_of_the_time() {
    let mut world = World::new(1, |config| {
        config.policy.outside.anchor = "rival".into();
        config.policy.outside.anchor_clock = "60".into();
    });
    let mut seconds = [0, 0];
    while world.core.status().measurements.is_empty() {
        let job = lease_with(&mut world, 1, "rival", "only").unwrap();
        let time = if job.paired { 200 } else { 3 };
        seconds[usize::from(job.paired)] += time;
        world.wait(time);
        world
            .submit(1, &job, play(&GamesJob { second: job.first.clone(), ..job.clone() }))
            .unwrap();
    }
    assert!(seconds[0] > 2 * seconds[1], "{seconds:?}");
}

#[test]
fn a_requested_match_needs_its_engine_outlasts_a_restart_and_teaches_nothing() {
    let mut world = World::new(1, |config| config.learners.clear());
    let request = |lineup| StartMatchRequest {
        first: "a rated 100".into(),
        second: "b rated 0".into(),
        lineup,
        nodes: 1000,
        exhibition: Some(Exhibition { pairs: 20, ..Exhibition::default() }),
        ..StartMatchRequest::default()
    };
    let lacking = Lineup { second_engine: "rival".into(), ..Lineup::default() };
    assert!(matches!(
        world.core.start_match(request(Some(lacking)), [1; 2]),
        Err(Refusal::LacksEngines(_))
    ));
    let number = world.core.start_match(request(None), [1; 2]).unwrap();
    world.step();
    world.restart();
    world.run_until(|core| match_state(core, number).unwrap().ended);
    world.restart();
    assert_eq!(match_state(&world.core, number).unwrap().pentanomial.iter().sum::<u32>(), 20);
    let batches: Vec<StoredBatch> = world.disk.last(Table::Batch, usize::MAX).unwrap();
    let its_own = batches.iter().filter(|batch| batch.kind() == GamesKind::Exhibition);
    assert_eq!(its_own.map(|batch| batch.games).sum::<u32>(), 40);
    assert_eq!(world.core.status().games, 0);
    assert_eq!(world.core.status().events.len(), 1);
    world.core.close_match(number).unwrap();
    assert_eq!(match_state(&world.core, number), Err(Refusal::UnknownMatch(number)));

    let abandoned = world.core.start_match(request(None), [1; 2]).unwrap();
    world.wait(601);
    assert_eq!(world.lease(0), None);
    assert!(match_state(&world.core, abandoned).is_err());
}

#[test]
fn a_requested_match_whose_sprt_has_no_finite_bounds_is_refused() {
    let mut world = World::new(1, |_| ());
    let sprt = Some(SprtTerms { elo0: 0.0, elo1: 5.0, alpha: 0.0, beta: 0.05 });
    let request = StartMatchRequest {
        nodes: 1000,
        exhibition: Some(Exhibition { pairs: 20, sprt, ..Exhibition::default() }),
        ..StartMatchRequest::default()
    };
    assert!(matches!(world.core.start_match(request, [1; 2]), Err(Refusal::InvalidSprt(_))));
    assert!(world.core.status().tests.is_empty());
}

#[test]
fn a_build_that_cannot_load_the_net_is_not_given_its_games_and_is_told_what_to_set() {
    let mut world = training_mine(Others::Wait);
    let build = EngineCopy { name: "mine".into(), takes_nets: false, ..EngineCopy::default() };
    let request = LeaseGamesRequest { engines: vec![build], ..world.request() };
    assert!(world.core.lease_games(&holder(1), &request).unwrap().is_none());
    let notices = world.core.notices(&holder(1).name).concat();
    assert!(notices.contains("engines.mine.net_option"), "{notices}");
}
