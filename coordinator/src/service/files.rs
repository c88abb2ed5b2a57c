//! Nets and checkpoints, in and out.

use pawl_proto::v1::files_server::Files;
use pawl_proto::v1::{Chunk, FileRef, NetInfo};
use pawl_proto::{FolderError, MAX_FILE_BYTES, Role, is_out_of_descriptors};
use tonic::{Code, Request, Response, Status, Streaming};

use super::auth::require;
use super::{Replies, Reply, Service};

#[tonic::async_trait]
impl Files for Service {
    type DownloadStream = Replies<Chunk>;

    async fn download(&self, request: Request<FileRef>) -> Reply<Replies<Chunk>> {
        let pieces = self.pieces(&request.get_ref().id).await?;
        self.stream(&request, pieces)
    }

    async fn upload(&self, request: Request<Streaming<Chunk>>) -> Reply<FileRef> {
        let caller = require(&request, &[Role::Trainer])?;
        let mut stream = request.into_inner();
        let mut bytes = Vec::new();
        while let Some(chunk) = stream.message().await? {
            bytes.extend(chunk.data);
            if bytes.len() > MAX_FILE_BYTES {
                return Err(Status::out_of_range(format!(
                    "a file has at most {MAX_FILE_BYTES} bytes"
                )));
            }
        }
        let store = move |service: &Self| {
            service.check_room(bytes.len(), 0)?;
            service.files.upload(&bytes).map_err(|error| service.fail(error))
        };
        match self.blocking(store).await {
            // A trainer waits for room, but a person should not.
            Err(full) if full.code() == Code::ResourceExhausted && caller.role == Role::Admin => {
                Err(Status::out_of_range(full.message()))
            }
            stored => Ok(Response::new(FileRef { id: stored? })),
        }
    }
}

impl Service {
    /// The net with this id, if it can be played.
    pub(super) async fn checked_net(&self, id: &str) -> Result<NetInfo, Status> {
        let bytes = self.load(id).await?;
        let unusable = |why| Status::invalid_argument(format!("the net is unusable: {why}"));
        let game = self.core.ask(|core| core.run.game).await?;
        let check =
            move |service: &Self| service.check_net.describe(game, &bytes).map_err(unusable);
        Ok(NetInfo { id: id.to_owned(), ..self.blocking(check).await? })
    }

    /// [`Self::read_file`], away from the async threads.
    pub(super) async fn load(&self, id: &str) -> Result<Vec<u8>, Status> {
        let id = id.to_owned();
        self.blocking(move |service| service.read_file(&id)).await
    }

    /// A file that is missing or damaged is reported to the admin as well as to the caller.
    pub(super) fn read_file(&self, id: &str) -> Result<Vec<u8>, Status> {
        self.files.read(id).map_err(|error| match &error {
            FolderError::Unreadable { cause, .. } if is_out_of_descriptors(cause) => {
                Status::resource_exhausted(error.to_string())
            }
            _ if self.files.is_named(id) => Status::not_found(error.to_string()),
            _ => Status::not_found(format!("there is no file {id:.64?}")),
        })
    }
}
