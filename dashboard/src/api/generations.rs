//! A generation: its matches, its games, its net, and what that net has learnt.

use axum::Json;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use pawl_games::Record;
use pawl_proto::outside_net;
use pawl_proto::v1::{Evidence, Generation, GenerationDetail, PlayedBatch};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::controls::Settings;
use super::download::attachment;
use crate::app::App;
use crate::coordinator::net_id;
use crate::probe::{PieceMap, PieceMaps};
use crate::problem::{Answer, Problem};
use crate::replay::Replay;

/// Of a long run, this many champions are probed for the piece values.
const MAX_PROBED: usize = 60;

type Numbered = Path<(String, u32)>;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(generation))
        .routes(routes!(net))
        .routes(routes!(learnt))
        .routes(routes!(piece_values))
        .routes(routes!(game))
}

#[derive(Serialize, ToSchema)]
struct Detail {
    generation: Option<Generation>,
    /// The settings at the time of its verdict.
    settings: Settings,
    /// The log-likelihood ratio after each pair of verification.
    llr_path: Vec<f64>,
    evidence: Option<Evidence>,
    /// The first batches of each kind of game that it played.
    batches: Vec<PlayedBatch>,
}

/// A decided generation.
#[utoipa::path(
    get,
    path = "/runs/{run}/generations/{number}",
    params(("run" = String, Path), ("number" = u32, Path)),
    responses((status = OK, description = "The answer", body = Detail)),
)]
async fn generation(State(app): State<App>, path: Numbered) -> Answer<Detail> {
    let (run, number) = path.0;
    let GenerationDetail { generation, settings, llr_path, evidence, batches } =
        app.coordinator.generation(run, number).await?;
    Ok(Json(Detail { generation, settings: Settings::of(&settings), llr_path, evidence, batches }))
}

/// A generation's net file. An outside trainer's is as that trainer wrote it.
#[utoipa::path(
    get,
    path = "/runs/{run}/generations/{number}/net",
    params(("run" = String, Path), ("number" = u32, Path)),
    responses((status = OK, description = "The answer", content_type = "application/octet-stream")),
)]
async fn net(State(app): State<App>, path: Numbered) -> Result<impl IntoResponse, Problem> {
    let (run, number) = path.0;
    let status = app.coordinator.status(run).await?;
    let file = app.coordinator.file(&net_id(&status, number)?).await?;
    let (bytes, extension) = match outside_net::unwrap(&file) {
        Some(bytes) => (bytes.to_vec(), "bin"),
        None => (file, "net"),
    };
    Ok(([attachment(&format!("{}-gen{number}", status.run), extension)], bytes))
}

/// What a generation's net thinks of each piece on each square.
#[utoipa::path(
    get,
    path = "/runs/{run}/generations/{number}/learnt",
    params(("run" = String, Path), ("number" = u32, Path)),
    responses((status = OK, description = "The answer", body = PieceMaps)),
)]
async fn learnt(State(app): State<App>, path: Numbered) -> Answer<PieceMaps> {
    let (run, number) = path.0;
    let id = net_id(&app.coordinator.status(run).await?, number)?;
    app.probes.get(&app.coordinator, id).await.map(Json)
}

/// A generation's piece values, in centipawns and in the order PNBRQ.
#[derive(Serialize, ToSchema)]
struct PieceValues {
    generation: u32,
    middlegame: Vec<i32>,
    endgame: Vec<i32>,
}

/// The piece values of generation 0, of the newest champion, and of up to 60 in between.
#[utoipa::path(
    get,
    path = "/runs/{run}/piece-values",
    responses((status = OK, description = "The answer", body = Vec<PieceValues>)),
)]
async fn piece_values(State(app): State<App>, Path(run): Path<String>) -> Answer<Vec<PieceValues>> {
    let status = app.coordinator.status(run).await?;
    let promoted = status.generations.iter().filter(|g| g.promoted).map(|g| g.number);
    let champions: Vec<u32> = [0].into_iter().chain(promoted).collect();
    // A power of two keeps choosing those that are already probed.
    let step = champions.len().div_ceil(MAX_PROBED).next_power_of_two();
    let mut chosen: Vec<u32> =
        champions.iter().step_by(step).chain(champions.last()).copied().collect();
    chosen.dedup();
    let values = |pieces: &[PieceMap]| pieces.iter().take(5).map(|piece| piece.value).collect();
    let mut found = Vec::new();
    for generation in chosen {
        let learnt = app.probes.get(&app.coordinator, net_id(&status, generation)?).await?;
        found.push(PieceValues {
            generation,
            middlegame: values(&learnt.middlegame),
            endgame: values(&learnt.endgame),
        });
    }
    Ok(Json(found))
}

/// One game of a batch, counting from 0.
#[utoipa::path(
    get,
    path = "/batches/{file}/games/{index}",
    params(("file" = String, Path), ("index" = u32, Path)),
    responses((status = OK, description = "The answer", body = Replay)),
)]
async fn game(State(app): State<App>, path: Numbered) -> Answer<Replay> {
    let (file, index) = path.0;
    let batch = app.coordinator.batch(file).await?;
    let game = batch
        .games
        .get(index as usize)
        .ok_or_else(|| Problem::not_found("the batch has no such game"))?;
    Replay::of(&batch.game, &Record::try_from(game).map_err(Problem::invalid)?).map(Json)
}
