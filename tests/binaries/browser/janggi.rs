//! Playing Janggi, its search tree, and its records.

use std::fs;

use super::MARKUP;
use super::driver::{Browser, within};
use crate::stage::{QUICK_RUN, Stage};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn a_game_is_played_its_tree_browsed_and_a_record_replayed() {
    let stage = Stage::new();
    let mut run = stage.start(&format!("{QUICK_RUN} --game janggi"));
    let browser = Browser::open(&stage, &run.wait_for_word("http://")).await;
    browser.see("Live game", "slowed down").await;
    browser.click("//a[.='Play the champion']").await;
    browser.see("Game", "Make a move to start a game").await;
    browser.client.refresh().await.unwrap();
    browser.text("//nav/a[.='Training']").await;
    let tabs = "return [...document.querySelectorAll('nav a')].map((link) => link.text).join(' ')";
    assert_eq!(browser.run(tabs).await, "Training Tests Cluster Play");
    browser.text("//*[.='73.5 points']").await;
    browser.choose("player", "gen:0").await;
    browser.choose("cho", "bnnb").await;
    browser.press("New game", "Play").await;
    browser.play("a4").await;
    assert_eq!(browser.marks("hint-dot").await, 2);
    browser.play("b4").await;
    browser.see("Game", "Pa4b4").await;

    browser.see("Search tree", "Prior").await;
    browser.click(&format!("{}//tbody//button", within("Search tree"))).await;
    browser.text(&format!("{}//button[@aria-current][. != 'Root']", within("Search tree"))).await;
    browser.run("location.reload()").await;
    browser.see_position("1PP1P1P1P/1C5C1/4K4/RBNA1ANBR w").await;
    browser
        .text(&format!("{}//*[contains(@aria-label, '1PP1P1P1P')]", within("Search tree")))
        .await;
    browser.see("Game", "The engine expects Cho to score").await;
    browser.press("Game", "Resign").await;
    browser.press("Resign this game", "Resign").await;
    browser.see("Game", "Han wins, by resignation").await;
    browser.press("Game", "Take back").await;
    browser.see_position("P1P1P1P1P/1C5C1/4K4/RBNA1ANBR w").await;

    let set_ups = "[초차림 \"마상상마\"]\n[한차림 \"마상상마\"]";
    let record = format!("[초대국자 \"{MARKUP}\"]\n{set_ups}\n\n1. 79졸78 2. 41병42\n");
    fs::write(stage.path("record.gib"), record).unwrap();
    let path = stage.path("record.gib").display().to_string();
    browser.on("//input[@name='records']", async |input| input.send_keys(&path).await).await;
    browser.see("Records", MARKUP).await;
    browser.see("Records", "Pa7b7").await;
    assert_eq!(browser.errors(), [""; 0]);
}
