//! The HTTP client for Discord and Lichess.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::TlsConfig;
use ureq::{Agent, Proxy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Lichess sends something every 7 seconds. A broken connection gives no error, so it is found by
/// this timeout.
const READ_WRITE_TIMEOUT: Duration = Duration::from_secs(20);

/// A client for `url`. There is none unless a secret is safe on the way there: by TLS, or on this machine.
pub(crate) fn agent_for(url: &str) -> Option<Agent> {
    let uri: Uri = url.parse().ok()?;
    let host = uri.host()?.trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    if !matches!((uri.scheme_str()?, is_local), ("https", _) | ("http", true)) {
        return None;
    }
    #[allow(deprecated, reason = "the workspace has one provider, and tonic's is ring")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
        .proxy(Proxy::try_from_env().filter(|_| !is_local))
        .user_agent(concat!("Pawl/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(READ_WRITE_TIMEOUT))
        .timeout_per_write(Some(READ_WRITE_TIMEOUT));
    Some(config.build().into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_secret_travels_in_the_clear_only_on_this_machine() {
        let is_taken = |url| super::agent_for(url).is_some();
        assert!(
            ["https://a.example/b", "http://127.0.0.1:1", "http://[::1]/"]
                .into_iter()
                .all(is_taken)
        );
        assert!(
            !["http://a.example", "a.example", "ftp://localhost", ""].into_iter().any(is_taken)
        );
    }
}
