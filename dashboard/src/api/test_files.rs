//! The files of tests: books and nets going in, and games and tuned parameters coming out.

use std::io::{self, Write};

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use futures_util::stream;
use pawl_data::{TestBatch, read_test_book};
use pawl_proto::MAX_FILE_BYTES;
use pawl_proto::v1::{Test, TestGamesRequest};
use pawl_rating::spsa::write_parameters;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::download::{GamesFormat, attachment};
use crate::app::App;
use crate::blocking::off_thread;
use crate::coordinator::game_named;
use crate::guard::Visitor;
use crate::problem::{Answer, Problem};

/// A book is larger as text than as the coordinator keeps it.
const MAX_UPLOAD_BYTES: usize = 2 * MAX_FILE_BYTES;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(upload_book))
        .routes(routes!(upload_net))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
        .routes(routes!(test_games))
        .routes(routes!(test_params))
}

/// A file that the coordinator keeps for ten minutes, or for as long as a test names it.
#[derive(Serialize, ToSchema)]
struct Uploaded {
    id: String,
}

/// Upload an EPD or PGN book for a test.
#[utoipa::path(
    post,
    path = "/tests/books",
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, description = "The answer", body = Uploaded)),
)]
async fn upload_book(State(app): State<App>, file: Bytes) -> Answer<Uploaded> {
    let read = move || {
        let failed = |error: io::Error| {
            let why = format!("the dashboard cannot write the book to a temporary file: {error}");
            Problem::new(StatusCode::INTERNAL_SERVER_ERROR, why)
        };
        let mut copy = tempfile::NamedTempFile::new().map_err(failed)?;
        copy.write_all(&file).map_err(failed)?;
        let path = copy.path().display().to_string();
        let explain = |why: String| Problem::invalid(why.replace(&path, "that was sent"));
        read_test_book(copy.path()).map_err(|why| explain(format!("{why:#}")))
    };
    Ok(Json(Uploaded { id: app.coordinator.upload(&off_thread(read).await?).await? }))
}

/// Upload a net for a test.
#[utoipa::path(
    post,
    path = "/tests/nets",
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, description = "The answer", body = Uploaded)),
)]
async fn upload_net(State(app): State<App>, file: Bytes) -> Answer<Uploaded> {
    Problem::check_range("a net's size in bytes", file.len() as u64, MAX_FILE_BYTES as u64)?;
    Ok(Json(Uploaded { id: app.coordinator.upload(&file).await? }))
}

/// A test's games as PGN, or in Janggi as .gib records, without any that have been pruned. It needs
/// the admin's token.
#[utoipa::path(
    get,
    path = "/tests/{id}/games",
    responses((status = OK, description = "The answer", content_type = "application/x-chess-pgn")),
)]
async fn test_games(
    State(app): State<App>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<u64>,
) -> Result<impl IntoResponse, Problem> {
    visitor.require_admin()?;
    let test = app.coordinator.test(id).await?;
    let GamesFormat { content_type, extension } = GamesFormat::of(game_named(&test.game));
    let name = attachment(&format!("test-{id}"), extension);
    let pages = stream::try_unfold((app, test, 0), async |(app, test, from)| {
        let page = page_of_games(&app, &test, from).await;
        let (text, next) = page.map_err(|problem| io::Error::other(problem.error))?;
        io::Result::Ok((next > from).then_some((text, (app, test, next))))
    });
    let headers = [(header::CONTENT_TYPE, content_type.to_owned()), name];
    Ok((headers, Body::from_stream(pages)))
}

/// The games of some jobs, and where the next page begins.
async fn page_of_games(app: &App, test: &Test, from: u64) -> Result<(Vec<u8>, u64), Problem> {
    let asked = TestGamesRequest { id: test.id, from };
    let page =
        app.coordinator.ask_queue(async |mut queue| queue.list_test_games(asked).await).await?;
    let files = app.coordinator.files_that_are_left(&page.batches).await?;
    let test = test.clone();
    let write = move || {
        let texts = files.iter().map(|file| TestBatch::read(file)?.text(&test));
        texts.collect::<Result<Vec<_>, _>>().map_err(Problem::invalid)
    };
    Ok((off_thread(write).await?.concat(), page.next))
}

/// A tune's parameters as they stand, in the form that they were given in.
#[utoipa::path(
    get,
    path = "/tests/{id}/params",
    responses((status = OK, description = "The answer", content_type = "text/plain")),
)]
async fn test_params(State(app): State<App>, Path(id): Path<u64>) -> Result<String, Problem> {
    let test = app.coordinator.test(id).await?;
    Ok(write_parameters(&test.spec.unwrap_or_default().parameters()))
}
