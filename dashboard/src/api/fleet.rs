//! The workers, and the games that they bring.

use axum::extract::{Path, State};
use axum::{Extension, Json};
use pawl_data::DataHealth;
use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use pawl_games::{GameKind, Record};
use pawl_proto::Role;
use pawl_proto::v1::{Join, TokenRef, WorkerRef};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::controls::done;
use crate::app::App;
use crate::blocking::off_thread;
use crate::coordinator::game_named;
use crate::guard::Visitor;
use crate::problem::{Answer, NoContent};
use crate::throughput::Sample;

/// Data health is taken over this many of the newest batches.
const BATCHES_EXAMINED: u32 = 20;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(join))
        .routes(routes!(throughput))
        .routes(routes!(data_health))
        .routes(routes!(deal_with_worker))
}

/// The workers' join string. It needs the admin's token.
#[utoipa::path(
    get,
    path = "/join",
    responses((status = OK, description = "The answer", body = Join)),
)]
async fn join(State(app): State<App>, Extension(visitor): Extension<Visitor>) -> Answer<Join> {
    visitor.require_admin()?;
    let name = Role::Worker.to_string();
    app.coordinator.ask(async |mut admin| admin.get_join(TokenRef { name }).await).await.map(Json)
}

/// Positions a second, since the dashboard started.
#[utoipa::path(
    get,
    path = "/throughput",
    responses((status = OK, description = "The answer", body = Vec<Sample>)),
)]
async fn throughput(State(app): State<App>) -> Json<Vec<Sample>> {
    Json(app.throughput.samples())
}

/// Results, lengths, endings and duplicates among the current run's newest games.
#[utoipa::path(
    get,
    path = "/runs/{run}/data-health",
    responses((status = OK, description = "The answer", body = DataHealth)),
)]
async fn data_health(State(app): State<App>, Path(run): Path<String>) -> Answer<DataHealth> {
    let batches = app.coordinator.newest_batches(run, BATCHES_EXAMINED).await?;
    let examine = move || {
        let games = batches.iter().flat_map(|batch| &batch.games);
        let games = games.filter_map(|game| Record::try_from(game).ok());
        match batches.first().map(|batch| game_named(&batch.game)).unwrap_or_default() {
            GameKind::Chess => DataHealth::of::<Chess>(games),
            GameKind::Janggi => DataHealth::of::<Janggi>(games),
        }
    };
    Ok(Json(off_thread(examine).await))
}

#[derive(Deserialize, ToSchema)]
#[schema(as = WorkerOrder)]
struct WorkerCommand {
    name: String,
    action: Action,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = WorkerAction)]
enum Action {
    Drop,
    Quarantine,
    Pardon,
}

/// Drop a worker's games, quarantine it, or pardon it.
#[utoipa::path(
    post,
    path = "/runs/{run}/workers",
    request_body = WorkerCommand,
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn deal_with_worker(
    State(app): State<App>,
    Path(run): Path<String>,
    command: Json<WorkerCommand>,
) -> NoContent {
    let WorkerCommand { name, action } = command.0;
    let worker = WorkerRef { run, name };
    let answer = app.coordinator.ask(async |mut admin| match action {
        Action::Drop => admin.drop_games(worker).await,
        Action::Quarantine => admin.quarantine(worker).await,
        Action::Pardon => admin.pardon(worker).await,
    });
    answer.await.map(done)
}
