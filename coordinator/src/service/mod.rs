//! The gRPC services. They check what comes in and store its files; the core decides the rest.

mod admin;
mod auth;
mod books;
mod callers;
mod connections;
mod downloads;
mod files;
mod imports;
mod leases;
mod refusals;
mod test_spec;
mod test_work;
mod tests;
mod training;
mod work;

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use pawl_proto::v1::admin_server::AdminServer;
use pawl_proto::v1::files_server::FilesServer;
use pawl_proto::v1::leases_server::LeasesServer;
use pawl_proto::v1::test_work_server::TestWorkServer;
use pawl_proto::v1::tests_server::TestsServer;
use pawl_proto::v1::training_server::TrainingServer;
use pawl_proto::v1::work_server::WorkServer;
use pawl_proto::{DESCRIPTORS, Role, v1};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};
use tokio_stream::Stream;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Server;
use tonic::{Response, Status};
use tonic_health::ServingStatus;

use self::auth::Guard;
use self::books::Books;
use self::connections::{Quotas, incoming};
use self::downloads::Downloads;
use crate::actor::{Handle, stopping};
use crate::error::Error;
use crate::keyring::Keyring;
use crate::net_check::NetCheck;
use crate::storage::space::{LEAST_FREE, MEGABYTE, has_less_free_than};
use crate::storage::{Files, Hold};

/// Pings find the connections whose other end has vanished.
const PING_INTERVAL: Duration = Duration::from_secs(30);
/// Enough for the disk to sync many files at once, and few enough to keep a fleet's burst in bounds.
const MAX_BLOCKING: usize = 32;
/// A client queues any calls beyond this many.
const MAX_CALLS_PER_CONNECTION: u32 = 200;
const SERVICES: [&str; 7] = ["Admin", "Files", "Leases", "Tests", "TestWork", "Training", "Work"];

type Reply<T> = Result<Response<T>, Status>;
type Replies<T> = Pin<Box<dyn Stream<Item = Result<T, Status>> + Send>>;

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) core: Handle,
    pub(crate) keyring: Arc<Keyring>,
    pub(crate) files: Files,
    status: watch::Receiver<Arc<v1::Status>>,
    check_net: NetCheck,
    declare: fn(&str) -> Vec<v1::Declaration>,
    blocking: Arc<Semaphore>,
    books: Arc<Books>,
    downloads: Arc<Downloads>,
}

impl Service {
    pub(crate) fn new(
        core: Handle,
        files: Files,
        status: watch::Receiver<Arc<v1::Status>>,
        keyring: Arc<Keyring>,
        check_net: NetCheck,
        declare: fn(&str) -> Vec<v1::Declaration>,
    ) -> Self {
        let blocking = Arc::new(Semaphore::new(MAX_BLOCKING));
        Self {
            core,
            keyring,
            files,
            status,
            check_net,
            declare,
            blocking,
            books: Arc::default(),
            downloads: Arc::default(),
        }
    }

    /// Only the health service needs no token. It answers for as long as the actor lives.
    pub(crate) async fn serve(self, listener: TcpListener) -> Result<(), Error> {
        let quotas = Quotas::default();
        let guard = |roles| Guard::new(self.keyring.clone(), quotas.clone(), roles);
        let (health, health_service) = tonic_health::server::health_reporter();
        for name in SERVICES {
            health.set_service_status(format!("pawl.v1.{name}"), ServingStatus::Serving).await;
        }
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let current = reflection().build_v1();
        let older = reflection().build_v1alpha();
        Server::builder()
            .tls_config(self.keyring.certificate().server_config())
            .map_err(failed)?
            .http2_keepalive_interval(Some(PING_INTERVAL))
            .max_concurrent_streams(MAX_CALLS_PER_CONNECTION)
            .add_service(health_service)
            .add_service(InterceptedService::new(current.map_err(failed)?, guard(&Role::ALL)))
            .add_service(InterceptedService::new(older.map_err(failed)?, guard(&Role::ALL)))
            .add_service(WorkServer::with_interceptor(self.clone(), guard(&[Role::Worker])))
            .add_service(TestWorkServer::with_interceptor(self.clone(), guard(&[Role::Worker])))
            .add_service(TestsServer::with_interceptor(self.clone(), guard(&[Role::Admin])))
            .add_service(TrainingServer::with_interceptor(self.clone(), guard(&[Role::Trainer])))
            .add_service(FilesServer::with_interceptor(self.clone(), guard(&Role::ALL)))
            .add_service(LeasesServer::with_interceptor(self.clone(), guard(&Role::ALL)))
            .add_service(AdminServer::with_interceptor(self.clone(), guard(&[Role::Admin])))
            .serve_with_incoming(incoming(listener))
            .await
            .map_err(failed)
    }

    /// Does work that blocks, such as on files, away from the async threads.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let service = self.clone();
        let _turn = self.blocking.acquire().await;
        tokio::task::spawn_blocking(move || work(&service)).await.map_err(|_| stopping())?
    }

    fn store(&self, bytes: &[u8]) -> Result<Hold, Status> {
        self.check_room(bytes.len(), 0)?;
        self.files.put(bytes).map_err(|error| self.fail(error))
    }

    /// Refuses a file that would leave less than `min_free_mb` free, or too little for the database.
    fn check_room(&self, bytes: usize, min_free_mb: u64) -> Result<(), Status> {
        let least = (min_free_mb * MEGABYTE).max(LEAST_FREE);
        if has_less_free_than(self.files.folder.path(), least.saturating_add(bytes as u64)) {
            return Err(Status::resource_exhausted(format!(
                "the run's disk would have under {} MB free; make room, or lower disk.archive_mb or \
                 disk.min_free_mb",
                least / MEGABYTE
            )));
        }
        Ok(())
    }

    /// The caller tries again later. A disk that fails also stops the coordinator.
    fn fail(&self, error: Error) -> Status {
        if error.is_shortage() {
            return Status::resource_exhausted(error.to_string());
        }
        self.core.stop(Err(error));
        Status::unavailable("the coordinator cannot write to its disk")
    }
}

/// Shortens a caller's text, and replaces its control characters so that it stays on one line.
fn one_line(text: &str) -> String {
    const MAX_CHARS: usize = 200;
    text.chars().take(MAX_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The same for the version that a caller declares.
fn short_version(text: &str) -> String {
    format!("{:.20}", one_line(text))
}

fn failed(error: impl ToString) -> Error {
    Error::Server(error.to_string())
}
