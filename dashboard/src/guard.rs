//! Who may watch and who may steer, and how other web sites are kept away from both.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use pawl_proto::Link;

use crate::headers::{cookies, is_from_another_site, text, with_security_headers};
use crate::problem::Problem;
use crate::rate_limit::RateLimit;
use crate::server::Client;
use crate::tokens::{CHECK_INTERVAL, Tokens};

pub(crate) const COOKIE: &str = "pawl_admin";
/// This route is open to all, so that a visitor can see that they are logged out, and log in.
const SESSION: &str = "/api/v1/session";
/// The club holds people's games and secret links, so even reading it is for the admin alone.
const CLUB: &str = "/api/v1/club/";
/// The routes that ask the coordinator, or compute. All others answer from the dashboard's memory.
const COSTLY: [&str; 3] = ["/api/v1/runs", "/api/v1/batches", "/api/v1/tests"];
/// A request may show a cookie and a header, and a browser may have kept a cookie too many.
const MAX_TOKENS_PRESENTED: usize = 3;

/// What those who can reach the dashboard's port may do without the admin's token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// They may do everything, since only the admin can reach the port, as on loopback.
    Trusted,
    /// They may watch.
    Public,
    /// They may do nothing.
    Locked,
}

#[derive(Clone)]
pub(crate) struct Auth {
    pub(crate) access: Access,
    /// Without a run there are no tokens.
    pub(crate) tokens: Option<Arc<Tokens>>,
    rate_limit: Arc<RateLimit>,
}

/// What the sender of a request may do.
#[derive(Clone, Copy)]
pub(crate) struct Visitor {
    pub(crate) may_watch: bool,
    pub(crate) is_admin: bool,
    /// Whether it is on the dashboard's own machine, and not by way of a proxy there.
    pub(crate) is_local: bool,
}

pub(crate) async fn guard(State(auth): State<Auth>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let visitor = match admit(&auth, &parts).await {
        Ok(visitor) => visitor,
        Err(problem) => return with_security_headers(problem.into_response()),
    };
    parts.extensions.insert(visitor);
    if visitor.is_admin {
        Client::of(&parts.extensions).admit();
    }
    let is_limited = !visitor.is_admin && COSTLY.iter().any(|it| parts.uri.path().starts_with(it));
    let answer = next.run(Request::from_parts(parts, body));
    with_security_headers(if is_limited {
        auth.rate_limit.serve(answer).await
    } else {
        answer.await
    })
}

async fn admit(auth: &Auth, request: &Parts) -> Result<Visitor, Problem> {
    let headers = &request.headers;
    let path = request.uri.path();
    let forbidden = |why| Err(Problem::new(StatusCode::FORBIDDEN, why));
    let host = text(headers, "host").unwrap_or_default();
    // A site can point its own name at this machine. That gains it nothing where a token is needed.
    if auth.access == Access::Trusted && !is_own_host(host) {
        return forbidden("open the dashboard as localhost, or by its IP address");
    }
    if is_from_another_site(headers, host) {
        return forbidden("another site may not use the dashboard");
    }
    let is_relayed = ["forwarded", "x-forwarded-for", "x-real-ip"]
        .iter()
        .any(|name| headers.contains_key(*name));
    let is_admin = auth.is_admin(headers).await;
    let peer = Client::of(&request.extensions).peer.address();
    let visitor = Visitor {
        may_watch: is_admin || auth.access == Access::Public,
        is_admin,
        is_local: peer.ip().to_canonical().is_loopback() && !is_relayed,
    };
    let is_allowed = match path {
        SESSION => true,
        _ if !request.method.is_safe() || path.starts_with(CLUB) => visitor.is_admin,
        _ => visitor.may_watch || !(path.starts_with("/api/") || path == "/metrics"),
    };
    if is_allowed { Ok(visitor) } else { Err(needs_token()) }
}

impl Auth {
    pub(crate) fn new(access: Access, link: Option<Link>) -> Self {
        Self {
            access,
            tokens: link.map(|link| Tokens::new(link).into()),
            rate_limit: Arc::default(),
        }
    }

    /// Returns once whoever sent `headers` may no longer watch.
    pub(crate) async fn access_revoked(self, headers: HeaderMap) {
        while self.access == Access::Public || self.is_admin(&headers).await {
            tokio::time::sleep(CHECK_INTERVAL).await;
        }
    }

    pub(crate) async fn is_admins(&self, token: &str) -> bool {
        match &self.tokens {
            Some(tokens) => tokens.is_admins(token).await,
            None => false,
        }
    }

    async fn is_admin(&self, headers: &HeaderMap) -> bool {
        if self.access == Access::Trusted {
            return true;
        }
        for token in presented_tokens(headers) {
            if self.is_admins(token).await {
                return true;
            }
        }
        false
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

fn presented_tokens(headers: &HeaderMap) -> Vec<&str> {
    let bearer = text(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer =
        bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    let kept = cookies(headers)
        .filter(|cookie| cookie.name() == COOKIE)
        .filter_map(|cookie| cookie.value_raw());
    bearer.into_iter().chain(kept).take(MAX_TOKENS_PRESENTED).collect()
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
