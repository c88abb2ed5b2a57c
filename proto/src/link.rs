//! A client's connection to the coordinator, which outlasts the coordinator's restarts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use subtle::ConstantTimeEq;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Request, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tracing::{info, warn};

use crate::join::{JoinError, JoinString};
use crate::join_source::JoinSource;
use crate::random::random_bytes;
use crate::tls::{Pin, SERVER_NAME};
use crate::v1::admin_client::AdminClient;
use crate::v1::leases_client::LeasesClient;
use crate::v1::tests_client::TestsClient;
use crate::v1::{HandBackRequest, ListTokensRequest};

// tonic has no time limits of its own: without these a cut cable hangs a call for ever.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CALL_TIMEOUT: Duration = Duration::from_secs(120);
const PING_INTERVAL: Duration = Duration::from_secs(10);
const PING_TIMEOUT: Duration = Duration::from_secs(20);

const MAX_ANSWER_BYTES: usize = 64 << 20;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);

/// What a generated client is made from: a channel that shows the token with each call.
pub type Transport = InterceptedService<Channel, Bearer>;

#[derive(Clone)]
pub struct Bearer(AsciiMetadataValue);

impl Bearer {
    fn of(token: &str) -> Option<Self> {
        format!("Bearer {token}").parse().ok().map(Self)
    }
}

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        request.metadata_mut().insert("authorization", self.0.clone());
        Ok(request)
    }
}

/// Why a call is not tried again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// There is no usable join string.
    #[error(transparent)]
    Join(#[from] JoinError),
    /// The server is not the coordinator that the join string names.
    #[error(
        "the server at {0} is not the coordinator that made this join string; `pawl admin join` gives a new one"
    )]
    WrongServer(String),
    /// The coordinator will not work with this process, which should end.
    #[error("the coordinator turned this process away: {0}")]
    TurnedAway(String),
    /// The coordinator refused this one request.
    #[error("the coordinator refused a request: {0}")]
    Refused(String),
    /// The coordinator has no room for the one try of [`Link::call_once`].
    #[error("{0}")]
    Exhausted(String),
    /// The one try of [`Link::call_once`] did not get through.
    #[error("cannot reach the coordinator at {address}: {cause}")]
    OutOfReach {
        /// Its `HOST:PORT`.
        address: String,
        /// What went wrong.
        cause: String,
    },
}

#[derive(Clone)]
struct Connection {
    join: JoinString,
    pin: Arc<Pin>,
    channel: Channel,
    transport: Transport,
}

impl Connection {
    fn new(join: JoinString) -> Result<Self, JoinError> {
        let pin = Pin::new(join.fingerprint);
        let tls = ClientTlsConfig::new().domain_name(SERVER_NAME).timeout(CONNECT_TIMEOUT);
        let channel = Endpoint::from_shared(format!("https://{}", join.address()))
            .and_then(|endpoint| endpoint.tls_config_with_verifier(tls, pin.clone()))
            .map_err(|_| JoinError::Malformed("the address is unreadable"))?
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CALL_TIMEOUT)
            .http2_keep_alive_interval(PING_INTERVAL)
            .keep_alive_timeout(PING_TIMEOUT)
            .keep_alive_while_idle(true)
            .connect_lazy();
        let bearer =
            Bearer::of(&join.token).ok_or(JoinError::Malformed("the token is unreadable"))?;
        let transport = InterceptedService::new(channel.clone(), bearer);
        Ok(Self { join, pin, channel, transport })
    }
}

/// The way to the coordinator. Clones share one connection.
#[derive(Clone)]
pub struct Link {
    source: JoinSource,
    connection: Arc<Mutex<Connection>>,
    /// Whether the log last said that the coordinator is out of reach.
    cut_off: Arc<AtomicBool>,
}

impl Link {
    /// Waits for the join string, if need be. It dials with the first call.
    pub async fn open(source: JoinSource) -> Result<Self, LinkError> {
        let mut join = source.read()?;
        if let (None, Some(path)) = (&join, source.file()) {
            info!("Waiting for a coordinator to write {}", path.display());
        }
        let join = loop {
            match join {
                Some(join) => break join,
                None => tokio::time::sleep(FIRST_PAUSE).await,
            }
            join = source.read()?;
        };
        let connection = Arc::new(Mutex::new(Connection::new(join)?));
        Ok(Self { source, connection, cut_off: Arc::default() })
    }

    /// The coordinator's `HOST:PORT`.
    pub fn address(&self) -> String {
        self.connection().join.address()
    }

    /// Whether `token` is the one that this link shows. The comparison takes constant time.
    pub fn shows(&self, token: &str) -> bool {
        token.as_bytes().ct_eq(self.connection().join.token.as_bytes()).into()
    }

    /// Whether the coordinator accepts `token` as an admin's, or `None` if it cannot be reached.
    #[doc(hidden)]
    pub async fn is_admins(&self, token: &str) -> Option<bool> {
        let Some(bearer) = Bearer::of(token) else { return Some(false) };
        let transport = InterceptedService::new(self.connection().channel.clone(), bearer);
        match AdminClient::new(transport).list_tokens(ListTokensRequest {}).await {
            Ok(_) => Some(true),
            Err(status) => matches!(status.code(), Code::Unauthenticated | Code::PermissionDenied)
                .then_some(false),
        }
    }

