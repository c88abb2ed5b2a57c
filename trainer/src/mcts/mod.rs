//! Training the policy and value net. It learns from imported records until it has seen them often
//! enough, and from then on from the newest games. Each generation goes on from the last checkpoint.

mod bench;
mod convolution;
mod examples;
mod loss;
mod model;
mod muon;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use pawl_games::Rng;
use pawl_mcts::net::{MAX_WEIGHT, Network, Shape};
use pawl_proto::v1::{Checkpoint, Epoch};
use rayon::prelude::*;

pub use self::bench::{InferenceBench, bench_inference};
use self::examples::Example;
pub(crate) use self::examples::{Games, TrainingGame};
use self::loss::{Batch, Totals};
use self::model::{Kernels, Model};
use crate::candidate::Candidate;
use crate::epoch_loop::{EpochLoop, Step, TrainingSchedule};
use crate::failure::Failure;
use crate::fused::LossGradient;
use crate::monitor::Monitor;
use crate::parameters::{Parameters, floats, tensor};
use crate::schedule::LearningRate;
use crate::{Device, MctsRecipe};

/// On the CPU a thread takes this many positions at a time, whose activations fit its cache.
const POSITIONS_AT_ONCE: usize = 16;
/// At first Adam's steps are as large for a noisy gradient as for a sound one, so the learning rate
/// warms up over this many steps.
const WARM_UP_STEPS: u64 = 200;
/// The losses are measured on no more held-out positions than this.
const MAX_HOLDOUT: usize = 100_000;
/// A long epoch publishes its net this often, so that little is lost if the process dies.
const PUBLISH_INTERVAL: Duration = Duration::from_secs(300);

pub(crate) struct TrainingInput {
    /// The games are in order, oldest first.
    pub(crate) games: Games,
    pub(crate) champion: Option<Network>,
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) rng: Rng,
    pub(crate) monitor: Monitor,
    pub(crate) device: Device,
}

/// The examples that one training uses, how often it passes over them, and at what learning rate.
struct Dataset<'g> {
    train: Vec<Example<'g>>,
    holdout: Vec<Example<'g>>,
    epochs: usize,
    learning_rate: f64,
    is_of_records: bool,
}

struct Learner<'r> {
    parameters: Parameters<1>,
    shape: Shape,
    recipe: &'r MctsRecipe,
    device: Device,
}

impl TrainingInput {
    /// Trains on the threads of the rayon pool that this is called in.
    pub(crate) fn learn(self, recipe: &MctsRecipe) -> Result<Candidate<Vec<u8>>, Failure> {
        let Self { games, champion, checkpoint, mut rng, monitor, device } = self;
        let (mut learner, seen) = Learner::resume(checkpoint, champion, recipe, device, &mut rng)?;
        let Dataset { train, holdout, epochs, learning_rate, is_of_records } =
            Dataset::of(&games, recipe, seen);
        let schedule = TrainingSchedule {
            examples: train.len(),
            epochs,
            batch: recipe.batch,
            rate: LearningRate::cosine(learning_rate),
        };
        let name = if is_of_records { "learning from records" } else { "training" };
        let mut epoch_loop = EpochLoop::begin(name, schedule, &mut rng, &monitor)?;
        epoch_loop
            .limit_to(Duration::try_from_secs_f64(60.0 * recipe.minutes).unwrap_or(Duration::MAX));

        let mut shown = 0;
        let mut published = Instant::now();
        for _ in 0..epochs {
            epoch_loop.pass(train.len(), |numbers, Step { rate, .. }| {
                let mirror = |&number: &u32| train[number as usize].mirrored(rng.below(2) == 1);
                shown += numbers.len() as u64;
                let loss = learner.step(&numbers.iter().map(mirror).collect::<Vec<_>>(), rate);
                if published.elapsed() > PUBLISH_INTERVAL
                    && let Ok(net) = learner.net()
                {
                    monitor.publish_net(net);
                    published = Instant::now();
                }
                tensor(vec![loss])
            })?;
            let train_loss = epoch_loop.end_epoch()?;
            monitor.add_epoch(Epoch { train_loss, ..learner.validate(&holdout) }, learner.net()?);
            if epoch_loop.is_out_of_time() {
                break;
            }
        }
        let imported_seen = seen + if is_of_records { shown } else { 0 };
        Ok(Candidate {
            net: learner.net()?,
            checkpoint: Checkpoint {
                imported_seen,
                ..learner.parameters.checkpoint(&label(learner.shape))
            },
            train_positions: train.len(),
            holdout_positions: holdout.len(),
        })
    }
}

/// What a checkpoint's learner is called, so that a net of another shape never resumes from it.
fn label(shape: Shape) -> String {
    format!("{} {shape}", Network::KIND)
}

impl<'g> Dataset<'g> {
    /// `seen` is the number of imported positions that the net has already been trained on.
    fn of(Games(games): &'g Games, recipe: &MctsRecipe, seen: u64) -> Self {
        let records = games.iter().filter(|game| game.is_imported).flat_map(|game| game.examples());
        let mut chosen: Vec<_> = records.collect();
        let trained = chosen.iter().filter(|example| !example.is_holdout()).count();
        let passes = (seen as f64 / trained.max(1) as f64).round() as usize;
        let is_of_records = trained > 0 && passes < recipe.record_epochs;
        let growth = if is_of_records { 1.0 } else { growth(games, recipe) };
        if !is_of_records {
            let window = (recipe.window as f64 * growth) as usize;
            chosen = games.iter().rev().flat_map(|game| game.examples()).take(window).collect();
        }
        let (holdout, train): (Vec<_>, _) = chosen.into_iter().partition(Example::is_holdout);
        let spacing = holdout.len().div_ceil(MAX_HOLDOUT).max(1);
        let epochs = if is_of_records { recipe.record_epochs - passes } else { recipe.epochs };
        Self {
            train,
            holdout: holdout.into_iter().step_by(spacing).collect(),
            epochs,
            learning_rate: recipe.learning_rate / growth,
            is_of_records,
        }
    }
}

