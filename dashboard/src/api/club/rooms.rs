//! What the host does for games between two people.

use axum::Json;
use axum::extract::{Path, State};
use pawl_club::Room;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::state::ClubState;
use crate::problem::Answer;

pub(super) fn routes() -> OpenApiRouter<ClubState> {
    OpenApiRouter::new().routes(routes!(rooms, add_room)).routes(routes!(renew_secret))
}

#[derive(Serialize, ToSchema)]
struct Rooms {
    /// A member's link is this, `join/` and their secret.
    url: String,
    /// The rooms, newest first.
    rooms: Vec<Room>,
}

/// Every room, with its secrets.
#[utoipa::path(
    get,
    path = "/rooms",
    responses((status = OK, description = "The answer", body = Rooms)),
)]
async fn rooms(State(state): State<ClubState>) -> Answer<Rooms> {
    let url = state.friends_url.clone();
    state.ask(|club| Ok(Rooms { url, rooms: club.rooms()? })).await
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
async fn add_room(state: State<ClubState>, Json(request): Json<Names>) -> Answer<Rooms> {
    let Json(()) = state.ask(move |club| club.add_room(&request.names)).await?;
    rooms(state).await
}

/// Give a member a new secret, which shuts out the old one.
#[utoipa::path(
    post,
    path = "/members/{id}/secret",
    responses((status = OK, description = "The answer", body = Rooms)),
)]
async fn renew_secret(state: State<ClubState>, Path(id): Path<i64>) -> Answer<Rooms> {
    let Json(()) = state.ask(move |club| club.renew_secret(id)).await?;
    rooms(state).await
}
