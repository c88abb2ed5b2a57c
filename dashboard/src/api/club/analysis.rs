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
use pawl_club::{Claim, Proof, Question, Report, Review, ReviewSummary, Subject};
use pawl_games::chess::Chess;
use serde::Deserialize;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Clubhouse;
use crate::nets::CURRENT_RUN;
use crate::off_thread;
use crate::problem::{Answer, Obeyed, Problem};

const STOCKFISH: &str = "stockfish";
const TABLE_BYTES: usize = 16 << 20;

pub(super) fn routes() -> OpenApiRouter<Clubhouse> {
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
    request_body = Claim,
    responses((status = OK, description = "The answer", body = Proof)),
)]
async fn prove(Json(claim): Json<Claim>) -> Answer<Proof> {
    Ok(Json(off_thread(move || claim.examine()).await?))
}

#[derive(Deserialize, ToSchema)]
struct AnalysisOrder {
    /// `champion`, `gen:N`, `builtin` or `classical`.
    net: String,
    #[serde(flatten)]
    question: Question,
}

/// Analyse until the answer is no longer read: a line of JSON for each depth.
#[utoipa::path(
    post,
    path = "/analysis",
    request_body = AnalysisOrder,
    responses((status = OK, description = "The answer", content_type = "application/x-ndjson", body = Report)),
)]
async fn analyse(
    State(house): State<Clubhouse>,
    Json(order): Json<AnalysisOrder>,
) -> Result<impl IntoResponse, Problem> {
    let (_, net) = house.nets.load(CURRENT_RUN, &order.net).await?;
    let (sender, reports) = tokio::sync::mpsc::unbounded_channel();
    let report = move |report: Report| drop(sender.send(report));
    let Json(analysis) = house.ask(move |club| club.analyse(order.question, net, report)).await?;
    let lines = UnboundedReceiverStream::new(reports).map(move |report| {
        let _stops_with_the_stream = &analysis;
        Ok::<_, Infallible>(serde_json::to_string(&report).expect("it is plain data") + "\n")
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
}

/// The stored reviews, newest first.
#[utoipa::path(
    get,
    path = "/reviews",
    responses((status = OK, description = "The answer", body = Vec<ReviewSummary>)),
)]
async fn reviews(State(house): State<Clubhouse>) -> Answer<Vec<ReviewSummary>> {
    house.ask(|club| club.reviews()).await
}

#[derive(Deserialize, ToSchema)]
struct ReviewOrder {
    /// A net, or `stockfish`.
    reviewer: String,
    #[serde(flatten)]
    subject: Subject,
}

/// Begin a review.
#[utoipa::path(
    post,
    path = "/reviews",
    request_body = ReviewOrder,
    responses((status = OK, description = "The answer", body = Review)),
)]
async fn start_review(
    State(house): State<Clubhouse>,
    Json(order): Json<ReviewOrder>,
) -> Answer<Review> {
    let time = order.subject.move_time()?;
    let reviewer: Box<dyn Player<Chess>> = if order.reviewer == STOCKFISH {
        Box::new(off_thread(move || stockfish(time)).await?)
    } else {
        let (name, net) = house.nets.load(CURRENT_RUN, &order.reviewer).await?;
        Box::new(EnginePlayer::new(format!("Pawl {name}"), &net, TABLE_BYTES, Limits::time(time)))
    };
    house.ask(move |club| club.start_review(&order.subject, reviewer)).await
}

/// A review, as far as it has come.
#[utoipa::path(
    get,
    path = "/reviews/{id}",
    responses((status = OK, description = "The answer", body = Review)),
)]
async fn review(State(house): State<Clubhouse>, Path(id): Path<i64>) -> Answer<Review> {
    house.ask(move |club| club.review(id)).await
}

/// Delete it, which also stops it.
#[utoipa::path(
    delete,
    path = "/reviews/{id}",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn delete_review(State(house): State<Clubhouse>, Path(id): Path<i64>) -> Obeyed {
    house.ask(move |club| club.delete_review(id)).await.map(|_| StatusCode::NO_CONTENT)
}

fn stockfish(time: Duration) -> Result<OutsideEngine, Problem> {
    let missing =
        || Problem::invalid("Stockfish is not installed on the machine that serves this page");
    let mut engine = OutsideEngine::start(&OutsideEngine::find(STOCKFISH).ok_or_else(missing)?, 0)?;
    engine.set_move_time(time);
    Ok(engine)
}
