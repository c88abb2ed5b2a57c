use std::collections::HashSet;
use std::sync::Arc;

use pawl_games::chess::Chess;
use pawl_games::{Book, Opening, Purpose};
use pawl_proto::ids::JobId;
use pawl_proto::v1::{BatchRange, GamesKind, Imports, NetInfo, Scorer, ScoringJob, Verdict};

use super::world::{World, holder};
use crate::core::{Assignment, BatchSummary};

fn part(file: &str, positions: u32) -> BatchSummary {
    BatchSummary {
        digest: "part".into(),
        file: Some((file.into(), 10)),
        games: 3,
        positions,
        ..BatchSummary::default()
    }
}

fn rescore(world: &mut World) -> bool {
    let counts = world.core.accept_unscored(
        part("unscored", 500),
        700,
        Scorer { net: "net".into(), nodes: 10 },
        1,
    );
    world.commit();
    counts
}

fn lease_scoring(world: &mut World, process: u64) -> Option<ScoringJob> {
    match world.core.lease_work(&holder(process), &world.request()).unwrap()? {
        Assignment::Scoring(job) => Some(job),
        Assignment::Games(_) | Assignment::Build(_) => None,
    }
}

#[test]
fn a_part_counts_once_and_its_scored_form_replaces_it() {
    let mut world = World::new(1, |_| ());
    assert!(world.core.accept_import(part("plain", 500)));
    world.commit();
    world.restart();
    assert!(!world.core.accept_import(part("plain", 500)));
    assert_eq!((rescore(&mut world), rescore(&mut world)), (true, false));
    world.config.engine_id = "engine-2".into();
    world.restart();
    assert_eq!(
        world.core.status().imports,
        Some(Imports { games: 3, positions: 500, unscored: 700 })
    );

    let job = lease_scoring(&mut world, 1).unwrap();
    let worker = holder(1).name;
    assert_eq!(world.core.accept_scored(&job.id, &worker, part("scored", 600)), Ok(true));
    assert_eq!(world.core.accept_scored(&job.id, &worker, part("scored", 600)), Ok(false));
    world.commit();
    world.restart();
    let status = world.core.status();
    assert_eq!(
        (status.positions, status.imports),
        (0, Some(Imports { games: 3, positions: 600, unscored: 0 }))
    );
    assert_eq!(world.core.buffer.replay.files(BatchRange { first: 0, end: 9 }), ["scored"]);
    assert!(!rescore(&mut world));
    assert_eq!(["plain", "unscored", "scored"].map(|file| world.names(file)), [false, false, true]);
    for nodes in [20, 30] {
        assert!(world.core.accept_unscored(
            part("again", 500),
            700,
            Scorer { net: "net".into(), nodes },
            1
        ));
    }
    assert_eq!(world.core.status().imports.unwrap().unscored, 700);
    world.core.drop_games(&worker).unwrap();
    assert!(world.core.accept_import(part("plain", 500)));
    assert_eq!(
        world.core.status().imports,
        Some(Imports { games: 3, positions: 500, unscored: 0 })
    );
    assert!(rescore(&mut world));
}

#[test]
fn a_part_that_no_worker_can_score_may_be_imported_again() {
    let mut world = World::new(1, |_| ());
    rescore(&mut world);
    while world.core.status().imports.unwrap().unscored > 0 {
        world.core.jobs.withdraw(|job| job.games().is_some(), &mut world.core.journal);
        lease_scoring(&mut world, 1);
        world.wait(100);
    }
    assert!(rescore(&mut world));
}

#[test]
fn imports_make_training_due_and_no_leap_makes_them_stale() {
    let mut world = World::new(1, |config| config.policy.buffer.stale_elo = 200.0);
    world.gain = 600.0;
    world.core.accept_import(part("imported", 1000));
    let first = world.lease_training(0).unwrap();
    world.hand_in_candidate(&first);
    assert!(world.decide(1)[0].promoted);
    let range = world.next_training().batches.unwrap();
    assert!(range.first > 1 && world.core.buffer.replay.files(range).contains(&"imported".into()));
}

#[test]
fn submitted_nets_wait_their_turn_and_training_goes_on_from_the_one_that_wins() {
    let mut world = World::new(1, |config| config.policy.plateau.patience = 2);
    world.gain = -300.0;
    let training = world.next_training();
    let net = |id: &str| NetInfo { id: id.into(), kind: "texel".into(), ..NetInfo::default() };
    let numbers = ["weak rated -300", "strong rated 300", "weak rated -300"]
        .map(|id| world.core.submit(net(id), id[..4].into()));
    assert_eq!(numbers, [Ok(2), Ok(3), Ok(2)]);
    world.hand_in_candidate(&training);
    world.restart();
    world.decide(2);
    assert_eq!(world.core.status().plateau, None);
    let verdicts: Vec<_> =
        world.decide(3).iter().map(|g| (g.submitted.clone(), g.verdict())).collect();
    let lost = Verdict::LostSelection;
    assert_eq!(
        verdicts,
        [(None, lost), (Some("weak".into()), lost), (Some("stro".into()), Verdict::Promoted)]
    );
    let next = world.next_training();
    assert_eq!((next.champion.as_str(), next.checkpoint), ("strong rated 300", None));
}

#[test]
fn no_two_verifications_play_one_line_of_the_book_and_no_other_games_play_any() {
    let lines = (0..60).map(|seed| Opening::random::<Chess>(Purpose::Verification, seed));
    let book = Arc::new(Book::of::<Chess>(lines));
    let mut world = World::new(1, |config| {
        config.book = book.clone();
        config.book_id = "book".into();
    });
    world.gain = 200.0;
    let mut played = HashSet::new();
    while played.len() < book.lines() || world.core.candidates.history.generations().len() < 2 {
        if let Some(training) = world.lease_training(0) {
            world.hand_in_candidate(&training);
            world.restart();
        }
        let job = world.lease(0).unwrap();
        let kind = world
            .core
            .jobs
            .get(JobId(job.id.clone().unwrap().number))
            .unwrap()
            .games()
            .unwrap()
            .kind
            .stored();
        for opening in job.openings.iter().map(|opening| Opening::try_from(opening).unwrap()) {
            if book.share(Purpose::Verification).contains(&opening) {
                assert!(kind == GamesKind::Verification && played.insert(format!("{opening:?}")));
            }
        }
        world.hand_in(&job);
        if kind == GamesKind::Verification && world.config.engine_id == "engine-1" {
            world.config.engine_id = "engine-2".into();
            world.restart();
            world.wait(11);
        }
        assert!(world.core.candidates.history.generations().len() < 9);
    }
}
