use burn::tensor::Tensor;
use burn::tensor::activation::sigmoid;
use cozy_chess::{Color, Square};
use pawl_nnue::Activation;
use pawl_proto::v1::Checkpoint;
use prost::Message;

use super::*;
use crate::Schedule;
use crate::epoch_loop::Step;
use crate::fused::{LossGradient, fused_loss};
use crate::parameters::tensor;
use crate::test_positions::{assert_same_gradient, noise, random_positions, training_input};

pub(super) const BLEND: Blend = Blend { wdl: 0.25, td: 0.0 };
const FIRST_STEP: Step = Step { rate: 0.01, done: 0.0 };

fn groups() -> ParameterGroups {
    ParameterGroups::of(&NnueRecipe::default())
}

fn small_recipe() -> NnueRecipe {
    NnueRecipe {
        width: 32,
        batch: 256,
        epochs: 3,
        learning_rate: 0.01,
        pretrain_positions: 0,
        result_weight: BLEND.wdl,
        outlook_weight: BLEND.td,
        ..NnueRecipe::default()
    }
}

/// Cuts `positions` into sequences, of which every other one is mirrored.
pub(super) fn sequences(positions: &[LabelledPosition]) -> Vec<Sequence<'_>> {
    let sequence = |(positions, mirrored)| Sequence { positions, mirrored };
    positions
        .chunks(sequence::LENGTH)
        .zip([false, true].into_iter().cycle())
        .map(sequence)
        .collect()
}

const KING_BUCKETS: &str = "0 0 1 1 2 2 2 2 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3";

pub(super) fn shapes() -> [Shape; 4] {
    let by_file = "0 0 0 1 1 2 2 2 ".repeat(8);
    [
        "width = 64".to_owned(),
        "width = 32\nactivation = 'crelu'\nscale = 300\nqa = 181\noutput_buckets = 3".to_owned(),
        format!("width = 32\nmirrored = true\noutput_buckets = 8\nking_buckets = '{KING_BUCKETS}'"),
        format!("width = 32\nking_buckets = '{by_file}'"),
    ]
    .map(|text| Shape::from_toml(&text).unwrap())
}

pub(super) fn recipe_for(shape: &Shape) -> NnueRecipe {
    let Shape { width, mirrored, output_buckets, activation, qa, qb, scale, .. } = *shape;
    let king_buckets = shape.king_buckets.clone();
    NnueRecipe {
        width,
        mirrored,
        king_buckets,
        output_buckets,
        activation,
        qa,
        qb,
        scale,
        ..small_recipe()
    }
}

/// A row of zeros and ones for each position, mirrored as its sequence is.
fn one_hot(shape: &Shape, positions: &[LabelledPosition], for_side_to_move: bool) -> Tensor<2> {
    let mut rows = vec![0.0; positions.len() * shape.inputs()];
    for (index, position) in positions.iter().enumerate() {
        let board = position.board();
        let side = if for_side_to_move { board.side_to_move() } else { !board.side_to_move() };
        let is_reflected = index / sequence::LENGTH % 2 == 1;
        let flips =
            if shape.mirrored { board.king(side).file() as usize > 3 } else { is_reflected };
        let seen = |square: Square| {
            let square = if flips { square.flip_file() } else { square };
            if side == Color::Black { square.flip_rank() } else { square }
        };
        let king = seen(board.king(side));
        let place =
            king.rank() as usize * if shape.mirrored { 4 } else { 8 } + king.file() as usize;
        let bucket = shape.king_buckets.table().get(place).map_or(0, |&bucket| usize::from(bucket));
        for square in board.occupied() {
            let enemy = usize::from(board.color_on(square) != Some(side));
            let piece = board.piece_on(square).unwrap() as usize;
            let input = 768 * bucket + 384 * enemy + 64 * piece + seen(square) as usize;
            rows[index * shape.inputs() + input] = 1.0;
        }
    }
    tensor(rows).reshape([positions.len(), shape.inputs()])
}

