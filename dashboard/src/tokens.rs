//! Whether a token is an admin's. The coordinator decides that, as it does for gRPC.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pawl_proto::{FileId, Link};

/// A token that the coordinator has accepted is not checked again for this long.
pub(crate) const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) struct Tokens {
    link: Link,
    /// When each token was last accepted, by its hash.
    accepted: Mutex<HashMap<FileId, Instant>>,
}

impl Tokens {
    pub(crate) fn new(link: Link) -> Self {
        Self { link, accepted: Mutex::default() }
    }

    /// Whether `token` is an admin's. While the coordinator is out of reach, only the token that
    /// the dashboard itself joins with counts.
    pub(crate) async fn is_admins(&self, token: &str) -> bool {
        let hash = FileId::of(token.as_bytes());
        let asked = Instant::now();
        if self.accepted.lock().get(&hash).is_some_and(|at| at.elapsed() < CHECK_INTERVAL) {
            return true;
        }
        let answer = tokio::time::timeout(TIMEOUT, self.link.is_admins(token)).await;
        let Ok(Some(is_admins)) = answer else { return self.link.shows(token) };
        let mut accepted = self.accepted.lock();
        accepted.retain(|_, at| at.elapsed() < CHECK_INTERVAL);
        if is_admins {
            accepted.insert(hash, asked);
        }
        is_admins
    }
}
