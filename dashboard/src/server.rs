//! Serving HTTP on a port that strangers may reach.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Extensions, Request};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use pawl_proto::listener::{Listener, Peer, descriptor_limit};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

/// The time allowed for a request's headers. It also ends a connection that is idle between
/// requests.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 64 << 10;
/// Of each port's connections that have shown a credential, this many are safe from being pushed out.
const MAX_ADMITTED: usize = 256;
const DESCRIPTORS_PER_ADMITTED: usize = 32;

/// The connection that a request came by.
#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) peer: Peer,
    places: Arc<Semaphore>,
}

impl Client {
    pub(crate) fn of(extensions: &Extensions) -> &Self {
        extensions.get().expect("the server adds it to each request")
    }

    /// Records that the connection has shown a credential. Without a free place it is still treated
    /// as anonymous.
    pub(crate) fn admit(&self) {
        self.peer.admit(|| self.places.clone().try_acquire_owned().map(|place| vec![place])).ok();
    }
}

/// Dropping the future ends all its connections.
pub(crate) async fn serve(socket: TcpListener, routes: Router) -> Infallible {
    let listener = Listener::for_http(socket);
    let places = (descriptor_limit() / DESCRIPTORS_PER_ADMITTED).min(MAX_ADMITTED);
    let places = Arc::new(Semaphore::new(places));
    let routes = TowerToHyperService::new(routes);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    builder.max_buf_size(MAX_HEADER_BYTES);
    let mut connections = JoinSet::new();
    loop {
        let connection = listener.accept().await;
        let client = Client { peer: connection.peer(), places: places.clone() };
        let routes = routes.clone();
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(client.clone());
            routes.call(request)
        });
        connections.spawn(builder.serve_connection(TokioIo::new(connection), service));
        while connections.try_join_next().is_some() {}
    }
}
