//! Training without a cluster, on games and positions that the caller can read again and again.

use std::error::Error;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pawl_alphabeta::Net;
use pawl_games::chess::LabelledPosition;
use pawl_games::{Entry, Rng};
use pawl_mcts::net::Network;
use pawl_proto::v1::{TrainingProgress, TrainingReport};
use rayon::ThreadPoolBuilder;

use crate::candidate::Candidate;
use crate::failure::Failure;
use crate::input::TrainingInput;
use crate::loader::{DataLoader, Learn, Reread};
use crate::mcts::{self, Games, TrainingGame};
use crate::monitor::Monitor;
use crate::{Device, chess};

const WATCH_INTERVAL: Duration = Duration::from_millis(200);
/// The loss is measured on no more held-out positions than this.
const MAX_HOLDOUT: usize = 200_000;

type Failed = Box<dyn Error + Send + Sync>;
type Learning<'c> = Box<dyn FnOnce() -> Result<Candidate<Vec<u8>>, Failure> + Send + 'c>;

/// The data of a [`Solo`].
pub trait Corpus: Sync {
    /// Passes every entry to `take`, in the same order each time, until `take` returns false.
    fn read(&self, take: &mut dyn FnMut(Entry) -> bool)
    -> Result<(), Box<dyn Error + Send + Sync>>;
}

/// One training, from files to a net.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solo {
    /// The learner's name: `texel`, `nnue` or `mcts`.
    pub learner: String,
    /// Its recipe, such as an [`NnueRecipe`](crate::NnueRecipe), as JSON.
    pub recipe: String,
    /// The file of the net that it goes on from, or first imitates.
    pub start: Option<Vec<u8>>,
    /// Fixes the order of training.
    pub seed: u64,
    /// More chess positions than this are read again for each epoch, and shuffled this many at a time.
    pub window: usize,
    /// How many threads train.
    pub threads: usize,
    /// The device that trains.
    pub device: Device,
}

impl Solo {
    /// A training that starts from no net, on one thread of the CPU, with all positions in memory.
    pub fn new(learner: String, recipe: String, seed: u64) -> Self {
        Self {
            learner,
            recipe,
            start: None,
            seed,
            window: usize::MAX,
            threads: 1,
            device: Device::default(),
        }
    }

    /// Trains on `corpus`. `watch` gets the progress often, and each new net's file once. An error
    /// from `watch` ends the training.
    pub fn train(
        self,
        corpus: &impl Corpus,
        mut watch: impl FnMut(
            &TrainingProgress,
            Option<Vec<u8>>,
        ) -> Result<(), Box<dyn Error + Send + Sync>>,
    ) -> Result<TrainingReport, Box<dyn Error + Send + Sync>> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        let monitor = Monitor::default();
        let learn = self.prepare(corpus, monitor.clone())?;
        std::thread::scope(|scope| -> Result<_, Failed> {
            let _stop_when_dropped = monitor.stop.drop_guard_ref();
            let (sender, ended) = mpsc::channel();
            scope.spawn(move || sender.send(pool.install(learn)).ok());
            loop {
                let outcome = ended.recv_timeout(WATCH_INTERVAL);
                watch(&monitor.progress(), monitor.take_net())?;
                match outcome {
                    Err(RecvTimeoutError::Timeout) => {}
                    outcome => return Ok(outcome??.report(&monitor)),
                }
            }
        })
    }

    fn prepare<'c>(
        self,
        corpus: &'c impl Corpus,
        monitor: Monitor,
    ) -> Result<Learning<'c>, Failed> {
        let Self { learner, recipe, start, seed, window, device, .. } = self;
        let rng = Rng::new(seed);
        let checkpoint = None;
        Ok(if learner == Network::KIND {
            let champion = start.map(|bytes| Network::from_bytes(&bytes)).transpose()?;
            let input = mcts::TrainingInput {
                games: read_games(corpus)?,
                champion,
                checkpoint,
                rng,
                monitor,
                device,
            };
            Box::new(move || input.learn(&serde_json::from_str(&recipe)?))
        } else {
            let champion = start.map_or(Ok(Net::zero()), |bytes| Net::from_bytes(&bytes))?;
            let (train, holdout) = scan(corpus, window)?;
            let input = TrainingInput {
                train,
                holdout,
                is_archive: false,
                champion_factor: 1.0,
                champion,
                checkpoint,
                rng,
                monitor,
                device,
            };
            Box::new(move || chess::learn(input, &learner, &recipe))
        })
    }
}

fn read_games(corpus: &impl Corpus) -> Result<Games, Failed> {
    let mut games = Games::default();
    corpus.read(&mut |entry| {
        if let Entry::Game(record) = entry {
            games.0.extend(TrainingGame::of(record, true).map(Into::into));
        }
        true
    })?;
    Ok(games)
}

/// Reads everything once, to count it and to set the holdout aside.
fn scan(
    corpus: &impl Corpus,
    window: usize,
) -> Result<(DataLoader<'_>, Vec<LabelledPosition>), Failed> {
    let mut held = Vec::new();
    let mut holdout = Sample::default();
    let mut count = 0;
    corpus.read(&mut |entry| {
        if entry.is_holdout() {
            holdout.add(&entry);
        } else {
            count += entry.quiet_positions();
            if held.len() < window {
                entry.label(&mut held).ok();
            }
        }
        true
    })?;
    let reread: Reread = Box::new(move |learn| read_in_windows(corpus, window, learn));
    Ok((
        DataLoader { stream: (count > held.len()).then_some((count, reread)), held },
        holdout.positions,
    ))
}

/// The next window is read while `learn` has the last.
fn read_in_windows(corpus: &impl Corpus, window: usize, learn: Learn) -> Result<(), Failure> {
    let (sender, windows) = mpsc::sync_channel(0);
    let read = move || {
        let mut positions = Vec::new();
        let read = corpus.read(&mut |entry| {
            if !entry.is_holdout() {
                entry.label(&mut positions).ok();
            }
            positions.len() < window || sender.send(std::mem::take(&mut positions)).is_ok()
        });
        read.map_err(|error| Failure::Files(error.to_string()))?;
        sender.send(positions).ok();
        Ok(())
    };
    std::thread::scope(|scope| {
        let reader = scope.spawn(read);
        windows.into_iter().try_for_each(|window| learn(&window))?;
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// An even sample of a stream whose length is unknown.
#[derive(Default)]
struct Sample {
    positions: Vec<LabelledPosition>,
    seen: u64,
    /// One entry in two to this power is taken.
    halvings: u32,
}

impl Sample {
    fn add(&mut self, entry: &Entry) {
        self.seen += 1;
        if self.seen.trailing_zeros() >= self.halvings {
            entry.label(&mut self.positions).ok();
        }
        if self.positions.len() > MAX_HOLDOUT {
            self.positions = self.positions.iter().copied().step_by(2).collect();
            self.halvings += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use pawl_games::Outcome;
    use pawl_games::chess::LonePosition;

    use super::*;

    #[test]
    fn the_holdout_comes_from_all_of_a_long_file() {
        let mut sample = Sample::default();
        let board = cozy_chess::Board::default();
        for index in 0..5 * MAX_HOLDOUT {
            let mover_score = Some((index / MAX_HOLDOUT) as i16);
            sample.add(&Entry::Position(LonePosition {
                board: board.clone(),
                mover_score,
                outcome: Outcome::Draw,
            }));
        }
        for fifth in 0..5 {
            let kept =
                sample.positions.iter().filter(|position| position.stm_score() == Some(fifth));
            assert!(kept.count().abs_diff(MAX_HOLDOUT / 8) < 10);
        }
    }
}
