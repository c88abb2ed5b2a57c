//! Whether a token is an admin's. The coordinator decides that, as it does for gRPC.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use pawl_proto::{FileId, Link};

use crate::lock;

/// The coordinator's consent holds for this long.
pub(crate) const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) struct Tokens {
    link: Link,
    /// When each was last accepted, by its hash.
    accepted: Mutex<HashMap<FileId, Instant>>,
}

impl Tokens {
    pub(crate) fn new(link: Link) -> Self {
        Self { link, accepted: Mutex::default() }
    }

    /// While the coordinator is out of reach, only the token that the dashboard itself joins with is.
    pub(crate) async fn is_admins(&self, token: &str) -> bool {
        let hash = FileId::of(token.as_bytes());
        let asked = Instant::now();
        if lock(&self.accepted).get(&hash).is_some_and(|at| at.elapsed() < CHECK_INTERVAL) {
            return true;
        }
        let answer = tokio::time::timeout(PATIENCE, self.link.is_admins(token)).await;
        let Ok(Some(is_admins)) = answer else { return self.link.shows(token) };
        let mut accepted = lock(&self.accepted);
        accepted.retain(|_, at| at.elapsed() < CHECK_INTERVAL);
        if is_admins {
            accepted.insert(hash, asked);
        }
        is_admins
    }
}
