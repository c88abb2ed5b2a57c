//! Training the NNUE. A new net first imitates the champion; after that each generation goes on from
//! the last one's checkpoint, so what was learnt from games that have left the buffer is kept.

mod dense;
mod kernel;
mod model;
mod pretrain;
mod stretch;
#[cfg(test)]
mod tests;

use pawl_alphabeta::nnue::Network;
use pawl_alphabeta::{Net, Simd};
use pawl_games::Rng;
use pawl_games::chess::LabelledPosition;
use pawl_proto::v1::Epoch;
use rayon::prelude::*;

use self::kernel::Planes;
use self::model::Model;
use self::stretch::Stretch;
use crate::NnueRecipe;
use crate::descent::{Course, Descent};
use crate::lesson::{Failure, Learnt, Lesson};
use crate::target::{Blend, expected_score, target};

pub(crate) const NAME: &str = "nnue";

const LEAST_STEPS: usize = 100;
/// A net that starts from noise has further to go.
const LEAST_PRETRAINING_STEPS: usize = 700;
/// The holdout is measured in parts of this size, one thread to a part.
const HOLDOUT_PART: usize = 4096;

pub(crate) fn learn(mut lesson: Lesson, recipe: &NnueRecipe) -> Result<Learnt, Failure> {
    Network::value_count(recipe.width)?;
    let restored = lesson.checkpoint.take().and_then(|saved| Model::restore(saved, recipe));
    let model = restored.map_or_else(|| first_model(&mut lesson, recipe), Ok)?;
    let mut model = model.moved_to(lesson.device);

    let Lesson { train, holdout, is_rehearsal, mut rng, monitor, .. } = lesson;
    let blend = Blend { result: recipe.result_weight, outlook: recipe.outlook_weight };
    // A rehearsal sees the old games again, so its steps need not be small to keep what they taught.
    let (step, epochs, rate) = match is_rehearsal {
        true => ("rehearsing", recipe.rehearsal_epochs, recipe.learning_rate),
        false => ("training", recipe.epochs, settled_rate(recipe, model.parameters.steps())),
    };
    let course = course(train.len(), epochs, recipe.batch, LEAST_STEPS, rate);
    let mut descent = Descent::begin(step, course, &mut rng, &monitor)?;
    for _ in 0..epochs {
        train.each_window(|window| pass(&mut model, &mut descent, window, blend, &mut rng))?;
        let (train_loss, net) = (descent.end_epoch()?, model.quantise()?.into());
        let (holdout_loss, quantised_loss) =
            (float_loss(&model, &holdout, blend), engine_loss(&net, &holdout, blend));
        let epoch = Epoch { train_loss, holdout_loss, quantised_loss, ..Epoch::default() };
        monitor.add_epoch(epoch, net.to_bytes());
    }
    Ok(Learnt {
        net: model.quantise()?.into(),
        checkpoint: model.parameters.checkpoint(NAME),
        train_positions: train.len(),
        holdout_positions: holdout.len(),
    })
}

/// Large batches train fastest, but they shrink where an epoch would have under `least_steps`.
fn course(
    positions: usize,
    epochs: usize,
    largest_batch: usize,
    least_steps: usize,
    rate: f64,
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

/// A model that knows what the champion knows.
fn first_model(lesson: &mut Lesson, recipe: &NnueRecipe) -> Result<Model, Failure> {
    let Lesson { train, champion, rng, monitor, device, .. } = lesson;
    if let Net::Nnue(network) = champion
        && network.width() == recipe.width
    {
        return Ok(Model::from_flat(&network.dequantise(), recipe));
    }
    let mut model = Model::random(recipe, rng).moved_to(*device);
    if champion.is_blank() || recipe.pretrain_positions == 0 {
        return Ok(model);
    }
    let examples = recipe.pretrain_positions;
    let imitations = pretrain::imitation_set(&train.held, examples, champion, rng, monitor)?;
    let (epochs, rate) = (recipe.pretrain_epochs, recipe.pretrain_learning_rate);
    let course = course(imitations.len(), epochs, recipe.batch, LEAST_PRETRAINING_STEPS, rate);
    let mut descent = Descent::begin("pre-training", course, rng, monitor)?;
    for _ in 0..epochs {
        pass(&mut model, &mut descent, &imitations, Blend::SCORE, rng)?;
        descent.end_epoch()?;
    }
    Ok(model)
}

/// One pass over `positions`, of which a random half are mirrored.
fn pass(
    model: &mut Model,
    descent: &mut Descent,
    positions: &[LabelledPosition],
    blend: Blend,
    rng: &mut Rng,
) -> Result<(), Failure> {
    descent.pass(positions.len().div_ceil(stretch::LENGTH), |batch, rate| {
        let stretch = |&number: &u32| {
            let rest = &positions[number as usize * stretch::LENGTH..];
            Stretch {
                positions: &rest[..rest.len().min(stretch::LENGTH)],
                mirrored: rng.below(2) == 1,
            }
        };
        model.step(&batch.iter().map(stretch).collect::<Vec<_>>(), blend, rate)
    })
}

fn float_loss(model: &Model, positions: &[LabelledPosition], blend: Blend) -> Option<f64> {
    let net = Planes::new(&model.flat());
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
