//! The run's status, kept current by one stream from the coordinator however many pages are open.

use std::sync::Arc;
use std::time::Duration;

use pawl_proto::v1::{Status, WatchStatusRequest};
use pawl_proto::{Link, LinkError, admin_client};
use tokio::sync::watch;

const REDIAL_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(crate) struct Current {
    pub(crate) status: Status,
    pub(crate) json: String,
    /// The generations are most of a long run's status, and seldom change.
    pub(crate) json_without_history: String,
}

/// The status, unless the coordinator is out of reach.
pub(crate) type Latest = Option<Arc<Current>>;
pub(crate) type Feed = watch::Receiver<Latest>;

impl Current {
    pub(crate) fn of(mut status: Status) -> Arc<Self> {
        let json = |status: &Status| serde_json::to_string(status).expect("it is plain data");
        let generations = std::mem::take(&mut status.generations);
        let json_without_history = json(&status);
        status.generations = generations;
        Arc::new(Self { json: json(&status), json_without_history, status })
    }

    pub(crate) fn has_history_of(&self, other: &Self) -> bool {
        self.status.generations == other.status.generations
    }
}

pub(crate) async fn follow(link: &Link, feed: watch::Sender<Latest>) -> LinkError {
    let watch = async |transport| admin_client(transport).watch_status(WatchStatusRequest {}).await;
    loop {
        let mut changes = match link.call(watch).await {
            Ok(reply) => reply.into_inner(),
            Err(error) => return error,
        };
        while let Ok(Some(status)) = changes.message().await {
            feed.send_replace(Some(Current::of(status)));
        }
        feed.send_replace(None);
        tokio::time::sleep(REDIAL_PAUSE).await;
    }
}
