//! Training the NNUE. A new net first imitates the champion; after that each generation goes on from
//! the last one's checkpoint, so what was learnt from games that have left the buffer is kept.

#[cfg(feature = "gpu")]
mod gpu;
mod growth;
mod kernel;
mod model;
mod pretrain;
mod stretch;
#[cfg(test)]
mod tests;

use pawl_alphabeta::{Net, Simd};
use pawl_games::Rng;
use pawl_games::chess::LabelledPosition;
use pawl_nnue::{NetError, Shape, grow};
use pawl_proto::v1::Epoch;
use rayon::prelude::*;

pub(crate) use self::growth::larger_shapes;
use self::kernel::Planes;
use self::model::Model;
use self::stretch::Stretch;
use crate::NnueRecipe;
use crate::descent::{Course, Descent};
use crate::lesson::{Failure, Learnt, Lesson};
use crate::schedule::LearningRate;
use crate::target::{Blend, expected_score, target};

pub(crate) const NAME: &str = "nnue";

const LEAST_STEPS: usize = 100;
/// A net that starts from noise has further to go.
const LEAST_PRETRAINING_STEPS: usize = 700;
/// The holdout is measured in parts of this size, one thread to a part.
const HOLDOUT_PART: usize = 4096;

/// A checkpoint has 12 bytes for each weight, and must fit in a file that the coordinator takes.
const MAX_WEIGHTS: usize = 9_000_000;

