//! The files in `web/`, which are built into the binary.

use std::borrow::Cow;

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use crate::problem::Problem;

const PLOTLY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/plotly.js"));

#[derive(Embed)]
#[folder = "web"]
struct Web;

pub(crate) async fn file(method: Method, uri: Uri, headers: HeaderMap) -> Response {
    let path = uri.path().trim_start_matches('/');
    match Web::get(if path.is_empty() { "index.html" } else { path }).filter(|_| method.is_safe()) {
        Some(file) => {
            let version = hex::encode(file.metadata.sha256_hash());
            unless_cached(&headers, &version, file.metadata.mimetype(), file.data)
        }
        None => Problem::not_found("there is no such page").into_response(),
    }
}

pub(crate) async fn plotly(headers: HeaderMap) -> Response {
    let version = PLOTLY.len().to_string();
    unless_cached(&headers, &version, "text/javascript; charset=utf-8", PLOTLY.into())
}

fn unless_cached(
    asked: &HeaderMap,
    version: &str,
    kind: &str,
    body: Cow<'static, [u8]>,
) -> Response {
    let tag = format!("\"{version}\"");
    let headers =
        [(header::ETAG, &*tag), (header::CACHE_CONTROL, "no-cache"), (header::CONTENT_TYPE, kind)];
    if asked.get(header::IF_NONE_MATCH).is_some_and(|known| *known == *tag) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, body).into_response()
    }
}
