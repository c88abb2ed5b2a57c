//! Watching runs.

use std::convert::Infallible;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::StreamExt;
use pawl_games::Record;
use pawl_proto::v1::{Runs, Status};
use serde::Serialize;
use tokio_stream::wrappers::WatchStream;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::feed::Latest;
use crate::problem::{Answer, Problem};
use crate::replay::Replay;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(status))
        .routes(routes!(events))
        .routes(routes!(runs))
        .routes(routes!(run))
        .routes(routes!(newest_game))
}

/// The current run.
#[utoipa::path(
    get,
    path = "/status",
    responses((status = OK, description = "The answer", body = Status)),
)]
async fn status(State(app): State<App>) -> Result<impl IntoResponse, Problem> {
    let current = app.feed.borrow().clone().ok_or_else(Problem::out_of_reach)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], current.json.clone()))
}

/// The current run, as it changes.
///
/// Server-sent events: `status` has all of it, `progress` all but the generations, which are then as
/// they were, and `offline` says that the coordinator is out of reach.
#[utoipa::path(
    get,
    path = "/events",
    responses((status = OK, description = "The answer", content_type = "text/event-stream", body = String)),
)]
async fn events(State(app): State<App>, headers: HeaderMap) -> impl IntoResponse {
    let mut sent: Latest = None;
    let changes = WatchStream::new(app.feed.clone());
    let events = changes.take_until(app.auth.access_revoked(headers)).map(move |latest| {
        let event = match (&latest, &sent) {
            (Some(now), Some(then)) if now.has_history_of(then) => {
                Event::default().event("progress").data(&now.json_without_history)
            }
            (Some(now), _) => Event::default().event("status").data(&now.json),
            (None, _) => Event::default().event("offline").data("{}"),
        };
        sent = latest;
        Ok::<_, Infallible>(event)
    });
    Sse::new(events).keep_alive(KeepAlive::new().event(Event::default().event("alive").data("{}")))
}

/// Every run of the data folder.
#[utoipa::path(
    get,
    path = "/runs",
    responses((status = OK, description = "The answer", body = Runs)),
)]
async fn runs(State(app): State<App>) -> Answer<Runs> {
    app.coordinator.runs().await.map(Json)
}

/// Any run.
#[utoipa::path(
    get,
    path = "/runs/{run}",
    responses((status = OK, description = "The answer", body = Status)),
)]
async fn run(State(app): State<App>, Path(run): Path<String>) -> Answer<Status> {
    app.coordinator.status(run).await.map(Json)
}

#[derive(Serialize, ToSchema)]
struct NewestGame {
    worker: String,
    game: Replay,
}

/// The game that a worker handed in last; null until there is one.
#[utoipa::path(
    get,
    path = "/runs/{run}/newest-game",
    responses((status = OK, description = "The answer", body = Option<NewestGame>)),
)]
async fn newest_game(
    State(app): State<App>,
    Path(run): Path<String>,
) -> Answer<Option<NewestGame>> {
    let Some(batch) = app.coordinator.newest_batches(run, 1).await?.pop() else {
        return Ok(Json(None));
    };
    let Some(game) = batch.games.last().filter(|_| batch.source.is_empty()) else {
        return Ok(Json(None));
    };
    let game = Replay::of(&batch.game, &Record::try_from(game).map_err(Problem::invalid)?)?;
    Ok(Json(Some(NewestGame { worker: batch.worker, game })))
}