pub(crate) fn learn(mut lesson: Lesson, recipe: &NnueRecipe) -> Result<Learnt, Failure> {
    let mut model = starting_model(&mut lesson, recipe)?.moved_to(lesson.device);
    let Lesson { train, holdout, is_rehearsal, mut rng, monitor, .. } = lesson;
    // Training on the archive sees the old games again, so its steps need not be small to keep what
    // they taught.
    let (name, epochs, peak) = match is_rehearsal {
        true => ("training on the archive", recipe.rehearsal_epochs, recipe.learning_rate),
        false => ("training", recipe.epochs, settled_rate(recipe, model.steps())),
    };
    let rate = LearningRate {
        peak,
        schedule: recipe.lr_schedule,
        final_share: recipe.final_lr_share,
        warmup_steps: recipe.warmup_steps,
    };
    let course = course(train.len(), epochs, recipe.batch, LEAST_STEPS, rate);
    let mut descent = Descent::begin(name, course, &mut rng, &monitor)?;
    let blend_at = |done| blend_at(recipe, done);
    for epoch in 1..=epochs {
        train.each_window(|window| pass(&mut model, &mut descent, window, blend_at, &mut rng))?;
        let train_loss = descent.end_epoch()?;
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
    Ok(Learnt {
        net: model.quantise()?.into(),
        checkpoint: model.checkpoint(),
        train_positions: train.len(),
        holdout_positions: holdout.len(),
    })
}

/// Says why a net of `shape` cannot be trained, if it cannot.
pub(crate) fn check_trainable(shape: &Shape) -> Result<(), NetError> {
    shape.check()?;
    match shape.value_count() {
        ..=MAX_WEIGHTS => Ok(()),
        count => Err(NetError::Shape(format!(
            "Pawl trains nets of up to {MAX_WEIGHTS} weights, and {shape} has {count}"
        ))),
    }
}

/// The target once the share `done` of a training is over.
fn blend_at(recipe: &NnueRecipe, done: f64) -> Blend {
    let [first, last] = [recipe.result_weight, recipe.final_result_weight].map(f64::from);
    Blend::new(recipe.wdl_schedule.between(first, last, done) as f32, recipe.outlook_weight)
}

/// Large batches train fastest, but they shrink where an epoch would have under `least_steps`.
fn course(
    positions: usize,
    epochs: usize,
    largest_batch: usize,
    least_steps: usize,
    rate: LearningRate,
) -> Course {
    let examples = positions.div_ceil(stretch::LENGTH);
    let batch = (largest_batch / stretch::LENGTH).min(examples / least_steps);
    Course { examples, epochs, batch, rate }
}

/// The buffer holds only the newest games. Ever smaller steps keep what the older ones taught.
fn settled_rate(recipe: &NnueRecipe, steps: u64) -> f64 {
    const LEAST_SHARE: f64 = 0.1;
    let share = (recipe.settle_steps as f64 / steps.max(1) as f64).sqrt();
    recipe.learning_rate * share.clamp(LEAST_SHARE, 1.0)
}

/// The checkpoint's model, or else the champion's, in the shape that is due. If neither can be given
/// that shape, a new model learns what the champion knows.
fn starting_model(lesson: &mut Lesson, recipe: &NnueRecipe) -> Result<Model, Failure> {
    let decay = recipe.weight_decay;
    let restored = lesson.checkpoint.take().and_then(|saved| Model::restore(saved, decay));
    let mut shape = recipe.shape()?;
    if recipe.grow {
        let reached = restored.as_ref().map(|model| &model.shape).or(lesson.champion.shape());
        shape = growth::shape_for(&shape, lesson.train.len() as u64, reached);
    }
    let mut sources = Vec::new();
    match restored {
        Some(model) if model.shape == shape => return Ok(model),
        Some(model) => sources.push((model.shape.clone(), model.flat())),
        None => {}
    }
    if let Net::Nnue(network) = &lesson.champion {
        sources.push((network.shape().clone(), network.dequantise()));
    }
    match sources.iter().find_map(|(from, flat)| grow(from, flat, &shape, &mut lesson.rng)) {
        Some(flat) => Ok(Model::from_flat(shape, &flat, decay)),
        None => pretrained_model(lesson, shape, recipe),
    }
}

fn pretrained_model(
    lesson: &mut Lesson,
    shape: Shape,
    recipe: &NnueRecipe,
) -> Result<Model, Failure> {
    let Lesson { train, champion, champion_factor, rng, monitor, device, .. } = lesson;
    let mut model = Model::random(shape, recipe.weight_decay, rng).moved_to(*device);
    if champion.is_blank() || recipe.pretrain_positions == 0 {
        return Ok(model);
    }
    let examples = recipe.pretrain_positions;
    let mut imitations = pretrain::imitation_set(&train.held, examples, champion, rng, monitor)?;
    imitations.iter_mut().for_each(|position| position.rescale(*champion_factor));
    let epochs = recipe.pretrain_epochs;
    let rate = LearningRate::cosine(recipe.pretrain_learning_rate);
    let course = course(imitations.len(), epochs, recipe.batch, LEAST_PRETRAINING_STEPS, rate);
    let mut descent = Descent::begin("pre-training", course, rng, monitor)?;
    for _ in 0..epochs {
        pass(&mut model, &mut descent, &imitations, |_| Blend::SCORE, rng)?;
        descent.end_epoch()?;
    }
    Ok(model)
}

/// One pass over `positions`, of which a random half are mirrored.
fn pass(
    model: &mut Model,
    descent: &mut Descent,
    positions: &[LabelledPosition],
    blend_at: impl Fn(f64) -> Blend,
    rng: &mut Rng,
) -> Result<(), Failure> {
    descent.pass(positions.len().div_ceil(stretch::LENGTH), |batch, step| {
        let stretch = |&number: &u32| {
            let rest = &positions[number as usize * stretch::LENGTH..];
            Stretch {
                positions: &rest[..rest.len().min(stretch::LENGTH)],
                mirrored: rng.below(2) == 1,
            }
        };
        model.step(&batch.iter().map(stretch).collect::<Vec<_>>(), blend_at(step.done), step.rate)
    })
}

fn float_loss(model: &Model, positions: &[LabelledPosition], blend: Blend) -> Option<f64> {
    let net = Planes::new(&model.shape, &model.flat());
    mean_of_parts(positions, |part| {
        let stretch = |positions| Stretch { positions, mirrored: false };
        net.loss(&part.chunks(stretch::LENGTH).map(stretch).collect::<Vec<_>>(), blend)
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
