//! The routes under `/club/tsume`.

use axum::Json;
use pawl_club::{Proof, Tsume};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::state::ClubState;
use crate::blocking::off_thread;
use crate::problem::Answer;

pub(super) fn routes() -> OpenApiRouter<ClubState> {
    OpenApiRouter::new().routes(routes!(read_tsume)).routes(routes!(solve_tsume))
}

/// Check a position of shogi, and write it as a plain SFEN.
#[utoipa::path(
    post,
    path = "/tsume/position",
    request_body = Tsume,
    responses((status = OK, description = "The answer", body = Tsume)),
)]
async fn read_tsume(Json(tsume): Json<Tsume>) -> Answer<Tsume> {
    Ok(Json(off_thread(move || tsume.checked()).await?))
}

#[derive(Deserialize, ToSchema)]
struct TsumeRequest {
    #[serde(flatten)]
    tsume: Tsume,
    /// How long to try, from 1 to 20 seconds.
    seconds: u64,
}

/// Solve a problem. The moves of the answer are in USI's notation, and its positions are SFENs.
#[utoipa::path(
    post,
    path = "/tsume/proof",
    request_body = TsumeRequest,
    responses((status = OK, description = "The answer", body = Proof)),
)]
async fn solve_tsume(Json(request): Json<TsumeRequest>) -> Answer<Proof> {
    Ok(Json(off_thread(move || request.tsume.solve(request.seconds)).await?))
}
