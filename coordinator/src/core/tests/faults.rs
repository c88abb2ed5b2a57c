//! Seeded schedules of crashes, lost workers, and late and repeated results.

use std::collections::BTreeSet;

use pawl_games::Rng;
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{GamesJob, Generation, MatchKind, TrainingJob};

use super::world::{World, play};
use crate::core::Job;

const SCHEDULES: u64 = 200;
const EVENTS: usize = 300;

fn verdicts(generations: &[Generation]) -> Vec<Generation> {
    generations.iter().map(|generation| Generation { rating: None, ..generation.clone() }).collect()
}

#[test]
fn no_schedule_of_faults_loses_or_doubles_acknowledged_work_or_stalls_the_run() {
    let mut decided_amid_faults = 0;
    for seed in 0..SCHEDULES {
        let mut rng = Rng::new(seed);
        let mut world = World::new(seed, |terms| {
            let policy = &mut terms.policy;
            (policy.gates.selection_pairs, policy.gates.min_pairs) = (6, 4);
            (policy.gates.max_pairs, policy.gates.elo1, policy.rating.pairs) = (20, 150.0, 4);
            (policy.jobs.match_share, policy.buffer.positions) = (0.6, 5000);
        });
        (world.gain, world.speed) = (150.0, 300_000);
        let (mut held, mut trainings) = (Vec::<GamesJob>::new(), Vec::<TrainingJob>::new());
        let (mut counted, mut games, mut history) = (BTreeSet::new(), 0, Vec::new());

        for _ in 0..EVENTS {
            let (process, index) = (rng.below(4) as u64, rng.below(held.len()));
            match rng.below(20) {
                0..=5 => held.extend(world.lease(process)),
                6..=12 if !held.is_empty() => {
                    // A worker that hears no answer keeps its result, and sends it again.
                    let job =
                        if rng.below(4) == 0 { held[index].clone() } else { held.remove(index) };
                    let is_verification =
                        match world.core.jobs.get(&job.id.as_ref().unwrap().number) {
                            Some(Job { task: Task::Pairs(pairs), .. }) => {
                                world.core.matches[&pairs.r#match].kind == MatchKind::Verification
                            }
                            _ => false,
                        };
                    if world.hand_in(&job) {
                        games += if !job.paired || is_verification { play(&job).games } else { 0 };
                        assert!(counted.insert(job.id.unwrap().number), "seed {seed}");
                    }
                }
                13 if !held.is_empty() => drop(held.remove(index)),
                14 => {
                    if let Some(job) = held.get(index) {
                        world.core.accept_games(&job.id, "unacknowledged", play(job));
                    }
                    world.restart();
                }
                15 | 16 => trainings.extend(world.lease_training(process)),
                17 => drop(trainings.last().map(|job| world.hand_in_candidate(job))),
                _ => world.wait(rng.below(40) as u64),
            }
            let status = world.core.status();
            assert_eq!(status.games, games, "seed {seed}");
            assert!(status.buffer.unwrap().positions <= 5000, "seed {seed}");
            assert!(verdicts(&status.generations).starts_with(&history), "seed {seed}");
            history = verdicts(&status.generations);
        }

        decided_amid_faults += history.len() as u64;
        let generations = world.decide(history.len() + 1);
        let champion = generations.iter().rfind(|generation| generation.promoted);
        assert_eq!(world.core.champion().generation, champion.map_or(0, |g| g.number));
    }
    assert!(decided_amid_faults > SCHEDULES, "the schedules are too short to reach the gates");
}
