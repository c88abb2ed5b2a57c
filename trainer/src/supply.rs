//! The positions that a learner trains on, whether or not they fit in memory.

use std::sync::mpsc;

use pawl_games::chess::LabelledPosition;

use crate::lesson::Failure;

/// Reads all the positions again, and shows them a window at a time until it is told to stop.
pub(crate) type Reread<'s> = Box<
    dyn Fn(&mut dyn FnMut(Vec<LabelledPosition>) -> bool) -> Result<(), Failure> + Send + Sync + 's,
>;

pub(crate) struct Supply<'s> {
    /// All of them, oldest first; or if there are too many, the first window.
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

    /// One pass over all of them. The next window is read while `learn` has the last.
    pub(crate) fn each_window(
        &self,
        mut learn: impl FnMut(&[LabelledPosition]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Some((_, reread)) = &self.stream else { return learn(&self.held) };
        std::thread::scope(|scope| {
            let (sender, windows) = mpsc::sync_channel(0);
            let reader = scope.spawn(move || reread(&mut |window| sender.send(window).is_ok()));
            windows.into_iter().try_for_each(|window| learn(&window))?;
            reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
