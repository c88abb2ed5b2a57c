//! The routes under `/api/v1`, and their description.

mod club;
mod contests;
mod controls;
mod fleet;
mod generations;
mod runs;
mod session;

use axum::http::header;
use axum::routing::get;
use axum::{Json, Router};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{ContentBuilder, Info, Ref, ResponseBuilder};
use utoipa::{OpenApi, openapi};
use utoipa_axum::router::OpenApiRouter;

pub(crate) use self::club::Clubhouse;
use crate::App;
use crate::guard::Gate;
use crate::problem::Problem;

pub(crate) type Answer<T> = Result<Json<T>, Problem>;

#[derive(OpenApi)]
#[openapi(components(schemas(Problem)))]
struct Description;

/// Without an `app` there are no routes about runs.
pub(crate) fn routes(gate: &Gate, clubhouse: Clubhouse, app: Option<&App>) -> Router {
    let mut api = OpenApiRouter::new();
    if let Some(app) = app {
        let parts =
            [runs::routes, controls::routes, generations::routes, fleet::routes, contests::routes];
        api = parts.iter().fold(api, |api, part| api.merge(part().with_state(app.clone())));
    }
    let api = api
        .merge(session::routes().with_state(gate.clone()))
        .nest("/club", club::routes().with_state(clubhouse));
    let (routes, mut description) =
        OpenApiRouter::with_openapi(Description::openapi()).nest("/api/v1", api).split_for_parts();
    complete(&mut description);
    let json = description.to_json().expect("it is plain data");
    routes.route(
        "/api/v1/openapi.json",
        get(async || ([(header::CONTENT_TYPE, "application/json")], json)),
    )
}

/// Adds what holds for every route.
fn complete(description: &mut openapi::OpenApi) {
    description.info = Info::new("Pawl", env!("CARGO_PKG_VERSION"));
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("admin", token);
    let with_token = SecurityRequirement::new::<_, _, String>("admin", []);
    description.security = Some(vec![SecurityRequirement::default(), with_token]);
    let problem = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
    let failure = ResponseBuilder::new()
        .description("It failed")
        .content("application/json", problem)
        .build();
    for item in description.paths.paths.values_mut() {
        for operation in
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete]
                .into_iter()
                .flatten()
        {
            operation.responses.responses.insert("default".into(), failure.clone().into());
        }
    }
}

/// Does work that takes a while away from the async threads.
pub(crate) async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
