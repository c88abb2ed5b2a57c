//! Steering the current run. Each route names its run, so a stale page cannot steer the next one.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use pawl_proto::v1::{Declaration, Done, GenerationRef, RunRef, SettingsRequest};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::problem::{Answer, NoContent};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(pause))
        .routes(routes!(resume))
        .routes(routes!(settings, change_settings))
        .routes(routes!(declarations))
        .routes(routes!(rename))
        .routes(routes!(roll_back))
        .routes(routes!(reset))
        .routes(routes!(switch))
}

pub(super) fn done(_: Done) -> StatusCode {
    StatusCode::NO_CONTENT
}

/// Hand out no more jobs.
#[utoipa::path(
    post,
    path = "/runs/{run}/pause",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn pause(State(app): State<App>, Path(run): Path<String>) -> NoContent {
    app.coordinator.ask(async |mut admin| admin.pause(RunRef { run }).await).await.map(done)
}

/// Go on after a pause.
#[utoipa::path(
    post,
    path = "/runs/{run}/resume",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn resume(State(app): State<App>, Path(run): Path<String>) -> NoContent {
    app.coordinator.ask(async |mut admin| admin.resume(RunRef { run }).await).await.map(done)
}

/// Settings by their keys, such as `selfplay.nodes` and `learner`. Values are read as people type them.
#[derive(Default, Serialize, Deserialize, ToSchema)]
pub(super) struct Settings(BTreeMap<String, Value>);

impl Settings {
    pub(super) fn of(toml: &str) -> Self {
        // As text, since a seed may not fit a JavaScript number.
        let text = |value: toml::Value| {
            Value::from(value.as_str().map_or_else(|| value.to_string(), Into::into))
        };
        let mut flat = BTreeMap::new();
        for (name, value) in toml.parse::<toml::Table>().unwrap_or_default() {
            match value {
                toml::Value::Table(section) => {
                    for (key, value) in section {
                        flat.insert(format!("{name}.{key}"), text(value));
                    }
                }
                value => {
                    flat.insert(name, text(value));
                }
            }
        }
        Self(flat)
    }

    fn request(self, run: String) -> SettingsRequest {
        let change = |(key, value): (String, Value)| match value {
            Value::String(text) => format!("{key}={text}"),
            value => format!("{key}={value}"),
        };
        SettingsRequest { run, changes: self.0.into_iter().map(change).collect(), name: None }
    }
}

/// Any run's settings.
#[utoipa::path(
    get,
    path = "/runs/{run}/settings",
    responses((status = OK, description = "The answer", body = Settings)),
)]
async fn settings(app: State<App>, run: Path<String>) -> Answer<Settings> {
    change_settings(app, run, Json(Settings::default())).await
}

/// Change some settings, or none if one is wrong.
#[utoipa::path(
    patch,
    path = "/runs/{run}/settings",
    request_body = Settings,
    responses((status = OK, description = "The answer", body = Settings)),
)]
async fn change_settings(
    State(app): State<App>,
    Path(run): Path<String>,
    changes: Json<Settings>,
) -> Answer<Settings> {
    let settings = app.coordinator.change_settings(changes.0.request(run)).await?;
    Ok(Json(Settings::of(&settings.toml)))
}

/// Any run's settings, each with its meaning, its default and what it may be.
#[utoipa::path(
    get,
    path = "/runs/{run}/declarations",
    responses((status = OK, description = "The answer", body = Vec<Declaration>)),
)]
async fn declarations(State(app): State<App>, Path(run): Path<String>) -> Answer<Vec<Declaration>> {
    let settings = app.coordinator.change_settings(Settings::default().request(run)).await?;
    Ok(Json(settings.declarations))
}

#[derive(Deserialize, ToSchema)]
struct RunName {
    name: String,
}

/// Give the current run a name.
#[utoipa::path(
    put,
    path = "/runs/{run}/name",
    request_body = RunName,
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn rename(State(app): State<App>, Path(run): Path<String>, body: Json<RunName>) -> NoContent {
    let request = SettingsRequest { run, changes: Vec::new(), name: Some(body.0.name) };
    app.coordinator.change_settings(request).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, ToSchema)]
struct RollBack {
    generation: u32,
}

/// Make an earlier champion the champion again.
#[utoipa::path(
    post,
    path = "/runs/{run}/rollback",
    request_body = RollBack,
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn roll_back(
    State(app): State<App>,
    Path(run): Path<String>,
    body: Json<RollBack>,
) -> NoContent {
    let request = GenerationRef { run, generation: body.generation };
    app.coordinator.ask(async |mut admin| admin.roll_back(request).await).await.map(done)
}

#[derive(Serialize, ToSchema)]
struct NewRun {
    run: String,
}

/// Start a new run with this one's settings and these changes, such as `start`. This one is kept.
#[utoipa::path(
    post,
    path = "/runs/{run}/reset",
    request_body = Settings,
    responses((status = OK, description = "The answer", body = NewRun)),
)]
async fn reset(
    State(app): State<App>,
    Path(run): Path<String>,
    changes: Json<Settings>,
) -> Answer<NewRun> {
    let request = changes.0.request(run);
    let RunRef { run } = app.coordinator.ask(async |mut admin| admin.reset(request).await).await?;
    Ok(Json(NewRun { run }))
}

/// Make this run the current one.
#[utoipa::path(
    post,
    path = "/runs/{run}/switch",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn switch(State(app): State<App>, Path(run): Path<String>) -> NoContent {
    app.coordinator.ask(async |mut admin| admin.switch_run(RunRef { run }).await).await.map(done)
}
