//! Workers and trainers of several versions in one run.

use pawl_proto::v1::{GamesJob, LeaseGamesRequest, LeaseTrainingRequest, NetInfo, Stage};

use super::world::{World, holder, play, trainer};

const OLD: &str = "engine-0";
/// The coordinator's.
const NEW: &str = "engine-1";

impl World {
    fn lease_with(&mut self, process: u64, engine: &str) -> Option<GamesJob> {
        let request =
            LeaseGamesRequest { engine_id: format!("{engine}+other-game"), ..self.request() };
        let spec = self.core.lease_games(&holder(process), &request).unwrap();
        self.commit();
        spec.inspect(|spec| assert_eq!(spec.engine_id(), engine)).map(|spec| spec.job())
    }

    /// Each worker plays a job in a second, and each engine plays other games. It says whose were pairs.
    fn round(&mut self, engines: &[&str]) -> Vec<bool> {
        self.wait(1);
        let mut were_pairs = Vec::new();
        for (process, engine) in (0..).zip(engines) {
            let job = self.lease_with(process, engine).unwrap();
            let mut played = play(&job);
            if *engine == OLD {
                played.digest.push_str(OLD);
                played.pair_digests.fill(1);
            }
            self.submit(process, &job, played).unwrap();
            were_pairs.push(job.paired);
        }
        were_pairs
    }

    fn gate_engine(&self) -> &str {
        self.core.tests.gate_of(1).map_or("", |gate| &gate.engine_id)
    }
}

/// Its candidate has a long selection before it.
fn in_a_gate() -> World {
    let mut world = World::new(1, |config| {
        config.policy.audit.share = 0.5;
        config.policy.gates.selection_pairs = 1000;
    });
    world.gain = 300.0;
    let training = world.next_training();
    world.hand_in_candidate(&training);
    world.restart();
    world
}

#[test]
fn a_rolling_upgrade_convicts_nobody_and_the_gate_moves_to_the_new_engine_once() {
    let mut world = in_a_gate();
    world.speed = 1;
    let mut engines = [OLD; 4];
    for upgraded in 0..engines.len() {
        for _ in 0..35 {
            world.round(&engines);
        }
        assert_eq!(world.gate_engine(), if upgraded < 3 { OLD } else { NEW });
        engines[upgraded] = NEW;
    }
    while world.core.candidates.history.generations().is_empty() {
        world.round(&engines);
    }
    let status = world.core.status();
    assert!(status.generations[0].promoted);
    let events: Vec<_> = status.events.iter().map(|event| &event.text).collect();
    assert!(events.len() == 1 && events[0].contains("starts again"), "{events:?}");
    assert!(status.workers.iter().all(|it| it.engine_id == NEW && it.audits.unwrap().passed > 0));
}

#[test]
fn a_lone_worker_with_another_engine_plays_self_play_and_no_gate() {
    let mut world = in_a_gate();
    world.lease_with(1, NEW);
    let rounds: Vec<_> = (0..40).map(|_| world.round(&[OLD, NEW])).collect();
    assert!(rounds.iter().all(|were_pairs| !were_pairs[0]));
    assert!(rounds.iter().any(|were_pairs| were_pairs[1]));
    assert!(world.buffered_workers().contains(&holder(0).name));
}

#[test]
fn upgrading_the_coordinator_keeps_the_pairs_and_the_jobs_of_its_workers() {
    let mut world = in_a_gate();
    for _ in 0..10 {
        world.round(&[NEW, NEW]);
    }
    let pairs = world.core.activity().done;
    let in_hand = world.lease_with(0, NEW).unwrap();
    world.config.engine_id = "engine-2".into();
    world.restart();
    assert_eq!(world.submit(0, &in_hand, play(&in_hand)), Ok(true));
    for _ in 0..20 {
        world.round(&[NEW, NEW]);
    }
    assert!(pairs > 0 && world.core.activity().done > pairs && world.gate_engine() == NEW);
}

#[test]
fn a_worker_gets_no_net_that_it_cannot_read_and_is_told_so() {
    let mut world = World::new(1, |_| ());
    let net = NetInfo {
        id: "net rated 500".into(),
        kind: "nnue".into(),
        format: 2,
        ..NetInfo::default()
    };
    world.core.submit(net, "shaped".into()).unwrap();
    let released = LeaseGamesRequest { net_format: 0, ..world.request() };
    for _ in 0..10 {
        assert!(!world.core.lease_games(&holder(1), &released).unwrap().unwrap().job().paired);
    }
    assert!(world.core.notices(&holder(1).name)[0].contains("cannot read the run's newest nets"));
    assert!(world.decide(1)[0].promoted);
    assert!(world.core.lease_games(&holder(1), &released).unwrap().is_none());
}

#[test]
fn a_trainer_gets_no_recipe_with_a_setting_that_it_would_ignore() {
    let mut world = World::new(1, |config| config.learners[0].needs = vec!["texel.new".into()]);
    world.run_until(|core| core.activity().stage() == Stage::AwaitingTrainer);
    world.wait(20);
    world.step();
    assert!(world.core.status().advice.unwrap().contains("does not know the setting texel.new"));
    let newer = LeaseTrainingRequest { settings: vec!["texel.new".into()], ..trainer() };
    assert!(world.core.lease_training(&holder(1), newer).is_some());
}

#[test]
fn a_job_that_is_handed_back_goes_to_another_at_once_and_not_to_the_one_that_failed() {
    let mut world = World::new(1, |_| ());
    let job = world.lease(1).unwrap();
    world.wait(1);
    assert_eq!(world.core.hand_back(&job.id, &holder(1).name, Some("no memory".into())), Ok(true));
    assert!(world.core.notices(&holder(1).name)[0].contains("no memory"));
    assert_ne!(world.lease(1).unwrap().id, job.id);
    assert_eq!(world.lease(2).unwrap().id, job.id);

    let training = world.next_training();
    assert_eq!(
        world.core.hand_back(&training.id, &holder(0).name, Some("no GPU".into())),
        Ok(true)
    );
    assert_eq!(world.lease_training(0), None);
    assert_eq!(world.lease_training(1).unwrap().id, training.id);
}
