//! A person's games against the engine.

use axum::Json;
use axum::extract::{Path, State};
use pawl_club::{GameSummary, GameView, Order, Play, Terms};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Clubroom;
use crate::api::Answer;
use crate::nets::CURRENT_RUN;

pub(super) fn routes() -> OpenApiRouter<Clubroom> {
    OpenApiRouter::new()
        .routes(routes!(play, challenge_engine))
        .routes(routes!(order_against_engine))
        .routes(routes!(games_against_engine))
        .routes(routes!(stored_game))
}

#[derive(Deserialize, ToSchema)]
struct EngineChallenge {
    /// `champion`, `gen:N`, `builtin` or `classical`.
    net: String,
    #[serde(flatten)]
    terms: Terms,
}

/// The newest game against the engine; null if there has been none.
#[utoipa::path(
    get,
    path = "/play",
    responses((status = OK, description = "The answer", body = Option<Play>)),
)]
async fn play(State(room): State<Clubroom>) -> Answer<Option<Play>> {
    room.ask(|club| club.play()).await
}

/// Begin another.
#[utoipa::path(
    post,
    path = "/play",
    request_body = EngineChallenge,
    responses((status = OK, description = "The answer", body = Play)),
)]
async fn challenge_engine(
    State(room): State<Clubroom>,
    Json(asked): Json<EngineChallenge>,
) -> Answer<Play> {
    let (name, net) = room.nets.load(CURRENT_RUN, &asked.net).await?;
    room.ask(move |club| club.challenge_engine(&asked.terms, &format!("Pawl {name}"), net)).await
}

/// Move in it, take a move back, or resign.
#[utoipa::path(
    post,
    path = "/play/orders",
    request_body = Order,
    responses((status = OK, description = "The answer", body = Play)),
)]
async fn order_against_engine(
    State(room): State<Clubroom>,
    Json(order): Json<Order>,
) -> Answer<Play> {
    room.ask(move |club| club.order_against_engine(&order)).await
}

/// The games against the engine, newest first.
#[utoipa::path(
    get,
    path = "/games",
    responses((status = OK, description = "The answer", body = Vec<GameSummary>)),
)]
async fn games_against_engine(State(room): State<Clubroom>) -> Answer<Vec<GameSummary>> {
    room.ask(|club| club.games(None)).await
}

/// One of those, or a pair's.
#[utoipa::path(
    get,
    path = "/games/{number}",
    responses((status = OK, description = "The answer", body = GameView)),
)]
async fn stored_game(State(room): State<Clubroom>, Path(number): Path<i64>) -> Answer<GameView> {
    room.ask(move |club| club.game(number)).await
}
