//! Accepting connections so that strangers cannot use up the process's file descriptors.
//!
//! A connection is *anonymous* until it shows a credential. A port has room for only so many of those,
//! and a new one pushes the oldest out. So whoever has a credential gets in, however many idle
//! connections others open.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use tonic::transport::server::Connected;
use tracing::debug;

/// Each port's anonymous connections may take one in this many descriptors.
const DESCRIPTORS_PER_ANONYMOUS: usize = 10;
/// A whole fleet dials at once after a restart.
const MAX_ANONYMOUS_GRPC: usize = 4096;
const MAX_ANONYMOUS_HTTP: usize = 1024;
/// How long a gRPC connection may stay anonymous.
const TOKEN_TIMEOUT: Duration = Duration::from_secs(30);
/// After a failure to accept, which at once would only fail again.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// What is assumed where the system has no limit, or does not say.
const MAX_DESCRIPTORS: u64 = 1 << 20;

/// A port with a bounded number of anonymous connections.
pub struct Listener {
    socket: TcpListener,
    places: Arc<Semaphore>,
    anonymous: Arc<Mutex<BTreeMap<u64, CancellationToken>>>,
    accepted: AtomicU64,
    /// How long a connection may stay anonymous, if not for ever.
    timeout: Option<Duration>,
}

/// An accepted connection. Once it is pushed out, reading and writing fail.
pub struct Connection {
    stream: TcpStream,
    closed: Pin<Box<WaitForCancellationFutureOwned>>,
    peer: Peer,
}

/// The other end of a connection, as its requests see it.
#[derive(Clone)]
pub struct Peer(Arc<PeerState>);

struct PeerState {
    address: SocketAddr,
    number: u64,
    anonymous: Arc<Mutex<BTreeMap<u64, CancellationToken>>>,
    standing: Mutex<Standing>,
}

struct Standing {
    is_admitted: bool,
    /// What it counts against, for as long as it is open.
    _places: Vec<OwnedSemaphorePermit>,
}

impl Listener {
    /// For a port on which every caller should soon show a token.
    pub fn for_grpc(socket: TcpListener) -> Self {
        Self::new(socket, MAX_ANONYMOUS_GRPC, Some(TOKEN_TIMEOUT))
    }

    /// For a port on which people may watch without a credential.
    pub fn for_http(socket: TcpListener) -> Self {
        Self::new(socket, MAX_ANONYMOUS_HTTP, None)
    }

    fn new(socket: TcpListener, most: usize, timeout: Option<Duration>) -> Self {
        let places = (descriptor_limit() / DESCRIPTORS_PER_ANONYMOUS).clamp(1, most);
        Self {
            socket,
            places: Arc::new(Semaphore::new(places)),
            anonymous: Arc::default(),
            accepted: AtomicU64::new(0),
            timeout,
        }
    }

    /// The next connection. No failure to accept one is final.
    pub async fn accept(&self) -> Connection {
        let (stream, address) = loop {
            match self.socket.accept().await {
                Ok(accepted) => break accepted,
                Err(error) => debug!("Cannot accept a connection: {error}"),
            }
            tokio::time::sleep(ACCEPT_PAUSE).await;
        };
        stream.set_nodelay(true).ok();
        let place = self.take_place().await;
        let close = CancellationToken::new();
        let number = self.accepted.fetch_add(1, Relaxed);
        self.anonymous.lock().insert(number, close.clone());
        if let Some(timeout) = self.timeout {
            let anonymous = self.anonymous.clone();
            tokio::spawn(close.clone().run_until_cancelled_owned(async move {
                tokio::time::sleep(timeout).await;
                anonymous.lock().remove(&number).inspect(CancellationToken::cancel);
            }));
        }
        let state = PeerState {
            address,
            number,
            anonymous: self.anonymous.clone(),
            standing: Mutex::new(Standing { is_admitted: false, _places: vec![place] }),
        };
        Connection { stream, closed: Box::pin(close.cancelled_owned()), peer: Peer(state.into()) }
    }

    /// A place is free only once the connection that had it is closed, so descriptors cannot pile up.
    async fn take_place(&self) -> OwnedSemaphorePermit {
        loop {
            if self.places.available_permits() == 0 {
                let oldest = self.anonymous.lock().pop_first();
                oldest.inspect(|(_, close)| close.cancel());
            }
            let free = self.places.clone().acquire_owned();
            if let Ok(Ok(place)) = tokio::time::timeout(ACCEPT_PAUSE, free).await {
                return place;
            }
        }
    }
}

