//! A match between two nets.

use pawl_arena::{Limit, PlayerSpec, Referee, Test};
use pawl_games::{Adjudication, Book};
use pawl_proto::random_u64;
use pawl_rating::Rule;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::app::App;
use crate::nets::Nets;
use crate::problem::Problem;

const MAX_PAIRS: u64 = 10_000;
const MAX_NODES: u64 = 1_000_000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = MatchOrder)]
pub(crate) struct MatchRequest {
    /// `builtin`, `builtin-large`, `classical`, `champion`, `gen:N`, or `RUN/gen:N` for a generation
    /// of another run.
    first: String,
    second: String,
    pairs: u32,
    /// Soft nodes a move, or simulations in Janggi.
    nodes: u64,
}

pub(crate) async fn start_match(
    app: &App,
    run: &str,
    request: MatchRequest,
) -> Result<(), Problem> {
    let MatchRequest { first, second, pairs, nodes } = request;
    Problem::check_range("pairs", pairs, MAX_PAIRS)?;
    Problem::check_range("nodes", nodes, MAX_NODES)?;
    let nets = Nets::Run(app.coordinator.clone());
    let (_, first_net) = nets.load_any(run, &first).await?;
    let (_, second_net) = nets.load_any(run, &second).await?;
    let game = first_net.game();
    let second_net = second_net.of_game(game).map_err(Problem::invalid)?;
    let title = format!("{first} against {second}, at {nodes} nodes a move");
    let test = Test {
        game,
        players: [
            PlayerSpec::Net { name: first, net: first_net },
            PlayerSpec::Net { name: second, net: second_net },
        ],
        limits: [Limit::Nodes(nodes); 2],
        rules: Referee { cutoffs: Adjudication::NONE, time_control: None }.into(),
        book: Book::default(),
        seed: random_u64(),
        rule: Rule::FixedPairs(pairs),
    };
    Ok(app.runner.start_test(title, test)?)
}
