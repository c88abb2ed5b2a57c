//! The gRPC services. They check what comes in and store its files; the core decides the rest.

mod admin;
mod auth;
mod files;
mod training;
mod work;

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use pawl_proto::v1::admin_server::AdminServer;
use pawl_proto::v1::files_server::FilesServer;
use pawl_proto::v1::training_server::TrainingServer;
use pawl_proto::v1::work_server::WorkServer;
use pawl_proto::v1::{self, Holder};
use pawl_proto::{Role, check_name};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_stream::Stream;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic::{Response, Status};

use self::auth::Guard;
use crate::keeper::Handle;
use crate::storage::{Files, Secrets};
use crate::{CheckNet, Error};

/// Pings find the connections whose other end has vanished.
const PING_INTERVAL: Duration = Duration::from_secs(30);

type Reply<T> = Result<Response<T>, Status>;
type Replies<T> = Pin<Box<dyn Stream<Item = Result<T, Status>> + Send>>;

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) core: Handle,
    pub(crate) files: Files,
    pub(crate) status: watch::Receiver<Arc<v1::Status>>,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) engine_id: String,
    pub(crate) check_net: CheckNet,
}

impl Service {
    pub(crate) async fn serve(self, listener: TcpListener) -> Result<(), Error> {
        let guard = |roles| Guard::new(self.secrets.clone(), roles);
        let failed = |error: tonic::transport::Error| Error::Server(error.to_string());
        Server::builder()
            .tls_config(self.secrets.certificate.server_config())
            .map_err(failed)?
            .http2_keepalive_interval(Some(PING_INTERVAL))
            .add_service(WorkServer::with_interceptor(self.clone(), guard(&[Role::Worker])))
            .add_service(TrainingServer::with_interceptor(self.clone(), guard(&[Role::Trainer])))
            .add_service(FilesServer::with_interceptor(self.clone(), guard(&Role::ALL)))
            .add_service(AdminServer::with_interceptor(self.clone(), guard(&[Role::Admin])))
            .serve_with_incoming(TcpIncoming::from(listener).with_nodelay(Some(true)))
            .await
            .map_err(failed)
    }

    /// Does work that blocks, such as on files, away from the async threads.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let service = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&service)).await;
        done.map_err(|_| Status::unavailable("the coordinator is stopping"))?
    }

    /// Stores a file. A disk that fails stops the coordinator, and the caller tries again later.
    fn store(&self, bytes: &[u8]) -> Result<String, Status> {
        self.files.put(bytes).map_err(|error| {
            self.core.stop(Err(error));
            Status::unavailable("the coordinator cannot write to its disk")
        })
    }
}

fn checked_holder(holder: Option<Holder>) -> Result<Holder, Status> {
    let holder = holder.unwrap_or_default();
    check_name(&holder.name).map_err(|error| Status::invalid_argument(error.to_string()))?;
    Ok(holder)
}
