//! What the host does for games between two people.

use axum::Json;
use axum::extract::{Path, State};
use pawl_club::Room;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Clubhouse;
use crate::problem::Answer;

pub(super) fn routes() -> OpenApiRouter<Clubhouse> {
    OpenApiRouter::new().routes(routes!(rooms, add_room)).routes(routes!(renew_secret))
}

#[derive(Serialize, ToSchema)]
struct Rooms {
    /// A member's link is this, `join/` and their secret.
    url: String,
    /// Newest first.
    rooms: Vec<Room>,
}

/// Every room, with its secrets.
#[utoipa::path(
    get,
    path = "/rooms",
    responses((status = OK, description = "The answer", body = Rooms)),
)]
async fn rooms(State(house): State<Clubhouse>) -> Answer<Rooms> {
    let url = house.friends_url.clone();
    house.ask(|club| Ok(Rooms { url, rooms: club.rooms()? })).await
}

#[derive(Deserialize, ToSchema)]
struct Names {
    names: [String; 2],
}

/// Make a room.
#[utoipa::path(
    post,
    path = "/rooms",
    request_body = Names,
    responses((status = OK, description = "The answer", body = Rooms)),
)]
async fn add_room(house: State<Clubhouse>, Json(asked): Json<Names>) -> Answer<Rooms> {
    let Json(()) = house.ask(move |club| club.add_room(&asked.names)).await?;
    rooms(house).await
}

/// Give a member a new secret, which shuts out the old one.
#[utoipa::path(
    post,
    path = "/members/{id}/secret",
    responses((status = OK, description = "The answer", body = Rooms)),
)]
async fn renew_secret(house: State<Clubhouse>, Path(id): Path<i64>) -> Answer<Rooms> {
    let Json(()) = house.ask(move |club| club.renew_secret(id)).await?;
    rooms(house).await
}
