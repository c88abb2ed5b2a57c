//! Who may watch and who may steer, and how other web sites are kept away from both.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use pawl_proto::Link;

use crate::headers::{confined, cookies, is_from_another_site, text};
use crate::problem::Problem;

pub(crate) const COOKIE: &str = "pawl_admin";
/// Whoever is not the admin yet can still learn that, and log in.
const SESSION: &str = "/api/v1/session";
/// It holds people's games and secret links, so even reading it is for the admin alone.
const CLUB: &str = "/api/v1/club/";

/// What those who can reach the dashboard's port may do without the admin's token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// Everything: only the admin can reach it, as on loopback.
    Trusted,
    /// Watch.
    Public,
    /// Nothing.
    Locked,
}

#[derive(Clone)]
pub(crate) struct Gate {
    pub(crate) access: Access,
    /// It knows the admin's token. There is none without a run.
    pub(crate) link: Option<Link>,
}

/// What the sender of a request may do.
#[derive(Clone, Copy)]
pub(crate) struct Visitor {
    pub(crate) may_watch: bool,
    pub(crate) is_admin: bool,
    /// Whether it is on the dashboard's own machine, and not by way of a proxy there.
    pub(crate) is_local: bool,
}

pub(crate) async fn guard(
    State(gate): State<Gate>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let response = match admit(&gate, peer, &request) {
        Ok(visitor) => {
            request.extensions_mut().insert(visitor);
            next.run(request).await
        }
        Err(problem) => problem.into_response(),
    };
    confined(response)
}

fn admit(gate: &Gate, peer: SocketAddr, request: &Request) -> Result<Visitor, Problem> {
    let headers = request.headers();
    let path = request.uri().path();
    let forbidden = |why| Err(Problem::new(StatusCode::FORBIDDEN, why));
    let host = text(headers, "host").unwrap_or_default();
    // A site can point its own name at this machine. That gains it nothing where a token is needed.
    if gate.access == Access::Trusted && !is_own_host(host) {
        return forbidden("open the dashboard as localhost, or by its IP address");
    }
    if is_from_another_site(headers, host) {
        return forbidden("another site may not use the dashboard");
    }
    let is_relayed = ["forwarded", "x-forwarded-for", "x-real-ip"]
        .iter()
        .any(|name| headers.contains_key(*name));
    let visitor = Visitor {
        may_watch: gate.may_watch(headers),
        is_admin: gate.is_admin(headers),
        is_local: peer.ip().to_canonical().is_loopback() && !is_relayed,
    };
    let is_allowed = match path {
        SESSION => true,
        _ if !request.method().is_safe() || path.starts_with(CLUB) => visitor.is_admin,
        _ => visitor.may_watch || !(path.starts_with("/api/") || path == "/metrics"),
    };
    if is_allowed { Ok(visitor) } else { Err(needs_token()) }
}

impl Gate {
    pub(crate) fn may_watch(&self, headers: &HeaderMap) -> bool {
        self.access == Access::Public || self.is_admin(headers)
    }

    pub(crate) fn is_admins(&self, token: &str) -> bool {
        self.link.as_ref().is_some_and(|link| link.shows(token))
    }

    fn is_admin(&self, headers: &HeaderMap) -> bool {
        self.access == Access::Trusted || shown_tokens(headers).any(|token| self.is_admins(token))
    }
}

impl Visitor {
    pub(crate) fn require_admin(self) -> Result<(), Problem> {
        if self.is_admin { Ok(()) } else { Err(needs_token()) }
    }
}

fn needs_token() -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "this needs the admin's token")
}

fn shown_tokens(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let bearer = text(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer =
        bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    cookies(headers).filter(|&(name, _)| name == COOKIE).map(|(_, token)| token).chain(bearer)
}

fn is_own_host(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        name.eq_ignore_ascii_case("localhost")
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_localhost_and_addresses_are_answered() {
        for host in ["localhost:8080", "LOCALHOST", "127.0.0.1:1", "[::1]:8080"] {
            assert!(is_own_host(host), "{host}");
        }
        for host in ["", "example.com", "localhost.example.com:8080", "127.0.0.1.example.com"] {
            assert!(!is_own_host(host), "{host}");
        }
    }
}
