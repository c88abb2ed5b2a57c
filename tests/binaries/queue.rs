//! The queue of tests, with a toy engine in a git repository. It wraps `pawl-uci`.

use std::fs;

use serde_json::{Value, json};

use crate::stage::{Process, Stage, count};
use crate::uci::ENGINE;

pub(crate) const TESTING: &str = "run --learner none --port 0 --no-open --threads 1 --name first \
                                  --repository toy=toy --build-cache first-cache";
const MAKEFILE: &str = "$(EXE):\n\tcat engine.sh > $(EXE) && chmod +x $(EXE)\n";

/// Makes the repository `toy`. Its branch `dev` searches deeper than `main`, `broken` does not
/// build, and `forgetful` has an outdated bench in its message.
pub(crate) fn toy(stage: &Stage) {
    fs::create_dir(stage.path("toy")).unwrap();
    let git = |arguments: &[&str]| {
        let mut git = stage.command("git", "-C toy -c user.name=toy -c user.email=toy@example.org");
        assert!(git.args(arguments).output().unwrap().status.success());
    };
    git(&["init"]);
    for (branch, depth, makefile, bench) in [
        ("main", 1, MAKEFILE, 1),
        ("dev", 4, MAKEFILE, 4),
        ("broken", 1, "$(EXE):\n\techo missing semicolon; false\n", 1),
        ("forgetful", 2, MAKEFILE, 1),
    ] {
        let engine = format!(
            r#"#!/bin/sh
[ "$1" = bench ] && exec echo {depth} nodes 1000 nps
depth={depth}
echo "option name Depth type spin default {depth} min 1 max 5"
while read -r line; do
    case "$line" in
        "setoption name Depth value "*) depth=${{line##* }} ;;
        go*) echo go depth $depth ;;
        *) echo "$line" ;;
    esac
done | {ENGINE} --net builtin
"#
        );
        fs::write(stage.path("toy/engine.sh"), engine).unwrap();
        fs::write(stage.path("toy/Makefile"), makefile).unwrap();
        git(&["checkout", "-B", branch]);
        git(&["add", "."]);
        git(&["commit", "--message", &format!("Search {depth} plies\n\nBench: {bench}")]);
    }
}

fn start(stage: &Stage) -> Process {
    let mut run = stage.start(TESTING);
    run.wait_for_word("http://");
    run
}

fn show_when(stage: &Stage, run: &mut Process, id: u64, holds: impl Fn(&Value) -> bool) -> Value {
    run.wait_for(|_| Some(stage.json(&format!("test show {id}"))).filter(&holds))
}

#[test]
fn tests_from_git_outlast_a_kill_reach_their_verdicts_and_name_what_played() {
    let stage = Stage::new();
    toy(&stage);
    let add = |rest: &str| count(&stage.json(&format!("test add {rest} --adjudicate")), "id");
    let long = add("git:toy@main git:toy@main --pairs 1000000 --share 10 --note forever");
    let gain = add("git:toy@dev git:toy@main --sprt 0,100 --normalized --then-tc 5+0.1");
    let loss = add("git:toy@dev git:toy@dev --option-a depth=1 --sprt 0,100");
    assert!(stage.stdout("status").contains("waits because the run is stopped"));

    let mut run = start(&stage);
    let before = show_when(&stage, &mut run, long, |test| count(test, "pairs") > 0);
    drop(run);
    let mut waiting = stage.start(&format!("test wait {gain}"));
    let mut run = start(&stage);
    assert!(count(&stage.json(&format!("test show {long}")), "pairs") >= count(&before, "pairs"));
    let _second =
        stage.start("worker --threads 1 --name second --repository toy=toy --build-cache other");
    assert!(waiting.wait().success() && waiting.log().contains("passed"), "{}", waiting.log());
    assert_eq!(stage.json(&format!("test wait {loss}"))["verdict"], "failed");

    let won = stage.json(&format!("test show {gain}"));
    let dev = stage.command("git", "-C toy rev-parse dev").output().unwrap().stdout;
    assert_eq!(won["players"][0]["commit"], String::from_utf8(dev).unwrap().trim());
    assert_eq!([0, 1].map(|player| count(&won["players"][player], "bench")), [4, 1]);
    let next = stage.json(&format!("test stop {}", won["next"]));
    assert_eq!(next["players"][1]["time_control"], "5+0.1");
    assert_eq!(next["players"][1]["commit"], won["players"][1]["commit"]);

    let has_two = |test: &Value| test["workers"][1]["elo"].is_number();
    show_when(&stage, &mut run, long, has_two);
    stage.json(&format!("test stop {long}"));
    let left = stage.json(&format!("test drop {long} second"));
    assert_eq!(left["pentanomial"], left["workers"][0]["pentanomial"]);
    drop(run);
    let games = count(&stage.json(&format!("test games {long} --output games.pgn")), "games");
    let pgn = fs::read_to_string(stage.path("games.pgn")).unwrap();
    assert!(games >= 2 * count(&left, "pairs") && !pgn.contains("on second"));
    assert_eq!(pgn.matches("[White \"git:toy@main (B) ").count() as u64, games / 2);
    assert_eq!(stage.json("test list")["tests"].as_array().unwrap().len(), 4);
    assert_eq!(stage.json("check")["damage"], json!([]));
}

