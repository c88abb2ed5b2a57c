use pawl_proto::v1::{Epoch, Stage, TrainingReport};

use super::world::{World, candidate};

/// The advice after two candidates that gain `gain`, from `positions`, with a holdout loss of `loss`.
fn advice_after(gain: f64, positions: u64, loss: f64) -> String {
    let mut world = World::new(1, |config| {
        config.policy.gates.elo1 = 1.0;
        config.policy.gates.max_pairs = 30;
    });
    for decided in 1..=2 {
        assert_eq!(world.core.status().advice, None);
        let job = world.next_training();
        let epochs = vec![Epoch { train_loss: 1.0, holdout_loss: Some(loss), ..Epoch::default() }];
        let report = TrainingReport {
            train_positions: positions,
            holdout_positions: 1,
            epochs,
            ..Default::default()
        };
        world.core.accept_training(&job.id, "machine-0", report, candidate(&job, gain)).unwrap();
        world.decide(decided);
    }
    world.core.status().advice.unwrap()
}

#[test]
fn each_cause_of_failing_candidates_gets_its_own_advice() {
    assert!(advice_after(-200.0, 1000, 1.5).contains("overfits"));
    assert!(advice_after(100.0, 1000, 1.0).contains("that verification can see"));
    assert!(advice_after(-200.0, 10_000_000, 1.0).contains("too little fresh data"));
    assert!(advice_after(-200.0, 1000, 1.0).contains("selfplay.nodes"));
}

#[test]
fn a_missing_worker_or_trainer_is_named_until_it_comes() {
    let mut world = World::new(1, |_| ());
    world.wait(60);
    assert!(world.core.status().advice.unwrap().contains("No worker"));
    assert_eq!(world.core.status().stall.as_deref(), Some("no_worker"));
    let job = world.lease(1).unwrap();
    world.hand_in(&job);
    assert!(world.core.status().advice.unwrap().contains("no trainer"));
    assert_eq!(world.core.status().stall.as_deref(), Some("no_trainer"));
    world.lease_training(1);
    assert_eq!((world.core.status().advice, world.core.status().stall), (None, None));
}

#[test]
fn a_generations_llr_path_ends_past_the_bound_that_decided_it() {
    let mut world = World::new(1, |_| ());
    world.gain = 60.0;
    world.run_until(|core| {
        core.activity().stage() == Stage::Verification && core.activity().done > 0
    });
    let live = world.core.activity().evidence.unwrap();
    let pairs = world.core.activity().done;
    assert!(world.decide(1)[0].promoted);
    world.config.policy.gates.elo1 = 500.0;
    world.restart();
    let path = crate::view::generation_detail(&world.core, 1).unwrap().0.llr_path;
    let (last, earlier) = path.split_last().unwrap();
    assert!(*last >= live.upper && earlier[19..].iter().all(|llr| *llr < live.upper));
    assert_eq!(path[pairs as usize - 1], live.llr);
}
