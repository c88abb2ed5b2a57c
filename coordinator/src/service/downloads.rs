//! A new net goes to every worker at once. The downloads take turns and share one copy of it, so they
//! leave the disk, the memory and the line to other requests too.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use pawl_proto::v1::Chunk;
use tokio::sync::{Semaphore, oneshot};
use tokio_stream::Stream;
use tonic::Status;

use super::Service;
use crate::actor::stopping;

/// It is well below the number of calls that may use the disk at once.
const MAX_TURNS: usize = 16;
/// A download that takes longer goes on, but keeps no other waiting.
const TURN: Duration = Duration::from_millis(250);
const CHUNK_BYTES: usize = 32 << 10;

pub(super) struct Downloads {
    turns: Arc<Semaphore>,
    /// The files that are being sent, by their ids.
    files: Mutex<HashMap<String, Weak<Vec<u8>>>>,
}

impl Default for Downloads {
    fn default() -> Self {
        Self { turns: Semaphore::new(MAX_TURNS).into(), files: Mutex::default() }
    }
}

impl Service {
    /// Waits for a turn, and gives the pieces of the file with this id.
    pub(super) async fn pieces(
        &self,
        id: &str,
    ) -> Result<impl Stream<Item = Result<Chunk, Status>> + use<>, Status> {
        let downloads = &self.downloads;
        let turn = downloads.turns.clone().acquire_owned().await.map_err(|_| stopping())?;
        let known = downloads.files.lock().get(id).and_then(Weak::upgrade);
        let file = match known {
            Some(file) => file,
            None => Arc::new(self.load(id).await?),
        };
        let mut files = downloads.files.lock();
        files.retain(|_, file| file.strong_count() > 0);
        files.insert(id.to_owned(), Arc::downgrade(&file));

        let (is_sending, has_ended) = oneshot::channel::<()>();
        tokio::spawn(async move {
            tokio::time::timeout(TURN, has_ended).await.ok();
            drop(turn);
        });
        let starts = (0..file.len()).step_by(CHUNK_BYTES);
        Ok(tokio_stream::iter(starts.map(move |start| {
            let _until_the_stream_ends = &is_sending;
            let end = file.len().min(start + CHUNK_BYTES);
            Ok(Chunk { data: file[start..end].to_vec() })
        })))
    }
}