#[test]
fn a_test_that_cannot_be_played_ends_with_its_cause() {
    let stage = Stage::new();
    toy(&stage);
    fs::write(stage.path("book.epd"), "nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w GBgb -")
        .unwrap();
    fs::write(stage.path("plain"), "#!/bin/sh\nwhile read -r _; do echo uciok; echo readyok; done")
        .unwrap();
    assert!(stage.command("install", "-m 755 plain old").status().unwrap().success());
    let mut run = stage.start(&format!("{TESTING} --engine old=./old"));
    run.wait_for_word("http://");
    for (test, cause) in [
        ("git:toy@nowhere builtin", "no branch, tag or commit nowhere"),
        ("git:toy@broken builtin", "missing semicolon"),
        ("git:toy@forgetful builtin", "its bench is 2 nodes, and its commit's message says 1"),
        ("git:toy@main builtin --option Depth=9", "Depth is from 1 to 5"),
        ("git:toy@main builtin --option EvalFile=other.net", "may be a path"),
        ("uci:old builtin --book book.epd", "UCI_Chess960"),
    ] {
        let id = count(&stage.json(&format!("test add {test}")), "id");
        stage.assert_fails(&format!("test wait {id}"), 1, cause);
    }
    for (command, cause) in [
        ("add git:toy builtin", "after the @"),
        ("add uci:./old builtin", "goes by the name"),
        ("add builtin classical --option-a Hash=1", "UCI options are for"),
        ("add builtin classical --sprt 5,0", "elo0 must be below"),
        ("tune builtin --pairs 9 --params book.epd", "book.epd: line 1: expected NAME"),
        ("show 99", "there is no test 99"),
        ("drop 1 nobody", "no worker named"),
    ] {
        stage.assert_fails(&format!("test {command}"), 2, cause);
    }
    let failure: Value =
        serde_json::from_slice(&stage.output("test show 99 --json").stdout).unwrap();
    assert!(failure["error"].as_str().unwrap().contains("no test 99"));
}

#[test]
fn a_tune_finds_that_depth_pays_and_a_gauntlet_ranks_its_players() {
    let stage = Stage::new();
    toy(&stage);
    let _run = start(&stage);
    fs::write(stage.path("params"), "\u{feff}Depth, int, 2, 1, 3, 1, 0.1\r\n").unwrap();
    stage.json("test tune git:toy@main --params params --pairs 20 --adjudicate");
    stage.json(
        "test gauntlet git:toy@dev git:toy@main=1000 classical --pairs 4 --nodes 1 --adjudicate",
    );
    assert!(stage.json("test wait 1")["params"][0]["value"].as_f64().unwrap() > 2.5);
    assert_eq!(stage.stdout("test params 1"), "Depth, int, 3, 1, 3, 1, 0.1\n");
    let gauntlet = stage.json("test wait 2");
    let best = &gauntlet["ratings"][0];
    assert!(
        best["name"] == "git:toy@dev" && best["rating"].as_f64().unwrap() > 1100.0,
        "{gauntlet}"
    );
    assert_eq!(count(best, "pairs"), 8);
}

#[test]
fn a_match_on_this_machine_builds_from_git_too() {
    let stage = Stage::new();
    toy(&stage);
    fs::write(stage.path("pawl.toml"), "[engines.toy]\nrepository = 'toy'").unwrap();
    let result = stage.json("match git:toy@dev random --pairs 1 --build-cache cache");
    assert_eq!(result["pentanomial"], json!([0, 0, 0, 0, 1]));
    stage.assert_fails("match git:other@dev random", 2, "--repository other=URL");
}
