//! Playing, analysing, and a game between two people.

use fantoccini::key::Key;

use super::MARKUP;
use super::board::BOARD;
use super::driver::{Browser, within};
use crate::stage::{Process, Stage};

/// Black has one legal move after each of White's.
const STAIRCASE: &str = "7k/8/8/6K1/8/8/8/R7 w - - 0 1";

fn start(stage: &Stage, flags: &str) -> (Process, String) {
    let mut club = stage.start(&format!("club --no-open {flags}"));
    let url = club.wait_for_word("http://");
    (club, url)
}

fn port(url: &str) -> &str {
    url.split(['/', ':']).nth(4).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn a_game_against_the_engine_is_played_to_mate_through_a_reload_and_a_restart() {
    let stage = Stage::new();
    let (club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/play")).await;
    let side = browser.run("return document.querySelector('[name=colour]').value").await;
    assert_eq!(side, "white");
    browser.choose("millis", "100").await;
    browser.fill("start", "8/8/8/8/8/8/k7/K7 w").await;
    browser.press("New game", "Play").await;
    browser.see("New game", "the kings stand next to each other").await;
    browser.assert_no_errors_but("status of 400");
    browser.fill("start", STAIRCASE).await;
    browser.press("New game", "Play").await;

    browser.play("g5").await;
    assert_eq!(browser.marks("hint-dot").await, 8);
    browser.play("g6").await;
    browser.see("Game", "Kg8").await;
    browser.see("Engine", "nodes/s").await;
    browser.press("Game", "Take back").await;
    browser.see_position(STAIRCASE).await;
    browser.drag("g5", "g6").await;
    browser.see("Game", "Kg8").await;
    browser.assert_no_errors_but("");

    drop(club);
    let _club = start(&stage, &format!("--port {}", port(&url)));
    browser.client.refresh().await.unwrap();
    browser.play("a1 a8").await;
    browser.see("Game", "You won by checkmate").await;
    assert_eq!((browser.marks("check").await, browser.marks("moved").await), (1, 2));
    browser.see("Your games", "You won by checkmate").await;
    browser.click("//a[.='Analyse']").await;
    browser.see("Moves", "Ra8#").await;
    browser.assert_no_errors_but("Failed to load resource");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium and Stockfish: tests/with-tools.sh runs it"]
async fn a_game_is_analysed_with_a_variation_and_reviewed() {
    let stage = Stage::new();
    let (_club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/analysis")).await;
    browser.fill("text", "1. f3 e5 2. g4 Qh4# 0-1").await;
    browser.press("Load", "Load").await;
    browser.see("Moves", "Qh4#").await;
    browser.type_keys(&[Key::End, Key::Left]).await;
    browser.see("Engine", "2. g4 is a blunder. The engine preferred").await;
    browser.see("Engine", "2… Qh4#").await;
    assert_eq!(browser.marks("arrow").await, 1);
    browser.click("//input[@name='hide']").await;
    assert_eq!(browser.marks("arrow").await, 0);

    browser.press("Mate", "Prove mate").await;
    browser.see("Mate", "Black mates in 1, and no sooner").await;

    browser.play("d7 d5").await;
    browser.text("//div[@class='variation'][contains(., '2… d5')]").await;
    browser.see("Engine", "The engine preferred 2… Qh4#").await;
    browser.client.refresh().await.unwrap();
    browser.text("//div[@class='variation']/button[@aria-current]").await;

    browser.choose("reviewer", "stockfish").await;
    browser.choose("millis", "50").await;
    browser.press("Review", "Review the main line").await;
    browser.see("Review", "Reviewed by Stockfish").await;
    let plot = format!("{}//div[@class='plot']", within("Review"));
    let left = char::from(Key::Left).to_string();
    browser.on(&plot, async |plot| plot.send_keys(&left).await).await;
    browser.see("Review", "#").await;
    browser.assert_no_errors_but("");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn a_position_that_is_set_up_by_hand_has_only_the_rights_that_are_ticked() {
    let stage = Stage::new();
    let (_club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/analysis")).await;
    browser.press("Load", "Board editor").await;
    browser.press("Board editor", "Clear").await;
    browser.press("Board editor", "Use this position").await;
    browser.see("Board editor", "each side needs exactly one king").await;
    browser.assert_no_errors_but("status of 400");
    let pieces = [("White king", "e1"), ("White rook", "a1 h1"), ("White pawn", "b7")];
    for (piece, squares) in pieces.into_iter().chain([("Black king", "e8"), ("Black rook", "a8")]) {
        browser.click(&format!("//button[@aria-label='{piece}']")).await;
        browser.click_squares(&format!("//dialog{BOARD}"), squares).await;
    }
    browser.see("Board editor", "r3k3/1P6/8/8/8/8/8/R3K2R w - - 0 1").await;
    browser.click("//input[@name='K']").await;
    browser.press("Board editor", "Use this position").await;
    browser.see_position("R3K2R w K - 0 1").await;

    browser.play("b7").await;
    assert_eq!((browser.marks("hint-dot").await, browser.marks("hint-ring").await), (1, 1));
    browser.play("a8 a7").await;
    browser.see("Moves", "bxa8=N").await;
    browser.assert_no_errors_but("");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn two_people_play_in_two_browsers_through_a_restart() {
    let stage = Stage::new();
    let (club, url) = start(&stage, "--port 0");
    let white = Browser::open(&stage, &format!("{url}#/friends")).await;
    white.fill("one", "Ana").await;
    white.fill("other", MARKUP).await;
    white.press("Play a friend", "Make their links").await;
    let link = async |seat: usize| {
        let xpath = format!("(//a[.='Open'])[{seat}]");
        white.on(&xpath, async |link| link.prop("href").await).await.unwrap()
    };
    let links = [link(1).await, link(2).await];
    white.client.goto(&links[0]).await.unwrap();
    let black = Browser::open(&stage, &links[1]).await;
    assert_eq!(black.client.current_url().await.unwrap().path(), "/");

    white.press("New game", "Play").await;
    white.play("f2 f3").await;
    black.play("e7 e5").await;
    black.fill("message", MARKUP).await;
    black.press("Chat", "Send").await;
    white.see("Chat", &format!("{MARKUP} {MARKUP}")).await;
    white.see("Game", "Move 2 · 32 pieces left").await;
    white.assert_no_errors_but("");

    drop(club);
    white.text("//p[@role='alert'][contains(., 'out of reach')]").await;
    let _club = start(&stage, &format!("--port {} --friends {}", port(&url), port(&links[0])));
    white.press("Game", "Offer a draw").await;
    black.press("Game", "Decline").await;
    white.play("g2 g4").await;
    black.drag("d8", "h4").await;
    white.see("Game", &format!("{MARKUP} won by checkmate")).await;

    white.go("History").await;
    white.see("Statistics", "Mean thinking time").await;
    white.click(&format!("{}//td/a", within("Games"))).await;
    white.see("Replay", "Qh4#").await;
    white.fill("note", "Never again").await;
    white.press("Note", "Save").await;
    white.text("//*[contains(text(), 'The note is saved')]").await;
    white.client.refresh().await.unwrap();
    let note = white.on("//textarea", async |note| note.prop("value").await).await;
    assert_eq!(note.unwrap(), "Never again");
    for browser in [white, black] {
        browser.assert_no_errors_but("Failed to load resource");
    }
}
