//! What the coordinator is told about a run. It cannot read settings itself, since some are a learner's.

use std::sync::Arc;
use std::time::UNIX_EPOCH;

use pawl_games::{Book, GameKind};
use pawl_proto::v1::{NetInfo, StoredRun};
use pawl_proto::{decode_book, random_hex, random_u64};

use crate::core::{Config, Core};
use crate::error::Error;
use crate::net_check::NetCheck;
use crate::policy::{Learner, Policy};
use crate::storage::Files;

/// A run's settings, parsed into what the coordinator needs.
#[non_exhaustive]
pub struct Plan {
    /// The settings as text, which is kept with the run.
    pub settings: String,
    /// For a new run: what it plays.
    pub game: GameKind,
    /// The settings that the coordinator decides by.
    pub policy: Policy,
    /// Each takes over from those before it once the run has its first positions. Without any, the
    /// run has no self-play either.
    pub learners: Vec<Learner>,
    /// For a new run: fixes the openings and the order of training.
    pub seed: u64,
    /// For a new run: generation 0.
    pub start: Origin,
    /// The id of the book's file, which the folder must have.
    pub book: Option<String>,
    /// The kind of net that an outside engine can load.
    pub outside_kind: String,
    /// The changes that led to this plan, each `KEY=VALUE`, as an event should name them. If a
    /// [`Revise`] leaves this out, the event names them as they were sent.
    #[doc(hidden)]
    pub changes: Option<Vec<String>>,
}

/// Where generation 0 comes from.
#[non_exhaustive]
pub enum Origin {
    /// This is its file.
    Bytes(Vec<u8>),
    /// The folder has its file, under this id.
    File(String),
}

/// Whether settings are for the run that had them, in which some are fixed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// The run goes on.
    SameRun,
    /// Another run starts from them.
    NewRun,
}

/// Gives the plan for stored settings with changes, each `KEY=VALUE`, or says what is wrong with them.
pub type Revise = fn(&str, &[String], Occasion) -> Result<Plan, String>;

impl Plan {
    /// Makes a plan with the default policy and no book.
    pub fn new(game: GameKind, start: Origin, learners: Vec<Learner>) -> Self {
        Self {
            settings: String::new(),
            game,
            policy: Policy::default(),
            learners,
            seed: 0,
            start,
            book: None,
            outside_kind: String::new(),
            changes: None,
        }
    }

    /// Reads the book, unless it is that of the `earlier` config. If it cannot be read, the config says why.
    pub(crate) fn config(self, files: &Files, earlier: Config) -> Config {
        let known =
            earlier.book_fault.is_none().then(|| (earlier.book_id.clone(), earlier.book.clone()));
        let config = self.config_without_book(earlier);
        let book = match known {
            _ if config.book_id.is_empty() => Ok(Arc::default()),
            Some((id, book)) if id == config.book_id => Ok(book),
            _ => read_book(files, &config.book_id),
        };
        match book {
            Ok(book) => Config { book, ..config },
            Err(why) => {
                let fault = format!(
                    "its book is unusable ({why}); give it again with `pawl admin settings book=FILE`, \
                     or go on with book=none"
                );
                Config { book_fault: Some(fault), ..config }
            }
        }
    }

    /// Makes the config of a run that is only inspected. It leaves out the book, which is slow to read.
    pub(crate) fn config_without_book(self, earlier: Config) -> Config {
        let Self { settings, policy, learners, outside_kind, book, .. } = self;
        Config {
            settings,
            policy,
            learners,
            outside_kind,
            book_id: book.unwrap_or_default(),
            book: Arc::default(),
            book_fault: None,
            ..earlier
        }
    }

    /// Stores generation 0, and gives the main record of a run that starts from it.
    pub(crate) fn new_run(&self, files: &Files, check_net: NetCheck) -> Result<StoredRun, Error> {
        let bytes = match &self.start {
            Origin::Bytes(bytes) => bytes.clone(),
            Origin::File(id) => files.read(id).map_err(|why| Error::Start(why.to_string()))?,
        };
        let net = check_net.describe(self.game, &bytes).map_err(Error::Start)?;
        let start = NetInfo { id: files.upload(&bytes)?, ..net };
        let created = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let run = Core::new_run(random_hex::<6>(), self.game, self.seed, random_u64(), start);
        Ok(StoredRun { created, ..run })
    }
}

pub(crate) fn read_book(files: &Files, id: &str) -> Result<Arc<Book>, String> {
    let bytes = files.read(id).map_err(|why| why.to_string())?;
    decode_book(&bytes).map(Arc::new).map_err(|why| why.to_string())
}
