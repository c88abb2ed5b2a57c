//! The files that `pawl train` reads, once for each epoch.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use parking_lot::Mutex;
use pawl_games::files::ReadOptions;
use pawl_games::{Entry, GameKind};
use tracing::{info, warn};

use crate::meter::Meter;
use crate::progress::OnProgress;
use crate::remarks::Remarks;
use crate::sink::{Sink, is_stdout};
use crate::source::Source;
use crate::usage::UsageError;

/// This many files are read in turns, so that a window mixes them.
const FILES_AT_ONCE: usize = 16;
const POSITIONS_IN_A_TURN: usize = 4096;

/// Files of games or positions that are trained on.
pub struct TrainingFiles<'p> {
    paths: &'p [PathBuf],
    game: GameKind,
    options: ReadOptions,
    /// The first reading takes it. Later ones report neither progress nor skipped entries.
    on_progress: Mutex<Option<OnProgress>>,
}

impl<'p> TrainingFiles<'p> {
    /// All of `paths` must be of `game`.
    pub fn new(
        paths: &'p [PathBuf],
        game: GameKind,
        options: ReadOptions,
        on_progress: OnProgress,
    ) -> Self {
        Self { paths, game, options, on_progress: Mutex::new(Some(on_progress)) }
    }

    /// The game that the file at `path` is of.
    pub fn game_of(path: &Path, options: &ReadOptions) -> anyhow::Result<GameKind> {
        let mut source = Source::open(path, &Meter::default(), None, options)?;
        source.next(&mut Remarks::default())?;
        Ok(source.game.unwrap_or_default())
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
        let mut remarks = Remarks::default();
        let mut unopened = self.paths.iter();
        let mut open = VecDeque::new();
        loop {
            for path in unopened.by_ref().take(FILES_AT_ONCE - open.len()) {
                open.push_back(Source::open(path, &meter, Some(self.game), &self.options)?);
            }
            let Some(mut source) = open.pop_front() else { break };
            let mut positions = 0;
            while let Some(entry) = source.next(&mut remarks)? {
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
        if on_progress.is_some() {
            remarks.notes().inspect(|notes| info!("{notes}"));
            remarks.skipped().inspect(|list| warn!("{list}"));
        }
        Ok(())
    }
}
