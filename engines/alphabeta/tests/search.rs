//! What the search finds, and that it finds it the same way everywhere.

use std::collections::HashSet;

use cozy_chess::util::parse_uci_move;
use pawl_alphabeta::{Engine, Limits, Net, SearchResult, Simd, Skill, engine_id};
use pawl_games::chess::Chess;
use pawl_games::{Ending, Game, Rng};
use pawl_nnue::Network;

const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 0 8";

fn engine() -> Engine {
    Engine::new(&Net::classical(), 1 << 20, Simd::best())
}

fn game(fen: &str, moves: &str) -> Chess {
    let mut game = Chess::from_notation(fen).unwrap();
    for text in moves.split_whitespace() {
        game.play(parse_uci_move(game.board(), text).unwrap());
    }
    game
}

fn search(fen: &str, limits: &Limits) -> SearchResult {
    engine().search(&game(fen, ""), limits).unwrap()
}

fn assert_same(one: &SearchResult, other: &SearchResult) {
    assert_eq!(one.lines(), other.lines());
    assert_eq!(one.nodes, other.nodes);
}

#[test]
fn finds_mates_at_their_true_distance() {
    for (fen, moves) in [
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", 1),
        ("7k/8/8/8/8/8/R7/1R2K3 w", 2),
        ("7k/R7/8/8/8/8/8/1R2K3 b", -1),
        ("5r1k/6pp/7N/8/8/1Q6/8/7K w", 2),
    ] {
        assert_eq!(search(fen, &Limits::depth(12)).score().moves_to_mate(), Some(moves), "{fen}");
    }
}

#[test]
fn quiet_checks_after_a_sacrifice_are_not_pruned_as_futile() {
    // After 1. Qg8+ Kxg8 White is a queen down, and mates by checks alone.
    let position = game("rnbqr2k/pppp1Qpp/8/b2NN3/2B1n3/8/PPPP1PPP/R1B1K2R w KQ", "");
    let mut engine = Engine::new(&Net::builtin(), 1 << 20, Simd::best());
    let result = engine.search(&position, &Limits::nodes(200_000, 200_000)).unwrap();
    assert_eq!(result.best_move().to_string(), "f7g8");
}

#[test]
fn finished_game_has_no_search_result() {
    assert!(engine().search(&game("7k/5Q2/6K1/8/8/8/8/8 b", ""), &Limits::depth(3)).is_none());
}

#[test]
fn draws_score_zero_whatever_the_material() {
    for fen in ["4k3/8/8/8/8/8/8/Q3K3 w - - 99 80", "4k3/8/8/8/8/8/8/B3K3 w"] {
        assert_eq!(search(fen, &Limits::depth(6)).score().to_i16(), 0, "{fen}");
    }
}

#[test]
fn a_stored_win_does_not_hide_the_fifty_move_rule() {
    let mut engine = engine();
    let mut score = |clock| {
        let game = game(&format!("8/8/8/4k3/8/8/8/R3K3 w - - {clock} 80"), "");
        engine.search(&game, &Limits::depth(12)).unwrap().score().to_i16()
    };
    assert!(score(0) > 500);
    assert_eq!(score(96), 0);
}

#[test]
fn a_net_of_another_scale_searches_much_the_same_tree_and_keeps_its_own_scores() {
    let Net::Nnue(builtin) = Net::builtin() else { panic!() };
    let search = |factor: i32| {
        let mut shape = builtin.shape().clone();
        shape.scale = shape.scale * factor / 2;
        let net = Network::from_floats(shape, &builtin.dequantise()).unwrap().into();
        let game = game("r1bq1rk1/pp2bppp/2n1p3/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ", "");
        let result = Engine::new(&net, 1 << 20, Simd::best()).search(&game, &Limits::depth(6));
        let nodes = pawl_alphabeta::bench(&net, Simd::best(), 8).nodes as f64;
        (nodes, f64::from(result.unwrap().score().to_i16()))
    };
    let (small_nodes, small_score) = search(1);
    let (large_nodes, large_score) = search(6);
    assert!((0.85..1.15).contains(&(large_nodes / small_nodes)), "{large_nodes} {small_nodes}");
    assert!((5.0..7.0).contains(&(large_score / small_score)), "{large_score} {small_score}");
}

