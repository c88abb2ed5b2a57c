//! The commands that do one thing and print the result.

use std::fs;

use pawl_alphabeta::{Net, Simd};

use crate::stage::{Stage, score};

#[test]
fn perft_ends_with_the_published_count() {
    assert_eq!(Stage::new().stdout("perft 5").lines().last(), Some("4865609"));
}

#[test]
fn bench_counts_the_same_nodes_on_every_simd_path() {
    let stage = Stage::new();
    let bench = |simd| stage.stdout(&format!("bench --depth 8 --simd {simd}"));
    let nodes = |text: String| match text.lines().last().unwrap().split(' ').collect::<Vec<_>>()[..]
    {
        [nodes, "nodes", _, "nps"] => nodes.parse::<u64>().unwrap(),
        _ => panic!("{text}"),
    };
    let counts: Vec<u64> = Simd::available().into_iter().map(bench).map(nodes).collect();
    assert!(counts.iter().all(|&count| count == counts[0] && count > 0), "{counts:?}");
}

/// Only a commit that means to change play may change this number, and it says so with `Bench:`.
#[test]
fn the_bench_count_is_the_one_that_the_last_change_to_play_gave() {
    assert_eq!(Stage::new().json("bench --net builtin")["nodes"], 3_257_167);
}

#[test]
fn eval_is_for_the_side_to_move() {
    let stage = Stage::new();
    let eval =
        |side| stage.json(&format!("eval 4k3/pp6/8/8/8/8/PP6/Q3K3 {side}"))["score"].as_i64();
    assert!(eval("w") > Some(500) && eval("b") < Some(-500));
}

#[test]
fn stats_gives_the_elo_of_the_score() {
    // 75% is 400 · log10(3).
    let stats = Stage::new().json("stats 0,0,25,50,25");
    assert!((stats["elo"].as_f64().unwrap() - 190.849).abs() < 0.001, "{stats}");
    assert_eq!(stats["reliable"], true);
    for counts in ["1,1,1,1,1", "0,0,500,0,0"] {
        assert!(Stage::new().stdout(&format!("stats {counts}")).contains("do not trust"));
    }
}

#[test]
fn a_match_does_not_depend_on_its_threads_and_equal_players_tie() {
    let stage = Stage::new();
    fs::write(stage.path("zero.net"), Net::zero().to_bytes()).unwrap();
    let play = |rest| stage.json(&format!("match --pairs 8 --nodes 200 --seed 3 {rest}"));
    let result = play("zero.net random --threads 1");
    assert_eq!(result, play("zero.net random --threads 3"));
    assert!(score(&result) > 0.5);
    assert_eq!(play("classical classical")["pentanomial"], serde_json::json!([0, 0, 8, 0, 0]));
}

#[test]
fn an_sprt_ends_a_match_early() {
    let result = Stage::new().json("match classical random --nodes 100 --sprt 0,50 --pairs 500");
    assert!(result["pentanomial"][4].as_u64() < Some(100) && score(&result) > 0.9, "{result}");
}

#[test]
fn a_mistake_gets_its_exit_code_and_a_message_that_names_it() {
    let stage = Stage::new();
    fs::write(stage.path("short.net"), &Net::classical().to_bytes()[..100]).unwrap();
    for (arguments, code, message) in [
        ("status", 1, "there is no run in data"),
        ("eval 8/8/8/8/8/8/8/8 w", 2, "cannot read the FEN"),
        ("match clasical random", 2, "there is no player or file"),
        ("match champion random", 1, "there is no run"),
        ("bench --net short.net", 1, "cut short"),
        ("bench --net random", 2, "without a net"),
        ("stats 1,2,3", 2, "expected 5 counts"),
        ("run --threads 0", 2, "--threads"),
        ("--threads 1 perft 1", 2, "must come after `perft`"),
        ("run --game go", 2, "does not know the game"),
    ] {
        stage.assert_fails(arguments, code, message);
    }
}

#[test]
fn the_benchmarks_count_real_work() {
    let stage = Stage::new();
    let selfplay = stage.json("bench selfplay --nodes 2000 --games 2 --grpc");
    assert!(selfplay["games"].as_u64() >= Some(2) && selfplay["positions"].as_u64() > Some(20));
    assert!(selfplay["grpc_positions_per_second"].is_u64());
    assert!(stage.json("bench train --positions 1")["positions"].as_u64() > Some(10_000));
    stage.assert_fails("bench train --device abacus", 2, "cpu, wgpu or cuda");
}

#[test]
fn the_builtin_net_beats_the_handwritten_weights() {
    assert!(
        score(&Stage::new().json("match builtin classical --pairs 40 --nodes 500 --seed 1")) > 0.6
    );
}

#[test]
fn the_large_builtin_net_beats_the_plain_one() {
    let line = "match builtin-large builtin --pairs 200 --nodes 300 --adjudicate --seed 1";
    assert!(score(&Stage::new().json(line)) > 0.53);
}

#[test]
fn play_reads_a_pipe_and_answers_with_weights_that_were_written_by_hand() {
    let stage = Stage::new();
    std::fs::write(stage.path("my.toml"), "[material]\nqueen = 900\n").unwrap();
    std::fs::write(stage.path("moves"), "e4\nresign\n").unwrap();
    let mut play = stage.command(
        crate::stage::PAWL,
        "play --net my.toml --nodes 200 --fen 3rk3/8/8/8/8/8/4P3/3QK3_w",
    );
    let output = play.stdin(std::fs::File::open(stage.path("moves")).unwrap()).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(
        said.contains("my.toml plays d8d1") && said.contains("You lose by resignation"),
        "{said}"
    );
}

#[test]
fn config_prints_a_settings_file_that_works_as_it_is_and_with_every_default_switched_on() {
    let stage = Stage::new();
    let example = include_str!("../../docs/pawl.toml");
    assert_eq!(stage.stdout("config"), example, "`pawl config > docs/pawl.toml` updates the file");
    let of_no_engine = example.split("# [engines").next().unwrap();
    let switched_on = of_no_engine.replace("\n# seed =", "\n#").replace("\n# ", "\n");
    let [plain, explicit] = [("plain", example), ("explicit", &switched_on)].map(|(name, text)| {
        fs::write(stage.path("pawl.toml"), text).unwrap();
        stage.stdout(&format!("coordinator --for 0s --seed 1 --data {name}"));
        stage.json(&format!("admin settings --data {name}"))
    });
    assert_eq!(plain, explicit);

    let found = stage.json("config selfplay.nodes --game janggi");
    assert_eq!(found["settings"][0]["default"], 16);
    stage.assert_fails("config gates.alhpa", 2, "did you mean gates.alpha");
}

#[test]
fn help_ends_with_examples_and_completions_know_the_commands() {
    let stage = Stage::new();
    assert!(stage.stdout("admin rollback --help").contains("Examples:\n  pawl admin rollback 7"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(stage.stdout(&format!("completions {shell}")).contains("rollback"), "{shell}");
    }
}

#[test]
fn a_busy_port_is_named_with_the_flag_that_chooses_another() {
    let stage = Stage::new();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    for (arguments, flag) in [
        (format!("run --no-open --port {port}"), "--port"),
        (format!("coordinator --listen 127.0.0.1:{port}"), "--listen"),
        (format!("club --no-open --port 0 --friends {port}"), "--friends"),
    ] {
        stage.assert_fails(&arguments, 1, &port.to_string());
        stage.assert_fails(&arguments, 1, &format!("with {flag}"));
    }
}
