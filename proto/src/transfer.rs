//! Files in pieces, since a gRPC message holds at most 4 MiB.

use tokio_stream::StreamExt;
use tonic::Status;

use crate::file_id::FileId;
use crate::link::{Link, LinkError};
use crate::v1::files_client::FilesClient;
use crate::v1::training_client::TrainingClient;
use crate::v1::{
    ArchivedBatch, BatchFile, Chunk, FileIds, FileRef, ListArchiveRequest, ListBatchesRequest,
};

const CHUNK_BYTES: usize = 256 << 10;

/// No larger file is sent or accepted.
pub const MAX_FILE_BYTES: usize = 128 << 20;

/// `bytes` as the messages of a stream.
pub fn chunks(bytes: &[u8]) -> Vec<Chunk> {
    bytes.chunks(CHUNK_BYTES).map(|data| Chunk { data: data.to_vec() }).collect()
}

impl Link {
    /// Fetches a file, and again if what arrives does not have its hash.
    pub async fn download(&self, id: &str) -> Result<Vec<u8>, LinkError> {
        self.call(async |transport| {
            let request = FileRef { id: id.to_owned() };
            let mut stream = FilesClient::new(transport).download(request).await?.into_inner();
            let mut bytes = Vec::new();
            while bytes.len() <= MAX_FILE_BYTES
                && let Some(chunk) = stream.message().await?
            {
                bytes.extend(chunk.data);
            }
            let whole = FileId::of(&bytes).to_string().eq_ignore_ascii_case(id);
            whole.then_some(bytes).ok_or_else(|| Status::data_loss("a file arrived damaged"))
        })
        .await
    }

    /// The ids of the files of some of the buffer's batches, oldest first.
    pub async fn list_batches(
        &self,
        request: ListBatchesRequest,
    ) -> Result<Vec<String>, LinkError> {
        self.call(async |transport| {
            let pages = TrainingClient::new(transport).list_batches(request.clone()).await?;
            let pages: Vec<FileIds> = pages.into_inner().collect::<Result<_, _>>().await?;
            Ok(pages.into_iter().flat_map(|page| page.ids).collect())
        })
        .await
    }

    /// Lists the batches for training on the archive, oldest first.
    pub async fn list_archive(
        &self,
        request: ListArchiveRequest,
    ) -> Result<Vec<ArchivedBatch>, LinkError> {
        self.call(async |transport| {
            let pages = TrainingClient::new(transport).list_archive(request.clone()).await?;
            let pages: Vec<_> = pages.into_inner().collect::<Result<_, _>>().await?;
            Ok(pages.into_iter().flat_map(|page| page.batches).collect())
        })
        .await
    }

    /// Fetches batches, leaving out any that the coordinator has lost.
    pub async fn fetch_batches(&self, ids: &[String]) -> Result<Vec<BatchFile>, LinkError> {
        self.call(async |transport| {
            let request = FileIds { ids: ids.to_vec() };
            TrainingClient::new(transport)
                .fetch_batches(request)
                .await?
                .into_inner()
                .collect()
                .await
        })
        .await
    }

    /// Stores a file with the coordinator, and returns its id.
    pub async fn upload(&self, bytes: &[u8]) -> Result<String, LinkError> {
        let id = FileId::of(bytes).to_string();
        self.call(async |transport| {
            let stream = tokio_stream::iter(chunks(bytes));
            let stored = FilesClient::new(transport).upload(stream).await?.into_inner().id;
            (stored == id)
                .then_some(stored)
                .ok_or_else(|| Status::data_loss("a file arrived damaged"))
        })
        .await
    }
}
