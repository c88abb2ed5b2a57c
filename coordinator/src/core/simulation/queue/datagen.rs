use pawl_proto::v1::{DatagenSpec, Generated, TestChange, TestKind, TestSpec, TestState};

use super::{Machine, net, only_testing, spec};
use crate::core::BatchSummary;
use crate::core::simulation::world::play;

fn datagen(positions: u64) -> TestSpec {
    let datagen = Some(DatagenSpec { positions, ..DatagenSpec::default() });
    TestSpec { kind: TestKind::Datagen.into(), datagen, ..spec(&[net(0)], 100) }
}

#[test]
fn data_is_made_to_its_amount_through_a_restart_a_lost_job_and_a_dropped_worker() {
    let mut world = only_testing();
    let id = world.add(datagen(50_000));
    let [first, second] = [1, 2].map(Machine::new);
    let mut openings = first.games(&mut world).unwrap().openings;
    for _ in 0..5 {
        let job = second.play(&mut world).unwrap();
        assert!(!job.paired);
        openings.extend(job.openings);
    }
    world.restart();
    assert!(world.test(id).generated.unwrap().positions >= 500);
    world
        .change(TestChange { id: id.0, drop_worker: Some(second.name()), ..Default::default() })
        .unwrap();
    assert_eq!(world.test(id).generated, Some(Generated::default()));
    world.wait(1);
    while let Some(job) = first.play(&mut world) {
        openings.extend(job.openings);
    }
    let test = world.test(id);
    assert_eq!(test.state(), TestState::Finished);
    assert!((50_000..50_200).contains(&test.generated.unwrap().positions), "{test:?}");
    let distinct: std::collections::BTreeSet<_> = openings.iter().map(|it| &it.moves).collect();
    assert!(distinct.len() + 1 >= openings.len() && world.core.status().games == 0);
}

#[test]
fn a_player_whose_games_give_nothing_ends_the_test() {
    let mut world = only_testing();
    let id = world.add(datagen(1000));
    let machine = Machine::new(1);
    while let Some(job) = machine.games(&mut world) {
        let played = BatchSummary { generated: Generated::default(), ..play(&job) };
        world.submit(1, &job, played).unwrap();
    }
    assert!(world.test(id).reason().contains("no position with a score"));
}
