use pawl_proto::v1::{Stage, Verdict};

use super::world::{World, holder};
use crate::core::{Core, Refusal};

fn stage(core: &Core) -> Stage {
    core.status().activity.unwrap().stage()
}

#[test]
fn a_pause_outlasts_a_restart_takes_the_jobs_in_hand_and_stops_the_clock() {
    let mut world = World::new(1, |_| ());
    let job = world.lease(1).unwrap();
    world.core.set_paused(true);
    world.commit();
    world.restart();
    world.wait(1000);
    assert!(world.hand_in(&job));
    assert_eq!((world.lease(1), world.lease_training(1)), (None, None));
    world.core.set_paused(false);
    assert!(world.decide(1)[0].seconds < 1000);
}

#[test]
fn a_rollback_withdraws_the_candidate_and_training_goes_on_from_the_old_champion() {
    let mut world = World::new(1, |_| ());
    world.gain = 200.0;
    world.decide(3);
    world.run_until(|core| stage(core) == Stage::Selection);
    assert_eq!(world.core.earlier_champion(4), Err(Refusal::NeverChampion(4)));
    world.core.roll_back(world.core.earlier_champion(1).unwrap());
    world.commit();
    world.restart();
    let training = world.next_training();
    assert_eq!((training.champion.as_str(), &training.checkpoint), ("net 1 rated 200", &None));
    world.hand_in_candidate(&training);
    world.run_until(|core| {
        core.candidates.history.generations().len() == 5
            && core.tests.iter().all(|m| m.kind.is_gate())
    });

    let generations = world.core.candidates.history.generations();
    assert_eq!((generations[3].verdict(), generations[4].parent), (Verdict::Withdrawn, 1));
    let opponents: Vec<_> = generations[4].rating_matches.iter().map(|m| m.opponent).collect();
    assert_eq!(opponents, [1, 0]);
}

#[test]
fn shortening_a_gate_that_is_past_its_new_length_ends_it_there() {
    let mut world = World::new(1, |_| ());
    world.run_until(|core| {
        stage(core) == Stage::Selection && core.status().activity.unwrap().done > 20
    });
    world.config.policy.gates.selection_pairs = 10;
    world.core.revise(world.config.clone(), &[], &world.disk).unwrap();
    let selection = world.decide(1).remove(0).selection.unwrap();
    assert!(selection.pentanomial.iter().sum::<u32>() <= 10);
}

#[test]
fn a_quarantine_holds_in_the_next_run_until_a_pardon() {
    let mut old = World::new(1, |_| ());
    let mut new = World::new(2, |_| ());
    old.lease(1);
    old.core.quarantine(&holder(1).name).unwrap();
    let job = new.lease(1).unwrap();
    new.hand_in(&job);
    new.core.inherit_quarantines(&old.core);
    assert_eq!(new.core.buffer.replay.size().positions, 0);
    assert!(new.core.lease_games(&holder(1), &new.request()).is_err());
    new.core.pardon(&holder(1).name).unwrap();
    assert!(new.lease(1).is_some());
}

#[test]
fn correcting_a_slip_in_the_nodes_calls_off_the_games_that_it_began() {
    let mut world = World::new(1, |config| config.policy.gates.nodes = 2_000_000);
    let training = world.next_training();
    world.hand_in_candidate(&training);
    let pairs = world.next_pairs(1);
    world.config.policy.selfplay.nodes = 2_000_000;
    world.restart();
    let self_play = world.lease(2).unwrap();
    world.config.policy.selfplay.nodes = 200;
    world.config.policy.gates.nodes = 200;
    world.core.revise(world.config.clone(), &[], &world.disk).unwrap();
    assert!(!world.hand_in(&pairs) && !world.hand_in(&self_play));
    assert_eq!(world.next_pairs(1).conditions.unwrap().soft_nodes, 200);
    world.decide(1);
}
