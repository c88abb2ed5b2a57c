//! The data loader: it gives a learner its positions, whether or not they fit in memory.

use pawl_games::chess::LabelledPosition;

use crate::failure::Failure;

/// What is done with each window of positions.
pub(crate) type Learn<'l> = &'l mut dyn FnMut(&[LabelledPosition]) -> Result<(), Failure>;

/// Reads all the positions again, a window at a time.
pub(crate) type Reread<'s> = Box<dyn Fn(Learn) -> Result<(), Failure> + Send + Sync + 's>;

pub(crate) struct DataLoader<'s> {
    /// All the positions, oldest first, or one window of them if they do not fit in memory.
    pub(crate) held: Vec<LabelledPosition>,
    /// If they do not fit, this has their number and the way to read them.
    pub(crate) stream: Option<(usize, Reread<'s>)>,
}

impl From<Vec<LabelledPosition>> for DataLoader<'_> {
    fn from(held: Vec<LabelledPosition>) -> Self {
        Self { held, stream: None }
    }
}

impl DataLoader<'_> {
    pub(crate) fn len(&self) -> usize {
        self.stream.as_ref().map_or(self.held.len(), |(count, _)| *count)
    }

    /// Makes one pass over all the positions.
    pub(crate) fn each_window(
        &self,
        mut learn: impl FnMut(&[LabelledPosition]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        match &self.stream {
            Some((_, reread)) => reread(&mut learn),
            None => learn(&self.held),
        }
    }
}
