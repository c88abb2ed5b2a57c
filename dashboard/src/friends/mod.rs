//! The site on which two people play each other. It reaches no run and no engine, so that opening
//! it to a friend opens nothing else.

mod door;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, put};
use axum::{Json, Router, middleware};
use pawl_club::{Challenge, Club, History, Line, Order, PastGame, Position, RoomView};
use serde::Deserialize;

use self::door::{Door, Guest};
use crate::api::Answer;
use crate::problem::Problem;
use crate::{pages, problem};

/// Enough for the longest note.
const MAX_BODY_BYTES: usize = 128 << 10;

/// `url` is where the players find the site.
pub(crate) fn routes(club: Arc<Club>, url: String) -> Router {
    let door = Door { club, url };
    Router::new()
        .route("/join/{secret}", get(door::join))
        .route("/api/v1/rooms", get(door::own_rooms))
        .route("/api/v1/rooms/{room}", get(room))
        .route("/api/v1/rooms/{room}/position", post(position))
        .route("/api/v1/rooms/{room}/orders", post(order))
        .route("/api/v1/rooms/{room}/chat", post(say))
        .route("/api/v1/rooms/{room}/games", get(history).post(challenge))
        .route("/api/v1/rooms/{room}/games/{game}", get(past_game))
        .route("/api/v1/rooms/{room}/games/{game}/note", put(set_note))
        .fallback(pages::for_friends)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::map_response(problem::explain))
        .layer(middleware::from_fn_with_state(door.clone(), door::guard))
        .with_state(door)
}

#[derive(Deserialize)]
struct Known {
    known: Option<i64>,
}

#[derive(Deserialize)]
struct Text {
    text: String,
}

#[derive(Deserialize)]
struct GamePath {
    game: i64,
}

async fn room(guest: Guest, Query(Known { known }): Query<Known>) -> Result<Response, Problem> {
    Ok(match guest.ask(move |club, member| club.room_view(member, known)).await?.0 {
        Some(room) => Json(room).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

async fn position(guest: Guest, Json(line): Json<Line>) -> Answer<Position> {
    guest.ask(move |_, _| line.position()).await
}

async fn challenge(guest: Guest, Json(challenge): Json<Challenge>) -> Answer<RoomView> {
    guest.ask(move |club, member| club.challenge_friend(member, &challenge)).await
}

async fn order(guest: Guest, Json(order): Json<Order>) -> Answer<RoomView> {
    guest.ask(move |club, member| club.order_against_friend(member, &order)).await
}

async fn say(guest: Guest, Json(message): Json<Text>) -> Answer<RoomView> {
    guest.ask(move |club, member| club.say(member, &message.text)).await
}

async fn history(guest: Guest) -> Answer<History> {
    guest.ask(|club, member| club.history(member)).await
}

async fn past_game(guest: Guest, Path(path): Path<GamePath>) -> Answer<PastGame> {
    guest.ask(move |club, member| club.past_game(member, path.game)).await
}

async fn set_note(
    guest: Guest,
    Path(path): Path<GamePath>,
    Json(note): Json<Text>,
) -> Result<StatusCode, Problem> {
    let set = guest.ask(move |club, member| club.set_note(member, path.game, &note.text));
    set.await.map(|_| StatusCode::NO_CONTENT)
}
