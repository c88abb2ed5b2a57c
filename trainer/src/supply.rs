//! The positions that a learner trains on, whether or not they fit in memory.

use pawl_games::chess::LabelledPosition;

use crate::lesson::Failure;

/// What is done with each window of positions.
pub(crate) type Learn<'l> = &'l mut dyn FnMut(&[LabelledPosition]) -> Result<(), Failure>;

/// Reads all the positions again, a window at a time.
pub(crate) type Reread<'s> = Box<dyn Fn(Learn) -> Result<(), Failure> + Send + Sync + 's>;

pub(crate) struct Supply<'s> {
    /// All of them, oldest first; or if there are too many, one window.
    pub(crate) held: Vec<LabelledPosition>,
    /// In that case, how many there are and how to get them.
    pub(crate) stream: Option<(usize, Reread<'s>)>,
}

impl From<Vec<LabelledPosition>> for Supply<'_> {
    fn from(held: Vec<LabelledPosition>) -> Self {
        Self { held, stream: None }
    }
}

impl Supply<'_> {
    pub(crate) fn len(&self) -> usize {
        self.stream.as_ref().map_or(self.held.len(), |(count, _)| *count)
    }

    /// One pass over all of them.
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
