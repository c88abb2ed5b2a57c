//! The routes under `/club`: playing, analysing, and hosting games between two people.

mod analysis;
mod janggi;
mod play;
mod rooms;
mod state;
mod tsume;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use pawl_club::{Line, PgnFile, Position, Transcript};
use pawl_games::GameKind;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub(crate) use self::state::ClubState;
use self::state::NetChoice;
use crate::blocking::off_thread;
use crate::problem::Answer;

/// Only the first games of a file are read, so the pages send no more of it than this.
const MAX_FILE_BYTES: usize = 16 << 20;

pub(super) fn routes() -> OpenApiRouter<ClubState> {
    OpenApiRouter::new()
        .routes(routes!(read_pgn))
        .merge(janggi::file_routes())
        .layer(DefaultBodyLimit::max(MAX_FILE_BYTES))
        .routes(routes!(nets))
        .routes(routes!(position))
        .routes(routes!(read))
        .merge(play::routes())
        .merge(analysis::routes())
        .merge(rooms::routes())
        .merge(janggi::routes())
        .merge(tsume::routes())
}

/// The nets to play or analyse with, the likeliest first.
#[utoipa::path(
    get,
    path = "/nets",
    responses((status = OK, description = "The answer", body = Vec<NetChoice>)),
)]
async fn nets(State(state): State<ClubState>) -> Json<Vec<NetChoice>> {
    let mut choices = state.trained_nets(GameKind::Chess).await;
    let own = [
        NetChoice::new("builtin-large", "Built in, large"),
        NetChoice::new("builtin", "Built in, plain"),
        NetChoice::new("classical", "Classical"),
    ];
    let after_champion = choices.len().min(1);
    let others = state.other_champions(GameKind::Chess).await;
    choices.splice(after_champion..after_champion, own.into_iter().chain(others));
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

/// Read a FEN, or the first 500 games of a PGN with their variations and comments.
#[utoipa::path(
    post,
    path = "/pgn",
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, description = "The answer", body = PgnFile)),
)]
async fn read_pgn(file: Bytes) -> Answer<PgnFile> {
    Ok(Json(off_thread(move || PgnFile::read(&file)).await?))
}
