//! Analysing, reviewing, and PGN in both directions.

use fantoccini::key::Key;

use super::MARKUP;
use super::board::BOARD;
use super::club::start;
use super::driver::{Browser, within};
use crate::stage::Stage;

/// It keeps what the page copies where a test can read it.
const CATCH_COPIES: &str =
    "navigator.clipboard.writeText = async (text) => { window.copied = text }";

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
    browser.resize(1366, 768);
    browser.press("Review a game", "Review the main line").await;
    browser.see("Review", "Reviewed by Stockfish").await;
    browser.see("Review", "% accuracy").await;
    browser.type_keys(&[Key::Home]).await;
    browser.click("//button[@aria-label=\"White's next mistake\"]").await;
    browser.text("//div[@class='moves']/button[@aria-current][contains(., '?')]").await;
    let bottoms = "['.board', '.plot', '.halves'].map((part) => document.querySelector(part).getBoundingClientRect().bottom)";
    browser.until(&format!("scrollY === 0 && Math.max(...{bottoms}) <= innerHeight")).await;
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
async fn a_pgn_keeps_its_variations_comments_and_games_on_the_way_in_and_out() {
    let stage = Stage::new();
    let (_club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/analysis")).await;
    browser.press("Engine", "Stop").await;
    let moves = "{Start} 1. f3 $2 {Weak} ({Or} 1. e4 e5 (1... c5) 2. Nf3) 1... e5 2. g4 Qh4#";
    browser.fill("text", &format!("[ECO \"A00\"]\n{moves} *\n[White \"Bo\"]\n1. d4 Ke5 *")).await;
    browser.press("Load", "Load").await;
    browser.see("Moves", "game 2: at move 1, ").await;
    browser.text("//div[@class='variation']/div[@class='variation'][.='1… c5']").await;
    browser.click("//div[@class='moves']/button[.='Qh4#']").await;
    browser.fill("comment", MARKUP).await;
    browser.see("Moves", MARKUP).await;
    browser.click("//select[@name='game']/option[.='2. Bo – ?']").await;
    browser.client.refresh().await.unwrap();
    browser.see("Moves", "d4").await;
    browser.click("//select[@name='game']/option[.='1. ? – ?']").await;

    browser.run(CATCH_COPIES).await;
    browser.press("Moves", "Copy PGN").await;
    let copied = browser.run("return window.copied").await.as_str().unwrap().replace('\n', " ");
    assert!(copied.contains("[Result \"0-1\"] [ECO \"A00\"]"), "{copied}");
    assert!(copied.ends_with(&format!("{moves} {{{MARKUP}}} 0-1 ")), "{copied}");
    browser.assert_no_errors_but("");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn the_engine_stops_when_asked_or_unseen_and_its_lines_are_counted_and_clicked() {
    let stage = Stage::new();
    let (_club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/analysis")).await;
    let note_searches = "const plain = fetch; window.searches = [];
        window.fetch = (url, options) => (url.endsWith('analysis') && searches.push(options.signal), plain(url, options))";
    let is_searching = "searches.some((signal) => !signal.aborted)";
    browser.run(note_searches).await;
    browser.choose("lines", "5").await;
    browser.text("//div[@class='lines']/span[5][button]").await;
    browser.text("//div[@role='meter'][@aria-valuenow > 40][@aria-valuenow < 70]").await;
    browser.until(is_searching).await;

    for (hidden, holds) in [(true, "!"), (false, "")] {
        let hide = format!(
            "Object.defineProperty(document, 'hidden', {{ value: {hidden}, configurable: true }})"
        );
        browser
            .run(&format!("{hide}; document.dispatchEvent(new Event('visibilitychange'))"))
            .await;
        browser.until(&format!("{holds}{is_searching}")).await;
    }
    browser.press("Engine", "Stop").await;
    browser.until(&format!("!{is_searching}")).await;
    browser.click("//div[@class='lines']/span[1]/button[2]").await;
    browser.text("//div[@class='moves']/button[2][@aria-current]").await;
    assert_eq!(browser.run(&format!("return {is_searching}")).await, false);
    browser.assert_no_errors_but("");
}
