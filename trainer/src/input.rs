//! What the chess learners start from.

use pawl_alphabeta::Net;
use pawl_games::Rng;
use pawl_games::chess::LabelledPosition;
use pawl_proto::v1::Checkpoint;

use crate::Device;
use crate::loader::DataLoader;
use crate::monitor::Monitor;

pub(crate) struct TrainingInput<'s> {
    pub(crate) train: DataLoader<'s>,
    pub(crate) holdout: Vec<LabelledPosition>,
    /// Whether `train` is the archive, and not the buffer.
    pub(crate) is_archive: bool,
    pub(crate) champion: Net,
    /// This factor puts the champion's scores on the scale of the positions' scores.
    pub(crate) champion_factor: f32,
    /// Where this learner last stopped, whether or not that candidate was promoted.
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) rng: Rng,
    /// The monitor also collects the losses of each epoch.
    pub(crate) monitor: Monitor,
    pub(crate) device: Device,
}
