//! Training the NNUE. A new net first imitates the champion; after that each generation goes on from
//! the last one's checkpoint, so what was learnt from games that have left the buffer is kept.

#[cfg(feature = "gpu")]
mod gpu;
mod groups;
mod kernel;
mod model;
mod pretrain;
mod scaling;
mod sequence;
#[cfg(test)]
mod tests;

use pawl_alphabeta::{Net, Simd};
use pawl_games::Rng;
use pawl_games::chess::LabelledPosition;
use pawl_nnue::{Shape, grow};
use pawl_proto::v1::Epoch;
use rayon::prelude::*;

use self::groups::ParameterGroups;
use self::kernel::Planes;
use self::model::Model;
pub(crate) use self::model::NAME;
use self::sequence::Sequence;
use crate::candidate::Candidate;
use crate::epoch_loop::{EpochLoop, TrainingSchedule};
use crate::failure::Failure;
use crate::input::TrainingInput;
use crate::schedule::LearningRate;
use crate::target::{Blend, expected_score, target};
use crate::{NnueRecipe, growth};

const LEAST_STEPS: usize = 100;
/// A net that starts from noise has further to go.
const LEAST_PRETRAINING_STEPS: usize = 700;
/// The holdout is measured in parts of this size, one thread to a part.
const HOLDOUT_PART: usize = 4096;

/// The model that a training begins with.
struct Start {
    model: Model,
    /// Whether it has yet to learn from any game.
    is_new: bool,
}

pub(crate) fn learn(mut input: TrainingInput, full: &NnueRecipe) -> Result<Candidate, Failure> {
    let recipe = &scaling::scaled(full, input.train.len());
    let Start { model, is_new } = starting_model(&mut input, recipe)?;
    let mut model = model.moved_to(input.device);
    let peak = if is_new { full.learning_rate } else { recipe.learning_rate };
    let TrainingInput { train, holdout, is_archive, mut rng, monitor, .. } = input;
    // Training on the archive sees the old games again, so its steps need not be small to keep what
    // they taught.
    let (name, epochs, peak) = match is_archive {
        true => ("training on the archive", recipe.rehearsal_epochs, peak),
        false => ("training", recipe.epochs, peak * settled_share(recipe, model.steps())),
    };
    let rate = LearningRate {
        peak,
        schedule: recipe.lr_schedule,
        final_share: recipe.final_lr_share,
        warmup_steps: recipe.warmup_steps,
    };
    let schedule = training_schedule(train.len(), epochs, recipe.batch, LEAST_STEPS, rate);
    let mut epoch_loop = EpochLoop::begin(name, schedule, &mut rng, &monitor)?;
    let blend_at = |done| blend_at(recipe, done);
    for epoch in 1..=epochs {
        train
            .each_window(|window| pass(&mut model, &mut epoch_loop, window, blend_at, &mut rng))?;
        let train_loss = epoch_loop.end_epoch()?;
        let net = model.quantise()?.into();
        let blend = blend_at(epoch as f64 / epochs as f64);
        let losses = Epoch {
            train_loss,
            holdout_loss: float_loss(&model, &holdout, blend),
            quantised_loss: engine_loss(&net, &holdout, blend),
            ..Epoch::default()
        };
        monitor.add_epoch(losses, net.to_bytes());
    }
    Ok(Candidate {
        net: model.quantise()?.into(),
        checkpoint: model.checkpoint(),
        train_positions: train.len(),
        holdout_positions: holdout.len(),
    })
}

/// The target once the share `done` of a training is over.
fn blend_at(recipe: &NnueRecipe, done: f64) -> Blend {
    let first = f64::from(recipe.result_weight);
    let last = f64::from(recipe.final_wdl_weight);
    Blend::new(recipe.wdl_schedule.between(first, last, done) as f32, recipe.outlook_weight)
}

/// Large batches train fastest, but they shrink where an epoch would have under `least_steps`.
fn training_schedule(
    positions: usize,
    epochs: usize,
    largest_batch: usize,
    least_steps: usize,
    rate: LearningRate,
) -> TrainingSchedule {
    let examples = positions.div_ceil(sequence::LENGTH);
    let batch = (largest_batch / sequence::LENGTH).min(examples / least_steps);
    TrainingSchedule { examples, epochs, batch, rate }
}

/// The buffer holds only the newest games. Ever smaller steps keep what the older ones taught.
fn settled_share(recipe: &NnueRecipe, steps: u64) -> f64 {
    const LEAST_SHARE: f64 = 0.1;
    let share = (recipe.settle_steps as f64 / steps.max(1) as f64).sqrt();
    share.clamp(LEAST_SHARE, 1.0)
}

