//! The audits that a verdict waits for, and what a conviction does to it.

use pawl_proto::v1::{BatchRange, NetInfo, Progress, Stage, Verdict};

use super::world::{World, holder, learner, lie, play};
use crate::core::Core;

const LIAR: u64 = 9;

/// Only the audits for verdicts are drawn, and nothing is trained.
fn world() -> World {
    World::new(1, |config| {
        config.learners = vec![learner("texel", u64::MAX, 1)];
        config.policy.audit.share = 1e-9;
        config.policy.audit.newcomer_share = 0.0;
    })
}

fn submit(world: &mut World, elo: i32) {
    let id = format!("net {} rated {elo}", world.core.candidates.history.next_number());
    let net = NetInfo { id, kind: "texel".into(), ..NetInfo::default() };
    world.core.submit(net, "mine".into()).unwrap();
}

/// The worker plays one job, unless it is quarantined or gets none.
fn take_turn(world: &mut World, process: u64, honestly: bool) {
    let spec = world.core.lease_games(&holder(process), &world.request()).ok().flatten();
    if let Some(job) = spec.map(|spec| spec.job()) {
        world.submit(process, &job, if honestly { play(&job) } else { lie(&job) }).unwrap();
    }
}

/// The liar lies, and plays ten jobs for each of the others'. Says whether it got `done`.
fn play_until(world: &mut World, workers: &[u64], done: impl Fn(&Core) -> bool) -> bool {
    for _ in 0..400 {
        world.wait(1);
        for &process in workers {
            for _ in 0..if process == LIAR { 10 } else { 1 } {
                take_turn(world, process, process != LIAR);
                if done(&world.core) {
                    return true;
                }
            }
        }
    }
    false
}

fn has_verdict(core: &Core) -> bool {
    !core.candidates.history.generations().is_empty()
}

fn waits_for_audits(core: &Core) -> bool {
    core.activity().description.contains("waits for audits")
}

#[test]
fn a_lying_newcomer_cannot_win_the_gates_for_a_weak_net_even_across_a_restart() {
    for restarts in [false, true] {
        let mut world = world();
        take_turn(&mut world, 1, true);
        submit(&mut world, -800);
        assert!(play_until(&mut world, &[LIAR], waits_for_audits));
        if restarts {
            world.restart();
            (0..100).for_each(|_| take_turn(&mut world, LIAR, false));
        }
        assert!(play_until(&mut world, &[LIAR, 1, 2], has_verdict));
        assert_eq!(
            world.core.candidates.history.generations()[0].verdict(),
            Verdict::LostSelection
        );
        assert!(world.core.workers.admit(&holder(LIAR).name).is_err());
    }
}

#[test]
fn a_trusted_worker_that_begins_to_lie_is_caught_by_the_sample_of_a_promotion() {
    let mut world = world();
    take_turn(&mut world, 1, true);
    world
        .core
        .workers
        .update(&holder(LIAR).name, &mut world.core.journal, |its| its.audits_passed = 99);
    submit(&mut world, -800);
    assert!(play_until(&mut world, &[LIAR], waits_for_audits));
    assert_eq!(world.core.activity().stage(), Stage::Verification);
    assert!(play_until(&mut world, &[LIAR, 1, 2], has_verdict));
    assert_eq!(world.core.candidates.history.generations()[0].verdict(), Verdict::LostSelection);
}

#[test]
fn a_lone_machine_waits_for_no_audit_and_two_replay_only_the_sample() {
    let replayed = |workers: &[u64]| {
        let mut world = world();
        submit(&mut world, 200);
        assert!(play_until(&mut world, workers, has_verdict));
        assert_eq!(world.core.candidates.champion().generation, 1);
        world.core.workers.iter().map(|worker| worker.standing.audits_passed).sum::<u64>() / 2
    };
    assert_eq!(replayed(&[1]), 0);
    assert!((16..=18).contains(&replayed(&[1, 2])));
}

#[test]
fn a_dispute_between_the_only_two_holds_the_verdict_until_the_liar_leaves() {
    let mut world = world();
    take_turn(&mut world, 1, true);
    submit(&mut world, -800);
    assert!(play_until(&mut world, &[LIAR], waits_for_audits));
    assert!(!play_until(&mut world, &[1, LIAR], has_verdict));
    assert!(world.core.status().advice.unwrap().contains("start one more worker"));
    assert!(play_until(&mut world, &[1], has_verdict));
    assert_eq!(world.core.candidates.history.generations()[0].verdict(), Verdict::LostSelection);
}

#[test]
fn a_worker_that_takes_audits_and_never_hands_them_in_holds_up_no_verdict_for_long() {
    let mut world = world();
    submit(&mut world, 200);
    let mut held = Vec::new();
    for second in 1..400 {
        world.wait(1);
        take_turn(&mut world, 1, true);
        if waits_for_audits(&world.core) || second == 1 {
            held.extend(world.lease(2));
        }
        for job in &held {
            let progress = Progress { job: job.id.clone(), holder: Some(holder(2)), done: second };
            world.core.note_progress(&progress);
        }
    }
    assert_eq!(world.core.candidates.champion().generation, 1);
}

#[test]
fn a_conviction_puts_earlier_promotions_in_doubt_and_only_the_true_ones_stand() {
    let mut world = world();
    world.config.policy.buffer.stale_elo = 400.0;
    world.restart();
    take_turn(&mut world, LIAR, true);
    for (generation, elo) in [(1, 150), (2, -800), (3, -600)] {
        submit(&mut world, elo);
        while world.core.candidates.champion().generation < generation
            || world.core.tests.iter().next().is_some()
        {
            take_turn(&mut world, LIAR, generation != 2);
        }
    }
    let trained_on = |world: &World| world.core.candidates.schedule.worth_training(9);
    assert_ne!(trained_on(&world), BatchRange { first: 0, end: 9 });

    world.core.quarantine(&holder(LIAR).name).unwrap();
    world.commit();
    world.restart();
    let status = world.core.status();
    assert!(status.generations.iter().all(|g| g.in_doubt));
    let false_rating = status.generations[1].rating.unwrap().elo;
    let doubt = status.doubt.unwrap();
    assert!(doubt.contains("generations 1, 2 and 3") && doubt.contains("against generation 2"));

    let is_settled = |core: &Core| core.tests.iter().next().is_none();
    assert!(play_until(&mut world, &[1], is_settled));
    let status = world.core.status();
    assert_eq!(status.champion.unwrap().generation, 1);
    let in_doubt: Vec<_> = status.generations.iter().map(|g| g.in_doubt).collect();
    assert_eq!(in_doubt, [false, true, false]);
    assert!(status.generations[1].rating.unwrap().elo < false_rating.min(0.0) - 300.0);
    assert_eq!(trained_on(&world), BatchRange { first: 0, end: 9 });
}
