//! Training without a cluster, on games and positions that the caller can read again and again.

use std::error::Error;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pawl_alphabeta::Net;
use pawl_games::chess::LabelledPosition;
use pawl_games::{Entry, Rng};
use pawl_proto::v1::{TrainingProgress, TrainingReport};
use rayon::ThreadPoolBuilder;

use crate::Device;
use crate::lesson::{Failure, Lesson};
use crate::monitor::Monitor;
use crate::supply::{Reread, Supply};

const WATCH_INTERVAL: Duration = Duration::from_millis(200);
/// The loss is measured on no more held-out positions than this.
const MAX_HOLDOUT: usize = 200_000;

type Failed = Box<dyn Error + Send + Sync>;

/// The data of a [`Solo`].
pub trait Corpus: Sync {
    /// Shows `take` every entry, in the same order each time, until it gives false.
    fn read(&self, take: &mut dyn FnMut(Entry) -> bool)
    -> Result<(), Box<dyn Error + Send + Sync>>;
}

/// One training, from files to a net.
#[derive(Debug, Clone)]
pub struct Solo {
    /// `texel` or `nnue`.
    pub learner: String,
    /// Its [`TexelRecipe`](crate::TexelRecipe) or [`NnueRecipe`](crate::NnueRecipe), as JSON.
    pub recipe: String,
    /// What it goes on from, or first imitates.
    pub start: Net,
    /// Fixes the order of training.
    pub seed: u64,
    /// More positions than this are read again for each epoch, and shuffled this many at a time.
    pub window: usize,
    /// How many threads train.
    pub threads: usize,
    /// What they train on.
    pub device: Device,
}

impl Solo {
    /// Trains. `watch` is shown the progress often, and the net once after each epoch; an error from
    /// it ends the training.
    pub fn train(
        self,
        corpus: &impl Corpus,
        mut watch: impl FnMut(
            &TrainingProgress,
            Option<Net>,
        ) -> Result<(), Box<dyn Error + Send + Sync>>,
    ) -> Result<TrainingReport, Box<dyn Error + Send + Sync>> {
        let (train, holdout) = survey(corpus, self.window)?;
        let Self { learner, recipe, start, seed, threads, device, .. } = self;
        let (pool, monitor) =
            (ThreadPoolBuilder::new().num_threads(threads).build()?, Monitor::default());
        let (rng, checkpoint) = (Rng::new(seed), None);
        let lesson = Lesson {
            train,
            holdout,
            champion: start,
            checkpoint,
            rng,
            monitor: monitor.clone(),
            device,
        };
        std::thread::scope(|scope| -> Result<_, Failed> {
            let (_stop_when_dropped, (sender, ended)) =
                (monitor.stop.drop_guard_ref(), mpsc::channel());
            scope.spawn(move || sender.send(pool.install(|| lesson.learn(&learner, &recipe))).ok());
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
}

/// Reads everything once, to count it and to set the holdout aside.
fn survey(
    corpus: &impl Corpus,
    window: usize,
) -> Result<(Supply<'_>, Vec<LabelledPosition>), Failed> {
    let (mut held, mut holdout, mut count) = (Vec::new(), Sample::default(), 0);
    corpus.read(&mut |entry| {
        if entry.is_holdout() {
            holdout.offer(&entry);
        } else {
            count += entry.quiet_positions();
            if held.len() < window {
                entry.label(&mut held).ok();
            }
        }
        true
    })?;
    let reread: Reread = Box::new(move |show| {
        let mut positions = Vec::new();
        let read = corpus.read(&mut |entry| {
            if !entry.is_holdout() {
                entry.label(&mut positions).ok();
            }
            positions.len() < window || show(std::mem::take(&mut positions))
        });
        read.map_err(|error| Failure::Files(error.to_string()))?;
        show(positions);
        Ok(())
    });
    Ok((
        Supply { stream: (count > held.len()).then_some((count, reread)), held },
        holdout.positions,
    ))
}

/// An even sample of a stream whose length is unknown.
#[derive(Default)]
struct Sample {
    positions: Vec<LabelledPosition>,
    offered: u64,
    /// One entry in two to this power is taken.
    halvings: u32,
}

impl Sample {
    fn offer(&mut self, entry: &Entry) {
        self.offered += 1;
        if self.offered.trailing_zeros() >= self.halvings {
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
        let (mut sample, board) = (Sample::default(), cozy_chess::Board::default());
        for index in 0..5 * MAX_HOLDOUT {
            let mover_score = Some((index / MAX_HOLDOUT) as i16);
            sample.offer(&Entry::Position(LonePosition {
                board: board.clone(),
                mover_score,
                outcome: Outcome::Draw,
            }));
        }
        for fifth in 0..5 {
            let kept =
                sample.positions.iter().filter(|position| position.mover_score() == Some(fifth));
            assert!(kept.count().abs_diff(MAX_HOLDOUT / 8) < 10);
        }
    }
}
