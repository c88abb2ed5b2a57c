//! The queue of tests.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use pawl_data::{complete_limits, complete_player, set_net, tuned_parameters};
use pawl_proto::v1::{ListTestsRequest, Test, TestAction, TestChange, TestList, TestSpec};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::coordinator::game_named;
use crate::nets::{CURRENT_RUN, Nets};
use crate::problem::{Answer, NoContent, Problem};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_tests, add_test)).routes(routes!(
        get_test,
        change_test,
        remove_test
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// How many of the tests that have ended are listed, from the newest. The default is all.
    ended: Option<u32>,
}

/// The tests, oldest first.
#[utoipa::path(
    get,
    path = "/tests",
    params(Listing),
    responses((status = OK, description = "The answer", body = TestList)),
)]
async fn list_tests(
    State(app): State<App>,
    Query(Listing { ended }): Query<Listing>,
) -> Answer<TestList> {
    let request = ListTestsRequest { ended };
    app.coordinator.ask_queue(async |mut queue| queue.list_tests(request).await).await.map(Json)
}

/// A player needs only its `name`, which is a PLAYER other than a path. An outside engine's net is named
/// in `net_name`, or uploaded first.
#[derive(Deserialize, ToSchema)]
struct NewTest {
    #[serde(flatten)]
    spec: TestSpec,
    /// A tune's parameters as OpenBench's or fishtest's lines, in place of `params`.
    params_text: Option<String>,
}

/// Add a test to the queue.
#[utoipa::path(
    post,
    path = "/tests",
    request_body = NewTest,
    responses((status = OK, description = "The answer", body = Test)),
)]
async fn add_test(State(app): State<App>, Json(new): Json<NewTest>) -> Answer<Test> {
    let NewTest { mut spec, params_text } = new;
    if let Some(text) = params_text {
        spec.params = tuned_parameters(&text).map_err(Problem::invalid)?;
    }
    let game = game_named(&app.coordinator.status(CURRENT_RUN.into()).await?.game);
    complete_limits(&mut spec, game).map_err(Problem::invalid)?;
    let nets = Nets::Run(app.coordinator.clone());
    for player in &mut spec.players {
        if let Some(net) = complete_player(player).map_err(Problem::invalid)? {
            let (name, net) = nets.load_any(CURRENT_RUN, &net.to_string()).await?;
            set_net(player, name, app.coordinator.upload(&net.to_bytes()).await?);
        }
    }
    app.coordinator.ask_queue(async |mut queue| queue.add_test(spec).await).await.map(Json)
}

/// One test, with its workers and its history.
#[utoipa::path(
    get,
    path = "/tests/{id}",
    responses((status = OK, description = "The answer", body = Test)),
)]
async fn get_test(State(app): State<App>, Path(id): Path<u64>) -> Answer<Test> {
    app.coordinator.test(id).await.map(Json)
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = TestAction)]
enum Action {
    Pause,
    Resume,
    Stop,
    Repeat,
}

/// What is absent stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TestChange)]
struct Change {
    action: Option<Action>,
    priority: Option<i32>,
    share: Option<u32>,
    note: Option<String>,
    /// This worker's pairs leave the result, and it gets no more.
    drop_worker: Option<String>,
}

/// Pause, resume, stop or repeat a test, or change it. The answer to a repeat is the new test.
#[utoipa::path(
    patch,
    path = "/tests/{id}",
    request_body = Change,
    responses((status = OK, description = "The answer", body = Test)),
)]
async fn change_test(
    State(app): State<App>,
    Path(id): Path<u64>,
    Json(change): Json<Change>,
) -> Answer<Test> {
    let Change { action, priority, share, note, drop_worker } = change;
    let action = match action {
        None => TestAction::Unspecified,
        Some(Action::Pause) => TestAction::Pause,
        Some(Action::Resume) => TestAction::Resume,
        Some(Action::Stop) => TestAction::Stop,
        Some(Action::Repeat) => TestAction::Repeat,
    };
    let change = TestChange { id, action: action.into(), priority, share, note, drop_worker };
    app.coordinator.change_test(change).await.map(Json)
}

/// Forget a test that has ended.
#[utoipa::path(
    delete,
    path = "/tests/{id}",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn remove_test(State(app): State<App>, Path(id): Path<u64>) -> NoContent {
    let change = TestChange { id, action: TestAction::Remove.into(), ..TestChange::default() };
    app.coordinator.change_test(change).await?;
    Ok(StatusCode::NO_CONTENT)
}