/// The checkpoint's model, or else the champion's, in the shape that is due. If neither can be given
/// that shape, a new model learns what the champion knows.
fn starting_model(input: &mut TrainingInput, recipe: &NnueRecipe) -> Result<Start, Failure> {
    let groups = ParameterGroups::of(recipe);
    let restored = input.checkpoint.take().and_then(|saved| Model::restore(saved, groups));
    let mut shape = recipe.shape()?;
    if recipe.grow {
        let reached = restored.as_ref().map(|model| &model.shape).or(input.champion.shape());
        shape = growth::shape_for(&shape, input.train.len() as u64, reached);
    }
    let mut sources = Vec::new();
    match restored {
        Some(model) if model.shape == shape => return Ok(Start { model, is_new: false }),
        Some(model) => sources.push((model.shape.clone(), model.flat())),
        None => {}
    }
    if let Net::Nnue(network) = &input.champion {
        sources.push((network.shape().clone(), network.dequantise()));
    }
    match sources.iter().find_map(|(from, flat)| grow(from, flat, &shape, &mut input.rng)) {
        Some(flat) => Ok(Start { model: Model::from_flat(shape, &flat, groups), is_new: false }),
        None => Ok(Start { model: pretrained_model(input, shape, recipe)?, is_new: true }),
    }
}

fn pretrained_model(
    input: &mut TrainingInput,
    shape: Shape,
    recipe: &NnueRecipe,
) -> Result<Model, Failure> {
    let TrainingInput { train, champion, champion_factor, rng, monitor, device, .. } = input;
    let mut model = Model::random(shape, ParameterGroups::of(recipe), rng).moved_to(*device);
    if champion.is_blank() || recipe.pretrain_positions == 0 {
        return Ok(model);
    }
    let examples = recipe.pretrain_positions;
    let mut positions = pretrain::distillation_set(&train.held, examples, champion, rng, monitor)?;
    positions.iter_mut().for_each(|position| position.rescale(*champion_factor));
    let epochs = recipe.pretrain_epochs;
    let rate = LearningRate::cosine(recipe.pretrain_learning_rate);
    let schedule =
        training_schedule(positions.len(), epochs, recipe.batch, LEAST_PRETRAINING_STEPS, rate);
    let mut epoch_loop = EpochLoop::begin("pre-training", schedule, rng, monitor)?;
    for _ in 0..epochs {
        pass(&mut model, &mut epoch_loop, &positions, |_| Blend::SCORE, rng)?;
        epoch_loop.end_epoch()?;
    }
    Ok(model)
}

/// One pass over `positions`, of which a random half are mirrored.
fn pass(
    model: &mut Model,
    epoch_loop: &mut EpochLoop,
    positions: &[LabelledPosition],
    blend_at: impl Fn(f64) -> Blend,
    rng: &mut Rng,
) -> Result<(), Failure> {
    epoch_loop.pass(positions.len().div_ceil(sequence::LENGTH), |batch, step| {
        let sequence = |&number: &u32| {
            let rest = &positions[number as usize * sequence::LENGTH..];
            Sequence {
                positions: &rest[..rest.len().min(sequence::LENGTH)],
                mirrored: rng.below(2) == 1,
            }
        };
        model.step(&batch.iter().map(sequence).collect::<Vec<_>>(), blend_at(step.done), step)
    })
}

fn float_loss(model: &Model, positions: &[LabelledPosition], blend: Blend) -> Option<f64> {
    let net = Planes::new(&model.shape, &model.flat());
    mean_of_parts(positions, |part| {
        let sequence = |positions| Sequence { positions, mirrored: false };
        net.loss(&part.chunks(sequence::LENGTH).map(sequence).collect::<Vec<_>>(), blend)
    })
}

/// The loss of the integers that games are played with.
fn engine_loss(net: &Net, positions: &[LabelledPosition], blend: Blend) -> Option<f64> {
    mean_of_parts(positions, |part| {
        let mut evaluate = net.evaluation(Simd::best());
        let error = |position: &LabelledPosition| {
            expected_score(evaluate(&position.board()).to_i16().into()) - target(position, blend)
        };
        part.iter().map(error).map(|error| error * error).sum()
    })
}

fn mean_of_parts(
    positions: &[LabelledPosition],
    total: impl Fn(&[LabelledPosition]) -> f32 + Sync + Send,
) -> Option<f64> {
    let totals: Vec<f32> = positions.par_chunks(HOLDOUT_PART).map(total).collect();
    let total: f64 = totals.into_iter().map(f64::from).sum();
    (!positions.is_empty()).then(|| total / positions.len() as f64)
}