    /// For a single try at a call.
    pub fn transport(&self) -> Transport {
        self.connection().transport.clone()
    }

    /// Makes a call, and makes it again for as long as the coordinator is out of reach. Every call
    /// of the protocol may safely be repeated.
    pub async fn call<T, F>(&self, mut call: impl FnMut(Transport) -> F) -> Result<T, LinkError>
    where
        F: Future<Output = Result<T, Status>>,
    {
        let mut pause = FIRST_PAUSE;
        loop {
            let connection = self.connection().clone();
            let status = match call(connection.transport).await {
                Ok(reply) => {
                    if self.cut_off.swap(false, Relaxed) {
                        info!("Reached the coordinator at {}", connection.join.address());
                    }
                    return Ok(reply);
                }
                Err(status) => status,
            };
            if self.follow_join_file(&connection.join) {
                continue;
            }
            if connection.pin.mismatched() {
                return Err(LinkError::WrongServer(connection.join.address()));
            }
            if let Some(error) = lasting_failure(&status) {
                return Err(error);
            }
            if !self.cut_off.swap(true, Relaxed) {
                let address = connection.join.address();
                let cause = root_cause(&status);
                match status.code() {
                    Code::ResourceExhausted => {
                        warn!("The coordinator has no room ({cause}); trying again")
                    }
                    _ => warn!("Cannot reach the coordinator at {address} ({cause}); trying again"),
                }
            }
            // Jitter keeps a fleet from coming back in step.
            let [jitter] = random_bytes();
            tokio::time::sleep(pause.mul_f32(0.5 + f32::from(jitter) / 512.0)).await;
            pause = (2 * pause).min(LONGEST_PAUSE);
        }
    }

    /// Makes a call once, for a person who is waiting or a command that must not be repeated.
    pub async fn call_once<T, F>(&self, call: impl FnOnce(Transport) -> F) -> Result<T, LinkError>
    where
        F: Future<Output = Result<T, Status>>,
    {
        let Connection { join, pin, transport, .. } = self.connection().clone();
        call(transport).await.map_err(|status| {
            self.follow_join_file(&join);
            match lasting_failure(&status) {
                _ if pin.mismatched() => LinkError::WrongServer(join.address()),
                Some(error) => error,
                None if status.code() == Code::ResourceExhausted => {
                    LinkError::Exhausted(status.message().to_owned())
                }
                None => {
                    LinkError::OutOfReach { address: join.address(), cause: root_cause(&status) }
                }
            }
        })
    }

    /// Asks the coordinator's health service once.
    pub async fn check_health(&self) -> Result<(), LinkError> {
        self.call_once(async |transport| {
            let reply = HealthClient::new(transport).check(HealthCheckRequest::default()).await?;
            let is_serving = reply.get_ref().status() == ServingStatus::Serving;
            is_serving.then_some(()).ok_or_else(|| Status::unavailable("it is not serving"))
        })
        .await
    }

    /// Gives a job back. A coordinator that does not take it still frees the job once its lease runs out.
    #[doc(hidden)]
    pub async fn hand_back(&self, request: HandBackRequest) {
        let call = async |transport| LeasesClient::new(transport).hand_back(request.clone()).await;
        self.call(call).await.ok();
    }

    /// Whether the last try of [`Link::call`] did not get through.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off.load(Relaxed)
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock()
    }

    /// Switches to the join file's string, and says so, if that is no longer the one that `failed`.
    fn follow_join_file(&self, failed: &JoinString) -> bool {
        if let Ok(Some(join)) = self.source.read()
            && join != *failed
            && let Ok(connection) = Connection::new(join)
        {
            *self.connection() = connection;
            return true;
        }
        false
    }
}

fn lasting_failure(status: &Status) -> Option<LinkError> {
    let reason = status.message().to_owned();
    match status.code() {
        Code::Unauthenticated | Code::PermissionDenied | Code::FailedPrecondition => {
            Some(LinkError::TurnedAway(reason))
        }
        Code::Unimplemented => {
            Some(LinkError::TurnedAway("one of the two is too old; use one version of Pawl".into()))
        }
        Code::InvalidArgument | Code::NotFound | Code::OutOfRange => {
            Some(LinkError::Refused(reason))
        }
        _ => None,
    }
}

fn root_cause(status: &Status) -> String {
    let causes = std::iter::successors(std::error::Error::source(status), |error| error.source());
    causes.last().map_or_else(|| status.message().to_owned(), ToString::to_string)
}

/// A client of the admin's service. The status grows with each generation, past gRPC's usual limit.
pub fn admin_client(transport: Transport) -> AdminClient<Transport> {
    AdminClient::new(transport).max_decoding_message_size(MAX_ANSWER_BYTES)
}

/// A client of the queue's service, whose list grows with each test.
pub fn tests_client(transport: Transport) -> TestsClient<Transport> {
    TestsClient::new(transport).max_decoding_message_size(MAX_ANSWER_BYTES)
}
