//! A match between two nets.

use pawl_arena::{AnyNet, Duel, EnginePlayer, Player, Referee, Seats, TreePlayer};
use pawl_games::Cutoffs;
use pawl_mcts::Budget;
use pawl_proto::random_u64;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Board, Standing, within};
use crate::App;
use crate::nets::Nets;
use crate::problem::Problem;
use crate::replay::Shown;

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
    /// Soft nodes a move, or simulations in Janggi.
    nodes: u64,
}

pub(crate) async fn start_match(app: &App, run: &str, order: MatchOrder) -> Result<(), Problem> {
    within("pairs", order.pairs, MAX_PAIRS)?;
    let nodes = within("nodes", order.nodes, MAX_NODES)?;
    let nets = Nets::Run(app.coordinator.clone());
    let (_, first) = nets.load_any(run, &order.first).await?;
    let (_, second) = nets.load_any(run, &order.second).await?;
    match first {
        AnyNet::Chess(first) => {
            let nets = [first, second.chess().map_err(Problem::invalid)?];
            begin(app, order, move |name, seat| EnginePlayer::at_nodes(name, &nets[seat], nodes))
        }
        AnyNet::Janggi(first) => {
            let nets = [first, second.janggi().map_err(Problem::invalid)?];
            let budget = Budget::Simulations(nodes as u32);
            begin(app, order, move |name, seat| TreePlayer::new(name, &nets[seat], budget))
        }
    }
}

fn begin<G: Shown, P: Player<G> + 'static>(
    app: &App,
    MatchOrder { first, second, pairs, nodes }: MatchOrder,
    player: impl Fn(String, usize) -> P + Send + 'static,
) -> Result<(), Problem> {
    let title = format!("{first} against {second}, at {nodes} nodes a move");
    let standing = Standing { kind: "match", title, pairs, ..Standing::default() };
    let boards = (0..app.contests.threads_for(pairs)).map(|_| Board::default()).collect();
    app.contests.begin(standing, boards, move |contest| {
        let seat = |board: &Board| {
            (board.watch(player(first.clone(), 0), &second), player(second.clone(), 1))
        };
        let mut seated: Vec<_> = contest.boards.iter().map(seat).collect();
        let seats = seated.iter_mut().map(|(a, b)| -> Seats<G> { [&mut **a, b] });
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
