//! Who may watch and who may steer, and how other web sites are kept away from both.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::App;
use crate::problem::Problem;

/// Nothing is loaded from elsewhere, and nothing inline is run or styled.
const CONTENT_POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
pub(crate) const COOKIE: &str = "pawl_admin";
/// Whoever is not the admin yet can still learn that, and log in.
const SESSION: &str = "/api/v1/session";

/// What those who can reach the dashboard's port may do without the admin's token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Everything: only the admin can reach it, as on loopback.
    Trusted,
    /// Watch.
    Public,
    /// Nothing.
    Locked,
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
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(&app, peer, &request) {
        Ok(visitor) => {
            request.extensions_mut().insert(visitor);
            next.run(request).await
        }
        Err(problem) => problem.into_response(),
    };
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);
    response
}

fn admit(app: &App, peer: SocketAddr, request: &Request) -> Result<Visitor, Problem> {
    let (headers, path) = (request.headers(), request.uri().path());
    let forbidden = |why| Err(Problem::new(StatusCode::FORBIDDEN, why));
    let host = text(headers, "host").unwrap_or_default();
    // A site can point its own name at this machine. That gains it nothing where a token is needed.
    if app.access == Access::Trusted && !is_own_host(host) {
        return forbidden("open the dashboard as localhost, or by its IP address");
    }
    if headers.contains_key("origin")
        && !is_own_origin(text(headers, "origin").unwrap_or_default(), host)
    {
        return forbidden("another site may not use the dashboard");
    }
    let is_relayed = ["forwarded", "x-forwarded-for", "x-real-ip"]
        .iter()
        .any(|name| headers.contains_key(*name));
    let visitor = Visitor {
        may_watch: may_watch(app, headers),
        is_admin: is_admin(app, headers),
        is_local: peer.ip().to_canonical().is_loopback() && !is_relayed,
    };
    let is_allowed = match path {
        SESSION => true,
        _ if !request.method().is_safe() => visitor.is_admin,
        _ => visitor.may_watch || !(path.starts_with("/api/") || path == "/metrics"),
    };
    if is_allowed { Ok(visitor) } else { Err(needs_token()) }
}

pub(crate) fn may_watch(app: &App, headers: &HeaderMap) -> bool {
    app.access == Access::Public || is_admin(app, headers)
}

fn is_admin(app: &App, headers: &HeaderMap) -> bool {
    app.access == Access::Trusted
        || shown_tokens(headers).any(|token| app.coordinator.0.shows(token))
}

pub(crate) fn needs_token() -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "this needs the admin's token")
}

fn text<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

fn shown_tokens(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let bearer = text(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer =
        bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    let cookies = text(headers, "cookie").unwrap_or_default().split(';');
    cookies.filter_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('=')).chain(bearer)
}

fn is_own_host(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        name.eq_ignore_ascii_case("localhost")
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}

fn is_own_origin(origin: &str, host: &str) -> bool {
    let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
    authority.is_some_and(|authority| authority.eq_ignore_ascii_case(host))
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

    #[test]
    fn another_port_of_the_same_machine_is_another_origin() {
        assert!(is_own_origin("http://localhost:8080", "localhost:8080"));
        for origin in ["null", "http://localhost:3000", "http://localhost", "localhost:8080"] {
            assert!(!is_own_origin(origin, "localhost:8080"), "{origin}");
        }
    }
}
