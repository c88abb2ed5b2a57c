//! Matches and measurements against other programs, most of them badly behaved.

use std::fs;

use serde_json::{Value, json};

use crate::stage::{PAWL, Process, Stage, score};
use crate::uci::ENGINE;

/// Writes an engine whose answer to `go` is the shell's `on_go`.
fn mock(stage: &Stage, on_go: &str) {
    let script = format!(
        r#"#!/bin/sh
while read -r line; do
    echo "$line" >> heard
    case "$line" in
        uci) printf '%s\n' 'id name Mock "1.0"' 'option name UCI_LimitStrength type check default false' \
            'option name UCI_Elo type spin default 1000 min 1000 max 2000' uciok ;;
        isready) echo readyok ;;
        go*) {on_go} ;;
    esac
done
"#
    );
    // A file that this process had open for writing may be busy when another thread forks.
    fs::write(stage.path("source"), script).unwrap();
    assert!(stage.command("install", "-m 755 source mock").status().unwrap().success());
}

#[test]
fn an_engine_that_fails_loses_each_game_by_name_and_the_match_goes_on() {
    for (on_go, termination) in [
        ("exit 1", "abandoned"),
        ("echo bestmove a1a1", "rules infraction"),
        ("echo bestmove", "rules infraction"),
        (":", "time forfeit"),
        ("while echo info string thinking; do :; done", "time forfeit"),
    ] {
        let stage = Stage::new();
        mock(&stage, on_go);
        let result =
            stage.json("match random uci:./mock --pairs 2 --tc 1 --threads 2 --pgn games.pgn");
        assert_eq!(result["pentanomial"], json!([0, 0, 0, 0, 2]), "{on_go}");
        assert_eq!(result["forfeits"], json!({ "Mock \"1.0\"": 4 }), "{on_go}");
        let pgn = fs::read_to_string(stage.path("games.pgn")).unwrap();
        assert_eq!(pgn.matches(&format!("[Termination \"{termination}\"]")).count(), 4, "{pgn}");
    }
}

#[test]
fn an_outside_engine_plays_whole_games_with_its_options() {
    let stage = Stage::new();
    std::os::unix::fs::symlink(ENGINE, stage.path("engine")).unwrap();
    let result = stage
        .json("match uci:./engine random --option-a EvalFile=classical --pairs 2 --nodes 2000");
    assert_eq!((score(&result), &result["forfeits"]), (1.0, &json!({})));
    stage.assert_fails("match uci:./engine random --option-a Hush=1", 1, "no option \"Hush\"");
    stage.assert_fails("match uci:./engine random --option-a Hash=0", 1, "Hash is from 1");
    stage.assert_fails("match uci:./engine random --option-a Ponder=yes", 1, "true, false");
    stage.assert_fails(
        "match uci:./engine random --option-a EvalFile=x --pgn /",
        1,
        "says: there is no",
    );
    stage.assert_fails("match uci:no-such-engine random", 1, "cannot find the engine");
    stage.assert_fails("match uci:true random", 1, "without answering `uci`");
    stage.assert_fails("match builtin random --pgn missing/games.pgn", 1, "missing/games.pgn");
    stage.assert_fails("measure --engine ./engine", 1, "has no option UCI_Elo");
}

#[test]
fn measure_climbs_within_the_engines_range_and_distrusts_forfeits() {
    let stage = Stage::new();
    mock(&stage, "echo bestmove a1a1");
    stage.assert_fails("measure --engine ./mock --elo 2400", 2, "from 1000 to 2000");
    let report = stage.json("measure --engine ./mock --games 19 --tc 5 --threads 1");
    let levels = report["levels"].as_array().unwrap();
    let elo = |level: &Value| level["elo"].as_i64().unwrap();
    assert_eq!((elo(&levels[0]), elo(levels.last().unwrap())), (1500, 2000));
    assert_eq!(report["forfeits"], json!({ "Mock \"1.0\"": 20 }));
    assert_eq!(report["engine"], "Mock \"1.0\"");
    assert!(report["caveat"].as_str().unwrap().contains("forfeited"));
    let heard = fs::read_to_string(stage.path("heard")).unwrap();
    assert!(heard.contains("UCI_LimitStrength value true") && heard.contains("UCI_Elo value 2000"));
}

