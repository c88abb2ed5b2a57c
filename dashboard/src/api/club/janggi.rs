//! The routes under `/club/janggi`.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use pawl_arena::PlayerName;
use pawl_club::janggi::{self, Opponent, Records, Reply};
use pawl_club::{Line, Position};
use pawl_games::GameKind;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::state::{ClubState, NetChoice};
use crate::blocking::off_thread;
use crate::nets::CURRENT_RUN;
use crate::problem::{Answer, Problem};

pub(super) fn routes() -> OpenApiRouter<ClubState> {
    OpenApiRouter::new()
        .routes(routes!(janggi_nets))
        .routes(routes!(janggi_position))
        .routes(routes!(janggi_reply))
}

pub(super) fn file_routes() -> OpenApiRouter<ClubState> {
    OpenApiRouter::new().routes(routes!(janggi_records))
}

/// The run's Janggi nets, the champion first, then other runs' champions, and the built-in net.
#[utoipa::path(
    get,
    path = "/janggi/nets",
    responses((status = OK, description = "The answer", body = Vec<NetChoice>)),
)]
async fn janggi_nets(State(state): State<ClubState>) -> Json<Vec<NetChoice>> {
    let mut choices = state.trained_nets(GameKind::Janggi).await;
    choices.extend(state.other_champions(GameKind::Janggi).await);
    choices.push(NetChoice::new(&PlayerName::BuiltinJanggi.to_string(), "The built-in net"));
    Json(choices)
}

/// The Janggi position after some moves, with its legal moves. White is Cho.
#[utoipa::path(
    post,
    path = "/janggi/position",
    request_body = Line,
    responses((status = OK, description = "The answer", body = Position)),
)]
async fn janggi_position(Json(line): Json<Line>) -> Answer<Position> {
    Ok(Json(off_thread(move || janggi::position(&line)).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = JanggiQuestion)]
struct JanggiMoveRequest {
    line: Line,
    /// `champion`, `gen:N`, `builtin-janggi` or `minimax:DEPTH`.
    player: String,
    /// The simulations of a net's search. With none, its policy alone chooses.
    #[serde(default)]
    simulations: u32,
}

/// An engine's move, with its search tree.
#[utoipa::path(
    post,
    path = "/janggi/reply",
    request_body = JanggiMoveRequest,
    responses((status = OK, description = "The answer", body = Reply)),
)]
async fn janggi_reply(
    State(state): State<ClubState>,
    Json(JanggiMoveRequest { line, player, simulations }): Json<JanggiMoveRequest>,
) -> Answer<Reply> {
    let opponent = match player.strip_prefix("minimax:") {
        Some(depth) => Opponent::Minimax(depth.parse().unwrap_or(0)),
        None => {
            let (_, net) = state.nets.load_any(CURRENT_RUN, &player).await?;
            Opponent::Tree(net.janggi().map_err(Problem::invalid)?, simulations)
        }
    };
    Ok(Json(off_thread(move || opponent.reply(&line)).await?))
}

/// Read the games of a .gib file.
#[utoipa::path(
    post,
    path = "/janggi/records",
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, description = "The answer", body = Records)),
)]
async fn janggi_records(file: Bytes) -> Answer<Records> {
    Ok(Json(off_thread(move || Records::read(&file)).await?))
}
