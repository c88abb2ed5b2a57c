//! The speed of NNUE training, from stored games to a candidate.

use std::error::Error;
use std::time::{Duration, Instant};

use pawl_alphabeta::Net;
use pawl_games::{Record, Rng};
use pawl_proto::v1::Batch;
use prost::Message;
use rayon::ThreadPoolBuilder;

use crate::input::TrainingInput;
use crate::monitor::Monitor;
use crate::replay::{Positions, TrainingData};
use crate::{Device, NnueRecipe, nnue};

/// The outcome of [`bench`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Bench {
    /// The positions that were trained on, counted once for each epoch.
    pub positions: usize,
    /// How long that took, with decoding and replaying the games, shuffling, and the holdout.
    pub time: Duration,
}

/// Trains by the default recipe, on as many copies of `games` as fill a buffer of `positions`.
pub fn bench(
    games: &[Record],
    positions: usize,
    threads: usize,
    device: Device,
) -> Result<Bench, Box<dyn Error + Send + Sync>> {
    bench_recipe(&NnueRecipe::default(), games, positions, threads, device)
}

/// Does what [`bench`] does, by any `recipe`.
#[doc(hidden)]
pub fn bench_recipe(
    recipe: &NnueRecipe,
    games: &[Record],
    positions: usize,
    threads: usize,
    device: Device,
) -> Result<Bench, Box<dyn Error + Send + Sync>> {
    let batch = Batch { games: games.iter().map(Into::into).collect(), ..Batch::default() };
    let each: usize = games.iter().map(Record::quiet_positions).sum();
    let copies = vec![batch.encode_to_vec(); positions.div_ceil(each.max(1))];
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;

    let began = Instant::now();
    let candidate = pool.install(|| -> Result<_, Box<dyn Error + Send + Sync>> {
        let batches: Result<Vec<_>, _> = Positions::of_batches(&copies).into_iter().collect();
        let Positions { train, holdout, .. } = Positions::joined(batches?.iter());
        let input = TrainingInput {
            train: train.into(),
            holdout,
            is_archive: false,
            champion_factor: 1.0,
            champion: Net::zero(),
            checkpoint: None,
            rng: Rng::new(0),
            monitor: Monitor::default(),
            device,
        };
        Ok(nnue::learn(input, recipe)?)
    })?;
    Ok(Bench { positions: candidate.train_positions * recipe.epochs, time: began.elapsed() })
}
