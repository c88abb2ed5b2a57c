//! The nets that were used last. They stay in memory only, so no damaged copy outlives a restart.

use std::collections::VecDeque;
use std::sync::Arc;

use pawl_alphabeta::Net;
use pawl_arena::AnyNet;
use pawl_proto::{Link, outside_net};
use tokio::sync::Mutex;

use crate::engines::EnginesError;
use crate::error::JobError;

/// This is enough for the champion, a candidate and the opponents of rating matches.
const KEPT: usize = 8;

/// A net as the coordinator has it.
#[derive(Clone)]
pub(crate) enum NetFile {
    Pawl(AnyNet),
    /// A file that only an outside engine reads.
    Other(Arc<[u8]>),
}

impl NetFile {
    /// The net for Pawl's own engine.
    pub(crate) fn for_pawl(self) -> Result<AnyNet, JobError> {
        match self {
            Self::Pawl(net) => Ok(net),
            Self::Other(bytes) => Ok(AnyNet::from_bytes(&bytes)?),
        }
    }

    /// The file for an outside engine, which gets a net of Pawl's in bullet's layout.
    pub(crate) fn for_outside(&self) -> Result<Arc<[u8]>, EnginesError> {
        match self {
            Self::Pawl(AnyNet::Chess(Net::Nnue(network))) => Ok(network.to_bullet().into()),
            Self::Pawl(_) => Err(EnginesError::NotNnue),
            Self::Other(file) => Ok(outside_net::unwrap(file).unwrap_or(file).into()),
        }
    }

    pub(crate) async fn download(link: &Link, id: &str) -> Result<Self, JobError> {
        let bytes = link.download(id).await?;
        Ok(AnyNet::from_bytes(&bytes).map_or_else(|_| Self::Other(bytes.into()), Self::Pawl))
    }
}

#[derive(Default)]
pub(crate) struct Nets(Mutex<VecDeque<(String, NetFile)>>);

impl Nets {
    /// The lock is held while fetching, so threads that want the same new net fetch it once.
    pub(crate) async fn get(&self, link: &Link, id: &str) -> Result<NetFile, JobError> {
        let mut recent = self.0.lock().await;
        let place = recent.iter().position(|(known, _)| known == id);
        let net = match place.and_then(|place| recent.remove(place)) {
            Some((_, net)) => net,
            None => NetFile::download(link, id).await?,
        };
        recent.push_front((id.to_owned(), net.clone()));
        recent.truncate(KEPT);
        Ok(net)
    }
}
