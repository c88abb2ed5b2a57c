//! The routes under `/api/v1`.

use std::convert::Infallible;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;

use crate::feed::Feed;

const OUT_OF_REACH: &str = r#"{"error":"the coordinator is out of reach"}"#;

pub(crate) async fn status(State(feed): State<Feed>) -> impl IntoResponse {
    let (code, json) = match feed.borrow().as_deref() {
        Some(json) => (StatusCode::OK, json.to_owned()),
        None => (StatusCode::SERVICE_UNAVAILABLE, OUT_OF_REACH.to_owned()),
    };
    (code, [(header::CONTENT_TYPE, "application/json")], json)
}

/// Server-sent events: `status` at once and at each change, or `offline`.
pub(crate) async fn events(State(feed): State<Feed>) -> impl IntoResponse {
    let events = WatchStream::new(feed).map(|latest| {
        Ok::<_, Infallible>(match latest {
            Some(json) => Event::default().event("status").data(json),
            None => Event::default().event("offline").data(OUT_OF_REACH),
        })
    });
    Sse::new(events).keep_alive(KeepAlive::default())
}
