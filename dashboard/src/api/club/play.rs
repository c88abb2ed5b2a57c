//! A person's games against the engine.

use axum::Json;
use axum::extract::{Path, State};
use pawl_club::{GameCommand, GameConfig, GameSummary, GameView, Play};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::state::ClubState;
use crate::nets::CURRENT_RUN;
use crate::problem::Answer;

pub(super) fn routes() -> OpenApiRouter<ClubState> {
    OpenApiRouter::new()
        .routes(routes!(play, challenge_engine))
        .routes(routes!(order_against_engine))
        .routes(routes!(games_against_engine))
        .routes(routes!(stored_game))
}

#[derive(Deserialize, ToSchema)]
struct EngineChallenge {
    /// `champion`, `gen:N`, `builtin`, `builtin-large` or `classical`.
    net: String,
    #[serde(flatten)]
    config: GameConfig,
}

/// The newest game against the engine; null if there has been none.
#[utoipa::path(
    get,
    path = "/play",
    responses((status = OK, description = "The answer", body = Option<Play>)),
)]
async fn play(State(state): State<ClubState>) -> Answer<Option<Play>> {
    state.ask(|club| club.play()).await
}

/// Begin a new game against the engine.
#[utoipa::path(
    post,
    path = "/play",
    request_body = EngineChallenge,
    responses((status = OK, description = "The answer", body = Play)),
)]
async fn challenge_engine(
    State(state): State<ClubState>,
    Json(request): Json<EngineChallenge>,
) -> Answer<Play> {
    let (name, net) = state.nets.load(CURRENT_RUN, &request.net).await?;
    state
        .ask(move |club| club.challenge_engine(&request.config, &format!("Pawl {name}"), net))
        .await
}

/// Move in the newest game against the engine, take a move back, or resign.
#[utoipa::path(
    post,
    path = "/play/orders",
    request_body = GameCommand,
    responses((status = OK, description = "The answer", body = Play)),
)]
async fn order_against_engine(
    State(state): State<ClubState>,
    Json(command): Json<GameCommand>,
) -> Answer<Play> {
    state.ask(move |club| club.command_against_engine(&command)).await
}

/// The games against the engine, newest first.
#[utoipa::path(
    get,
    path = "/games",
    responses((status = OK, description = "The answer", body = Vec<GameSummary>)),
)]
async fn games_against_engine(State(state): State<ClubState>) -> Answer<Vec<GameSummary>> {
    state.ask(|club| club.games_against_engine()).await
}

/// A stored game, against the engine or in a room.
#[utoipa::path(
    get,
    path = "/games/{id}",
    responses((status = OK, description = "The answer", body = GameView)),
)]
async fn stored_game(State(state): State<ClubState>, Path(id): Path<i64>) -> Answer<GameView> {
    state.ask(move |club| club.game(id)).await
}
