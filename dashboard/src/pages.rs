//! The files in `web/`, which are built into the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

const PLOTLY: &str = include_str!(concat!(env!("OUT_DIR"), "/plotly.js"));

#[derive(Embed)]
#[folder = "web"]
struct Web;

pub(crate) async fn file(uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    match Web::get(if path.is_empty() { "index.html" } else { path }) {
        Some(file) => {
            ([(header::CONTENT_TYPE, file.metadata.mimetype())], file.data).into_response()
        }
        None => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
    }
}

pub(crate) async fn plotly() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], PLOTLY)
}
