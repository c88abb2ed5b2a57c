//! The tests of the queue: how each stands, and what it waits for.

use std::collections::BTreeSet;

use pawl_numbers::counted;
use pawl_proto::v1::{self, TestKind, TestPlayer, TestSpec, TestState};
use pawl_rating::Decision;

use super::phrases::lack_of;
use super::test_results::{flags, ratings, workers};
use crate::core::{Core, QueuedTest, State, Unfit, Wait, Worker};

/// The open tests, and as many of those that `ended` last. The oldest comes first.
pub(crate) fn tests(core: &Core, ended: usize) -> Vec<v1::Test> {
    let mut listed: Vec<_> = core.queue.iter().collect();
    listed.sort_by_key(|test| (test.is_open(), test.ended));
    let count = core.queue.open().count().saturating_add(ended);
    listed.drain(..listed.len().saturating_sub(count));
    listed.sort_by_key(|test| test.id);
    listed.into_iter().map(|test| summary(core, test)).collect()
}

/// A test with its workers and its history.
pub(crate) fn test_detail(core: &Core, test: &QueuedTest) -> v1::Test {
    let history = test.history.points.clone();
    v1::Test { workers: workers(core, test), history, ..summary(core, test) }
}

fn summary(core: &Core, test: &QueuedTest) -> v1::Test {
    let result = test.result();
    let rule = test.spec.rule();
    let estimate = (has_one_elo(&test.spec) && result.pairs() > 0).then(|| result.estimate());
    let wait = describe_wait(core, test);
    let is_running = test.state == State::Open && wait.is_none();
    let state = match &test.state {
        State::Open if !test.has_begun() => TestState::Queued,
        other => other.into(),
    };
    let flagged = test.workers.keys().zip(flags(core, test)).filter(|(_, flag)| flag.is_some());
    v1::Test {
        id: test.id.0,
        title: title(&test.spec),
        spec: Some(test.spec.clone()),
        state: state.into(),
        reason: match &test.state {
            State::Failed(why) => Some(why.clone()),
            State::Finished(Decision::Inconclusive) if test.spec.sprt.is_some() => {
                Some(format!("its SPRT has no verdict after {}", counted(result.pairs(), "pair")))
            }
            _ => wait.filter(|_| test.state == State::Open),
        },
        pairs: result.pairs(),
        pentanomial: result.0.to_vec(),
        elo: estimate.map(|estimate| estimate.elo),
        margin: estimate.map(|estimate| estimate.margin),
        los: estimate.map(|_| result.los()),
        llr: rule.llr(&result).map(|llr| if result.pairs() > 0 { llr } else { 0.0 }),
        llr_bounds: rule.sprt().map_or(Vec::new(), |sprt| <[f64; 2]>::from(sprt.bounds()).into()),
        verdict: match test.state {
            State::Finished(Decision::Passed) => Some("passed".into()),
            State::Finished(Decision::Failed) => Some("failed".into()),
            _ => None,
        },
        ratings: ratings(test),
        seconds_left: test.pace.pairs_per_second().filter(|_| is_running).map(|rate| {
            let left = test.pairings.iter().map(|pairing| rule.pairs_left(&pairing.counted));
            (test.openings_left().unwrap_or(left.sum::<u64>() as f64) / rate) as u64
        }),
        added: test.added,
        ended: test.ended,
        follows: test.follows.map(|id| id.0),
        next: test.next.map(|id| id.0),
        time_losses: test.workers.values().map(|its| its.time_losses).sum(),
        crashes: test.workers.values().map(|its| its.crashes).sum(),
        flagged: flagged.map(|(name, _)| name.to_string()).collect(),
        engine_id: test.engine_id.clone(),
        workers: Vec::new(),
        history: Vec::new(),
        generated: test.spec.datagen.map(|_| test.generated()),
        game: test.game.to_string(),
    }
}

pub(super) fn title(spec: &TestSpec) -> String {
    let labels = TestPlayer::labels(&spec.players);
    let first = labels.first().map_or("", String::as_str);
    match spec.kind() {
        TestKind::Tune => {
            format!("a tune of {} of {first}", counted(spec.params.len() as u64, "parameter"))
        }
        TestKind::Datagen => format!("data from {first}"),
        _ if labels.len() == 2 => labels.join(" against "),
        TestKind::RoundRobin => format!("a round robin of {} players", labels.len()),
        _ => format!("{first} against {} players", labels.len().saturating_sub(1)),
    }
}

/// Whether all its pairs measure the same difference.
pub(super) fn has_one_elo(spec: &TestSpec) -> bool {
    spec.players.len() == 2
}

/// Why an open test is not being played, if it is not.
pub(super) fn describe_wait(core: &Core, test: &QueuedTest) -> Option<String> {
    match test.state {
        State::Open => {}
        State::Paused => return Some("it is paused".into()),
        _ => return None,
    }
    Some(match core.wait_of(test)? {
        Wait::RunIsPaused => "the run is paused".into(),
        Wait::Game(game) => format!("the current run is not of {game}"),
        Wait::NoWorker => "no worker is connected".into(),
        Wait::Build(worker) => format!("{worker} is building its players"),
        Wait::Priority(other) => format!("test {other} has a higher priority"),
        Wait::Unfit(_, Unfit::NoEngine(engine)) => lack_of(&[engine]),
        Wait::Unfit(worker, why) => {
            format!("no connected worker can play it: {worker} {}", lack(&why))
        }
    })
}

/// What the owner of `worker` could do for it to play more tests.
pub(super) fn notices(core: &Core, worker: &Worker) -> BTreeSet<String> {
    let here = core.queue.open().filter(|test| core.plays_game_of(test));
    let unfit = here.filter_map(|test| test.unfit(worker));
    let lacks = unfit.filter(|why| !matches!(why, Unfit::Barred | Unfit::Failed(_)));
    lacks.map(|why| notice(&why)).collect()
}

/// What a worker is told of something that it lacks.
pub(super) fn notice(why: &Unfit) -> String {
    format!("it {}", lack(why))
}

/// It follows a worker's name.
fn lack(why: &Unfit) -> String {
    match why {
        Unfit::TooOld => "has a version of Pawl that is too old for such a test".into(),
        Unfit::OtherEngine => "has another version of Pawl's engine than a test began with".into(),
        Unfit::NoRepository(name) => {
            format!("may not build {name}; start it with --repository {name}=URL")
        }
        Unfit::NoEngine(name) => format!("has no engine {name}; name it with --engine {name}=PATH"),
        Unfit::OtherBuild(name) => format!(
            "has another build of {name} than the test began with; `pawl test repeat` plays it afresh"
        ),
        Unfit::LoadsNoNets(name) => {
            format!("knows no option of {name} that loads a net; set engines.{name}.net_option")
        }
        Unfit::NoTablebases(pieces) => {
            format!("has no Syzygy tables for {pieces} pieces; start it with --syzygy-path DIR")
        }
        Unfit::TooFewThreads(threads) => format!("has fewer than {threads} threads"),
        Unfit::Barred => "was dropped from it; `pawl test resume` lets it back in".into(),
        Unfit::Failed(fault) => format!("has failed at it: {fault}"),
    }
}