fn loss_by_definition(flat: Tensor<1>, shape: &Shape, positions: &[LabelledPosition]) -> Tensor<1> {
    let Shape { width, output_buckets: buckets, .. } = *shape;
    let inputs = shape.inputs();
    let rows = |first: usize, count: usize| {
        flat.clone().narrow(0, first * width, count * width).reshape([count, width])
    };
    let hidden = [true, false].map(|for_side_to_move| {
        let accumulators =
            one_hot(shape, positions, for_side_to_move).matmul(rows(0, inputs)) + rows(inputs, 1);
        let clipped = accumulators.clamp(0.0, 1.0);
        if shape.activation == Activation::Crelu { clipped } else { clipped.square() }
    });
    let weights = rows(inputs + 1, 2 * buckets).reshape([buckets, 2 * width]).transpose();
    let biases = flat.clone().narrow(0, (inputs + 1 + 2 * buckets) * width, buckets);
    let outputs = Tensor::cat(hidden.to_vec(), 1).matmul(weights) + biases.reshape([1, buckets]);
    let is_chosen = positions.iter().flat_map(|position| {
        let chosen = (position.pieces().count() - 2) / 32usize.div_ceil(buckets);
        (0..buckets).map(move |bucket| f32::from(bucket == chosen))
    });
    let is_chosen = tensor(is_chosen.collect()).reshape([positions.len(), buckets]);
    let output = (outputs * is_chosen).sum_dim(1).flatten::<1>(0, 1);
    let targets = positions.iter().map(|position| target(position, BLEND)).collect();
    (sigmoid(output * (shape.scale as f32 / 400.0)) - tensor(targets)).square().mean()
}

#[test]
fn the_kernel_has_the_gradient_of_the_definition_for_every_shape() {
    let positions = random_positions(150);
    let batch = sequences(&positions);
    for shape in &shapes() {
        let definition = |flat| loss_by_definition(flat, shape, &positions);
        let kernel = |flat: &[f32]| {
            let net = Planes::new(shape, flat);
            LossGradient::summed(&batch, |part| net.gradient(part, BLEND, positions.len()))
        };
        // Weights of this size put accumulators below, inside and above the clipped range.
        let parameters = noise(shape.value_count(), 0.25);
        assert_same_gradient(parameters, |flat| fused_loss(flat, &kernel), definition);
    }
}

#[test]
fn training_lowers_the_holdout_loss_and_the_engine_plays_what_was_trained() {
    for shape in shapes() {
        let input = training_input(20_000, Net::zero());
        let monitor = input.monitor.clone();
        let holdout = input.holdout.clone();
        let ignorant = engine_loss(&Net::zero(), &holdout, BLEND).unwrap();
        assert_eq!(learn(input, &recipe_for(&shape)).unwrap().net.shape(), Some(&shape));
        let epochs = monitor.progress().epochs;
        let float = epochs[2].holdout_loss.unwrap();
        let quantised = epochs[2].quantised_loss.unwrap();
        assert!(epochs[2].train_loss < epochs[0].train_loss, "{shape}: {epochs:?}");
        assert!(float < ignorant / 3.0, "{shape}: {epochs:?}");
        assert!((quantised / float - 1.0).abs() < 0.05, "{shape}: {epochs:?}");
    }
}

#[test]
fn many_positions_lower_the_decay_and_for_a_trained_net_the_rate() {
    let trained = |start: &Net, settle_positions, learning_rate, weight_decay| {
        let recipe = NnueRecipe {
            settle_positions,
            learning_rate,
            weight_decay,
            epochs: 1,
            ..small_recipe()
        };
        learn(training_input(400, start.clone()), &recipe).unwrap().net
    };
    let quarter = training_input(400, Net::zero()).train.len() as u64 / 4;
    let first = trained(&Net::zero(), quarter, 0.01, 0.4);
    assert!(first == trained(&Net::zero(), 0, 0.01, 0.1));
    let second = trained(&first, quarter, 0.01, 0.4);
    assert!(second == trained(&first, 0, 0.0025, 0.1));
    assert!(second != trained(&first, 0, 0.01, 0.1));
}

#[test]
fn the_wdl_weight_follows_its_schedule_and_the_td_target_gets_what_is_left() {
    let recipe = NnueRecipe {
        result_weight: 0.0,
        final_wdl_weight: 0.5,
        outlook_weight: 0.75,
        wdl_schedule: Schedule::Linear,
        ..small_recipe()
    };
    let blends = [0.0, 0.5, 1.0].map(|done| blend_at(&recipe, done));
    assert_eq!(blends.map(|b| (b.wdl, b.td)), [(0.0, 0.75), (0.25, 0.75), (0.5, 0.5)]);
}

#[test]
fn a_larger_shape_starts_from_what_the_checkpoint_has_learnt() {
    let trained = learn(training_input(20_000, Net::zero()), &small_recipe()).unwrap();
    let mut input = training_input(20_000, Net::zero());
    let before = engine_loss(&trained.net, &input.holdout, BLEND).unwrap();
    input.checkpoint = Some(trained.checkpoint);
    let larger = NnueRecipe {
        width: 96,
        output_buckets: 8,
        king_buckets: "0 1 ".repeat(32).parse().unwrap(),
        ..small_recipe()
    };
    let grown = starting_model(&mut input, &larger).unwrap().model;
    assert_eq!(grown.shape, larger.shape().unwrap());
    let after = float_loss(&grown, &input.holdout, BLEND).unwrap();
    assert!((after / before - 1.0).abs() < 0.1, "{before} became {after}");
}

