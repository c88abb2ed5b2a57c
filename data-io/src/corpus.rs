//! The files that `pawl train` reads, once for each epoch.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use parking_lot::Mutex;
use pawl_games::{Entry, GameKind};
use tracing::warn;

use crate::progress::OnProgress;
use crate::sink::{Sink, is_stdout};
use crate::source::{Meter, Skips, Source};
use crate::usage::UsageError;

/// This many files are read in turns, so that a window mixes them.
const FILES_AT_ONCE: usize = 16;
const POSITIONS_IN_A_TURN: usize = 4096;

/// Files of games or positions that are trained on.
pub struct TrainingFiles<'p> {
    paths: &'p [PathBuf],
    game: GameKind,
    /// The first reading takes it. Later ones report neither progress nor skipped entries.
    on_progress: Mutex<Option<OnProgress>>,
}

impl<'p> TrainingFiles<'p> {
    /// All of `paths` must be of `game`.
    pub fn new(paths: &'p [PathBuf], game: GameKind, on_progress: OnProgress) -> Self {
        Self { paths, game, on_progress: Mutex::new(Some(on_progress)) }
    }

    /// The game that the file at `path` is of.
    pub fn game_of(path: &Path) -> anyhow::Result<GameKind> {
        Ok(Source::open(path, &Meter::default(), None)?.game())
    }

    /// Fails now if reading `paths` or writing `output` would fail after the first epoch.
    pub fn check(paths: &[PathBuf], output: &Path) -> anyhow::Result<()> {
        Meter::of(paths)?;
        let pipes = "training reads and writes its files many times, so it cannot use pipes";
        ensure!(
            !is_stdout(output) && paths.iter().all(|path| path.is_file()),
            UsageError(pipes.into())
        );
        let existing = output.canonicalize().ok();
        ensure!(
            paths.iter().all(|path| path.canonicalize().ok() != existing),
            UsageError(format!("--output would overwrite the data in {}", output.display()))
        );
        Sink::create(output).map(drop)
    }

    /// Gives every game and position to `take`, until that returns false.
    pub fn read(&self, take: &mut dyn FnMut(Entry) -> bool) -> anyhow::Result<()> {
        let mut on_progress = self.on_progress.lock().take();
        let meter = Meter::of(self.paths)?;
        let mut skips = Skips::default();
        let mut unopened = self.paths.iter();
        let mut open = VecDeque::new();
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
            on_progress.iter_mut().for_each(|show| show(meter.share(), "reading".into()));
        }
        if let Some(list) = skips.list().filter(|_| on_progress.is_some()) {
            warn!("{list}");
        }
        Ok(())
    }
}
