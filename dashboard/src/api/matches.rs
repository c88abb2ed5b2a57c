//! Measurements and matches, which are played on the dashboard's machine.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::blocking::off_thread;
use crate::guard::Visitor;
use crate::matches::{
    MatchRequest, MatchView, MeasureRequest, Stockfish, start_match, start_measurement,
};
use crate::problem::{Answer, NoContent};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(contest, stop_contest))
        .routes(routes!(stockfish))
        .routes(routes!(measure))
        .routes(routes!(play_match))
}

/// The running or the last measurement or match; null if there has been none.
#[utoipa::path(
    get,
    path = "/contest",
    responses((status = OK, description = "The answer", body = Option<MatchView>)),
)]
async fn contest(State(app): State<App>) -> Json<Option<MatchView>> {
    Json(MatchView::of(&app.runner))
}

/// End it, with the result so far.
#[utoipa::path(
    delete,
    path = "/contest",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn stop_contest(State(app): State<App>) -> StatusCode {
    app.runner.stop();
    StatusCode::NO_CONTENT
}

/// The Stockfish that a measurement would use; null if there is none. It needs the admin's token.
#[utoipa::path(
    get,
    path = "/stockfish",
    responses((status = OK, description = "The answer", body = Option<Stockfish>)),
)]
async fn stockfish(Extension(visitor): Extension<Visitor>) -> Answer<Option<Stockfish>> {
    visitor.require_admin()?;
    Ok(Json(off_thread(Stockfish::find).await))
}

/// Start rating a generation against Stockfish. The rating is kept with the run.
#[utoipa::path(
    post,
    path = "/runs/{run}/measure",
    request_body = MeasureRequest,
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn measure(
    State(app): State<App>,
    Extension(visitor): Extension<Visitor>,
    Path(run): Path<String>,
    request: Json<MeasureRequest>,
) -> NoContent {
    start_measurement(&app, visitor, run, request.0).await.map(|()| StatusCode::NO_CONTENT)
}

/// Start a match between two nets.
#[utoipa::path(
    post,
    path = "/runs/{run}/match",
    request_body = MatchRequest,
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn play_match(
    State(app): State<App>,
    Path(run): Path<String>,
    request: Json<MatchRequest>,
) -> NoContent {
    start_match(&app, &run, request.0).await.map(|()| StatusCode::NO_CONTENT)
}