#[test]
fn a_position_from_the_game_is_a_draw_only_the_third_time() {
    let find = |moves| engine().search(&game("6k1/8/8/8/8/8/8/QR2K3 w", moves), &Limits::depth(4));
    assert!(find("e1e2 g8h7 e2e1").unwrap().score().to_i16() < -500);
    let result = find("e1e2 g8h7 e2e1 h7g8 e1e2 g8h7 e2e1").unwrap();
    assert_eq!(result.best_move().to_string(), "h7g8");
    assert_eq!(result.score().to_i16(), 0);
}

#[test]
fn hard_limit_is_never_passed_and_always_leaves_a_legal_move() {
    let position = game(MIDDLEGAME, "");
    for hard in [0, 1, 2, 10, 100, 5000] {
        let result = search(MIDDLEGAME, &Limits::nodes(u64::MAX, hard));
        assert_eq!(result.nodes, hard);
        assert!(position.board().is_legal(result.best_move()));
    }
}

#[test]
fn soft_limit_finishes_its_iteration() {
    let result = search(MIDDLEGAME, &Limits::nodes(2000, u64::MAX));
    assert_same(&result, &search(MIDDLEGAME, &Limits::depth(result.depth)));
    assert!(result.nodes >= 2000);
    assert!(search(MIDDLEGAME, &Limits::depth(result.depth - 1)).nodes < 2000);
}

#[test]
fn new_game_forgets_everything() {
    let mut used = engine();
    used.search(&Chess::default(), &Limits::depth(9));
    used.new_game();
    let limits = Limits::depth(9);
    assert_same(
        &used.search(&game(MIDDLEGAME, ""), &limits).unwrap(),
        &search(MIDDLEGAME, &limits),
    );
}

#[test]
fn every_simd_path_is_the_same_engine() {
    let (expected, _) = engine_id(Simd::best());
    for simd in Simd::available() {
        assert_eq!(engine_id(simd).0, expected, "{simd}");
    }
}

#[test]
fn mates_a_bare_king_with_legal_lines_all_the_way() {
    let mut game = game("8/8/8/4k3/8/8/8/R3K3 w", "");
    let mut engine = engine();
    while game.conclusion().is_none() {
        let result = engine.search(&game, &Limits::nodes(20_000, 200_000)).unwrap();
        let mut board = game.board().clone();
        let line = &result.lines()[0];
        assert!([line.first].iter().chain(&line.rest).all(|&mv| board.try_play(mv).is_ok()));
        game.play(result.best_move());
    }
    assert_eq!(game.conclusion().unwrap().ending, Ending::Checkmate);
}

#[test]
fn several_lines_are_distinct_and_in_order_wherever_the_search_stops() {
    for hard in (1..40).map(|step| step * 211) {
        let mut limits = Limits::nodes(u64::MAX, hard);
        limits.lines = 4;
        let result = search(MIDDLEGAME, &limits);
        let moves: HashSet<_> = result.lines().iter().map(|line| line.first).collect();
        assert_eq!(moves.len(), 4);
    }
    let mut limits = Limits::depth(6);
    limits.lines = 200;
    let result = search("7k/8/6K1/8/8/8/8/R7 w", &limits);
    assert_eq!(result.lines().len(), game("7k/8/6K1/8/8/8/8/R7 w", "").legal_moves().len());
    assert!(result.lines().is_sorted_by_key(|line| -line.score));
}

#[test]
fn helper_threads_find_the_same_mate_and_end_with_the_main_thread() {
    let mut engine = engine();
    engine.set_threads(4);
    let result = engine.search(&game("5r1k/6pp/7N/8/8/1Q6/8/7K w", ""), &Limits::depth(12));
    assert_eq!(result.unwrap().score().moves_to_mate(), Some(2));
}

#[test]
fn a_low_skill_varies_its_moves_but_takes_a_mate() {
    let moves = |fen, skill: Skill| -> HashSet<_> {
        let mut limits = Limits::depth(4);
        let mut rng = Rng::new(1);
        skill.restrict(&mut limits);
        let result = search(fen, &limits);
        (0..50).map(|_| skill.choose(&result, &mut rng).first).collect()
    };
    assert!(moves(MIDDLEGAME, Skill::new(0)).len() > 2);
    assert_eq!(moves(MIDDLEGAME, Skill::FULL).len(), 1);
    assert_eq!(moves("7k/8/6K1/8/8/8/8/R7 w", Skill::new(4)), ["a1a8".parse().unwrap()].into());
}
