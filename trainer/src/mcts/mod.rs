//! Training the policy and value net. It learns from imported records until it has seen them often
//! enough, and from then on from the newest games. Each generation goes on from the last checkpoint.

mod bench;
mod convolution;
mod examples;
mod loss;
mod model;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use pawl_games::Rng;
use pawl_mcts::net::{MAX_WEIGHT, Network, Shape};
use pawl_proto::v1::{Checkpoint, Epoch};
use rayon::prelude::*;

pub use self::bench::{InferenceBench, bench_inference};
use self::examples::Example;
pub(crate) use self::examples::{Games, StudiedGame};
use self::loss::{Batch, Totals};
use self::model::{Kernels, Model};
use crate::descent::{Course, Descent, Step};
use crate::fused::Slope;
use crate::lesson::{Failure, Learnt};
use crate::monitor::Monitor;
use crate::parameters::{Parameters, floats, tensor};
use crate::schedule::LearningRate;
use crate::{Device, MctsRecipe};

/// On the CPU a thread takes this many positions at a time, whose activations fit its cache.
const POSITIONS_AT_ONCE: usize = 16;
/// Adam's first steps are as large for a useless gradient as for a sound one, so they are damped.
const WARM_UP_STEPS: u64 = 200;
/// The losses are measured on no more held-out positions than this.
const MAX_HOLDOUT: usize = 100_000;
/// A long epoch offers its net this often, so that little is lost with the process.
const OFFER_INTERVAL: Duration = Duration::from_secs(300);

pub(crate) struct Lesson {
    /// Oldest first.
    pub(crate) games: Games,
    pub(crate) champion: Option<Network>,
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) rng: Rng,
    pub(crate) monitor: Monitor,
    pub(crate) device: Device,
}

/// What one training is on.
struct Syllabus<'g> {
    train: Vec<Example<'g>>,
    holdout: Vec<Example<'g>>,
    epochs: usize,
    is_of_records: bool,
}

struct Student<'r> {
    parameters: Parameters<1>,
    shape: Shape,
    recipe: &'r MctsRecipe,
    device: Device,
}

impl Lesson {
    /// Trains on the threads of the rayon pool that this is called in.
    pub(crate) fn learn(self, recipe: &MctsRecipe) -> Result<Learnt<Vec<u8>>, Failure> {
        let Self { games, champion, checkpoint, mut rng, monitor, device } = self;
        let (mut student, seen) = Student::resume(checkpoint, champion, recipe, device, &mut rng)?;
        let Syllabus { train, holdout, epochs, is_of_records } = Syllabus::of(&games, recipe, seen);
        let course = Course {
            examples: train.len(),
            epochs,
            batch: recipe.batch,
            rate: LearningRate::cosine(recipe.learning_rate),
        };
        let name = if is_of_records { "learning from records" } else { "training" };
        let mut descent = Descent::begin(name, course, &mut rng, &monitor)?;
        descent
            .limit_to(Duration::try_from_secs_f64(60.0 * recipe.minutes).unwrap_or(Duration::MAX));

        let (mut shown, mut offered) = (0, Instant::now());
        for _ in 0..epochs {
            descent.pass(train.len(), |numbers, Step { rate, .. }| {
                let mirror = |&number: &u32| train[number as usize].mirrored(rng.below(2) == 1);
                shown += numbers.len() as u64;
                let loss = student.step(&numbers.iter().map(mirror).collect::<Vec<_>>(), rate);
                if offered.elapsed() > OFFER_INTERVAL
                    && let Ok(net) = student.net()
                {
                    monitor.offer_net(net);
                    offered = Instant::now();
                }
                tensor(vec![loss])
            })?;
            let train_loss = descent.end_epoch()?;
            monitor.add_epoch(Epoch { train_loss, ..student.examine(&holdout) }, student.net()?);
            if descent.is_out_of_time() {
                break;
            }
        }
        let imported_seen = seen + if is_of_records { shown } else { 0 };
        Ok(Learnt {
            net: student.net()?,
            checkpoint: Checkpoint {
                imported_seen,
                ..student.parameters.checkpoint(&label(student.shape))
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

impl<'g> Syllabus<'g> {
    /// The net has `seen` so many imported positions.
    fn of(Games(games): &'g Games, recipe: &MctsRecipe, seen: u64) -> Self {
        let records = games.iter().filter(|game| game.is_imported).flat_map(|game| game.examples());
        let mut chosen: Vec<_> = records.collect();
        let trained = chosen.iter().filter(|example| !example.is_holdout()).count();
        let passes = (seen as f64 / trained.max(1) as f64).round() as usize;
        let is_of_records = trained > 0 && passes < recipe.record_epochs;
        if !is_of_records {
            chosen =
                games.iter().rev().flat_map(|game| game.examples()).take(recipe.window).collect();
        }
        let (holdout, train): (Vec<_>, _) = chosen.into_iter().partition(Example::is_holdout);
        let spacing = holdout.len().div_ceil(MAX_HOLDOUT).max(1);
        let epochs = if is_of_records { recipe.record_epochs - passes } else { recipe.epochs };
        Self {
            train,
            holdout: holdout.into_iter().step_by(spacing).collect(),
            epochs,
            is_of_records,
        }
    }
}

impl<'r> Student<'r> {
    /// From the checkpoint, or the champion, or nothing. It also gives the imported positions seen.
    fn resume(
        checkpoint: Option<Checkpoint>,
        champion: Option<Network>,
        recipe: &'r MctsRecipe,
        device: Device,
        rng: &mut Rng,
    ) -> Result<(Self, u64), Failure> {
        let (shape, decay) = (recipe.shape()?, recipe.weight_decay);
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

    /// Gives the batch's mean loss.
    fn step(&mut self, batch: &[Example], rate: f64) -> f32 {
        let values = self.values();
        let slope_of = |part: &[Example]| {
            let model = self.model(&values).tracked();
            let (loss, _) = Batch::of(part, self.recipe).loss(&model, self.recipe.value_weight);
            model.slope(loss / batch.len() as f32)
        };
        let slopes: Vec<_> = batch.par_chunks(self.at_once()).map(slope_of).collect();
        let Slope { loss, gradient } = Slope::sum(slopes);
        let warmth = ((self.parameters.steps() + 1) as f64 / WARM_UP_STEPS as f64).min(1.0);
        self.parameters.descend(rate * warmth, MAX_WEIGHT, [tensor(gradient)]);
        loss
    }

    fn examine(&self, holdout: &[Example]) -> Epoch {
        let (model, weight) = (self.model(&self.values()), self.recipe.value_weight);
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
