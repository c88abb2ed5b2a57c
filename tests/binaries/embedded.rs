//! A run that trains an engine whose net is built into it, with Pawl's trainer and with the user's.

use std::fs;

use serde_json::Value;

use crate::stage::{PAWL, Process, QUICK_RUN, Stage, agent};
use crate::uci::ENGINE;

const SMALL: &str = "--repository toy=toy --build-cache cache --set nnue.first_positions=2000 \
    --set nnue.fresh_positions=1000 --set nnue.epochs=1 --set gates.selection_pairs=2 \
    --set gates.min_pairs=2 --set gates.max_pairs=2 --set gates.nodes=50 --set selfplay.nodes=50 \
    --set jobs.seconds=0.1";

/// Makes the repository `toy`, whose build puts a net at the end of a script. The branch `packed` takes
/// that net packed with gzip, and `deaf` always takes the repository's own.
fn toy(stage: &Stage) {
    fs::create_dir(stage.path("toy")).unwrap();
    stage.json("export net --net builtin --output toy/own.bin");
    let git = |arguments: &str| {
        let git = "-C toy -c user.name=toy -c user.email=toy@example.org";
        assert!(
            stage.command("git", &format!("{git} {arguments}")).output().unwrap().status.success()
        );
    };
    git("init");
    let script = format!(
        "#!/bin/sh\nnet=$(mktemp -p {}); tail -n +3 \"$0\" > \"$net\"; exec {ENGINE} --net \"$net\"\n",
        stage.path("").display()
    );
    fs::write(stage.path("toy/head.sh"), script).unwrap();
    for (branch, net) in
        [("main", "cat $(EVALFILE)"), ("packed", "gzip -dc < $(EVALFILE)"), ("deaf", "cat own.bin")]
    {
        let makefile = format!("$(EXE):\n\t(cat head.sh && {net}) > $(EXE) && chmod +x $(EXE)\n");
        fs::write(stage.path("toy/Makefile"), makefile).unwrap();
        git(&format!("checkout -B {branch}"));
        git("add .");
        git(&format!("commit --message {branch}"));
    }
}

fn generation(stage: &Stage, run: &mut Process, number: usize) -> Value {
    let status = stage.status_when(run, |status| status["generations"][number - 1].is_object());
    status["generations"][number - 1].clone()
}

#[test]
fn an_engine_that_ignores_its_net_plays_no_game_and_one_that_reads_it_is_trained() {
    let stage = Stage::new();
    toy(&stage);
    let mut run = stage
        .start(&format!("{QUICK_RUN} {SMALL} --start builtin --set outside.engine=git:toy@deaf"));
    let is_told = |status: &Value| {
        status["advice"].as_str().is_some_and(|it| it.contains("must use EVALFILE"))
    };
    assert_eq!(stage.status_when(&mut run, is_told)["games"], 0);

    stage.json("admin settings outside.engine=git:toy@main");
    let first = generation(&stage, &mut run, 1);
    assert!(first["kind"] == "nnue" && first["selection"].is_object(), "{first}");
    stage.json("export games --kind selection --output games.pgn");
    let commit = stage.command("git", "-C toy rev-parse --short=8 main").output().unwrap().stdout;
    let player = format!("[White \"git:toy@{} gen:1\"]", String::from_utf8(commit).unwrap().trim());
    assert!(fs::read_to_string(stage.path("games.pgn")).unwrap().contains(&player));
}

#[test]
fn the_users_trainer_makes_the_candidates_and_each_failure_of_it_costs_only_its_generation() {
    let stage = Stage::new();
    toy(&stage);
    let script = format!(
        r#"echo >> "$4/count"
case $(($(wc -l < "$4/count"))) in
1) echo "out of memory"; exit 3 ;;
2) sleep 600 ;;
3) ;;
4) echo "no net" > "$2" ;;
*) cmp "$3" start.gz && test -s "$5" && {PAWL} train "$1" -o new.bin --epochs 1 --start builtin &&
   gzip -c new.bin > "$2" && echo "all done" ;;
esac
"#
    );
    fs::write(stage.path("train.sh"), script).unwrap();
    let command =
        r#"["sh", "train.sh", "{data}", "{output}", "{previous}", "{checkpoints}", "{holdout}"]"#;
    fs::write(
        stage.path("pawl.toml"),
        format!("[trainers.mine]\ncommand = {command}\nsilence_seconds = 2"),
    )
    .unwrap();
    fs::write(
        stage.path("start.gz"),
        stage.command("gzip", "-c toy/own.bin").output().unwrap().stdout,
    )
    .unwrap();
    let own = "--set outside.engine=git:toy@packed --set outside.trainer=mine --set plateau.data_growth=1";
    let mut run =
        stage.start(&format!("{QUICK_RUN} {SMALL} --start start.gz {own} --generations 4"));
    for (number, cause) in
        (1..).zip(["out of memory", "printed nothing", "without writing", "build failed"])
    {
        let reason = generation(&stage, &mut run, number)["reason"].to_string();
        assert!(reason.contains(cause), "{reason}");
    }
    drop(run);

    fs::write(stage.path("pawl.toml"), format!("[trainers.mine]\ncommand = {command}")).unwrap();
    let mut run = stage.start(&format!("{QUICK_RUN} {SMALL} {own}"));
    let site = run.wait_for_word("http://");
    let fifth = generation(&stage, &mut run, 5);
    stage.json("admin pause");
    assert!(fifth["kind"] == "outside" && fifth["selection"].is_object(), "{fifth}");
    let id = stage.json("status")["run"].as_str().unwrap().to_owned();
    let detail =
        agent().get(format!("{}api/v1/runs/{id}/generations/5", site.trim_end_matches('.'))).call();
    assert!(detail.unwrap().body_mut().read_to_string().unwrap().contains("all done"));
    stage.json("export net --net gen:0 --output zero.bin");
    assert_eq!(
        fs::read(stage.path("zero.bin")).unwrap(),
        fs::read(stage.path("start.gz")).unwrap()
    );
    stage.assert_fails("eval startpos --net gen:5", 1, "only the outside engine reads it");
}

#[test]
fn the_example_of_an_own_trainer_makes_a_candidate_and_says_why_it_cannot_from_zero() {
    let programs = std::path::Path::new(PAWL).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let settings = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/own-trainer/pawl.toml");
    let small = "--set nnue.first_positions=2000 --set gates.selection_pairs=1 --generations 1";
    let first_generation = |start: &str| {
        let stage = Stage::new();
        std::fs::copy(settings, stage.path("pawl.toml")).unwrap();
        std::fs::copy(settings.replace("pawl.toml", "train.sh"), stage.path("train.sh")).unwrap();
        let arguments = format!("{} {small} {start}", QUICK_RUN);
        let output = stage.command(PAWL, &arguments).env("PATH", &path).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        stage.json("status")["generations"][0].clone()
    };
    let gated = first_generation("");
    assert!(gated["selection"].is_object(), "{gated}");
    let unusable = first_generation("--start zero");
    assert!(
        unusable["reason"].as_str().unwrap().contains("games from zero have no scores"),
        "{unusable}"
    );
}