/// The factor by which the window grows and the learning rate falls. As the net gains less from one
/// generation to the next, older games stay useful, and the noise of large steps costs more.
fn growth(games: &[Arc<TrainingGame>], recipe: &MctsRecipe) -> f64 {
    let own = games.iter().filter(|game| !game.is_imported);
    let positions = own.flat_map(|game| game.examples()).count();
    match recipe.settle_positions {
        0 => 1.0,
        settled => (positions as f64 / settled as f64).max(1.0),
    }
}

impl<'r> Learner<'r> {
    /// Starts from the checkpoint, or else the champion, or else a random net. It also returns the
    /// number of imported positions that the net has seen.
    fn resume(
        checkpoint: Option<Checkpoint>,
        champion: Option<Network>,
        recipe: &'r MctsRecipe,
        device: Device,
        rng: &mut Rng,
    ) -> Result<(Self, u64), Failure> {
        let shape = recipe.shape()?;
        let decay = [recipe.weight_decay];
        let restored = checkpoint.filter(|saved| saved.learner == label(shape)).and_then(|saved| {
            let seen = saved.imported_seen;
            Some((Parameters::restore(saved, [shape.value_count()], decay)?, seen))
        });
        let (parameters, seen) = restored.unwrap_or_else(|| {
            let champion = champion.filter(|champion| champion.shape() == shape);
            let start = champion.unwrap_or_else(|| Network::random(shape, rng.next_u64()));
            (Parameters::new([start.values().to_vec()], decay), 0)
        });
        Ok((Self { parameters, shape, recipe, device }, seen))
    }

    fn values(&self) -> Vec<f32> {
        let [values] = self.parameters.values();
        floats(values)
    }

    fn net(&self) -> Result<Vec<u8>, Failure> {
        Ok(Network::new(self.shape, self.values()).map_err(|_| Failure::Diverged)?.to_bytes())
    }

    fn model(&self, values: &[f32]) -> Model {
        let kernels = if self.device.is_cpu() { Kernels::Own } else { Kernels::Burn };
        Model::new(self.shape, values, &self.device.burn(), kernels)
    }

    fn at_once(&self) -> usize {
        if self.device.is_cpu() { POSITIONS_AT_ONCE } else { self.recipe.batch }
    }

    /// Takes one step of training, and returns the batch's mean loss.
    fn step(&mut self, batch: &[Example], rate: f64) -> f32 {
        let values = self.values();
        let gradient_of = |part: &[Example]| {
            let model = self.model(&values).tracked();
            let (loss, _) = Batch::of(part, self.recipe).loss(&model, self.recipe.value_weight);
            model.gradient(loss / batch.len() as f32)
        };
        let parts: Vec<_> = batch.par_chunks(self.at_once()).map(gradient_of).collect();
        let LossGradient { loss, gradient } = LossGradient::sum(parts);
        let warmup = ((self.parameters.steps() + 1) as f64 / WARM_UP_STEPS as f64).min(1.0);
        let rate = rate * warmup;
        self.parameters.apply_gradients([rate], MAX_WEIGHT, [tensor(gradient.clone())]);
        if self.recipe.muon_lr_factor > 0.0 {
            self.step_by_muon(values, &gradient, rate);
        }
        loss
    }

    /// Replaces AdamW's last step in the hidden layers, which went from the values `before`.
    fn step_by_muon(&mut self, mut before: Vec<f32>, gradient: &[f32], rate: f64) {
        let [Some(momentum)] = self.parameters.first_moments() else { return };
        // The weights decay at AdamW's rate. burn's Muon would decay them at its own.
        let kept = 1.0 - rate as f32 * self.recipe.weight_decay;
        before.iter_mut().for_each(|value| *value *= kept);
        let rate = rate * self.recipe.muon_lr_factor;
        let mut values = self.values();
        for matrix in muon::hidden_matrices(self.shape) {
            let stepped = matrix.stepped(&before, &momentum, gradient, rate);
            values[matrix.place].copy_from_slice(&stepped);
        }
        self.parameters.replace_values([values], MAX_WEIGHT);
    }

    fn validate(&self, holdout: &[Example]) -> Epoch {
        let model = self.model(&self.values());
        let weight = self.recipe.value_weight;
        let totals_of = |part| Batch::of(part, self.recipe).loss(&model, weight).1;
        let parts: Vec<Totals> = holdout.par_chunks(self.at_once()).map(totals_of).collect();
        let mean = |figure: &dyn Fn(&Totals) -> f32| {
            let total: f64 = parts.iter().map(figure).map(f64::from).sum();
            (!holdout.is_empty()).then(|| total / holdout.len() as f64)
        };
        Epoch {
            holdout_loss: mean(&|part| part.policy + weight * part.value),
            policy_loss: mean(&|part| part.policy),
            value_loss: mean(&|part| part.value),
            accuracy: mean(&|part| part.hits as f32),
            ..Epoch::default()
        }
    }
}
