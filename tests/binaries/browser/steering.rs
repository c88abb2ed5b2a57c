//! Steering a real cluster: its controls, its settings and its runs.

use super::MARKUP;
use super::driver::{Browser, within};
use super::training::trained;
use crate::stage::Stage;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn every_control_steers_the_run() {
    let stage = Stage::new();
    let (_run, url, champion) = trained(&stage);
    let first = stage.json("status")["run"].as_str().unwrap().to_owned();
    let browser = Browser::open(&stage, &format!("{url}#/controls")).await;
    browser.see_state("Paused").await;
    browser.click("//header//button[.='Resume']").await;
    browser.see("Log", "The run goes on").await;
    browser.press("Pause", "Pause").await;
    browser.see("Pause", "Resume").await;

    browser.choose("learner", "nnue").await;
    browser.press("Learner", "Switch").await;
    browser.see("Log", "learner=nnue").await;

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
    browser.see("Earlier run", "Run 1").await;
    assert_eq!(stage.json("admin settings")["start"], "classical");
    browser.go("Training/Runs").await;
    browser.fill("name", MARKUP).await;
    browser.press("Runs", "Rename").await;
    browser.text("//button[@class='key'][.='Run 1']").await;
    browser.see("Settings that differ", MARKUP).await;
    browser.text("//tr[td[1]='start'][td[2]='classical'][td[3]='zero']").await;
    browser.text("//tr[td[1]='Run 1'][contains(td[2], '20')]").await;
    browser.click("//td/a[.='Run 1']").await;
    browser.see("Generations of Run 1", "Promoted").await;
    browser.go("Runs").await;
    browser.click("//tr[td[1]='Run 1']//a[.='Play its champion']").await;
    browser.play("e2 e4").await;
    browser.see("Your games", "Pawl gen:0 of Run 1").await;
    browser.go("Cluster/Controls").await;
    browser.choose("run", &first).await;
    browser.press("Earlier run", "Go on with it").await;
    browser.text(&format!("//footer[contains(., '{first}')]")).await;
    browser.assert_no_errors_but("");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn settings_are_searched_chosen_marked_and_shown_only_where_they_apply() {
    let stage = Stage::new();
    let _coordinator = stage.start("coordinator --set gates.elo1=15");
    let mut dashboard = stage.start("dashboard --port 0");
    let browser =
        Browser::open(&stage, &format!("{}#/settings", dashboard.wait_for_word("http://"))).await;
    let see_only = async |keys: &str| {
        let shown = "[...document.querySelectorAll('.setting:not([hidden]) label')].map((it) => it.textContent)";
        browser.until(&format!("{shown}.join(' ') === '{keys}'")).await;
    };
    browser.click("//input[@name='changed']").await;
    see_only("gates.elo1").await;
    browser.see("Settings", "Default: 20. It may be a number from").await;
    browser.press("Settings", "Use the default").await;
    browser.see("Settings", "1 edit to save").await;
    browser.click("//input[@name='changed']").await;

    browser.fill("search", "weight_decay").await;
    see_only("nnue.weight_decay nnue.output_weight_decay").await;
    browser.click("//input[@name='all']").await;
    see_only("nnue.weight_decay nnue.output_weight_decay mcts.weight_decay").await;
    browser.fill("search", "NNUE activation").await;
    browser.choose("nnue.activation", "crelu").await;
    browser.fill("search", "selfplay").await;
    browser.fill("selfplay.nodes", "many").await;
    browser.press("Settings", "Save settings").await;
    browser.see("Settings", "nodes is a whole number").await;
    browser.assert_no_errors_but("status of 400");
    browser.fill("selfplay.nodes", "321").await;
    browser.press("Settings", "Save settings").await;
    browser.see_toast("3 settings changed").await;
    browser.go("Controls").await;
    browser.see("Log", "changed: gates.elo1=20, nnue.activation=crelu, selfplay.nodes=321").await;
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
    browser.go("Cluster/Controls").await;
    browser.press("Pause", "Pause").await;
    browser.see("Log", "The run is paused").await;
    browser.click("//button[.='Log out']").await;
    browser.see("Log in", "This dashboard is private").await;
}
