//! The routes under `/club`: playing, analysing, and hosting games between two people.

mod analysis;
mod janggi;
mod play;
mod rooms;
mod state;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use pawl_club::{Line, Position, Transcript};
use pawl_games::GameKind;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub(crate) use self::state::ClubState;
use self::state::NetChoice;
use crate::blocking::off_thread;
use crate::problem::Answer;

pub(super) fn routes() -> OpenApiRouter<ClubState> {
    OpenApiRouter::new()
        .routes(routes!(nets))
        .routes(routes!(position))
        .routes(routes!(read))
        .merge(play::routes())
        .merge(analysis::routes())
        .merge(rooms::routes())
        .merge(janggi::routes())
}

/// The nets to play or analyse with, the likeliest first.
#[utoipa::path(
    get,
    path = "/nets",
    responses((status = OK, description = "The answer", body = Vec<NetChoice>)),
)]
async fn nets(State(state): State<ClubState>) -> Json<Vec<NetChoice>> {
    let mut choices = state.trained_nets(GameKind::Chess).await;
    let own = [NetChoice::new("builtin", "Built in"), NetChoice::new("classical", "Classical")];
    let after_champion = choices.len().min(1);
    choices.splice(after_champion..after_champion, own);
    Json(choices)
}

/// The position after some moves, with its legal moves.
#[utoipa::path(
    post,
    path = "/position",
    request_body = Line,
    responses((status = OK, description = "The answer", body = Position)),
)]
async fn position(Json(line): Json<Line>) -> Answer<Position> {
    Ok(Json(off_thread(move || line.position()).await?))
}

/// Read a FEN, or the main line of a PGN's first game.
#[utoipa::path(
    post,
    path = "/read",
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, description = "The answer", body = Transcript)),
)]
async fn read(file: Bytes) -> Answer<Transcript> {
    Ok(Json(off_thread(move || Transcript::read(&file)).await?))
}
