//! Showing: the HTTP routes and the web pages.
//!
//! The dashboard is a gRPC client of the coordinator like any other, so it can run in the same
//! process or on another machine. It stores nothing. `api` is all that the pages in `web/` use, and
//! `guard` decides who may.

mod api;
mod contest;
mod coordinator;
mod feed;
mod guard;
mod health;
mod metrics;
mod pages;
mod probe;
mod problem;
mod replay;
mod throughput;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::middleware;
use axum::routing::get;
use pawl_arena::Cores;
use pawl_proto::Link;
use tokio::net::TcpListener;

pub use crate::guard::Access;

/// What every route can reach.
#[derive(Clone)]
struct App {
    coordinator: coordinator::Coordinator,
    feed: feed::Feed,
    access: Access,
    contests: Arc<contest::Contests>,
    probes: Arc<probe::Probes>,
    throughput: Arc<throughput::Throughput>,
}

/// Serves the dashboard on `listener`, until the coordinator at the end of `link` turns it away.
/// The matches that are started from it take their share of `cores`.
pub async fn serve(
    listener: TcpListener,
    link: Link,
    access: Access,
    cores: Cores,
) -> io::Result<()> {
    let (sender, feed) = tokio::sync::watch::channel(None);
    let app = App {
        coordinator: coordinator::Coordinator(link.clone()),
        feed,
        access,
        contests: Arc::new(contest::Contests::new(cores)),
        probes: Arc::default(),
        throughput: Arc::default(),
    };
    let routes = api::routes()
        .route("/metrics", get(metrics::metrics))
        .fallback(pages::file)
        .layer(middleware::map_response(problem::explain))
        .layer(middleware::from_fn_with_state(app.clone(), guard::guard))
        .with_state(app.clone());
    let routes = routes.into_make_service_with_connect_info::<SocketAddr>();
    tokio::select! {
        served = axum::serve(listener, routes) => served,
        error = feed::follow(&link, sender) => Err(io::Error::other(error)),
        never = app.throughput.follow(&app.feed) => match never {},
    }
}
