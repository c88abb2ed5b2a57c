//! What the coordinator is told about a run. It cannot read settings itself, since some are a learner's.

use std::sync::Arc;

use pawl_games::GameKind;
use pawl_proto::v1::{NetInfo, StoredRun};
use pawl_proto::{decode_book, random_hex, random_u64};

use crate::Error;
use crate::core::{Core, Terms};
use crate::net_check::NetCheck;
use crate::policy::{Learner, Policy};
use crate::storage::Files;

/// What a run's settings come to.
#[non_exhaustive]
pub struct Plan {
    /// The settings as text, which is kept with the run.
    pub settings: String,
    /// For a new run: what it plays.
    pub game: GameKind,
    /// The numbers to decide by.
    pub policy: Policy,
    /// At least one. Each takes over from those before it once the run has its first positions.
    pub learners: Vec<Learner>,
    /// For a new run: fixes the openings and the order of training.
    pub seed: u64,
    /// For a new run: generation 0.
    pub start: Origin,
    /// The id of the book's file, which the folder must have.
    pub book: Option<String>,
    /// The kind of net that an outside engine can be handed.
    pub outside_kind: String,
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
    /// With the default policy, and no book.
    pub fn new(game: GameKind, start: Origin, learners: Vec<Learner>) -> Self {
        let (settings, policy, seed, book, outside_kind) = Default::default();
        Self { settings, game, policy, learners, seed, start, book, outside_kind }
    }

    /// Reads the book, unless it is that of the `earlier` terms.
    pub(crate) fn terms(self, files: &Files, earlier: Terms) -> Result<Terms, Error> {
        let Self { settings, policy, learners, outside_kind, book, .. } = self;
        let book_id = book.unwrap_or_default();
        let book = match book_id.as_str() {
            "" => Arc::default(),
            id if id == earlier.book_id => earlier.book,
            id => {
                let bytes =
                    files.folder.read_file(id).map_err(|why| Error::Book(why.to_string()))?;
                Arc::new(decode_book(&bytes).map_err(|why| Error::Book(why.to_string()))?)
            }
        };
        Ok(Terms { settings, policy, learners, outside_kind, book_id, book, ..earlier })
    }

    /// Stores generation 0, and gives the main record of a run that starts from it.
    pub(crate) fn new_run(&self, files: &Files, check_net: NetCheck) -> Result<StoredRun, Error> {
        let bytes = match &self.start {
            Origin::Bytes(bytes) => bytes.clone(),
            Origin::File(id) => {
                files.folder.read_file(id).map_err(|why| Error::Start(why.to_string()))?
            }
        };
        let net = check_net.describe(self.game, &bytes).map_err(Error::Start)?;
        let start = NetInfo { id: files.put(&bytes)?, ..net };
        Ok(Core::new_run(random_hex::<6>(), self.game, self.seed, random_u64(), start))
    }
}
