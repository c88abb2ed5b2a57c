//! A match between two nets.

use pawl_arena::{Duel, EnginePlayer, Referee, Seats};
use pawl_games::Cutoffs;
use pawl_games::chess::Chess;
use pawl_proto::random_u64;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Board, Standing, within};
use crate::App;
use crate::nets::Nets;
use crate::problem::Problem;

const MAX_PAIRS: u32 = 10_000;
const MAX_NODES: u64 = 1_000_000;
/// A margin from fewer pairs is itself a guess.
const LEAST_PAIRS: u64 = 20;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MatchOrder {
    /// `builtin`, `classical`, `champion`, `gen:N`, or `RUN/gen:N` for a generation of another run.
    first: String,
    second: String,
    pairs: u32,
    /// Soft nodes a move.
    nodes: u64,
}

pub(crate) async fn start_match(app: &App, run: &str, order: MatchOrder) -> Result<(), Problem> {
    let (pairs, nodes) =
        (within("pairs", order.pairs, MAX_PAIRS)?, within("nodes", order.nodes, MAX_NODES)?);
    let nets = Nets::Run(app.coordinator.clone());
    let ((_, first), (_, second)) =
        (nets.load(run, &order.first).await?, nets.load(run, &order.second).await?);
    let title = format!("{} against {}, at {nodes} nodes a move", order.first, order.second);
    let standing = Standing { kind: "match", title, pairs, ..Standing::default() };
    let boards = (0..app.contests.threads_for(pairs)).map(|_| Board::default()).collect();
    app.contests.begin(standing, boards, move |contest| {
        let player = |name: &String, net| EnginePlayer::at_nodes(name.clone(), net, nodes);
        let seat = |board: &Board| {
            (
                board.watch(player(&order.first, &first), &order.second),
                player(&order.second, &second),
            )
        };
        let mut seated: Vec<_> = contest.boards.iter().map(seat).collect();
        let seats = seated.iter_mut().map(|(a, b)| -> Seats<Chess> { [&mut **a, b] });
        let referee = Referee { cutoffs: Cutoffs::NONE, time_control: None };
        let duel =
            Duel { pairs, sprt: None, seed: random_u64(), book: Default::default(), referee };
        let played = duel.play(seats, &contest.stopped, |_, result| {
            let note = (result.pairs() < LEAST_PAIRS)
                .then(|| format!("Under {LEAST_PAIRS} pairs, the margin is itself a guess."));
            contest.note(result.0, (result.pairs() > 0).then(|| result.estimate()), note);
            Ok(())
        });
        played.map(drop)
    })
}