#[test]
fn what_a_hung_engine_started_ends_with_it() {
    let stage = Stage::new();
    // The pipe ends only once every process that has it open has.
    assert!(stage.command("mkfifo", "alive").status().unwrap().success());
    mock(&stage, "(exec 3>alive; echo started >&3; exec sleep 3000)");
    let mut reader = Process::of(&mut stage.command("cat", "alive alive"));
    stage.json("match random uci:./mock --pairs 1 --tc 2");
    assert!(reader.wait().success());
    assert_eq!(reader.log(), "started\nstarted\n");
}

#[test]
fn an_interrupted_match_gives_its_result_so_far_and_tells_namesakes_apart() {
    let stage = Stage::new();
    let mut running =
        stage.start("match classical classical --nodes 100 --pairs 99999 --threads 1 --pgn out");
    running.wait_for(|_| {
        fs::read_to_string(stage.path("out")).ok().filter(|pgn| pgn.contains("classical (B)"))
    });
    running.interrupt();
    assert!(
        running.wait().success() && running.log().contains("Score  50.0%"),
        "{}",
        running.log()
    );
}

#[test]
fn an_engine_that_prints_without_end_is_refused_and_a_long_move_is_not_logged_whole() {
    let stage = Stage::new();
    fs::write(stage.path("source"), "#!/bin/sh\nexec yes 'option name Foo type button'").unwrap();
    assert!(stage.command("install", "-m 755 source flood").status().unwrap().success());
    stage.assert_fails("match random uci:./flood", 1, "printed more than 1 MiB");

    mock(&stage, &format!("echo bestmove {}", "x".repeat(30_000)));
    let output = stage.output("match random uci:./mock --pairs 1");
    assert!(output.status.success() && output.stderr.len() + output.stdout.len() < 3000);
}

#[test]
fn an_engine_gets_its_arguments_and_its_folder_and_its_last_words_are_passed_on() {
    let stage = Stage::new();
    let script = format!("#!/bin/sh\n[ -f \"$1\" ] && exec {ENGINE}\necho \"cannot open $1\" >&2");
    fs::write(stage.path("source"), script).unwrap();
    assert!(stage.command("install", "-m 755 source picky").status().unwrap().success());
    fs::create_dir(stage.path("home")).unwrap();
    fs::write(stage.path("home/weights"), "").unwrap();
    let play = |player: &str| {
        stage.command(PAWL, "match --pairs 1 --nodes 50 random").arg(player).output().unwrap()
    };
    assert!(play("uci:./picky home/weights").status.success());
    let failed = play("uci:./picky weights");
    assert!(String::from_utf8_lossy(&failed.stderr).contains("cannot open weights"));
    let settings = "[engines.mine]\npath = 'picky'\narguments = ['weights']\nfolder = 'home'";
    fs::write(stage.path("pawl.toml"), settings).unwrap();
    assert!(play("uci:mine").status.success());
}

#[test]
fn a_flag_that_falls_against_a_lone_king_is_a_draw_and_chess960_needs_its_option() {
    let stage = Stage::new();
    mock(&stage, ":");
    fs::write(stage.path("book.epd"), "8/8/4k3/8/8/2K5/1Q6/8 w - -").unwrap();
    let result = stage.json("match uci:./mock random --pairs 1 --tc-a 0.2 --book book.epd");
    assert_eq!(result["pentanomial"], json!([0, 1, 0, 0, 0]));
    let heard = fs::read_to_string(stage.path("heard")).unwrap();
    assert!(heard.contains("1Q6/8 w - - 0 1\n"), "{heard}");

    fs::write(stage.path("book.epd"), "nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w GBgb -")
        .unwrap();
    stage.assert_fails("match random uci:./mock --book book.epd", 1, "no option UCI_Chess960");
}
