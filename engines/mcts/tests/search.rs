//! The tree search and the minimax, in both games, with evaluators that need no training.

use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use pawl_games::{Game, Rng};
use pawl_mcts::{Budget, Evaluator, Search, minimax};

/// The chariot on a5 can take a free horse on a7, or a cannon on h5 that a chariot defends.
const BAIT: &str = "3k3r1/9/9/n8/9/R6c1/9/9/4K4/9 w";

struct Uniform;

impl<G: Game> Evaluator<G> for Uniform {
    fn judge(&mut self, _: &G, moves: &[G::Move]) -> (f32, Vec<f32>) {
        (0.0, vec![0.0; moves.len()])
    }
}

/// It likes material, and tries captures first.
struct Greedy;

impl Evaluator<Janggi> for Greedy {
    fn judge(&mut self, game: &Janggi, moves: &[<Janggi as Game>::Move]) -> (f32, Vec<f32>) {
        let logits = moves.iter().map(|&mv| if game.is_capture(mv) { 4.0 } else { 0.0 });
        ((game.material_lead() as f32 / 60.0).tanh(), logits.collect())
    }
}

/// It sees no difference between positions, but its policy likes captures by so many logits.
struct Biased(f32);

impl Evaluator<Janggi> for Biased {
    fn judge(&mut self, game: &Janggi, moves: &[<Janggi as Game>::Move]) -> (f32, Vec<f32>) {
        let logits = moves.iter().map(|&mv| if game.is_capture(mv) { self.0 } else { 0.0 });
        (0.0, logits.collect())
    }
}

#[test]
fn a_preference_that_the_search_does_not_confirm_fades_from_the_policys_target() {
    let game = Janggi::from_notation(BAIT).unwrap();
    let share_of_captures = |simulations| {
        let found = Search::new(Biased(3.0)).run(&game, Budget::Simulations(simulations), Some(1));
        let captures = found.unwrap().policy.into_iter().filter(|&(mv, _)| game.is_capture(mv));
        captures.map(|(_, share)| share).sum::<f32>()
    };
    let kept = share_of_captures(16) / share_of_captures(0);
    assert!((0.7..0.95).contains(&kept), "{kept}");
}

#[test]
fn the_search_finds_a_mate_in_two_in_chess_without_any_knowledge() {
    let game = Chess::from_notation("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1").unwrap();
    let found = Search::new(Uniform).run(&game, Budget::Simulations(3000), None).unwrap();
    assert_eq!(found.best.to_string(), "a1a6");
    assert!(found.value > 0.8, "{}", found.value);
}

#[test]
fn a_search_sees_the_recapture_that_one_ply_does_not() {
    let game = Janggi::from_notation(BAIT).unwrap();
    let by_depth = |depth| {
        minimax(&game, depth, &Janggi::material_lead, &mut Rng::new(1)).unwrap().to_string()
    };
    assert_eq!([by_depth(1), by_depth(2)], ["a5h5", "a5a7"]);
    for simulations in [40, 400] {
        let found = Search::new(Greedy).run(&game, Budget::Simulations(simulations), None).unwrap();
        let favourite = found.policy.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
        assert_eq!([found.best, favourite].map(|mv| mv.to_string()), ["a5a7"; 2], "{simulations}");
    }
}

#[test]
fn a_search_never_spends_more_than_its_simulations() {
    for (simulations, noise) in (1..80).flat_map(|count| [(count, None), (count, Some(3))]) {
        let mut search = Search::new(Greedy);
        let found =
            search.run(&Janggi::default(), Budget::Simulations(simulations), noise).unwrap();
        assert!((simulations * 3 / 4..=simulations).contains(&(search.root().visits() - 1)));
        assert!((found.policy.iter().map(|each| each.1).sum::<f32>() - 1.0).abs() < 1e-4);
    }
}

#[test]
fn the_tree_below_a_played_move_is_kept() {
    let game = Janggi::from_notation(BAIT).unwrap();
    let mut search = Search::new(Greedy);
    let best = search.run(&game, Budget::Simulations(200), None).unwrap().best;
    let kept = search.root().branches().iter().find(|(mv, _)| *mv == best).unwrap().1.visits();
    search.advance(Janggi::encode(best));
    search.run(&game.after(best), Budget::Simulations(100), None).unwrap();
    assert!(kept > 50);
    assert_eq!(search.root().visits(), kept + 100);
}

#[test]
fn noise_varies_the_move_and_its_seed_fixes_it() {
    let choose = |seed| {
        let found =
            Search::new(Uniform).run(&Janggi::default(), Budget::Simulations(8), Some(seed));
        found.unwrap().best.to_string()
    };
    assert_eq!(choose(5), choose(5));
    assert!((0..40).map(choose).collect::<std::collections::HashSet<_>>().len() > 15);
}

#[test]
fn a_pass_that_wins_the_count_is_found_with_one_simulation() {
    let mut game = Janggi::default();
    game.play(game.read_move("e2e2").unwrap());
    let found = Search::new(Uniform).run(&game, Budget::Simulations(1), Some(9)).unwrap();
    assert!(found.best.is_pass());
    assert_eq!(found.value, 1.0);
}
