//! The site on which two people play each other. It reaches no run, and the engine only to review a
//! finished game, so that opening it to a friend opens nothing else.

mod auth;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, middleware};
use pawl_club::{
    Challenge, Club, GameCommand, History, Line, PastGame, Position, Review, RoomView,
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::auth::{FriendsState, Guest};
use crate::description::Description;
use crate::problem::{Answer, NoContent, Problem};
use crate::{pages, problem};

/// This is enough for the longest note.
const MAX_BODY_BYTES: usize = 128 << 10;

/// `url` is where the players find the site.
pub(crate) fn routes(club: Arc<Club>, url: String) -> Router {
    let state = FriendsState { club, url };
    let description =
        Description { title: "Pawl for two players", credential: ("member", auth::credential()) };
    description
        .serve_with(api())
        .fallback(pages::for_friends)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::map_response(problem::explain))
        .layer(middleware::from_fn_with_state(state.clone(), auth::guard))
        .with_state(state)
}

fn api() -> OpenApiRouter<FriendsState> {
    auth::routes()
        .routes(routes!(room))
        .routes(routes!(position))
        .routes(routes!(order))
        .routes(routes!(say))
        .routes(routes!(history, challenge))
        .routes(routes!(past_game))
        .routes(routes!(set_note))
        .routes(routes!(game_review, start_game_review))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Seen {
    /// The room's revision, as the client last saw it.
    known: Option<i64>,
}

#[derive(Deserialize, ToSchema)]
struct Text {
    text: String,
}

/// The ids of a room and of one of its games.
type GamePath = Path<(i64, i64)>;

/// The newest game and the chat.
#[utoipa::path(
    get,
    path = "/api/v1/rooms/{room}",
    params(("room" = i64, Path), Seen),
    responses(
        (status = OK, description = "The answer", body = RoomView),
        (status = NO_CONTENT, description = "It is still the known revision"),
    ),
)]
async fn room(guest: Guest, Query(seen): Query<Seen>) -> Result<Response, Problem> {
    Ok(match guest.ask(move |club, member| club.room_view(member, seen.known)).await?.0 {
        Some(room) => Json(room).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

/// The position after some moves, with its legal moves.
#[utoipa::path(
    post,
    path = "/api/v1/rooms/{room}/position",
    params(("room" = i64, Path)),
    request_body = Line,
    responses((status = OK, description = "The answer", body = Position)),
)]
async fn position(guest: Guest, Json(line): Json<Line>) -> Answer<Position> {
    guest.ask(move |_, _| line.position()).await
}

/// Begin the next game, once the last has ended.
#[utoipa::path(
    post,
    path = "/api/v1/rooms/{room}/games",
    params(("room" = i64, Path)),
    request_body = Challenge,
    responses((status = OK, description = "The answer", body = RoomView)),
)]
async fn challenge(guest: Guest, Json(challenge): Json<Challenge>) -> Answer<RoomView> {
    guest.ask(move |club, member| club.challenge_friend(member, &challenge)).await
}

/// Move in the newest game, take a move back, resign, or deal with a draw.
#[utoipa::path(
    post,
    path = "/api/v1/rooms/{room}/orders",
    params(("room" = i64, Path)),
    request_body = GameCommand,
    responses((status = OK, description = "The answer", body = RoomView)),
)]
async fn order(guest: Guest, Json(command): Json<GameCommand>) -> Answer<RoomView> {
    guest.ask(move |club, member| club.command_against_friend(member, &command)).await
}

/// Add to the chat.
#[utoipa::path(
    post,
    path = "/api/v1/rooms/{room}/chat",
    params(("room" = i64, Path)),
    request_body = Text,
    responses((status = OK, description = "The answer", body = RoomView)),
)]
async fn say(guest: Guest, Json(message): Json<Text>) -> Answer<RoomView> {
    guest.ask(move |club, member| club.say(member, &message.text)).await
}

/// The room's games, and its members' statistics.
#[utoipa::path(
    get,
    path = "/api/v1/rooms/{room}/games",
    params(("room" = i64, Path)),
    responses((status = OK, description = "The answer", body = History)),
)]
async fn history(guest: Guest) -> Answer<History> {
    guest.ask(|club, member| club.history(member)).await
}

/// One of the room's games, with the member's own note on it.
#[utoipa::path(
    get,
    path = "/api/v1/rooms/{room}/games/{game}",
    params(("room" = i64, Path), ("game" = i64, Path)),
    responses((status = OK, description = "The answer", body = PastGame)),
)]
async fn past_game(guest: Guest, path: GamePath) -> Answer<PastGame> {
    let (_, game) = path.0;
    guest.ask(move |club, member| club.past_game(member, game)).await
}

/// Replace the member's note on a game.
#[utoipa::path(
    put,
    path = "/api/v1/rooms/{room}/games/{game}/note",
    params(("room" = i64, Path), ("game" = i64, Path)),
    request_body = Text,
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn set_note(guest: Guest, path: GamePath, Json(note): Json<Text>) -> NoContent {
    let (_, game) = path.0;
    let set = guest.ask(move |club, member| club.set_note(member, game, &note.text));
    set.await.map(|_| StatusCode::NO_CONTENT)
}

/// The review of a game; null if neither player has asked for one.
#[utoipa::path(
    get,
    path = "/api/v1/rooms/{room}/games/{game}/review",
    params(("room" = i64, Path), ("game" = i64, Path)),
    responses((status = OK, description = "The answer", body = Option<Review>)),
)]
async fn game_review(guest: Guest, path: GamePath) -> Answer<Option<Review>> {
    let (_, game) = path.0;
    guest.ask(move |club, member| club.game_review(member, game)).await
}

#[derive(Deserialize, ToSchema)]
struct ReviewTime {
    /// The engine's time for each position, up to 60,000.
    millis: u32,
}

/// Begin a review of a finished game, in place of any earlier one.
#[utoipa::path(
    post,
    path = "/api/v1/rooms/{room}/games/{game}/review",
    params(("room" = i64, Path), ("game" = i64, Path)),
    request_body = ReviewTime,
    responses((status = OK, description = "The answer", body = Review)),
)]
async fn start_game_review(guest: Guest, path: GamePath, time: Json<ReviewTime>) -> Answer<Review> {
    let (_, game) = path.0;
    guest.ask(move |club, member| club.start_game_review(member, game, time.millis)).await
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_description_is_whole() {
        crate::description::assert_whole(super::api());
    }
}
