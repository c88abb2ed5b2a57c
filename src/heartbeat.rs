//! How a container's health check sees a process that has no port: by the age of a file.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use pawl_proto::Link;
use tracing::warn;

const INTERVAL: Duration = Duration::from_secs(3);

/// Touches `path` whenever the coordinator has answered.
pub(crate) async fn beat(link: Link, path: PathBuf) {
    loop {
        if link.check_health().await.is_ok() {
            let file = File::options().create(true).append(true).open(&path);
            if let Err(error) = file.and_then(|file| file.set_modified(SystemTime::now())) {
                return warn!("Cannot write the heartbeat file {}: {error}", path.display());
            }
        }
        tokio::time::sleep(INTERVAL).await;
    }
}