impl Peer {
    /// Where it dialled from.
    pub fn address(&self) -> SocketAddr {
        self.0.address
    }

    /// Notes that it has shown a credential. The first time, it gives up its place among the anonymous
    /// for those that `take_places` gives.
    pub fn admit<E>(
        &self,
        take_places: impl FnOnce() -> Result<Vec<OwnedSemaphorePermit>, E>,
    ) -> Result<(), E> {
        let mut standing = self.0.standing.lock();
        if !standing.is_admitted {
            *standing = Standing { is_admitted: true, _places: take_places()? };
            self.0.anonymous.lock().remove(&self.0.number);
        }
        Ok(())
    }
}

impl Connection {
    /// Its other end.
    pub fn peer(&self) -> Peer {
        self.peer.clone()
    }

    fn poll_stream<T>(
        &mut self,
        context: &mut Context<'_>,
        poll: impl FnOnce(Pin<&mut TcpStream>, &mut Context<'_>) -> Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        match self.closed.as_mut().poll(context) {
            Poll::Ready(()) => Poll::Ready(Err(io::ErrorKind::ConnectionAborted.into())),
            Poll::Pending => poll(Pin::new(&mut self.stream), context),
        }
    }
}

/// A request may outlive its connection, and must not keep its place.
impl Drop for Connection {
    fn drop(&mut self) {
        let PeerState { number, anonymous, standing, .. } = &*self.peer.0;
        anonymous.lock().remove(number).inspect(CancellationToken::cancel);
        *standing.lock() = Standing { is_admitted: true, _places: Vec::new() };
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.poll_stream(context, |stream, context| stream.poll_read(context, buffer))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_stream(context, |stream, context| stream.poll_write(context, bytes))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_stream(context, AsyncWrite::poll_flush)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

impl Connected for Connection {
    type ConnectInfo = Peer;

    fn connect_info(&self) -> Peer {
        self.peer()
    }
}

/// How many files this process may have open, once it has raised that limit as far as it can.
pub fn descriptor_limit() -> usize {
    let limit = rlimit::increase_nofile_limit(MAX_DESCRIPTORS).unwrap_or(MAX_DESCRIPTORS);
    limit.min(MAX_DESCRIPTORS) as usize
}

/// Whether `error` says that the process or the system has too many files open.
pub fn is_out_of_descriptors(error: &io::Error) -> bool {
    /// ENFILE and EMFILE, which are the same on every Unix.
    const CODES: [i32; 2] = [23, 24];
    cfg!(unix) && error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    /// Echoes a byte at a time, and admits a connection that sends a `!`.
    async fn echo_server(places: usize, timeout: Option<Duration>) -> SocketAddr {
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = socket.local_addr().unwrap();
        let listener = Listener::new(socket, places, timeout);
        tokio::spawn(async move {
            loop {
                let mut connection = listener.accept().await;
                tokio::spawn(async move {
                    while let Ok(byte) = connection.read_u8().await {
                        if byte == b'!' {
                            connection.peer().admit(|| Ok::<_, Infallible>(Vec::new())).unwrap();
                        }
                        connection.write_u8(byte).await.unwrap();
                    }
                });
            }
        });
        address
    }

    async fn echoes(stream: &mut TcpStream, byte: u8) -> bool {
        stream.write_u8(byte).await.is_ok() && stream.read_u8().await.is_ok()
    }

    #[tokio::test]
    async fn a_new_connection_pushes_out_the_oldest_anonymous_one_and_no_other() {
        let address = echo_server(2, None).await;
        let mut streams = Vec::new();
        for byte in *b"!abc" {
            streams.push(TcpStream::connect(address).await.unwrap());
            assert!(echoes(streams.last_mut().unwrap(), byte).await);
        }
        for (stream, is_open) in streams.iter_mut().zip([true, false, true, true]) {
            assert_eq!(echoes(stream, b'x').await, is_open);
        }
    }

    #[tokio::test]
    async fn only_a_connection_that_stays_anonymous_runs_out_of_time() {
        let address = echo_server(10, Some(Duration::from_secs(2))).await;
        let mut admitted = TcpStream::connect(address).await.unwrap();
        assert!(echoes(&mut admitted, b'!').await);
        let mut idle = TcpStream::connect(address).await.unwrap();
        assert!(idle.read_u8().await.is_err());
        assert!(echoes(&mut admitted, b'x').await);
    }
}
