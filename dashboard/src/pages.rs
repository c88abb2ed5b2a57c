//! The files in `web/`, which are built into the binary.

use std::borrow::Cow;

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use pawl_proto::FileId;
use rust_embed::Embed;

use crate::problem::Problem;

/// The pieces come from the club's crate, which draws its pictures with them too.
const PIECES: &str = "board/pieces.svg";
/// The files that the site for two players does not serve.
const DASHBOARD_ONLY: [&str; 12] = [
    "index.html",
    "main.js",
    "names.js",
    "status.js",
    "club/",
    "frame/",
    "janggi/",
    "overview/",
    "pages/",
    "settings/",
    "tests/",
    "tsume/",
];

#[derive(Embed)]
#[folder = "web"]
struct Web;

pub(crate) async fn for_the_dashboard(
    method: Method,
    uri: Uri,
    request_headers: HeaderMap,
) -> Response {
    answer(Some(path(&uri, "index.html")), &method, &request_headers)
}

pub(crate) async fn for_friends(method: Method, uri: Uri, request_headers: HeaderMap) -> Response {
    let is_theirs = |path: &&str| {
        !path.contains("..") && !DASHBOARD_ONLY.iter().any(|own| path.starts_with(own))
    };
    answer(Some(path(&uri, "friends/index.html")).filter(is_theirs), &method, &request_headers)
}

fn path<'u>(uri: &'u Uri, home: &'u str) -> &'u str {
    Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or(home)
}

fn answer(path: Option<&str>, method: &Method, request_headers: &HeaderMap) -> Response {
    let Some((kind, bytes)) = path.filter(|_| method.is_safe()).and_then(file) else {
        return Problem::not_found("there is no such page").into_response();
    };
    let tag = format!("\"{}\"", FileId::of(&bytes));
    let headers =
        [(header::ETAG, &*tag), (header::CACHE_CONTROL, "no-cache"), (header::CONTENT_TYPE, &kind)];
    if request_headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == *tag) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, bytes).into_response()
    }
}

/// The content type and the bytes of the file at `path`.
fn file(path: &str) -> Option<(String, Cow<'static, [u8]>)> {
    match path {
        PIECES => Some(("image/svg+xml".to_owned(), pawl_club::PIECES.as_bytes().into())),
        _ => Web::get(path).map(|file| (file.metadata.mimetype().to_owned(), file.data)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_site_for_two_players_serves_the_board_and_none_of_the_dashboards_pages() {
        for (path, status) in [
            ("/", StatusCode::OK),
            ("/board/board.js", StatusCode::OK),
            ("/pages/tests.js", StatusCode::NOT_FOUND),
            ("/tests/form.js", StatusCode::NOT_FOUND),
        ] {
            let response = for_friends(Method::GET, Uri::from_static(path), HeaderMap::new()).await;
            assert_eq!(response.status(), status, "{path}");
        }
    }
}
