//! Watching and steering a real cluster.

use fantoccini::key::Key;

use super::MARKUP;
use super::driver::{Browser, within};
use crate::stage::{PAWL, Process, Stage, agent, count};

const RUN: &str = "run --preset quick --seed 1 --no-open --threads 2";

fn start(stage: &Stage, flags: &str) -> (Process, String) {
    let mut run =
        Process::of(stage.command(PAWL, &format!("{RUN} {flags}")).env("PAWL_NAME", MARKUP));
    let url = run.wait_for_word("http://").trim_end_matches('.').replace("localhost", "127.0.0.1");
    (run, url)
}

/// A run that has a rated champion, and then leaves the cores to the browser.
fn trained(stage: &Stage) -> (Process, String, u64) {
    let (mut run, url) = start(stage, "--port 0");
    stage.status_when(&mut run, |now| {
        now["generations"]
            .as_array()
            .unwrap()
            .iter()
            .any(|generation| generation["rating"].is_object())
    });
    stage.stdout("admin pause");
    (run, url, count(&stage.json("status")["champion"], "generation"))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn the_training_page_follows_a_run_from_its_first_second_through_a_restart() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator --preset quick --seed 1");
    let mut dashboard = stage.start("dashboard --port 0");
    let url = dashboard.wait_for_word("http://");
    let browser = Browser::open(&stage, &url).await;
    browser.see("Elo", "The curve begins").await;
    browser.see("Live game", "Waiting for the first game").await;
    browser.text("//p[@class='notice'][contains(., 'No worker is connected')]").await;

    let _worker = stage.start("worker --threads 1 --name spare");
    browser.see("Live game", "From spare").await;
    browser.text("//p[@class='notice'][contains(., 'no trainer is connected')]").await;
    let _trainer = stage.start("trainer --threads 1");
    browser.text("//dd[starts-with(., '+')][contains(., '±')]").await;
    browser.see("Elo", "Verification gains (optimistic)").await;
    browser.see("Loss", "Texel holdout").await;
    browser.press("Elo", "Time").await;
    browser.see("Elo", "of running").await;
    let plot = format!("{}//div[@class='plot']", within("Loss"));
    let left = char::from(Key::Left).to_string();
    browser.on(&plot, async |plot| plot.send_keys(&left).await).await;
    browser.see("Loss", ", epoch ").await;
    browser.press("Live game", "Hold").await;
    browser.press("Live game", "Go on").await;
    browser.assert_no_errors_but("");

    drop(coordinator);
    browser.text("//p[@role='alert'][contains(., 'The coordinator is out of reach')]").await;
    drop(dashboard);
    browser.text("//p[@role='alert'][contains(., 'Pawl is out of reach')]").await;
    coordinator = stage.start("coordinator");
    let port = url.trim_end_matches('/').rsplit(':').next().unwrap();
    let _dashboard = stage.start(&format!("dashboard --port {port}"));
    browser.text("//*[@id='connection'][.='Live']").await;
    browser.assert_no_errors_but("Failed to load resource");
    drop(coordinator);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn generations_their_games_what_they_learnt_and_the_fleet_are_shown() {
    let stage = Stage::new();
    let (_run, url, champion) = trained(&stage);
    let browser = Browser::open(&stage, &url).await;
    browser.go("Generations").await;
    browser.click(&format!("//td/a[starts-with(., '{champion} ')]")).await;
    browser.see("Generation ", "Promoted: it won selection").await;
    browser.see("SPRT", "LLR").await;
    browser.see("Settings", "selection_pairs").await;
    let keys = [Key::End, Key::Left].map(char::from).iter().collect::<String>();
    browser.on("//div[@class='replay']", async |replay| replay.send_keys(&keys).await).await;
    browser.text("//div[@class='moves']/button[last() - 1][@aria-current]").await;
    let link = browser.on("//a[@download]", async |link| link.prop("href").await).await.unwrap();
    let net = agent().get(link).call().unwrap().body_mut().read_to_vec().unwrap();
    assert_eq!(
        stage.json("status")["generations"][champion as usize - 1]["id"],
        pawl_proto::FileId::of(&net).to_string()
    );

    browser.go("Learnt").await;
    browser.see("Piece values", "Queen").await;
    let maps = format!("{}//div[@class='heat-maps'][contains(., 'centipawns')]", within("Where"));
    let middlegame = browser.text(&maps).await;
    browser.press("Piece values", "Endgame").await;
    let has_changed = async |maps: fantoccini::elements::Element| {
        maps.text().await.ok().filter(|now| *now != middlegame).ok_or(())
    };
    browser.on(&maps, has_changed).await;
    let home = char::from(Key::Home).to_string();
    browser.on("//input[@type='range']", async |slider| slider.send_keys(&home).await).await;
    browser.see("Where", "Generation 0").await;
    browser.press("Where", "Play").await;
    browser.see("Where", &format!("Generation {champion}")).await;

    browser.go("Fleet").await;
    browser.see("Workers", MARKUP).await;
    assert_eq!(browser.run("return document.querySelectorAll('main script').length").await, 0);
    browser.see("Data health", "White wins").await;
    browser.press("Add a machine", "Show and copy the line").await;
    browser.see("Add a machine", stage.stdout("admin join").trim()).await;

    browser.client.set_window_size(380, 800).await.unwrap();
    for page in
        "Training Learnt Generations Runs Fleet Measure Controls Play Analysis Friends".split(' ')
    {
        browser.go(page).await;
        let overflow = "const { scrollWidth, clientWidth } = document.documentElement; return scrollWidth - clientWidth";
        assert_eq!(browser.run(overflow).await, 0, "{page}");
    }
    browser.assert_no_errors_but("");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn every_control_steers_the_run() {
    let stage = Stage::new();
    let (_run, url, champion) = trained(&stage);
    let first = stage.json("status")["run"].as_str().unwrap().to_owned();
    let browser = Browser::open(&stage, &format!("{url}#/controls")).await;
    browser.press("Pause", "Resume").await;
    browser.see("Log", "The run goes on").await;
    browser.press("Pause", "Pause").await;
    browser.see("Pause", "Resume").await;

    browser.choose("learner", "nnue").await;
    browser.press("Learner", "Switch").await;
    browser.see("Log", "learner=nnue").await;
    browser.fill("selfplay.nodes", "many").await;
    browser.press("Settings", "Save settings").await;
    browser.see("Settings", "nodes is a whole number").await;
    browser.assert_no_errors_but("status of 400");
    browser.fill("selfplay.nodes", "321").await;
    browser.press("Settings", "Save settings").await;
    browser.see("Log", "changed: selfplay.nodes=321").await;

    browser.choose("first", &format!("gen:{champion}")).await;
    browser.choose("second", "gen:0").await;
    browser.fill("pairs", "10").await;
    browser.fill("nodes", "200").await;
    browser.press("Play a match", "Start the match").await;
    browser.see("Match", "of 10 pairs · finished").await;
    assert!(
        browser.text(&format!("{}//p[@class='figure']", within("Match"))).await.starts_with('+')
    );

    browser.choose("champion", "0").await;
    browser.press("Roll back", "Roll back").await;
    browser.press("Roll back to", "Roll back").await;
    browser.see("Log", "is rolled back").await;
    browser.choose("action", "quarantine").await;
    browser.press("A worker", "Apply").await;
    browser.press(MARKUP, "Quarantine").await;
    browser.see("Log", &format!("{MARKUP} is quarantined")).await;

    browser.press("Reset", "Reset").await;
    browser.press("Start a new run", "Cancel").await;
    assert_eq!(stage.json("status")["run"], first);
    browser.choose("start", "classical").await;
    browser.press("Reset", "Reset").await;
    browser.press("Start a new run", "Reset").await;
    browser.see("Earlier run", &first).await;
    assert_eq!(stage.json("admin settings")["start"], "classical");
    browser.go("Runs").await;
    browser.text(&format!("//button[@class='key'][.='{first}']")).await;
    browser.click(&format!("//td/a[.='{first}']")).await;
    browser.see("Generations of", "Promoted").await;
    browser.go("Controls").await;
    browser.choose("run", &first).await;
    browser.press("Earlier run", "Go on with it").await;
    browser.text(&format!("//footer[contains(., '{first}')]")).await;
    browser.assert_no_errors_but("");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium and Stockfish: tests/with-tools.sh runs it"]
async fn a_measurement_is_watched_advised_on_kept_and_marked_on_the_curve() {
    let stage = Stage::new();
    let (_run, url, _) = trained(&stage);
    let browser = Browser::open(&stage, &format!("{url}#/measure")).await;
    browser.see("Measure against", "has levels from").await;
    browser.fill("level", "9000").await;
    browser.press("Measure against", "Measure").await;
    browser.see("Measure against", "takes a level from").await;
    browser.assert_no_errors_but("status of 400");

    browser.choose("generation", "0").await;
    browser.fill("level", "2800").await;
    browser.fill("clock", "1+0.05").await;
    browser.press("Measure against", "Measure").await;
    browser
        .text(&format!("{}//*[name()='svg'][@class='board chess']", within("Measurement")))
        .await;
    browser.see("Measurement", "Lower the level").await;
    browser.press("Measurement", "Stop").await;
    browser.see("Earlier measurements", "Stockfish").await;

    stage.stdout("measure --net gen:0 --elo 2000 --games 2 --tc 6+0.1 --threads 1");
    assert_eq!(stage.json("status")["measurements"][1]["time_control"], "6+0.1");
    browser.go("Training").await;
    browser.see("Elo", "Against an outside engine").await;
    browser.assert_no_errors_but("");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn beyond_loopback_the_reader_logs_in_and_out() {
    let stage = Stage::new();
    let _coordinator = stage.start("coordinator");
    let mut dashboard = stage.start("dashboard --port 0 --bind 0.0.0.0");
    let url = dashboard.wait_for_word("http://").replace("localhost", "127.0.0.1");
    let browser = Browser::open(&stage, &url).await;
    browser.fill("token", "guess").await;
    browser.press("Log in", "Log in").await;
    browser.see("Log in", "not the admin's token").await;
    browser.assert_no_errors_but("status of 401");
    browser.fill("token", stage.stdout("admin join admin").trim()).await;
    browser.press("Log in", "Log in").await;
    browser.go("Controls").await;
    browser.press("Pause", "Pause").await;
    browser.see("Log", "The run is paused").await;
    browser.click("//button[.='Log out']").await;
    browser.see("Log in", "This dashboard is private").await;
}
