//! Showing: the HTTP routes and the web pages.
//!
//! The dashboard is a gRPC client of the coordinator like any other, so it can run in the same
//! process or on another machine. It stores nothing. The pages are the files in `web/`.

mod api;
mod feed;
mod guard;
mod metrics;
mod pages;

use std::io;

use axum::routing::get;
use axum::{Router, middleware};
use pawl_proto::Link;
use tokio::net::TcpListener;

/// Who can reach the dashboard's port.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visitors {
    /// Only those who run the cluster, as on loopback.
    AdminOnly,
    /// Others too, so it shows no secret.
    Anyone,
}

/// Serves the dashboard on `listener`, until the coordinator at the end of `link` turns it away.
pub async fn serve(listener: TcpListener, link: Link, visitors: Visitors) -> io::Result<()> {
    let (sender, feed) = tokio::sync::watch::channel(None);
    let routes = Router::new()
        .route("/api/v1/status", get(api::status))
        .route("/api/v1/events", get(api::events))
        .route("/api/v1/join", get(api::join).with_state((link.clone(), visitors)))
        .route("/metrics", get(metrics::metrics))
        .route("/plotly.js", get(pages::plotly))
        .fallback(get(pages::file))
        .layer(middleware::from_fn(guard::guard))
        .with_state(feed);
    tokio::select! {
        served = axum::serve(listener, routes) => served,
        error = feed::follow(&link, sender) => Err(io::Error::other(error)),
    }
}
