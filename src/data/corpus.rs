//! The files that `pawl train` reads, once for each epoch.

use std::collections::VecDeque;
use std::error::Error;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pawl_games::{Entry, GameKind};
use pawl_trainer::Corpus;
use tracing::warn;

use super::source::{Meter, Skips, Source};
use crate::terminal::bars::Progress;

/// This many files are read in turns, so that a window mixes them.
const FILES_AT_ONCE: usize = 16;
const POSITIONS_IN_A_TURN: usize = 4096;

pub(super) struct Files<'p> {
    paths: &'p [PathBuf],
    game: GameKind,
    has_been_read: AtomicBool,
}

impl Corpus for Files<'_> {
    fn read(
        &self,
        take: &mut dyn FnMut(Entry) -> bool,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        Ok(self.read_in_turns(take).map_err(|error| format!("{error:#}"))?)
    }
}

impl<'p> Files<'p> {
    pub(super) fn new(paths: &'p [PathBuf], game: GameKind) -> Self {
        Self { paths, game, has_been_read: false.into() }
    }

    fn read_in_turns(&self, take: &mut dyn FnMut(Entry) -> bool) -> anyhow::Result<()> {
        let mut bar = (!self.has_been_read.swap(true, Relaxed)).then(|| Progress::new("reading"));
        let (meter, mut skips) = (Meter::of(self.paths)?, Skips::default());
        let (mut unopened, mut open) = (self.paths.iter(), VecDeque::new());
        loop {
            for path in unopened.by_ref().take(FILES_AT_ONCE - open.len()) {
                open.push_back(Source::open(path, &meter, Some(self.game))?);
            }
            let Some(mut source) = open.pop_front() else { break };
            let mut positions = 0;
            while let Some(entry) = source.next(&mut skips)? {
                positions += entry.quiet_positions().max(1);
                if !take(entry) {
                    return Ok(());
                } else if positions >= POSITIONS_IN_A_TURN {
                    open.push_back(source);
                    break;
                }
            }
            bar.iter_mut().for_each(|bar| bar.show(meter.share(), "reading".into()));
        }
        if let Some(list) = skips.list().filter(|_| bar.is_some()) {
            warn!("{list}");
        }
        Ok(())
    }
}
