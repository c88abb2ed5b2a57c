//! Starting and stopping a coordinator.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use pawl_games::GameKind;
use pawl_proto::v1::{NetInfo, Status};
use pawl_proto::{DataFolder, FileId, JoinString, Role, random_hex};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::core::{Core, Terms};
use crate::keeper::Keeper;
use crate::policy::{Learner, Policy};
use crate::service::Service;
use crate::storage::Secrets;
use crate::{Error, Storage};

/// Gives the kind of the net in a file, or says why it cannot be played.
pub type CheckNet = fn(&[u8]) -> Result<String, String>;

/// What a coordinator is told. The first three matter only if the folder has no run yet.
pub struct Setup {
    /// The game to learn.
    pub game: GameKind,
    /// Fixes the openings and the order of training.
    pub seed: u64,
    /// The file of generation 0.
    pub start: Vec<u8>,
    /// The settings as text, which [`Storage::stored_settings`] gives back at the next start.
    pub settings: String,
    /// The numbers to decide by.
    pub policy: Policy,
    /// At least one. Each takes over from those before it once the run has its first positions.
    pub learners: Vec<Learner>,
    /// The id that workers' engines must have.
    pub engine_id: String,
    /// The check that generation 0 and each candidate must pass.
    pub check_net: CheckNet,
    /// Where to serve gRPC. The default is loopback, on the last port if that is free.
    pub listen: Option<SocketAddr>,
    /// The host that join strings name, if not the one in `listen`.
    pub advertise: Option<String>,
    /// Stop once the run has this many generations, and they are rated.
    pub generations: Option<u32>,
}

/// A coordinator that has its run, its port and its join files, and is ready to serve.
pub struct Coordinator {
    keeper: Keeper,
    service: Service,
    listener: TcpListener,
    address: SocketAddr,
    fingerprint: FileId,
}

impl Coordinator {
    /// Resumes the run in `storage`, or starts one.
    pub async fn start(mut storage: Storage, setup: Setup) -> Result<Self, Error> {
        let files = storage.files.clone();
        let (listener, address) = bind(setup.listen, &files.folder).await?;
        let terms = Terms {
            settings: setup.settings,
            policy: setup.policy,
            learners: setup.learners,
            engine_id: setup.engine_id.clone(),
            generations: setup.generations,
        };
        let core = storage.restore(terms, |files| {
            let kind = (setup.check_net)(&setup.start).map_err(Error::Start)?;
            let start = NetInfo { id: files.put(&setup.start)?, kind, generation: 0 };
            Ok(Core::new_run(random_hex::<6>(), setup.game, setup.seed, start))
        })?;
        let (keeper, core) = Keeper::new(core, storage)?;
        let secrets = Arc::new(Secrets::load_or_make(&files)?);
        let fingerprint = secrets.certificate.fingerprint()?;
        let service = Service {
            core,
            files: files.clone(),
            status: keeper.watch_status(),
            secrets,
            engine_id: setup.engine_id,
            check_net: setup.check_net,
        };
        let coordinator = Self { keeper, service, listener, address, fingerprint };
        for role in Role::ALL {
            let mut join = coordinator.local_join(role);
            join.host = setup.advertise.clone().unwrap_or(join.host);
            files.write_secret(&files.folder.join_path(role), format!("{join}\n").as_bytes())?;
        }
        Ok(coordinator)
    }

    /// The join string for a process on this machine.
    pub fn local_join(&self, role: Role) -> JoinString {
        let host = match self.address {
            SocketAddr::V4(v4) if v4.ip().is_unspecified() => Ipv4Addr::LOCALHOST.to_string(),
            SocketAddr::V6(v6) if v6.ip().is_unspecified() => format!("[{}]", Ipv6Addr::LOCALHOST),
            SocketAddr::V4(v4) => v4.ip().to_string(),
            SocketAddr::V6(v6) => format!("[{}]", v6.ip()),
        };
        let token = self.service.secrets.token(role).to_owned();
        JoinString { token, host, port: self.address.port(), fingerprint: self.fingerprint }
    }

    /// Where it serves gRPC.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The status, as it changes.
    pub fn watch_status(&self) -> watch::Receiver<Arc<Status>> {
        self.keeper.watch_status()
    }

    /// Serves until `stop` is cancelled or the last generation that was asked for is rated.
    pub async fn run(self, stop: CancellationToken) -> Result<(), Error> {
        let core = self.service.core.clone();
        let mut keeper = tokio::task::spawn_blocking(|| self.keeper.run());
        let ended = tokio::select! {
            ended = &mut keeper => ended,
            served = stop.run_until_cancelled(self.service.serve(self.listener)) => {
                core.stop(served.unwrap_or(Ok(())));
                keeper.await
            }
        };
        ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }
}

async fn bind(
    listen: Option<SocketAddr>,
    folder: &DataFolder,
) -> Result<(TcpListener, SocketAddr), Error> {
    let loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let address = listen.unwrap_or(loopback(0));
    let last_join = JoinString::read(&folder.join_path(Role::Admin)).ok().flatten();
    let last = last_join.filter(|_| listen.is_none()).map(|join| loopback(join.port));
    let choices: Vec<SocketAddr> = last.into_iter().chain([address]).collect();
    let bound = TcpListener::bind(&choices[..]).await;
    bound
        .and_then(|listener| listener.local_addr().map(|address| (listener, address)))
        .map_err(|cause| Error::Listen { address, cause })
}
