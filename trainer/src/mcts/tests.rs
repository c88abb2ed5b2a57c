use pawl_games::janggi::Janggi;
use pawl_games::{Ending, Game, GameResult, Opening, Outcome, Ply, Purpose, Record, Side};
use pawl_mcts::Simd;
use pawl_mcts::net::{Head, Trunk};

use super::*;

const DESIGNS: [(Trunk, Head); 2] = [(Trunk::Residual, Head::Moves), (Trunk::Plain, Head::Squares)];

/// A game in which both sides take whatever they can, and else move at random.
fn greedy_game(seed: u64) -> Record {
    let opening = Opening::random::<Janggi>(Purpose::SelfPlay, seed);
    let mut rng = Rng::new(seed);
    let mut game: Janggi = opening.play_out().unwrap();
    let mut plies = Vec::new();
    while plies.len() < 30 && game.conclusion().is_none() {
        let moves = game.legal_moves();
        let mv =
            moves.iter().copied().find(|&mv| game.is_capture(mv)).or(rng.choose(&moves)).unwrap();
        plies.push(Ply { mv: Janggi::encode(mv), mover_score: None, quiet: true });
        game.play(mv);
    }
    let conclusion = GameResult { outcome: game.outcome_at_limit(), ending: Ending::MoveLimit };
    Record { players: Default::default(), opening, plies, policies: Vec::new(), conclusion }
}

fn games(seeds: std::ops::Range<u64>, is_imported: bool) -> Games {
    Games(
        seeds
            .map(|seed| TrainingGame::of(greedy_game(seed), is_imported).unwrap().into())
            .collect(),
    )
}

/// A random net whose biases are not zero either.
fn noisy(trunk: Trunk, head: Head, width: usize) -> Network {
    let net = Network::random(Shape::new(trunk, head, 2, width).unwrap(), 1);
    let mut rng = Rng::new(2);
    let values = net.values().iter().map(|value| value + 0.1 * (rng.fraction() as f32 - 0.5));
    Network::new(net.shape(), values.collect()).unwrap()
}

#[test]
fn the_workers_inference_agrees_with_burn() {
    for (trunk, head) in DESIGNS {
        let difference = bench_inference(&noisy(trunk, head, 48), Simd::best(), 3).difference;
        assert!(difference < 1e-3, "{trunk:?}: {difference}");
    }
}

fn assert_burn_has_the_gradients_of_the_custom_convolution(device: Device) {
    let games = games(0..1, true);
    let examples: Vec<_> = games.0[0].examples().step_by(13).collect();
    for (trunk, head) in DESIGNS {
        let net = noisy(trunk, head, 16);
        let gradient_on = |device: Device, kernels| {
            let model = Model::new(net.shape(), net.values(), &device.burn(), kernels).tracked();
            let (loss, _) = Batch::of(&examples, &MctsRecipe::default()).loss(&model, 1.0);
            model.gradient(loss)
        };
        let own = gradient_on(Device::default(), Kernels::Own);
        let theirs = gradient_on(device, Kernels::Burn);
        assert!((own.loss - theirs.loss).abs() < 1e-3);
        assert!(theirs.gradient.iter().filter(|value| value.abs() > 1e-2).count() > 1000);
        for (own, theirs) in own.gradient.iter().zip(theirs.gradient) {
            assert!((own - theirs).abs() < 1e-3 * (1.0 + theirs.abs()), "{own} {theirs}");
        }
    }
}

#[test]
fn the_custom_convolution_has_the_gradients_of_burns() {
    assert_burn_has_the_gradients_of_the_custom_convolution(Device::default());
}

#[test]
#[cfg(feature = "wgpu")]
fn the_gpu_has_the_gradients_of_the_cpu() {
    assert_burn_has_the_gradients_of_the_custom_convolution(crate::test_positions::gpu());
}

