//! Texel tuning: the classical weights are fitted by gradient descent, with a pull toward the
//! current ones that keeps rare features from following noise.

mod examples;

use pawl_alphabeta::Net;
use pawl_alphabeta::classical::{FEATURES, Term, Weights};
use pawl_proto::v1::Epoch;

use self::examples::Examples;
use crate::TexelRecipe;
use crate::candidate::Candidate;
use crate::epoch_loop::{EpochLoop, Step, TrainingSchedule};
use crate::failure::Failure;
use crate::fused::{LossGradient, fused_loss};
use crate::input::TrainingInput;
use crate::parameters::{Parameters, floats, tensor};
use crate::schedule::LearningRate;
use crate::target::Blend;

pub(crate) const NAME: &str = "texel";

const WEIGHTS: usize = 2 * FEATURES;
/// This is far beyond any real weight, and well within what the engine can store.
const WEIGHT_LIMIT: f32 = 10_000.0;

pub(crate) fn learn(mut input: TrainingInput, recipe: &TexelRecipe) -> Result<Candidate, Failure> {
    let blend = Blend::new(recipe.result_weight, recipe.outlook_weight);
    let loader = &input.train;
    let is_streamed = loader.stream.is_some();
    let held = Examples::newest(&loader.held, recipe.window, blend);
    // A stream is assumed to have the same share of usable positions as its first window.
    let examples = held.len() * loader.len() / loader.held.len().max(1);
    let holdout_window = examples * input.holdout.len() / loader.len().max(1);
    let holdout = Examples::newest(&input.holdout, holdout_window, blend);

    let champion = match &input.champion {
        Net::Texel(weights) => Some(weights.values().iter().copied().map(f32::from).collect()),
        Net::Nnue(_) => None,
    };
    let restored = input.checkpoint.and_then(|saved| Parameters::restore(saved, [WEIGHTS], [0.0]));
    let mut parameters = restored.unwrap_or_else(|| {
        Parameters::new([champion.clone().unwrap_or(vec![0.0; WEIGHTS])], [0.0])
    });
    let current = |parameters: &Parameters<1>| floats(parameters.values()[0].clone());
    let centre = tensor(champion.unwrap_or_else(|| current(&parameters)));
    let l2_penalties = tensor(l2_penalties(recipe.pull, examples));

    let schedule = TrainingSchedule {
        examples,
        epochs: recipe.epochs,
        batch: recipe.batch,
        rate: LearningRate::cosine(recipe.learning_rate),
    };
    let mut epoch_loop = EpochLoop::begin("training", schedule, &mut input.rng, &input.monitor)?;
    for _ in 0..recipe.epochs {
        loader.each_window(|window| {
            let streamed = is_streamed.then(|| Examples::newest(window, usize::MAX, blend));
            let train = streamed.as_ref().unwrap_or(&held);
            epoch_loop.pass(train.len(), |batch, Step { rate, .. }| {
                let mut batch_loss = None;
                parameters.step([rate], WEIGHT_LIMIT, |[weights]| {
                    let fit = fused_loss(weights.clone(), &|weights| {
                        LossGradient::summed(batch, |part| {
                            train.gradient(weights, part, batch.len())
                        })
                    });
                    batch_loss = Some(fit.clone().inner());
                    fit + ((weights - centre.clone()).square() * l2_penalties.clone()).sum()
                });
                batch_loss.expect("the step has asked for the loss")
            })
        })?;
        let train_loss = epoch_loop.end_epoch()?;
        let weights = current(&parameters);
        let epoch = Epoch { train_loss, holdout_loss: holdout.loss(&weights), ..Epoch::default() };
        input.monitor.add_epoch(epoch, Net::from(Weights::quantise(&weights)?).to_bytes());
    }
    Ok(Candidate {
        net: Weights::quantise(&current(&parameters))?.into(),
        checkpoint: parameters.checkpoint(NAME),
        train_positions: examples,
        holdout_positions: holdout.len(),
    })
}

/// The loss for each squared centipawn that a weight moves. It acts as a prior, so it fades as the
/// `examples` grow. Piece values must be free to move far, and squares must not take their place.
fn l2_penalties(pull: f32, examples: usize) -> Vec<f32> {
    let leeway = |feature: usize| match feature {
        _ if Term::Material.features().contains(&feature) => 500.0f32,
        _ if Term::PieceSquare.features().contains(&feature) => 25.0,
        _ => 60.0,
    };
    (0..WEIGHTS).map(|weight| pull / examples.max(1) as f32 / leeway(weight / 2).powi(2)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_positions::training_input;

    fn fitted(champion: Net, pull: f32) -> Vec<i16> {
        let recipe = TexelRecipe {
            pull,
            result_weight: 0.0,
            epochs: 10,
            batch: 128,
            ..TexelRecipe::default()
        };
        match learn(training_input(20_000, champion), &recipe).unwrap().net {
            Net::Texel(weights) => weights.values().to_vec(),
            Net::Nnue(_) => panic!("Texel tuning gave an NNUE"),
        }
    }

    #[test]
    fn piece_values_are_learnt_from_zero() {
        let weights = fitted(Net::zero(), 0.1);
        let [pawn, knight, _, rook, queen] = [0, 1, 2, 3, 4].map(|piece| weights[2 * piece]);
        assert!(0 < pawn && pawn < knight && knight < rook && rook < queen, "{:?}", &weights[..10]);
    }

    #[test]
    fn a_strong_pull_holds_the_weights_where_they_are() {
        assert!(fitted(Net::zero(), 1e8).iter().all(|weight| weight.abs() <= 1));
    }
}
