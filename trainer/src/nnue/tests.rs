use burn::tensor::Tensor;
use burn::tensor::activation::sigmoid;
use cozy_chess::{Color, Square};
use pawl_alphabeta::nnue::INPUTS;
use pawl_proto::v1::Checkpoint;
use prost::Message;

use super::*;
use crate::fused::{Slope, fused_loss};
use crate::parameters::tensor;
use crate::test_positions::{assert_same_slope, lesson, noise, random_positions};

const BLEND: Blend = Blend { result: 0.25, outlook: 0.0 };

fn small_recipe() -> NnueRecipe {
    NnueRecipe {
        width: 32,
        batch: 256,
        epochs: 3,
        learning_rate: 0.01,
        pretrain_positions: 0,
        result_weight: BLEND.result,
        outlook_weight: BLEND.outlook,
        ..NnueRecipe::default()
    }
}

/// Every other one is mirrored.
fn stretches(positions: &[LabelledPosition]) -> Vec<Stretch<'_>> {
    let stretch = |(positions, mirrored)| Stretch { positions, mirrored };
    positions.chunks(stretch::LENGTH).zip([false, true].into_iter().cycle()).map(stretch).collect()
}

/// A row of zeros and ones for each position, mirrored as its stretch is.
fn one_hot(positions: &[LabelledPosition], for_mover: bool) -> Tensor<2> {
    let mut rows = vec![0.0; positions.len() * INPUTS];
    for (index, position) in positions.iter().enumerate() {
        let board = position.board();
        let viewer = if for_mover { board.side_to_move() } else { !board.side_to_move() };
        for square in board.occupied() {
            let seen: Square =
                if index / stretch::LENGTH % 2 == 1 { square.flip_file() } else { square };
            let seen = if viewer == Color::Black { seen.flip_rank() } else { seen };
            let enemy = usize::from(board.color_on(square) != Some(viewer));
            let piece = board.piece_on(square).unwrap() as usize;
            rows[index * INPUTS + 384 * enemy + 64 * piece + seen as usize] = 1.0;
        }
    }
    tensor(rows).reshape([positions.len(), INPUTS])
}

#[test]
fn the_kernel_and_the_gpu_path_have_the_gradient_of_the_definition() {
    let (width, positions) = (64, random_positions(150));
    let targets: Vec<f32> = positions.iter().map(|position| target(position, BLEND)).collect();
    let dense = |flat: Tensor<1>| {
        let part = |rows: std::ops::Range<usize>| {
            flat.clone().narrow(0, rows.start * width, rows.len() * width)
        };
        let weights = part(0..INPUTS).reshape([INPUTS, width]);
        let biases = part(INPUTS..INPUTS + 1).reshape([1, width]);
        let hidden = [true, false].map(|for_mover| {
            (one_hot(&positions, for_mover).matmul(weights.clone()) + biases.clone())
                .clamp(0.0, 1.0)
                .square()
        });
        let output = Tensor::cat(hidden.to_vec(), 1)
            .matmul(part(INPUTS + 1..INPUTS + 3).reshape([2 * width, 1]));
        let output = output.flatten::<1>(0, 1) + flat.clone().narrow(0, (INPUTS + 3) * width, 1);
        (sigmoid(output) - tensor(targets.clone())).square().mean()
    };

    let batch = stretches(&positions);
    let kernel = |flat: &[f32]| {
        Slope::summed(&batch, |part| Planes::new(flat).slope(part, BLEND, positions.len()))
    };
    // Weights of this size put sums below, inside and above the clipped range.
    let parameters = noise(Network::value_count(width).unwrap(), 0.25);
    assert_same_slope(parameters.clone(), |flat| fused_loss(flat, &kernel), dense);
    assert_same_slope(parameters, |flat| super::dense::loss(flat, width, &batch, BLEND), dense);
}

#[test]
fn training_lowers_the_holdout_loss_and_the_engine_plays_what_was_trained() {
    let lesson = lesson(20_000, Net::zero());
    let (monitor, holdout) = (lesson.monitor.clone(), lesson.holdout.clone());
    let ignorant = engine_loss(&Net::zero(), &holdout, BLEND).unwrap();
    learn(lesson, &small_recipe()).unwrap();
    let epochs = monitor.progress().epochs;
    let (float, quantised) = (epochs[2].holdout_loss.unwrap(), epochs[2].quantised_loss.unwrap());
    assert!(epochs[2].train_loss < epochs[0].train_loss && float < ignorant / 3.0, "{epochs:?}");
    assert!((quantised / float - 1.0).abs() < 0.05, "{epochs:?}");
}

#[test]
fn pretraining_teaches_the_champions_evaluation() {
    let holdout_loss = |pretrain_positions| {
        let lesson = lesson(1000, Net::classical());
        let monitor = lesson.monitor.clone();
        let recipe =
            NnueRecipe { pretrain_positions, learning_rate: 1e-5, epochs: 1, ..small_recipe() };
        learn(lesson, &NnueRecipe { pretrain_epochs: 2, result_weight: 0.0, ..recipe }).unwrap();
        monitor.progress().epochs[0].holdout_loss.unwrap()
    };
    assert!(holdout_loss(10_000) < holdout_loss(0) / 2.0);
}

#[test]
fn a_checkpoint_goes_on_exactly_as_the_model_would_have() {
    let (recipe, positions) = (small_recipe(), random_positions(64));
    let batch = stretches(&positions);
    let mut model = Model::random(&recipe, &mut Rng::new(1));
    model.step(&batch, BLEND, 0.01);
    let file = model.parameters.checkpoint(NAME).encode_to_vec();
    let mut resumed = Model::restore(Checkpoint::decode(&*file).unwrap(), &recipe).unwrap();
    model.step(&batch[..8], BLEND, 0.01);
    resumed.step(&batch[..8], BLEND, 0.01);
    assert!(model.parameters.checkpoint(NAME) == resumed.parameters.checkpoint(NAME));

    let wider = NnueRecipe { width: 64, ..recipe };
    assert!(Model::restore(Checkpoint::decode(&*file).unwrap(), &wider).is_none());
}