#[test]
fn a_net_grows_with_its_data_and_never_shrinks() {
    let plain = Shape::default();
    let sizes = growth::larger_shapes(&plain);
    let (needed, first) = &sizes[0];
    assert_eq!(first.to_string(), "768→2×256→1×8, mirrored");
    assert_eq!(growth::shape_for(&plain, needed - 1, None), plain);
    assert_eq!(growth::shape_for(&plain, *needed, Some(&plain)), *first);
    assert_eq!(growth::shape_for(&plain, 0, Some(first)), *first);
    assert!(
        growth::larger_shapes(&Shape::plain(1024)).iter().all(|(_, shape)| shape.width == 1024)
    );
}

#[test]
fn only_a_recipe_that_may_grow_keeps_a_larger_shape() {
    let plain = NnueRecipe { width: 128, ..small_recipe() };
    let (_, larger) = plain.larger_shapes().remove(0);
    for (grow, expected) in [(true, larger.clone()), (false, Shape::default())] {
        let mut input = training_input(100, Net::zero());
        input.checkpoint =
            Some(Model::random(larger.clone(), groups(), &mut Rng::new(1)).checkpoint());
        let start = starting_model(&mut input, &NnueRecipe { grow, ..plain.clone() }).unwrap();
        assert_eq!(start.model.shape, expected);
    }
}

#[test]
fn pretraining_teaches_the_champions_evaluation() {
    let holdout_loss = |pretrain_positions| {
        let input = training_input(1000, Net::classical());
        let monitor = input.monitor.clone();
        let recipe =
            NnueRecipe { pretrain_positions, learning_rate: 1e-5, epochs: 1, ..small_recipe() };
        learn(input, &NnueRecipe { pretrain_epochs: 2, result_weight: 0.0, ..recipe }).unwrap();
        monitor.progress().epochs[0].holdout_loss.unwrap()
    };
    assert!(holdout_loss(10_000) < holdout_loss(0) / 2.0);
}

#[test]
fn a_checkpoint_goes_on_exactly_as_the_model_would_have() {
    let positions = random_positions(64);
    let batch = sequences(&positions);
    for shape in shapes() {
        let mut model = Model::random(shape.clone(), groups(), &mut Rng::new(1));
        model.step(&batch, BLEND, FIRST_STEP);
        let file = model.checkpoint().encode_to_vec();
        let saved = Checkpoint::decode(&*file).unwrap();
        assert_eq!(saved.version, if shape.is_plain() { 1 } else { 2 });
        let mut resumed = Model::restore(saved, groups()).unwrap();
        assert_eq!(resumed.shape, shape);
        model.step(&batch[..8], BLEND, FIRST_STEP);
        resumed.step(&batch[..8], BLEND, FIRST_STEP);
        assert!(model.checkpoint() == resumed.checkpoint());
    }
}

/// Which of the model's tensors `step` changes, for a drawn position with this `score`.
fn changed_by(step: Step, recipe: &NnueRecipe, score: Option<i16>) -> Vec<bool> {
    let shape = Shape::plain(32);
    let mut flat = noise(shape.value_count(), 0.25);
    if score.is_none() {
        // With every neuron off and no output bias, the net is right about a draw, and only weight
        // decay is left to change it.
        flat[..shape.inputs() * 32].iter_mut().for_each(|weight| *weight = -weight.abs() - 0.1);
        *flat.last_mut().unwrap() = 0.0;
    }
    let mut model = Model::from_flat(shape, &flat, ParameterGroups::of(recipe));
    let position = LabelledPosition::new(&Default::default(), score, Some(1));
    let before = model.checkpoint().tensors;
    model.step(&sequences(&[position]), BLEND, step);
    let after = model.checkpoint().tensors;
    before.iter().zip(after).map(|(before, after)| before.values != after.values).collect()
}

#[test]
fn the_output_weights_do_not_decay_and_stand_still_at_the_end_of_a_training() {
    let recipe = NnueRecipe::default();
    let last_step = Step { done: 0.99, ..FIRST_STEP };
    assert_eq!(changed_by(FIRST_STEP, &recipe, Some(900)), [true; 5]);
    assert_eq!(changed_by(last_step, &recipe, Some(900)), [true, true, true, false, true]);
    assert_eq!(changed_by(FIRST_STEP, &recipe, None), [true, false, true, false, false]);
    let decaying = NnueRecipe { output_weight_decay: 0.1, ..recipe };
    assert!(changed_by(FIRST_STEP, &decaying, None)[3]);
}
