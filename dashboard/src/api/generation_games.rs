//! A generation's games as a file.

use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::IntoResponse;
use pawl_games::Record;
use pawl_games::files::{PgnHeader, write_game};
use pawl_proto::v1::{Batch, Generation, PlayedBatch};
use prost::Message;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::download::{GamesFormat, attachment};
use crate::app::App;
use crate::blocking::off_thread;
use crate::coordinator::game_named;
use crate::guard::Visitor;
use crate::problem::Problem;

/// No batch is begun once the file has this many bytes.
const ENOUGH_BYTES: usize = 16 << 20;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(generation_games))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Series {
    /// Only the games of this kind, such as `verification`.
    kind: Option<String>,
    /// Only those against this generation.
    opponent: Option<u32>,
}

/// The first 16 MB of a generation's games, as PGN or as .gib records. It needs the admin's token.
#[utoipa::path(
    get,
    path = "/runs/{run}/generations/{number}/games",
    params(("run" = String, Path), ("number" = u32, Path), Series),
    responses((status = OK, description = "The answer", content_type = "application/octet-stream")),
)]
async fn generation_games(
    State(app): State<App>,
    Extension(visitor): Extension<Visitor>,
    path: Path<(String, u32)>,
    Query(series): Query<Series>,
) -> Result<impl IntoResponse, Problem> {
    visitor.require_admin()?;
    let (run, number) = path.0;
    let status = app.coordinator.status(run.clone()).await?;
    let detail = app.coordinator.generation(run, number).await?;
    let generation = detail.generation.unwrap_or_default();
    let is_wanted = |batch: &PlayedBatch| {
        series.kind.as_ref().is_none_or(|kind| *kind == batch.kind)
            && series.opponent.is_none_or(|opponent| opponent == batch.opponent)
    };
    let mut text = Vec::new();
    for played in detail.batches.into_iter().filter(is_wanted) {
        let files = app.coordinator.files_that_are_left(std::slice::from_ref(&played.file)).await?;
        let Some(file) = files.into_iter().next() else { continue };
        let generation = generation.clone();
        text.extend(off_thread(move || write(&file, &played, &generation)).await?);
        if text.len() >= ENOUGH_BYTES {
            break;
        }
    }
    let extension = GamesFormat::of(game_named(&status.game)).extension;
    Ok(([attachment(&format!("{}-gen{number}", status.run), extension)], text))
}

fn write(file: &[u8], played: &PlayedBatch, generation: &Generation) -> Result<Vec<u8>, Problem> {
    let batch = Batch::decode(file).map_err(Problem::invalid)?;
    let name = |net: String| {
        let number = if Some(net) == generation.id { generation.number } else { played.opponent };
        format!("gen:{number}")
    };
    let mut text = Vec::new();
    for (game, place) in batch.games.iter().zip(1..) {
        let mut game = Record::try_from(game).map_err(Problem::invalid)?;
        game.players = game.players.map(name);
        let header = PgnHeader {
            event: format!("Pawl {}", played.kind),
            round: format!("{}.{place}", batch.job),
            ..PgnHeader::default()
        };
        let written = write_game(game_named(&batch.game), &game, &header);
        text.extend(written.map_err(Problem::invalid)?);
    }
    Ok(text)
}
