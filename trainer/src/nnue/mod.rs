//! Training the NNUE. A new net first imitates the champion; after that each generation goes on from
//! the last one's checkpoint, so what was learnt from games that have left the buffer is kept.

mod kernel;
mod model;
mod pretrain;
#[cfg(test)]
mod tests;

use pawl_alphabeta::nnue::Network;
use pawl_alphabeta::{Net, Simd};
use pawl_games::Rng;
use pawl_games::chess::LabelledPosition;
use pawl_proto::v1::Epoch;
use rayon::prelude::*;

use self::kernel::{Example, Planes};
use self::model::Model;
use crate::NnueRecipe;
use crate::descent::{Course, Descent};
use crate::lesson::{Failure, Learnt, Lesson};
use crate::target::{expected_score, target};

pub(crate) const NAME: &str = "nnue";

/// The holdout is measured in parts of this size, one thread to a part.
const HOLDOUT_PART: usize = 4096;

pub(crate) fn learn(mut lesson: Lesson, recipe: &NnueRecipe) -> Result<Learnt, Failure> {
    Network::value_count(recipe.width)?;
    let restored = lesson.checkpoint.take().and_then(|saved| Model::restore(saved, recipe));
    let mut model = restored.map_or_else(|| first_model(&mut lesson, recipe), Ok)?;

    let Lesson { positions, mut rng, monitor, .. } = lesson;
    let course = Course {
        examples: positions.train.len(),
        epochs: recipe.epochs,
        batch: recipe.batch,
        rate: recipe.learning_rate,
    };
    let mut descent = Descent::begin("training", course, &mut rng, &monitor)?;
    for _ in 0..recipe.epochs {
        let train_loss =
            epoch(&mut model, &mut descent, &positions.train, recipe.result_weight, &mut rng)?;
        monitor.add_epoch(Epoch {
            train_loss,
            holdout_loss: float_loss(&model, &positions.holdout, recipe.result_weight),
            quantised_loss: engine_loss(
                &model.quantise()?.into(),
                &positions.holdout,
                recipe.result_weight,
            ),
        });
    }
    Ok(Learnt {
        net: model.quantise()?.into(),
        checkpoint: model.parameters.checkpoint(NAME),
        train_positions: positions.train.len(),
        holdout_positions: positions.holdout.len(),
    })
}

/// A model that knows what the champion knows.
fn first_model(lesson: &mut Lesson, recipe: &NnueRecipe) -> Result<Model, Failure> {
    let Lesson { positions, champion, rng, monitor, .. } = lesson;
    if let Net::Nnue(network) = champion
        && network.width() == recipe.width
    {
        return Ok(Model::from_flat(&network.dequantise(), recipe));
    }
    let mut model = Model::random(recipe, rng);
    if champion.is_blank() || recipe.pretrain_positions == 0 {
        return Ok(model);
    }
    let examples = recipe.pretrain_positions;
    let imitations = pretrain::imitation_set(&positions.train, examples, champion, rng, monitor)?;
    let (epochs, rate) = (recipe.pretrain_epochs, recipe.pretrain_learning_rate);
    let course = Course { examples, epochs, batch: recipe.batch, rate };
    let mut descent = Descent::begin("pre-training", course, rng, monitor)?;
    for _ in 0..epochs {
        epoch(&mut model, &mut descent, &imitations, 0.0, rng)?;
    }
    Ok(model)
}

/// One pass over `positions`, of which a random half are mirrored.
fn epoch(
    model: &mut Model,
    descent: &mut Descent,
    positions: &[LabelledPosition],
    result_weight: f32,
    rng: &mut Rng,
) -> Result<f64, Failure> {
    let seed = rng.next_u64();
    let example = |&number: &u32| {
        let position = &positions[number as usize];
        let mirrored = Rng::mix([seed ^ u64::from(number)]) % 2 == 1;
        Example::new(position, target(position, result_weight), mirrored)
    };
    descent.epoch(|batch, rate| model.step(batch, example, rate))
}

fn float_loss(model: &Model, positions: &[LabelledPosition], result_weight: f32) -> Option<f64> {
    let net = Planes::new(&model.flat());
    let example = |position: &_| Example::new(position, target(position, result_weight), false);
    mean_of_parts(positions, |part| net.loss(part, example))
}

/// The loss of the integers that games are played with.
fn engine_loss(net: &Net, positions: &[LabelledPosition], result_weight: f32) -> Option<f64> {
    mean_of_parts(positions, |part| {
        let mut evaluate = net.evaluation(Simd::best());
        let error = |position: &LabelledPosition| {
            expected_score(evaluate(&position.board()).to_i16().into())
                - target(position, result_weight)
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
