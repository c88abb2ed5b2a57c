//! Starting and stopping a coordinator.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use pawl_proto::v1::{Declaration, Status, StoredRun};
use pawl_proto::{DataFolder, JoinString, Role};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::actor::Actor;
use crate::core::Config;
use crate::error::Error;
use crate::keyring::{Announcement, Keyring};
use crate::net_check::{CheckNet, NetCheck, NetCost};
use crate::plan::{Plan, Revise};
use crate::service::Service;
use crate::storage::Storage;

/// What a coordinator is started with.
#[non_exhaustive]
pub struct Setup {
    /// The run's settings.
    pub plan: Plan,
    /// How settings are changed while it runs.
    pub revise: Revise,
    /// Describes each of a run's stored settings, for forms. By default it describes none.
    #[doc(hidden)]
    pub declare: fn(&str) -> Vec<Declaration>,
    /// The check that generation 0 and each candidate must pass.
    pub check_net: CheckNet,
    /// What a node costs with a net. Nets meet at equal cost, and by default all cost the same.
    #[doc(hidden)]
    pub net_cost: NetCost,
    /// The ids of its own build's engines, as a worker declares them.
    pub engine_id: String,
    /// Who can reach it.
    pub reach: Reach,
    /// Stop once the run has this many generations, and they are rated.
    pub generations: Option<u32>,
}

impl Setup {
    /// Makes the setup of a coordinator that only this process can reach, and that never stops by itself.
    pub fn new(plan: Plan, revise: Revise, check_net: CheckNet, engine_id: String) -> Self {
        let net_cost = |_: &[u8]| 100;
        Self {
            plan,
            revise,
            declare: |_| Vec::new(),
            check_net,
            net_cost,
            engine_id,
            reach: Reach::Private,
            generations: None,
        }
    }
}

/// Where a coordinator serves gRPC, and whom it tells.
#[non_exhaustive]
pub enum Reach {
    /// Only its own process knows its port. Join strings go on naming the last announced one. A run
    /// that it makes takes its start and its seed from the first coordinator that is announced.
    Private,
    /// Its join files lead to it.
    Announced {
        /// The default is loopback, on the last port if that is free.
        listen: Option<SocketAddr>,
        /// The host that join strings name, if not the one in `listen`.
        advertise: Option<String>,
        /// A folder that gets a copy of each role's join file, as `ROLE/join`.
        join_copies: Option<PathBuf>,
    },
}

/// A coordinator that has its run, its port and its join files, and is ready to serve.
pub struct Coordinator {
    actor: Actor,
    pub(crate) service: Service,
    listener: TcpListener,
    address: SocketAddr,
}

impl Coordinator {
    /// Resumes the current run in `storage`, or starts one.
    pub async fn start(storage: Storage, setup: Setup) -> Result<Self, Error> {
        let Setup { plan, revise, declare, check_net, net_cost, engine_id, reach, generations } =
            setup;
        let check_net = NetCheck { kind: check_net, cost: net_cost };
        let files = storage.files.clone();
        let (listener, address) = bind(&reach, &files.folder).await?;
        let provisional = matches!(reach, Reach::Private);
        let run = match storage.current_run()? {
            Some(run) if run.provisional && !provisional => {
                let StoredRun { seed, start, champion, .. } = plan.new_run(&files, check_net)?;
                StoredRun { provisional, seed, start, champion, ..run }
            }
            Some(run) => run,
            None => {
                StoredRun { provisional, name: "Run 1".into(), ..plan.new_run(&files, check_net)? }
            }
        };
        let config = Config { engine_id, generations, ..Config::default() };
        let core = storage.restore(run, plan.config(&files, config))?;

        let host = local_host(address);
        let port = address.port();
        let announcement = match reach {
            Reach::Announced { advertise, join_copies, .. } => {
                let line = format!("{host}:{port}\n");
                files.publish(&files.folder.address_path(), line.as_bytes())?;
                Announcement { host: advertise.unwrap_or(host), port, copies: join_copies }
            }
            Reach::Private => {
                files.publish(&files.folder.borrowed_path(), b"")?;
                let last = last_join(&files.folder).map(|join| (join.host, join.port));
                let (host, port) = last.unwrap_or((host, port));
                Announcement { host, port, copies: None }
            }
        };
        let keyring = Arc::new(Keyring::open(files.clone(), announcement)?);
        // The actor publishes the status, and whoever finds that must find the join files too.
        let (actor, core) = Actor::new(core, storage, revise, check_net)?;
        let status = actor.watch_status();
        let service = Service::new(core, files, status, keyring, check_net, declare);
        Ok(Self { actor, service, listener, address })
    }

    /// A join string for this process, which holds until it ends.
    pub fn own_join(&self, role: Role) -> JoinString {
        let host = local_host(self.address);
        let port = self.address.port();
        JoinString { host, port, ..self.service.keyring.own_join(role) }
    }

    /// Where it serves gRPC.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The status, as it changes.
    pub fn watch_status(&self) -> watch::Receiver<Arc<Status>> {
        self.actor.watch_status()
    }

    /// Serves until `stop` is cancelled or the last generation that was asked for is rated.
    pub async fn run(self, stop: CancellationToken) -> Result<(), Error> {
        let core = self.service.core.clone();
        let mut actor = tokio::task::spawn_blocking(|| self.actor.run());
        let ended = tokio::select! {
            ended = &mut actor => ended,
            served = stop.run_until_cancelled(self.service.serve(self.listener)) => {
                core.stop(served.unwrap_or(Ok(())));
                actor.await
            }
        };
        ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }
}

/// How a process on this machine reaches `address`.
fn local_host(address: SocketAddr) -> String {
    match address {
        SocketAddr::V4(v4) if v4.ip().is_unspecified() => Ipv4Addr::LOCALHOST.to_string(),
        SocketAddr::V6(v6) if v6.ip().is_unspecified() => format!("[{}]", Ipv6Addr::LOCALHOST),
        SocketAddr::V4(v4) => v4.ip().to_string(),
        SocketAddr::V6(v6) => format!("[{}]", v6.ip()),
    }
}

fn last_join(folder: &DataFolder) -> Option<JoinString> {
    JoinString::read(&folder.join_path(Role::Admin)).ok().flatten()
}

async fn bind(reach: &Reach, folder: &DataFolder) -> Result<(TcpListener, SocketAddr), Error> {
    let loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let (preferred, address) = match reach {
        Reach::Announced { listen: Some(address), .. } => (None, *address),
        Reach::Announced { .. } => (last_join(folder).map(|join| loopback(join.port)), loopback(0)),
        Reach::Private => (None, loopback(0)),
    };
    let choices: Vec<SocketAddr> = preferred.into_iter().chain([address]).collect();
    let bound = TcpListener::bind(&choices[..]).await;
    bound
        .and_then(|listener| listener.local_addr().map(|address| (listener, address)))
        .map_err(|cause| Error::Listen { address, cause })
}
