//! The files in `web/`, which are built into the binary.

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use crate::problem::Problem;

#[derive(Embed)]
#[folder = "web"]
struct Web;

pub(crate) async fn file(method: Method, uri: Uri, asked: HeaderMap) -> Response {
    let path = uri.path().trim_start_matches('/');
    let file = Web::get(if path.is_empty() { "index.html" } else { path });
    let Some(file) = file.filter(|_| method.is_safe()) else {
        return Problem::not_found("there is no such page").into_response();
    };
    let tag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let headers = [
        (header::ETAG, &*tag),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_TYPE, file.metadata.mimetype()),
    ];
    if asked.get(header::IF_NONE_MATCH).is_some_and(|known| *known == *tag) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data).into_response()
    }
}
