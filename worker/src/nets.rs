//! The nets that were used last. They stay in memory only, so no damaged copy outlives a restart.

use std::collections::VecDeque;

use pawl_arena::AnyNet;
use pawl_proto::Link;
use tokio::sync::Mutex;

use crate::error::JobError;

/// This is enough for the champion, a candidate and the opponents of rating matches.
const KEPT: usize = 8;

#[derive(Default)]
pub(crate) struct Nets(Mutex<VecDeque<(String, AnyNet)>>);

impl Nets {
    /// The lock is held while fetching, so threads that want the same new net fetch it once.
    pub(crate) async fn get(&self, link: &Link, id: &str) -> Result<AnyNet, JobError> {
        let mut recent = self.0.lock().await;
        let place = recent.iter().position(|(known, _)| known == id);
        let net = match place.and_then(|place| recent.remove(place)) {
            Some((_, net)) => net,
            None => AnyNet::from_bytes(&link.download(id).await?)?,
        };
        recent.push_front((id.to_owned(), net.clone()));
        recent.truncate(KEPT);
        Ok(net)
    }
}
