//! The routes under `/api/v1`.

use std::convert::Infallible;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use pawl_proto::v1::TokenRef;
use pawl_proto::{Link, Role, admin_client};
use serde_json::json;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;

use crate::Visitors;
use crate::feed::Feed;

const OUT_OF_REACH: &str = r#"{"error":"the coordinator is out of reach"}"#;

pub(crate) async fn status(State(feed): State<Feed>) -> impl IntoResponse {
    let (code, json) = match feed.borrow().as_deref() {
        Some(current) => (StatusCode::OK, current.json.clone()),
        None => (StatusCode::SERVICE_UNAVAILABLE, OUT_OF_REACH.to_owned()),
    };
    (code, [(header::CONTENT_TYPE, "application/json")], json)
}

/// Server-sent events: `status` at once and at each change, or `offline`.
pub(crate) async fn events(State(feed): State<Feed>) -> impl IntoResponse {
    let events = WatchStream::new(feed).map(|latest| {
        Ok::<_, Infallible>(match latest {
            Some(current) => Event::default().event("status").data(&current.json),
            None => Event::default().event("offline").data(OUT_OF_REACH),
        })
    });
    Sse::new(events).keep_alive(KeepAlive::default())
}

/// The workers' join string.
pub(crate) async fn join(State((link, visitors)): State<(Link, Visitors)>) -> impl IntoResponse {
    let name = Role::Worker.to_string();
    let ask = async |transport| admin_client(transport).get_join(TokenRef { name }).await;
    let (code, answer) = match visitors {
        Visitors::Anyone => {
            let why = "This dashboard is open to the network; `pawl admin join` gives the string.";
            (StatusCode::FORBIDDEN, json!({ "error": why }))
        }
        Visitors::AdminOnly => match link.call_once(ask).await {
            Ok(join) => (StatusCode::OK, json!(join.into_inner())),
            Err(error) => (StatusCode::SERVICE_UNAVAILABLE, json!({ "error": error.to_string() })),
        },
    };
    (code, Json(answer))
}