#[test]
#[cfg(feature = "wgpu")]
fn a_net_trained_on_the_gpu_is_the_cpus() {
    let recipe =
        MctsRecipe { blocks: 1, width: 16, batch: 32, record_epochs: 1, ..MctsRecipe::default() };
    let [expected, found] = [Device::default(), crate::test_positions::gpu()].map(|device| {
        let monitor = Monitor::default();
        let input = TrainingInput {
            games: games(0..40, true),
            champion: None,
            checkpoint: None,
            rng: Rng::new(1),
            monitor: monitor.clone(),
            device,
        };
        input.learn(&recipe).unwrap();
        monitor.progress().epochs.remove(0)
    });
    assert!((found.train_loss / expected.train_loss - 1.0).abs() < 0.01, "{found:?} {expected:?}");
    let holdout = found.holdout_loss.unwrap() / expected.holdout_loss.unwrap();
    assert!((holdout - 1.0).abs() < 0.01, "{found:?} {expected:?}");
}

#[test]
fn a_value_is_for_the_side_to_move_after_openings_of_either_length() {
    let recipe = MctsRecipe { result_weight: 1.0, outlook_weight: 0.0, ..MctsRecipe::default() };
    for record in (0..6).map(greedy_game) {
        let winner =
            if record.label() == Outcome::Win(Side::First) { Side::First } else { Side::Second };
        for example in TrainingGame::of(record, false).unwrap().examples() {
            let labelled = example.labelled(&recipe);
            assert_eq!(
                labelled.value,
                if labelled.position.side_to_move() == winner { 1.0 } else { -1.0 }
            );
        }
    }
}

#[test]
fn records_come_first_and_then_the_newest_games() {
    let mut all = games(0..20, true);
    all.0.extend(games(20..30, false).0);
    let recipe = MctsRecipe { record_epochs: 3, window: 100, ..MctsRecipe::default() };
    let first = Dataset::of(&all, &recipe, 0);
    let records = first.train.len() as u64;
    assert!(first.is_of_records && first.epochs == 3 && (400..=600).contains(&records));
    assert_eq!(Dataset::of(&all, &recipe, 2 * records - 5).epochs, 1);
    let later = Dataset::of(&all, &recipe, 3 * records - 5);
    assert!(!later.is_of_records && later.train.len() + later.holdout.len() == 100);
}

#[test]
fn more_self_play_means_a_larger_window_and_a_lower_learning_rate() {
    let mut all = games(0..20, true);
    all.0.extend(games(20..30, false).0);
    let own = all.0[20..].iter().flat_map(|game| game.examples()).count() as u64;
    let of = |settle_positions, record_epochs| {
        let recipe = MctsRecipe {
            settle_positions,
            record_epochs,
            window: 50,
            learning_rate: 1.0,
            ..MctsRecipe::default()
        };
        let dataset = Dataset::of(&all, &recipe, 0);
        (dataset.train.len() + dataset.holdout.len(), dataset.learning_rate)
    };
    assert_eq!(of(0, 0), (50, 1.0));
    assert_eq!(of(2 * own, 0), (50, 1.0));
    assert_eq!(of(own / 3, 0), (150, 1.0 / 3.0));
    assert_eq!(of(own / 3, 1).1, 1.0);
}

#[test]
fn a_net_learns_to_predict_the_moves_of_its_records_and_resumes() {
    let recipe = MctsRecipe {
        blocks: 1,
        width: 16,
        batch: 16,
        learning_rate: 0.02,
        record_epochs: 1,
        ..MctsRecipe::default()
    };
    let monitor = Monitor::default();
    let learn = |checkpoint| {
        let games = games(0..100, true);
        let rng = Rng::new(1);
        let monitor = monitor.clone();
        TrainingInput { games, champion: None, checkpoint, rng, monitor, device: Device::default() }
    };
    let candidate = learn(None).learn(&recipe).unwrap();
    let accuracy = monitor.progress().epochs[0].accuracy.unwrap();
    assert!(accuracy > 0.2, "{accuracy}");

    let steps = candidate.checkpoint.steps;
    let resumed =
        learn(Some(candidate.checkpoint)).learn(&MctsRecipe { minutes: 0.0, ..recipe }).unwrap();
    assert_eq!(resumed.checkpoint.steps, steps + 1);
}
