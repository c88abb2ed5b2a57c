//! Watching a real cluster.

use fantoccini::key::Key;
use pawl_proto::v1::{AddMeasurementRequest, Measurement};
use pawl_proto::{JoinSource, Link, admin_client};

use super::MARKUP;
use super::driver::{Browser, within};
use crate::stage::{PAWL, Process, Stage, agent, count, get};

const RUN: &str = "run --preset quick --seed 1 --no-open --threads 2";

fn start(stage: &Stage, flags: &str) -> (Process, String) {
    let mut run =
        Process::of(stage.command(PAWL, &format!("{RUN} {flags}")).env("PAWL_NAME", MARKUP));
    let url = run.wait_for_word("http://").trim_end_matches('.').replace("localhost", "127.0.0.1");
    (run, url)
}

/// A run that has a rated champion, and then leaves the cores to the browser.
pub(super) fn trained(stage: &Stage) -> (Process, String, u64) {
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
    browser.text("//div[p[contains(., 'No worker is connected')]]/a[.='Add a machine']").await;
    browser.see_state("Stalled: no worker").await;
    browser.text("//div[dd='Not rated yet']/a[.='Measure its rating']").await;

    let _worker = stage.start("worker --threads 1 --name spare");
    browser.see("Live game", "From spare").await;
    browser.text("//main//p[contains(., 'no trainer is connected')]").await;
    browser.text("//div[dt='Next candidate'][dd='Due now']").await;
    browser.click("//header//button[.='Add a trainer']").await;
    browser.press("Add a trainer", "Close").await;
    let _trainer = stage.start("trainer --threads 1");
    browser.text("//div[dt='Gain so far']/dd[starts-with(., '+')][contains(., '±')]").await;
    browser.text("//div[dt='Positions a second']/dd[1][translate(., ',', '') > 0]").await;
    browser.see("CPU time", "Gates").await;
    browser.see("Loss", "loss, on a log axis").await;
    browser.press("Elo", "Core-hours").await;
    browser.see("Elo", "core-hours, on a log axis").await;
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
    browser.see_state("Disconnected").await;
    browser.click("//header//button[.='Reconnect']").await;
    drop(dashboard);
    browser.text("//p[@role='alert'][contains(., 'Pawl is out of reach')]").await;
    coordinator = stage.start("coordinator");
    let port = url.trim_end_matches('/').rsplit(':').next().unwrap();
    let _dashboard = stage.start(&format!("dashboard --port {port}"));
    browser.text("//*[@id='connection'][starts-with(., 'Running')]").await;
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

    let series = "//a[.='Download the series as PGN']";
    let link = browser.on(series, async |link| link.prop("href").await).await.unwrap();
    assert!(get(&link).contains(&format!("[White \"gen:{champion}\"]")));
    browser.click("//a[.='Analyse this game']").await;
    browser.text(&format!("//div[@class='name']/strong[.='Generation {champion}']")).await;

    browser.go("Training/Learnt").await;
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

    browser.go("Cluster/Fleet").await;
    browser.see("Workers", MARKUP).await;
    browser.see("Versions", concat!(env!("CARGO_PKG_VERSION"), ", as the coordinator")).await;
    assert_eq!(browser.run("return document.querySelectorAll('main script').length").await, 0);
    browser.see("Data health", "White wins").await;
    browser.press("Add a machine", "Show and copy the line").await;
    browser.see("Add a machine", stage.stdout("admin join").trim()).await;

    browser.resize(380, 800);
    let pages = "Training Learnt Generations Runs Measure Tests Cluster Settings Controls Play Analysis Friends Tsume";
    for page in pages.split(' ') {
        browser.go(page).await;
        let overflow = "const { scrollWidth, clientWidth } = document.documentElement; return scrollWidth - clientWidth";
        assert_eq!(browser.run(overflow).await, 0, "{page}");
        let rows =
            "new Set([...document.querySelectorAll('nav a')].map((link) => link.offsetTop)).size";
        browser.until(&format!("{rows} <= 2")).await;
    }

    let id = stage.json("status")["start"]["id"].as_str().unwrap().to_owned();
    std::fs::remove_file(stage.path(format!("data/files/{}/{id}", &id[..2]))).unwrap();
    agent()
        .get(format!(
            "{url}api/v1/runs/{}/generations/0/net",
            stage.json("status")["run"].as_str().unwrap()
        ))
        .call()
        .unwrap();
    browser.see_state("Damaged files").await;
    browser.click("//header//button[.='Repair']").await;
    browser.see("Damaged files", &id[..8]).await;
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
    browser.fill("clock", "3+0.05").await;
    browser.press("Measure against", "Measure").await;
    browser
        .text(&format!("{}//*[name()='svg'][@class='board chess']", within("Measurement")))
        .await;
    browser.see("Measurement", "Lower the level").await;
    browser.press("Measurement", "Stop").await;
    browser.see("Earlier measurements", "Stockfish").await;

    stage.stdout("measure --net gen:0 --elo 2000 --games 2 --tc 6+0.1 --threads 1");
    assert_eq!(stage.json("status")["measurements"][1]["time_control"], "6+0.1");
    browser.see("Earlier measurements", "Unreliable: it rests on fewer than 10 pairs").await;

    browser.fill("level", "").await;
    browser.fill("engine", &format!("{PAWL}-uci")).await;
    browser.fill("rating", "3000").await;
    browser.fill("games", "2").await;
    browser.press("Measure against", "Measure").await;
    browser.see("Earlier measurements", "Elo against rated engines").await;
    browser.go("Overview").await;
    browser.text("//a[.='Measure its rating']").await;

    let link = Link::open(JoinSource::File(stage.path("data/join/admin"))).await.unwrap();
    let scale = "rated_engines".to_owned();
    let measurement =
        Some(Measurement { rating: 1960.0, margin: 40.0, scale, ..Default::default() });
    let request = AddMeasurementRequest { run: String::new(), measurement };
    admin_client(link.transport()).add_measurement(request).await.unwrap();
    browser.text("//div[dt='Strength'][dd='1960 ±40 Elo']").await;
    browser.see("Elo", "Against an outside engine").await;
    browser.text("//*[@class='right-axis'][*='1960'][*='Elo against rated engines']").await;
    browser.assert_no_errors_but("");
}
