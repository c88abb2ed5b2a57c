//! The analysis of a position, and reviews of whole games.

use std::convert::Infallible;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use pawl_alphabeta::Limits;
use pawl_arena::{EnginePlayer, OutsideEngine, Player};
use pawl_club::{
    AnalysisRequest, AnalysisUpdate, Proof, ProofRequest, Review, ReviewRequest, ReviewSummary,
};
use pawl_games::chess::Chess;
use serde::Deserialize;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::state::ClubState;
use crate::blocking::off_thread;
use crate::nets::CURRENT_RUN;
use crate::problem::{Answer, NoContent, Problem};

const STOCKFISH: &str = "stockfish";
const TABLE_BYTES: usize = 16 << 20;

pub(super) fn routes() -> OpenApiRouter<ClubState> {
    OpenApiRouter::new()
        .routes(routes!(analyse))
        .routes(routes!(prove))
        .routes(routes!(reviews, start_review))
        .routes(routes!(review, delete_review))
}

/// Prove that the side to move mates, or that it cannot.
#[utoipa::path(
    post,
    path = "/proof",
    request_body = ProofRequest,
    responses((status = OK, description = "The answer", body = Proof)),
)]
async fn prove(Json(request): Json<ProofRequest>) -> Answer<Proof> {
    Ok(Json(off_thread(move || request.solve()).await?))
}

#[derive(Deserialize, ToSchema)]
#[schema(as = AnalysisOrder)]
struct StartAnalysis {
    /// `champion`, `gen:N`, `builtin`, `builtin-large` or `classical`.
    net: String,
    #[serde(flatten)]
    request: AnalysisRequest,
}

/// Analyse until the answer is no longer read: a line of JSON for each depth.
#[utoipa::path(
    post,
    path = "/analysis",
    request_body = StartAnalysis,
    responses((status = OK, description = "The answer", content_type = "application/x-ndjson", body = AnalysisUpdate)),
)]
async fn analyse(
    State(state): State<ClubState>,
    Json(body): Json<StartAnalysis>,
) -> Result<impl IntoResponse, Problem> {
    let (_, net) = state.nets.load(CURRENT_RUN, &body.net).await?;
    let (sender, updates) = tokio::sync::mpsc::unbounded_channel();
    let send = move |update: AnalysisUpdate| drop(sender.send(update));
    let Json(analysis) = state.ask(move |club| club.analyse(body.request, net, send)).await?;
    let lines = UnboundedReceiverStream::new(updates).map(move |update| {
        let _stops_with_the_stream = &analysis;
        Ok::<_, Infallible>(serde_json::to_string(&update).expect("it is plain data") + "\n")
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
}

/// The stored reviews, newest first.
#[utoipa::path(
    get,
    path = "/reviews",
    responses((status = OK, description = "The answer", body = Vec<ReviewSummary>)),
)]
async fn reviews(State(state): State<ClubState>) -> Answer<Vec<ReviewSummary>> {
    state.ask(|club| club.reviews()).await
}

#[derive(Deserialize, ToSchema)]
#[schema(as = ReviewOrder)]
struct StartReview {
    /// A net, or `stockfish`.
    reviewer: String,
    #[serde(flatten)]
    request: ReviewRequest,
}

/// Begin a review.
#[utoipa::path(
    post,
    path = "/reviews",
    request_body = StartReview,
    responses((status = OK, description = "The answer", body = Review)),
)]
async fn start_review(
    State(state): State<ClubState>,
    Json(body): Json<StartReview>,
) -> Answer<Review> {
    let time = body.request.move_time()?;
    let reviewer: Box<dyn Player<Chess>> = if body.reviewer == STOCKFISH {
        Box::new(off_thread(move || stockfish(time)).await?)
    } else {
        let (name, net) = state.nets.load(CURRENT_RUN, &body.reviewer).await?;
        Box::new(EnginePlayer::new(format!("Pawl {name}"), &net, TABLE_BYTES, Limits::time(time)))
    };
    state.ask(move |club| club.start_review(&body.request, reviewer)).await
}

/// A review, as far as it has come.
#[utoipa::path(
    get,
    path = "/reviews/{id}",
    responses((status = OK, description = "The answer", body = Review)),
)]
async fn review(State(state): State<ClubState>, Path(id): Path<i64>) -> Answer<Review> {
    state.ask(move |club| club.review(id)).await
}

/// Delete a review, which also stops it.
#[utoipa::path(
    delete,
    path = "/reviews/{id}",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn delete_review(State(state): State<ClubState>, Path(id): Path<i64>) -> NoContent {
    state.ask(move |club| club.delete_review(id)).await.map(|_| StatusCode::NO_CONTENT)
}

fn stockfish(time: Duration) -> Result<OutsideEngine, Problem> {
    let missing =
        || Problem::invalid("Stockfish is not installed on the machine that serves this page");
    let program = OutsideEngine::find(STOCKFISH).ok_or_else(missing)?;
    let mut engine = OutsideEngine::start(&program, 0).map_err(Problem::invalid)?;
    engine.set_move_time(time);
    Ok(engine)
}
