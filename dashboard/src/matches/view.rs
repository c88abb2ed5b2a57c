//! The running or the last match, as JSON.

use pawl_arena::{LiveGame, Runner, TestKind};
use pawl_games::GameKind;
use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use serde::Serialize;
use utoipa::ToSchema;

use crate::replay::Replay;

/// The most games that are shown at once.
const BOARDS_SHOWN: usize = 4;

#[derive(Serialize, ToSchema)]
#[schema(as = ContestView)]
pub(crate) struct MatchView {
    #[serde(flatten)]
    standing: Standing,
    /// The games that are being played.
    games: Vec<Replay>,
}

/// How a match or a measurement stands, from the first player's view.
#[derive(Serialize, ToSchema)]
struct Standing {
    /// `measure` or `match`.
    kind: &'static str,
    title: String,
    running: bool,
    pairs: u32,
    /// The pairs that scored 0, ½, 1, 1½ and 2 points.
    pentanomial: [u32; 5],
    /// The rating, or in a match the Elo difference, after each pair.
    path: Vec<Point>,
    /// What to make of it, or what went wrong.
    note: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Point {
    pairs: u32,
    elo: f64,
    margin: f64,
}

impl MatchView {
    /// There is none until the runner has had a test.
    pub(crate) fn of(runner: &Runner) -> Option<Self> {
        let pawl_arena::Standing { kind, title, running, pairs, result, path, note } =
            runner.standing()?;
        let kind = match kind {
            TestKind::Match => "match",
            TestKind::Gauntlet => "measure",
        };
        let point = |pawl_arena::Point { pairs, estimate }| Point {
            pairs,
            elo: estimate.elo,
            margin: estimate.margin,
        };
        let path = path.into_iter().map(point).collect();
        Some(Self {
            standing: Standing { kind, title, running, pairs, pentanomial: result.0, path, note },
            games: runner.live_games(BOARDS_SHOWN).iter().filter_map(replay).collect(),
        })
    }
}

fn replay(LiveGame { game, players, opening, plies }: &LiveGame) -> Option<Replay> {
    match game {
        GameKind::Chess => Replay::so_far::<Chess>(players, opening, plies).ok(),
        GameKind::Janggi => Replay::so_far::<Janggi>(players, opening, plies).ok(),
    }
}
