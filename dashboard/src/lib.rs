//! Showing: the HTTP routes and the web pages.
//!
//! The dashboard is a gRPC client of the coordinator like any other, so it can run in the same
//! process or on another machine. It stores nothing itself, and knows neither the coordinator's
//! insides nor the trainer. `api` is all that the pages in `web/` use, and `guard` decides who may.
//! `friends` is a second, much smaller site, on its own listener.

mod api;
mod app;
mod blocking;
mod compat;
mod coordinator;
mod description;
mod feed;
mod friends;
mod guard;
mod headers;
mod matches;
mod metrics;
mod nets;
mod pages;
mod probe;
mod problem;
mod rate_limit;
mod replay;
mod server;
mod throughput;
mod tokens;

use std::io;
use std::sync::Arc;

use axum::routing::get;
use axum::{Router, middleware};
use pawl_arena::{Cores, Runner};
use pawl_club::Club;
use pawl_proto::{DataFolder, Link};
use tokio::net::TcpListener;

use crate::api::ClubState;
use crate::app::App;
pub use crate::guard::Access;
use crate::guard::Auth;
use crate::nets::Nets;

/// Where the pages are served, and to whom.
pub struct Site {
    listener: TcpListener,
    access: Access,
    club: Arc<Club>,
    friends: TcpListener,
    friends_url: String,
}

impl Site {
    /// Games between two people are served on `friends`, which they reach as `friends_url`, and all
    /// else on `listener`.
    pub fn new(
        listener: TcpListener,
        access: Access,
        club: Arc<Club>,
        friends: TcpListener,
        friends_url: String,
    ) -> Self {
        Self { listener, access, club, friends, friends_url }
    }

    /// Serves the dashboard, until the coordinator at the end of `link` turns it away. The matches
    /// that are started from it take their share of `cores`.
    pub async fn serve(self, link: Link, cores: Cores) -> io::Result<()> {
        let (sender, feed) = tokio::sync::watch::channel(None);
        let app = App {
            coordinator: coordinator::Coordinator(link.clone()),
            feed,
            auth: Auth::new(self.access, Some(link.clone())),
            runner: Arc::new(Runner::new(cores)),
            probes: Arc::default(),
            throughput: Arc::default(),
        };
        let club_state = self.club_state(Nets::Run(app.coordinator.clone()));
        let routes = api::routes(&app.auth, club_state, Some(&app))
            .route("/metrics", get(metrics::metrics).with_state(app.clone()));
        tokio::select! {
            served = self.answer(routes, app.auth.clone()) => served,
            error = feed::follow(&link, sender) => Err(io::Error::other(error)),
            never = app.throughput.follow(&app.feed) => match never {},
        }
    }

    /// Serves the club's pages alone, with the nets that are in `folder`.
    pub async fn serve_club(self, folder: DataFolder) -> io::Result<()> {
        let auth = Auth::new(self.access, None);
        let routes = api::routes(&auth, self.club_state(Nets::Folder(folder)), None);
        self.answer(routes, auth).await
    }

    fn club_state(&self, nets: Nets) -> ClubState {
        ClubState { club: self.club.clone(), nets, friends_url: self.friends_url.clone() }
    }

    async fn answer(self, routes: Router, auth: Auth) -> io::Result<()> {
        let routes = routes
            .fallback(pages::for_the_dashboard)
            .layer(middleware::map_response(problem::explain))
            .layer(middleware::from_fn_with_state(auth, guard::guard));
        let for_friends = friends::routes(self.club, self.friends_url);
        tokio::select! {
            never = server::serve(self.listener, routes) => match never {},
            never = server::serve(self.friends, for_friends) => match never {},
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{SocketAddr, TcpStream};
    use std::path::Path;

    use serde_json::Value;

    use super::*;
    use crate::blocking::off_thread;

    fn description(address: SocketAddr) -> Value {
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "GET /api/v1/openapi.json HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    #[tokio::test]
    async fn each_listener_describes_its_own_routes_and_credential() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let friends = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let addresses = [&listener, &friends].map(|each| each.local_addr().unwrap());
        let unused = Path::new("unused");
        let club = Club::new(unused, Cores::new(1), None);
        let site = Site::new(listener, Access::Trusted, club, friends, String::new());
        let [hosts, members] = tokio::select! {
            served = site.serve_club(DataFolder::new(unused)) => panic!("{served:?}"),
            descriptions = off_thread(move || addresses.map(description)) => descriptions,
        };

        for (description, own, foreign, credential) in [
            (hosts, "/api/v1/club/rooms", "/api/v1/rooms/{room}/chat", "admin"),
            (members, "/api/v1/rooms/{room}/chat", "/api/v1/club/rooms", "member"),
        ] {
            assert!(description["paths"][own]["post"]["responses"]["default"].is_object());
            assert!(description["paths"][foreign].is_null());
            assert!(description["components"]["securitySchemes"][credential].is_object());
            assert!(description["components"]["schemas"]["Problem"].is_object());
        }
    }
}
