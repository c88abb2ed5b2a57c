use pawl_proto::v1::TrainingReport;

use super::world::{World, candidate, play};
use crate::core::BatchSummary;

#[test]
fn the_recent_gain_is_over_the_champion_of_an_hour_ago_and_has_a_margin_of_its_own() {
    let mut world = World::new(1, |_| ());
    let rate = |world: &mut World, number| {
        world.run_until(|core| core.candidates.history.rating(number).is_some());
        world.core.status()
    };
    world.gain = 150.0;
    assert_eq!(world.core.status().recent_gain, None);
    let early = rate(&mut world, 6).recent_gain.unwrap();
    assert_eq!((early.from, early.to), (0, 6));

    world.wait(4000);
    let idle = world.core.status().recent_gain.unwrap();
    assert_eq!((idle.from, idle.to, idle.elo, idle.margin), (6, 6, 0.0, 0.0));

    let status = rate(&mut world, 8);
    let gain = status.recent_gain.unwrap();
    let [from, to] =
        [gain.from, gain.to].map(|it| status.generations[it as usize - 1].rating.unwrap());
    assert!(gain.from >= 6 && gain.to == 8, "{gain:?}");
    assert!((gain.elo - (to.elo - from.elo)).abs() < 1e-6 && gain.margin < to.margin, "{gain:?}");
}

#[test]
fn cpu_time_is_counted_once_by_its_use_and_outlasts_a_restart() {
    let mut world = World::new(1, |_| ());
    let hand_in = |world: &mut World, job: &_, core_millis| {
        world.submit(0, job, BatchSummary { core_millis, ..play(job) }).unwrap()
    };
    let job = world.lease(0).unwrap();
    assert!(hand_in(&mut world, &job, 1_800_000));
    assert!(!hand_in(&mut world, &job, 1_800_000));
    let job = world.next_training();
    let report = TrainingReport { core_millis: 900_000, ..TrainingReport::default() };
    world.core.accept_training(&job.id, "machine-0", report, candidate(&job, 100.0)).unwrap();
    let job = world.next_pairs(0);
    hand_in(&mut world, &job, 900_000);
    world.restart();

    let time = world.core.status().cpu_time.unwrap();
    assert_eq!([time.self_play, time.training, time.gates], [1_800_000, 900_000, 900_000]);
    assert!(!time.partial);
    assert_eq!(world.decide(1)[0].core_hours, 1.0);
}
