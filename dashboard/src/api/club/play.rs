//! A person's games against the engine.

use axum::Json;
use axum::extract::{Path, State};
use pawl_club::{GameSummary, GameView, Order, Play, Terms};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Clubhouse;
use crate::nets::CURRENT_RUN;
use crate::problem::Answer;

pub(super) fn routes() -> OpenApiRouter<Clubhouse> {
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
async fn play(State(house): State<Clubhouse>) -> Answer<Option<Play>> {
    house.ask(|club| club.play()).await
}

/// Begin another.
#[utoipa::path(
    post,
    path = "/play",
    request_body = EngineChallenge,
    responses((status = OK, description = "The answer", body = Play)),
)]
async fn challenge_engine(
    State(house): State<Clubhouse>,
    Json(asked): Json<EngineChallenge>,
) -> Answer<Play> {
    let (name, net) = house.nets.load(CURRENT_RUN, &asked.net).await?;
    house.ask(move |club| club.challenge_engine(&asked.terms, &format!("Pawl {name}"), net)).await
}

/// Move in it, take a move back, or resign.
#[utoipa::path(
    post,
    path = "/play/orders",
    request_body = Order,
    responses((status = OK, description = "The answer", body = Play)),
)]
async fn order_against_engine(
    State(house): State<Clubhouse>,
    Json(order): Json<Order>,
) -> Answer<Play> {
    house.ask(move |club| club.order_against_engine(&order)).await
}

/// The games against the engine, newest first.
#[utoipa::path(
    get,
    path = "/games",
    responses((status = OK, description = "The answer", body = Vec<GameSummary>)),
)]
async fn games_against_engine(State(house): State<Clubhouse>) -> Answer<Vec<GameSummary>> {
    house.ask(|club| club.games_against_engine()).await
}

/// One of those, or a room's.
#[utoipa::path(
    get,
    path = "/games/{id}",
    responses((status = OK, description = "The answer", body = GameView)),
)]
async fn stored_game(State(house): State<Clubhouse>, Path(id): Path<i64>) -> Answer<GameView> {
    house.ask(move |club| club.game(id)).await
}
