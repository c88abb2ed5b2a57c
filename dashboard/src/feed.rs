//! The run's status, kept current by one stream from the coordinator however many pages are open.

use std::sync::Arc;
use std::time::Duration;

use pawl_proto::v1::StatusRequest;
use pawl_proto::v1::admin_client::AdminClient;
use pawl_proto::{Link, LinkError};
use tokio::sync::watch;

/// The status grows with each generation, past gRPC's usual limit in a long run.
const MAX_STATUS_BYTES: usize = 64 << 20;
const REDIAL_PAUSE: Duration = Duration::from_millis(100);

/// The status as JSON, unless the coordinator is out of reach.
type Latest = Option<Arc<str>>;
pub(crate) type Feed = watch::Receiver<Latest>;

pub(crate) fn channel() -> (watch::Sender<Latest>, Feed) {
    watch::channel(None)
}

pub(crate) async fn follow(link: &Link, feed: watch::Sender<Latest>) -> LinkError {
    let watch = async |transport| {
        let mut client = AdminClient::new(transport).max_decoding_message_size(MAX_STATUS_BYTES);
        client.watch_status(StatusRequest {}).await
    };
    loop {
        let mut changes = match link.call(watch).await {
            Ok(reply) => reply.into_inner(),
            Err(error) => return error,
        };
        while let Ok(Some(status)) = changes.message().await {
            feed.send_replace(serde_json::to_string(&status).ok().map(Arc::from));
        }
        feed.send_replace(None);
        tokio::time::sleep(REDIAL_PAUSE).await;
    }
}
