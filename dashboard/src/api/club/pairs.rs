//! What the host does for games between two people.

use axum::Json;
use axum::extract::{Path, State};
use pawl_club::Pair;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Clubroom;
use crate::api::Answer;

pub(super) fn routes() -> OpenApiRouter<Clubroom> {
    OpenApiRouter::new().routes(routes!(pairs, add_pair)).routes(routes!(renew_secret))
}

#[derive(Serialize, ToSchema)]
struct Pairs {
    /// A member's link is this, `join/` and their secret.
    url: String,
    /// Newest first.
    pairs: Vec<Pair>,
}

/// Every pair, with its secrets.
#[utoipa::path(
    get,
    path = "/pairs",
    responses((status = OK, description = "The answer", body = Pairs)),
)]
async fn pairs(State(room): State<Clubroom>) -> Answer<Pairs> {
    let url = room.friends_url.clone();
    room.ask(|club| Ok(Pairs { url, pairs: club.pairs()? })).await
}

#[derive(Deserialize, ToSchema)]
struct Names {
    names: [String; 2],
}

/// Make a pair.
#[utoipa::path(
    post,
    path = "/pairs",
    request_body = Names,
    responses((status = OK, description = "The answer", body = Pairs)),
)]
async fn add_pair(room: State<Clubroom>, Json(asked): Json<Names>) -> Answer<Pairs> {
    let Json(()) = room.ask(move |club| club.add_pair(&asked.names)).await?;
    pairs(room).await
}

/// Give a member a new secret, which shuts out the old one.
#[utoipa::path(
    post,
    path = "/members/{number}/secret",
    responses((status = OK, description = "The answer", body = Pairs)),
)]
async fn renew_secret(room: State<Clubroom>, Path(number): Path<i64>) -> Answer<Pairs> {
    let Json(()) = room.ask(move |club| club.renew_secret(number)).await?;
    pairs(room).await
}
