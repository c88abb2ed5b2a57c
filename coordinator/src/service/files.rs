//! Nets and checkpoints, in and out.

use pawl_proto::v1::files_server::Files;
use pawl_proto::v1::{Chunk, FileRef, NetInfo};
use pawl_proto::{FolderError, MAX_FILE_BYTES, Role, chunks};
use tonic::{Request, Response, Status, Streaming};
use tracing::warn;

use super::auth::require;
use super::{Replies, Reply, Service, stream};

#[tonic::async_trait]
impl Files for Service {
    type DownloadStream = Replies<Chunk>;

    async fn download(&self, request: Request<FileRef>) -> Reply<Replies<Chunk>> {
        stream(tokio_stream::iter(chunks(&self.load(&request.get_ref().id).await?)))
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
    /// The net with this id, if it can be played.
    pub(super) async fn checked_net(&self, id: &str) -> Result<NetInfo, Status> {
        let bytes = self.load(id).await?;
        let unusable = |why| Status::invalid_argument(format!("the net is unusable: {why}"));
        let game = self.core.ask(|core| core.game()).await?;
        let check =
            move |service: &Self| service.check_net.describe(game, &bytes).map_err(unusable);
        Ok(NetInfo { id: id.to_owned(), ..self.blocking(check).await? })
    }

    /// A file whose hash is not its name is reported to the admin as well as to the caller.
    pub(super) async fn load(&self, id: &str) -> Result<Vec<u8>, Status> {
        let id = id.to_owned();
        let read = self.blocking(move |service| match service.files.contains(&id) {
            true => Ok(service.files.folder.read_file(&id)),
            false => Err(Status::not_found(format!("there is no file {id:.64?}"))),
        });
        let damage: FolderError = match read.await? {
            Ok(bytes) => return Ok(bytes),
            Err(damage) => damage,
        };
        let what = damage.to_string();
        if self.core.ask(move |core| core.note_damage(what)).await? {
            warn!("{damage}; copy it from a backup, if there is one");
        }
        Err(Status::not_found(damage.to_string()))
    }
}
