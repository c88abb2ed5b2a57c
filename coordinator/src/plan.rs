//! What the coordinator is told about a run. It cannot read settings itself, since some are a learner's.

use pawl_games::GameKind;
use pawl_proto::v1::{NetInfo, StoredRun};
use pawl_proto::{random_hex, random_u64};

use crate::Error;
use crate::core::{Core, Terms};
use crate::policy::{Learner, Policy};
use crate::storage::Files;

/// What a run's settings come to.
pub struct Plan {
    /// The settings as text, which is kept with the run.
    pub settings: String,
    /// The numbers to decide by.
    pub policy: Policy,
    /// At least one. Each takes over from those before it once the run has its first positions.
    pub learners: Vec<Learner>,
    /// For a new run: fixes the openings and the order of training.
    pub seed: u64,
    /// For a new run: the file of generation 0.
    pub start: Vec<u8>,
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

/// Gives the kind of the net in a file, or says why it cannot be played.
pub type CheckNet = fn(&[u8]) -> Result<String, String>;

impl Plan {
    pub(crate) fn terms(self, engine_id: String, generations: Option<u32>) -> Terms {
        let Self { settings, policy, learners, .. } = self;
        Terms { settings, policy, learners, engine_id, generations }
    }

    /// Stores generation 0, and gives the main record of a run that starts from it.
    pub(crate) fn new_run(
        &self,
        game: GameKind,
        files: &Files,
        check_net: CheckNet,
    ) -> Result<StoredRun, Error> {
        let kind = check_net(&self.start).map_err(Error::Start)?;
        let start = NetInfo { id: files.put(&self.start)?, kind, generation: 0 };
        Ok(Core::new_run(random_hex::<6>(), game, self.seed, random_u64(), start))
    }
}
