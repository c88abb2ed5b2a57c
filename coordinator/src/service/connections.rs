//! How many connections the callers with a token may have.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

use parking_lot::Mutex;
use pawl_proto::Role;
use pawl_proto::listener::{Connection, Listener, Peer, descriptor_limit};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_stream::Stream;
use tonic::transport::server::TlsConnectInfo;
use tonic::{Request, Status};

use crate::keyring::Caller;

/// The limit for a token that was issued to one machine. Each of its processes needs one connection.
const MAX_PER_MACHINE: usize = 256;

/// Workers are limited. The trainer and the admin are trusted, and must get in however many workers there are.
#[derive(Clone)]
pub(super) struct Quotas {
    max_workers: usize,
    workers: Arc<Semaphore>,
    machines: Arc<Mutex<HashMap<String, Arc<Semaphore>>>>,
}

impl Default for Quotas {
    fn default() -> Self {
        let max_workers = descriptor_limit() / 2;
        let workers = Arc::new(Semaphore::new(max_workers));
        Self { max_workers, workers, machines: Arc::default() }
    }
}

impl Quotas {
    /// Counts the connection of `request` as `caller`'s, when it first shows a token.
    pub(super) fn admit(&self, request: &Request<()>, caller: &Caller) -> Result<(), Status> {
        let peer = request.extensions().get::<TlsConnectInfo<Peer>>().map(TlsConnectInfo::get_ref);
        let Some(peer) = peer else { return Ok(()) };
        peer.admit(|| {
            let mut places = Vec::new();
            if caller.role != Role::Worker || caller.is_own {
                return Ok(places);
            }
            if let Some(name) = &caller.machine {
                let most = MAX_PER_MACHINE.min(self.max_workers / 4);
                let mut machines = self.machines.lock();
                let own = machines.entry(name.clone()).or_insert_with(|| Semaphore::new(most).into());
                places.push(own.clone().try_acquire_owned().map_err(|_| {
                    Status::resource_exhausted(format!(
                        "{name} has {most} connections, which is the most for one machine"
                    ))
                })?);
            }
            places.push(self.workers.clone().try_acquire_owned().map_err(|_| {
                Status::resource_exhausted(format!(
                    "workers have {} connections, which is the most that the coordinator's limit on \
                     open files allows; raise that with `ulimit -n`",
                    self.max_workers
                ))
            })?);
            Ok(places)
        })
    }
}

pub(super) fn incoming(
    listener: TcpListener,
) -> impl Stream<Item = Result<Connection, Infallible>> {
    futures_util::stream::unfold(Listener::for_grpc(listener), async |listener| {
        Some((Ok(listener.accept().await), listener))
    })
}
