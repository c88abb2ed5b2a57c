//! The thread that owns the core. It answers a request only once what the request changed is on
//! disk; requests that arrive together share one sync.

mod admin;
mod declined;
mod queries;
mod tensorboard;
#[cfg(test)]
mod tests;
mod upkeep;

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, UNIX_EPOCH};

use pawl_proto::v1::Status;
use tokio::sync::{oneshot, watch};

pub(crate) use self::declined::Declined;
use crate::core::Core;
use crate::error::Error;
use crate::net_check::NetCheck;
use crate::plan::Revise;
use crate::storage::{Hold, Storage};

const UPKEEP_INTERVAL: Duration = Duration::from_millis(500);
/// The status lists every worker, so with many it is published less often.
const UPKEEP_INTERVAL_PER_WORKER: Duration = Duration::from_micros(500);
const MAX_REQUESTS_PER_SYNC: usize = 256;

type Reply = Box<dyn FnOnce() + Send>;
type Command = Box<dyn FnOnce(&mut Actor) -> Result<Reply, Error> + Send>;

enum Request {
    Event(Box<dyn FnOnce(&mut Core) -> Reply + Send>),
    Command(Command),
    Query(Command),
    Stop(Result<(), Error>),
}

/// The way to the core from other threads.
#[derive(Clone)]
pub(crate) struct Handle(mpsc::Sender<Request>);

impl Handle {
    /// Runs `event` on the core, and returns its answer once its effects are on disk.
    pub(crate) async fn ask<T: Send + 'static>(
        &self,
        event: impl FnOnce(&mut Core) -> T + Send + 'static,
    ) -> Result<T, tonic::Status> {
        let (sender, answer) = oneshot::channel();
        let request = Request::Event(Box::new(move |core| reply(sender, event(core))));
        self.0.send(request).ok();
        answer.await.map_err(|_| stopping())
    }

    /// The same for an `event` that may name a new file, which `hold` keeps until then.
    pub(crate) async fn ask_holding<T: Send + 'static>(
        &self,
        hold: Option<Hold>,
        event: impl FnOnce(&mut Core) -> T + Send + 'static,
    ) -> Result<T, tonic::Status> {
        self.ask(move |core| {
            let _until_the_event_is_over = hold;
            event(core)
        })
        .await
    }

    /// Runs `command` with all earlier effects on disk, and returns once its own are, and are published.
    pub(crate) async fn command<T: Send + 'static>(
        &self,
        command: impl FnOnce(&mut Actor) -> Result<T, Declined> + Send + 'static,
    ) -> Result<T, tonic::Status> {
        self.send(Request::Command, command).await
    }

    /// The same for a `query` that changes nothing, and so has nothing to publish.
    pub(crate) async fn query<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Actor) -> Result<T, Declined> + Send + 'static,
    ) -> Result<T, tonic::Status> {
        self.send(Request::Query, query).await
    }

    async fn send<T: Send + 'static>(
        &self,
        kind: fn(Command) -> Request,
        command: impl FnOnce(&mut Actor) -> Result<T, Declined> + Send + 'static,
    ) -> Result<T, tonic::Status> {
        let (sender, answer) = oneshot::channel();
        let request = kind(Box::new(move |actor| match command(actor) {
            Err(Declined::Fatal(error)) => Err(error),
            outcome => Ok(reply(sender, outcome)),
        }));
        self.0.send(request).ok();
        Ok(answer.await.map_err(|_| stopping())??)
    }

    /// Ends the actor with `outcome`.
    pub(crate) fn stop(&self, outcome: Result<(), Error>) {
        self.0.send(Request::Stop(outcome)).ok();
    }
}

fn reply<T: Send + 'static>(to: oneshot::Sender<T>, answer: T) -> Reply {
    Box::new(move || drop(to.send(answer)))
}

pub(crate) fn stopping() -> tonic::Status {
    tonic::Status::unavailable("the coordinator is stopping")
}

pub(crate) struct Actor {
    core: Core,
    storage: Storage,
    revise: Revise,
    check_net: NetCheck,
    requests: mpsc::Receiver<Request>,
    status: watch::Sender<Arc<Status>>,
    /// When the core was restored.
    began: Instant,
    looked_at_damage: Instant,
    /// Whether the last try to write the derived files failed.
    is_unpublished: bool,
}

impl Actor {
    /// Saves and publishes the core as it was restored.
    pub(crate) fn new(
        core: Core,
        storage: Storage,
        revise: Revise,
        check_net: NetCheck,
    ) -> Result<(Self, Handle), Error> {
        let (sender, requests) = mpsc::channel();
        let mut actor = Self {
            core,
            storage,
            revise,
            check_net,
            requests,
            status: watch::Sender::default(),
            began: Instant::now(),
            looked_at_damage: Instant::now(),
            is_unpublished: false,
        };
        actor.commit()?;
        actor.run_upkeep()?;
        Ok((actor, Handle(sender)))
    }

    pub(crate) fn watch_status(&self) -> watch::Receiver<Arc<Status>> {
        self.status.subscribe()
    }

    /// Serves until it is stopped, the run is finished or the disk fails.
    pub(crate) fn run(mut self) -> Result<(), Error> {
        let mut last_upkeep = Instant::now();
        while !self.core.is_finished() {
            let workers = self.status.borrow().workers.len() as u32;
            let interval = UPKEEP_INTERVAL.max(workers * UPKEEP_INTERVAL_PER_WORKER);
            let timeout = interval.saturating_sub(last_upkeep.elapsed());
            let first = match self.requests.recv_timeout(timeout) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            if let Some(outcome) = self.serve(first)? {
                outcome?;
                break;
            }
            if last_upkeep.elapsed() >= interval || self.has_new_champion() {
                self.run_upkeep()?;
                last_upkeep = Instant::now();
            }
        }
        self.run_upkeep()
    }

    /// Serves `first` and the requests behind it, and returns any command to stop among them.
    fn serve(&mut self, first: Option<Request>) -> Result<Option<Result<(), Error>>, Error> {
        self.core.advance_to(self.began.elapsed());
        self.core.clock.date = UNIX_EPOCH.elapsed().unwrap_or_default();
        let waiting = first.into_iter().chain(self.requests.try_iter());
        let mut replies = Vec::new();
        let mut stop = None;
        for request in waiting.take(MAX_REQUESTS_PER_SYNC).collect::<Vec<_>>() {
            match request {
                Request::Event(event) => replies.push(event(&mut self.core)),
                Request::Command(command) => {
                    self.commit()?;
                    replies.push(command(self)?);
                    self.commit()?;
                    self.run_upkeep()?;
                }
                Request::Query(query) => {
                    self.commit()?;
                    replies.push(query(self)?);
                }
                Request::Stop(outcome) => stop = stop.or(Some(outcome)),
            }
        }
        self.commit()?;
        replies.into_iter().for_each(|reply| reply());
        Ok(stop)
    }

    fn commit(&mut self) -> Result<(), Error> {
        let effects = self.core.take_effects();
        self.storage.commit(&self.core.run.id, effects)
    }
}
