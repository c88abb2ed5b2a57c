//! Adding, following and steering tests.

use std::fs;

use super::MARKUP;
use super::driver::Browser;
use crate::queue::{TESTING, toy};
use crate::stage::{Stage, get};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn tests_of_each_kind_are_added_followed_repeated_and_stopped() {
    let stage = Stage::new();
    toy(&stage);
    let mut run = stage.start(TESTING);
    let url = run.wait_for_word("http://");
    let browser = Browser::open(&stage, &url).await;
    browser.see("Queue", "No test is open").await;
    browser.fill("first", "git:toy@dev").await;
    browser.fill("second", "git:toy@main").await;
    browser.fill("options", "Hash=2 Move Overhead=5").await;
    browser.fill("bounds", "0").await;
    browser.fill("note", MARKUP).await;
    browser.choose("limit", "nodes").await;
    browser.choose("book", "upload").await;
    fs::write(stage.path("mine.pgn"), "1. e4 e5 *\n\n1. d4 d5 *\n").unwrap();
    let book = stage.path("mine.pgn").display().to_string();
    browser.on("//input[@type='file']", async |input| input.send_keys(&book).await).await;
    browser.press("Add a test", "Add the test").await;
    browser.see("Add a test", "The bounds are two numbers").await;
    browser.fill("bounds", "[0, 100]").await;
    browser.press("Add a test", "Add the test").await;
    browser.see("Test 1", MARKUP).await;
    browser.see("SPRT", "[0, 100] in normalised Elo").await;
    browser.text("//dd[.='Passed']").await;
    browser.see("Setup", "Hash=2, Move Overhead=5").await;
    browser.see("Setup", "mine.pgn").await;
    browser.see("Workers", "first").await;
    let games = get(&format!("{}/api/v1/tests/1/games", url.trim_end_matches(['.', '/'])));
    assert!(games.contains("[White \"git:toy@dev ") && games.contains("1. e4 {book}"));

    browser.click("//a[.='Add one like it']").await;
    browser.text("//select[@name='book'][option[.='mine.pgn']]").await;
    browser
        .on("//input[@name='first']", async |it| {
            it.prop("value").await.ok().flatten().filter(|it| !it.is_empty()).ok_or(())
        })
        .await;
    browser.choose("kind", "tune").await;
    browser.fill("params", "Depth, int, 2, 1, 3, 1, 0.1").await;
    browser.press("Add a test", "Add the test").await;
    browser.see("Parameters", "Depth").await;
    browser.press("Test 2", "Pause").await;
    browser.text("//dd[.='Paused']").await;
    browser.press("Test 2", "Stop").await;
    browser.press("Test 2", "Repeat").await;
    browser.press("Test 3", "Stop").await;

    browser.go("Tests").await;
    browser.see("Ended", "Stopped").await;
    browser.choose("kind", "round_robin").await;
    browser.fill("players", "git:toy@main=1000\nclassical\ngit:toy@broken").await;
    browser.fill("options", "Move Overhead=5").await;
    browser.press("Add a test", "Add the test").await;
    browser.see("Test 4", "missing semicolon").await;
    browser.see("Ratings", "1000").await;

    // The net among the players has no options, and must not make the copy lose the others'.
    browser.click("//a[.='Add one like it']").await;
    let options = "document.querySelector('[name=options]')?.value";
    browser.until(&format!("{options} === '\"Move Overhead\"=5'")).await;
    assert_eq!(browser.errors(), [""; 0]);
}
