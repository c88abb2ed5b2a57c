//! The headers that both sites read from a request, and those that they put on every answer.

use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use cookie::Cookie;

/// Nothing is loaded from elsewhere, and nothing inline is run or styled.
const CONTENT_POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) fn with_security_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);
    response
}

pub(crate) fn text<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

/// The request's cookies. Another program on the same host may have set one that is not UTF-8, so
/// each is decoded by itself.
pub(crate) fn cookies(headers: &HeaderMap) -> impl Iterator<Item = Cookie<'_>> {
    let lines = headers.get_all(header::COOKIE).into_iter();
    let cookies = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    cookies.filter_map(|cookie| Cookie::parse(str::from_utf8(cookie).ok()?.trim()).ok())
}

pub(crate) fn is_from_another_site(headers: &HeaderMap, host: &str) -> bool {
    headers.contains_key("origin")
        && !is_own_origin(text(headers, "origin").unwrap_or_default(), host)
}

fn is_own_origin(origin: &str, host: &str) -> bool {
    let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
    authority.is_some_and(|authority| authority.eq_ignore_ascii_case(host))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foreign_cookie_that_is_malformed_does_not_hide_the_others() {
        let line = HeaderValue::from_bytes(b"a=1; other=\xff; bare;  b=x=y").unwrap();
        let headers = HeaderMap::from_iter([(header::COOKIE, line)]);
        let found: Vec<_> = cookies(&headers).map(|cookie| cookie.to_string()).collect();
        assert_eq!(found, ["a=1", "b=x=y"]);
    }

    #[test]
    fn another_port_of_the_same_machine_is_another_origin() {
        assert!(is_own_origin("http://localhost:8080", "localhost:8080"));
        for origin in ["null", "http://localhost:3000", "http://localhost", "localhost:8080"] {
            assert!(!is_own_origin(origin, "localhost:8080"), "{origin}");
        }
    }
}
