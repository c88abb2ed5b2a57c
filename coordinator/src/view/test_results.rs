//! A test's results by worker and by player.

use pawl_proto::v1::{TestKind, TestPlayer, TestRating, TestWorker};
use pawl_rating::{Matchup, Pentanomial, fit_anchored, outliers};

use crate::core::{Contribution, Core, QueuedTest};

/// A worker is flagged once its clocks have run out this often, and in more than this share of its games.
const LEAST_TIME_LOSSES: u64 = 3;
const TOLERATED_TIME_LOSSES: f64 = 0.01;

pub(super) fn workers(core: &Core, test: &QueuedTest) -> Vec<TestWorker> {
    let workers = test.workers.iter().zip(flags(core, test));
    let described = workers.map(|((name, its), flag)| {
        let result = its.result();
        let estimate = (result.pairs() > 0).then(|| result.estimate());
        TestWorker {
            name: name.to_string(),
            pentanomial: result.0.to_vec(),
            elo: estimate.map(|estimate| estimate.elo),
            margin: estimate.map(|estimate| estimate.margin),
            time_losses: its.time_losses,
            crashes: its.crashes,
            nps: its.nodes_per_second,
            clock_percent: test.clock_percent(name),
            flag,
            fault: its.fault.clone(),
            dropped: its.is_barred,
            generated: test.spec.datagen.map(|_| its.generated),
        }
    });
    described.collect()
}

/// Why each worker's results are doubtful, if they are. Among several pairings, workers differ by
/// which they happened to play, so none is taken for an outlier there.
pub(super) fn flags(core: &Core, test: &QueuedTest) -> Vec<Option<String>> {
    let results: Vec<_> = test.workers.values().map(Contribution::result).collect();
    let workers = test.workers.iter().zip(&results).zip(outliers(&results));
    let flags = workers.map(|(((name, its), result), is_outlier)| {
        let games = 2 * result.pairs();
        let share = its.time_losses as f64 / games.max(1) as f64;
        let worker = core.workers.get(name);
        if games > 0 && worker.is_some_and(|worker| worker.standing.quarantine.is_some()) {
            Some("it is quarantined".to_owned())
        } else if its.time_losses >= LEAST_TIME_LOSSES && share > TOLERATED_TIME_LOSSES {
            Some(format!("a clock ran out in {} of its games", its.time_losses))
        } else if is_outlier && test.pairings.len() == 1 {
            Some("its results differ from the others' by more than chance".to_owned())
        } else {
            None
        }
    });
    flags.collect()
}

/// The rating list of a gauntlet or a round robin, from the best. A player is on it once a chain of
/// matches links it to an anchor.
pub(super) fn ratings(test: &QueuedTest) -> Vec<TestRating> {
    if !matches!(test.spec.kind(), TestKind::Gauntlet | TestKind::RoundRobin) {
        return Vec::new();
    }
    let players = &test.spec.players;
    let mut anchors: Vec<_> = players.iter().map(|player| player.rating).collect();
    if anchors.iter().all(Option::is_none) {
        anchors[0] = Some(0.0);
    }
    let matchups = test.pairings.iter().map(|pairing| {
        let [first, second] = pairing.players;
        Matchup { first, second, result: pairing.counted }
    });
    let matchups: Vec<_> = matchups.collect();
    let fitted = fit_anchored(&anchors, &matchups).into_iter().zip(TestPlayer::labels(players));
    let rated = fitted.enumerate().filter_map(|(player, (estimate, name))| {
        let result = result_of(player, &matchups);
        Some(TestRating {
            name,
            rating: estimate?.elo,
            margin: estimate?.margin,
            anchor: anchors[player].is_some(),
            score: result.score(),
            pairs: result.pairs(),
        })
    });
    let mut rated: Vec<_> = rated.collect();
    rated.sort_by(|a, b| b.rating.total_cmp(&a.rating));
    rated
}

/// All the pairs of `player`, from its own view.
fn result_of(player: usize, matchups: &[Matchup]) -> Pentanomial {
    let own = |&Matchup { first, second, mut result }: &Matchup| {
        if second == player {
            result.0.reverse();
        }
        [first, second].contains(&player).then_some(result)
    };
    matchups.iter().filter_map(own).sum()
}
