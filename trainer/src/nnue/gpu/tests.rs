//! They hold a GPU to the CPU. A software Vulkan device will do.

use burn::tensor::Tensor;
use pawl_alphabeta::Net;
use pawl_games::chess::LabelledPosition;
use pawl_nnue::Shape;

use crate::Device;
use crate::input::TrainingInput;
use crate::nnue::kernel::Planes;
use crate::nnue::learn;
use crate::nnue::sequence::Sequence;
use crate::nnue::tests::{BLEND, recipe_for, sequences, shapes};
use crate::parameters::{floats, tensor};
use crate::test_positions::{gpu, noise, random_positions, training_input};

/// The loss, and its gradient.
fn on_gpu(shape: &Shape, parameters: &[f32], batch: &[Sequence]) -> (f32, Vec<f32>) {
    let leaf =
        Tensor::from_inner(tensor(parameters.into()).to_device(&gpu().burn())).require_grad();
    let loss = super::loss(leaf.clone(), shape, batch, BLEND);
    let gradient = floats(leaf.grad(&loss.backward()).unwrap());
    (loss.into_scalar(), gradient)
}

fn assert_is_the_cpus(shape: &Shape, parameters: &[f32], batch: &[Sequence]) {
    let positions = batch.iter().map(|sequence| sequence.positions.len()).sum();
    let expected = Planes::new(shape, parameters).gradient(batch, BLEND, positions);
    let (loss, gradient) = on_gpu(shape, parameters, batch);
    assert!((loss / expected.loss - 1.0).abs() < 1e-3, "{shape}: {loss}, {}", expected.loss);
    let tensors = shape.split(&gradient).in_order();
    for (found, expected) in tensors.into_iter().zip(shape.split(&expected.gradient).in_order()) {
        let error: f32 = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
        let size: f32 = expected.iter().map(|value| value.powi(2)).sum();
        let share = (error / size).sqrt();
        assert!(share < 1e-3, "{shape}: a tensor of {} is off by {share}", expected.len());
    }
}

#[test]
fn the_gpu_has_the_gradient_of_the_cpu_for_every_shape() {
    // That is more than one thread prepares, and the sequence that is cut short is not the last.
    let positions = random_positions(5003);
    let mut batch = sequences(&positions);
    batch.rotate_right(7);
    // Its inputs' numbers need all 16 bits.
    let each_square: Vec<_> = (0..64).map(|square| square.to_string()).collect();
    let most_inputs = format!("width = 32\nking_buckets = '{}'", each_square.join(" "));
    let extremes = [Shape::plain(1056), Shape::from_toml(&most_inputs).unwrap()];
    for shape in shapes().iter().chain(&extremes) {
        assert_is_the_cpus(shape, &noise(shape.value_count(), 0.25), &batch);
    }
}

#[test]
fn the_largest_gradient_that_a_batch_can_have_does_not_overflow() {
    let shape = Shape::plain(32);
    // Each neuron is at its steepest, each output weight at its limit, and each error the same.
    let [weights, biases, output_weights, _] = shape.sizes().in_order();
    let output = output_weights as f32 * 2.0 * 0.999 * 0.999;
    let parameters =
        [vec![0.0; weights], vec![0.999; biases], vec![2.0; output_weights], vec![0.7 - output]];
    let lost = LabelledPosition::new(&Default::default(), None, Some(0));
    assert_is_the_cpus(&shape, &parameters.concat(), &sequences(&vec![lost; 4096]));
}

#[test]
fn the_gpu_gives_the_same_gradient_every_time() {
    let shape = Shape::default();
    let parameters = noise(shape.value_count(), 0.25);
    let positions = random_positions(5000);
    let [first, second] = [(); 2].map(|()| on_gpu(&shape, &parameters, &sequences(&positions)).1);
    assert!(first == second);
}

#[test]
fn a_net_trained_on_the_gpu_is_the_cpus_and_either_goes_on_from_the_others_checkpoint() {
    let shape = &shapes()[2];
    let recipe = crate::NnueRecipe { epochs: 1, ..recipe_for(shape) };
    let train = |device, checkpoint| {
        let input = TrainingInput { device, checkpoint, ..training_input(10_000, Net::zero()) };
        let monitor = input.monitor.clone();
        let candidate = learn(input, &recipe).unwrap();
        (candidate.checkpoint, monitor.progress().epochs.remove(0))
    };
    let cpu = Device::default();
    let (of_cpu, cpu_first) = train(cpu, None);
    let (of_gpu, gpu_first) = train(gpu(), None);
    let from_gpus = [gpu(), cpu].map(|device| train(device, Some(of_gpu.clone())).1);
    let from_cpus = [gpu(), cpu].map(|device| train(device, Some(of_cpu.clone())).1);
    assert!(from_cpus[0].train_loss < cpu_first.train_loss / 2.0);
    for [found, expected] in [[gpu_first, cpu_first], from_gpus, from_cpus] {
        let engine = found.quantised_loss.unwrap() / expected.quantised_loss.unwrap();
        assert!((engine - 1.0).abs() < 0.02, "{found:?} {expected:?}");
        assert!((found.train_loss / expected.train_loss - 1.0).abs() < 0.02, "{found:?}");
    }
}
