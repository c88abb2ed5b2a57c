//! Nets and checkpoints, in and out.

use pawl_proto::v1::files_server::Files;
use pawl_proto::v1::{Chunk, FileRef};
use pawl_proto::{MAX_FILE_BYTES, Role, chunks};
use tonic::{Request, Response, Status, Streaming};

use super::auth::require;
use super::{Replies, Reply, Service};

#[tonic::async_trait]
impl Files for Service {
    type DownloadStream = Replies<Chunk>;

    async fn download(&self, request: Request<FileRef>) -> Reply<Replies<Chunk>> {
        let id = request.into_inner().id;
        let bytes = self.blocking(move |service| service.load(&id)).await?;
        Ok(Response::new(Box::pin(tokio_stream::iter(chunks(&bytes).into_iter().map(Ok)))))
    }

    async fn upload(&self, request: Request<Streaming<Chunk>>) -> Reply<FileRef> {
        require(&request, &[Role::Trainer])?;
        let (mut stream, mut bytes) = (request.into_inner(), Vec::new());
        while let Some(chunk) = stream.message().await? {
            bytes.extend(chunk.data);
            if bytes.len() > MAX_FILE_BYTES {
                return Err(Status::out_of_range(format!(
                    "a file has at most {MAX_FILE_BYTES} bytes"
                )));
            }
        }
        let id = self.blocking(move |service| service.store(&bytes)).await?;
        Ok(Response::new(FileRef { id }))
    }
}

impl Service {
    pub(super) fn load(&self, id: &str) -> Result<Vec<u8>, Status> {
        if !self.files.contains(id) {
            return Err(Status::not_found(format!("there is no file {id:.64?}")));
        }
        self.files.folder.read_file(id).map_err(|error| Status::not_found(error.to_string()))
    }
}
