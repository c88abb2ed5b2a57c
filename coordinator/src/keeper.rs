//! The thread that owns the core. It answers a request only once what the request changed is on
//! disk; requests that arrive together share one sync.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use pawl_proto::v1::Status;
use tokio::sync::{oneshot, watch};

use crate::core::Core;
use crate::{Error, Storage};

const PUBLISH_INTERVAL: Duration = Duration::from_millis(500);
const MAX_REQUESTS_PER_SYNC: usize = 256;

type Reply = Box<dyn FnOnce() + Send>;

enum Request {
    Event(Box<dyn FnOnce(&mut Core) -> Reply + Send>),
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
        let request = Request::Event(Box::new(move |core| {
            let answer = event(core);
            Box::new(move || drop(sender.send(answer)))
        }));
        self.0.send(request).ok();
        answer.await.map_err(|_| tonic::Status::unavailable("the coordinator is stopping"))
    }

    /// Ends the keeper with `outcome`.
    pub(crate) fn stop(&self, outcome: Result<(), Error>) {
        self.0.send(Request::Stop(outcome)).ok();
    }
}

pub(crate) struct Keeper {
    core: Core,
    storage: Storage,
    requests: mpsc::Receiver<Request>,
    status: watch::Sender<Arc<Status>>,
    began: Instant,
}

impl Keeper {
    /// Saves and publishes the core as it was restored.
    pub(crate) fn new(core: Core, storage: Storage) -> Result<(Self, Handle), Error> {
        let (sender, requests) = mpsc::channel();
        let status = watch::Sender::default();
        let mut keeper = Self { core, storage, requests, status, began: Instant::now() };
        keeper.commit()?;
        keeper.publish()?;
        Ok((keeper, Handle(sender)))
    }

    pub(crate) fn watch_status(&self) -> watch::Receiver<Arc<Status>> {
        self.status.subscribe()
    }

    /// Serves until it is stopped, the run is finished or the disk fails.
    pub(crate) fn run(mut self) -> Result<(), Error> {
        let mut published = Instant::now();
        while !self.core.is_finished() {
            let first = match self
                .requests
                .recv_timeout(PUBLISH_INTERVAL.saturating_sub(published.elapsed()))
            {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            if let Some(outcome) = self.serve(first)? {
                outcome?;
                break;
            }
            if published.elapsed() >= PUBLISH_INTERVAL || self.has_new_champion() {
                self.publish()?;
                published = Instant::now();
            }
        }
        self.publish()
    }

    /// Serves `first` and the requests behind it, and returns any order to stop among them.
    fn serve(&mut self, first: Option<Request>) -> Result<Option<Result<(), Error>>, Error> {
        self.core.advance_to(self.began.elapsed());
        let (mut replies, mut stop) = (Vec::new(), None);
        for request in first.into_iter().chain(self.requests.try_iter()).take(MAX_REQUESTS_PER_SYNC)
        {
            match request {
                Request::Event(event) => replies.push(event(&mut self.core)),
                Request::Stop(outcome) => stop = stop.or(Some(outcome)),
            }
        }
        self.commit()?;
        replies.into_iter().for_each(|reply| reply());
        Ok(stop)
    }

    fn commit(&mut self) -> Result<(), Error> {
        let effects = self.core.take_effects();
        self.storage.commit(self.core.run_id(), effects)
    }

    fn has_new_champion(&self) -> bool {
        self.status.borrow().champion.as_ref() != Some(self.core.champion())
    }

    /// The files come first, so whoever hears of a status finds them no older.
    fn publish(&self) -> Result<(), Error> {
        let (files, status) = (&self.storage.files, self.core.status());
        if self.has_new_champion() {
            let net = files.folder.read_file(&self.core.champion().id)?;
            files.publish(&files.folder.champion_path(), &net)?;
        }
        if **self.status.borrow() != status {
            let json = serde_json::to_vec(&status).expect("a status is plain data");
            files.publish(&files.folder.status_path(), &json)?;
            self.status.send_replace(Arc::new(status));
        }
        Ok(())
    }
}
