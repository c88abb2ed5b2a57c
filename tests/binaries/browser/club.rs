//! Playing against the engine.

use fantoccini::key::Key;

use super::board::{BOARD, movable};
use super::driver::Browser;
use crate::stage::{Process, Stage};

/// Black has one legal move after each of White's.
const STAIRCASE: &str = "7k/8/8/6K1/8/8/8/R7 w - - 0 1";

pub(super) fn start(stage: &Stage, flags: &str) -> (Process, String) {
    let mut club = stage.start(&format!("club --no-open {flags}"));
    let url = club.wait_for_word("http://");
    (club, url)
}

pub(super) fn port(url: &str) -> &str {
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

    browser.see("Game", "Your move").await;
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
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn a_whole_game_is_begun_by_its_first_move_and_played_without_a_mouse() {
    let stage = Stage::new();
    let (_club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/play")).await;
    let tab_to = async |selector: &str| {
        let has_focus = format!("return document.activeElement.matches('{selector}')");
        for _ in 0..60 {
            if browser.run(&has_focus).await == true {
                return;
            }
            browser.type_keys(&[Key::Tab]).await;
        }
        panic!("Tab never reaches {selector}");
    };
    browser.see("Game", "Make a move to start a game").await;
    browser.text(&movable()).await;
    tab_to(".board").await;
    browser.hear("e2, White pawn").await;
    browser.type_keys(&[Key::Enter]).await;
    browser.hear("it can go to e3, e4").await;
    browser.type_keys(&[Key::Up, Key::Up, Key::Enter]).await;
    browser.see("Game", "Move 2").await;
    browser.hear("Black ").await;
    browser.text("//div[@role='meter']").await;
    browser.type_text("f").await;
    browser.text(&format!("{BOARD}[@data-facing='black']")).await;

    tab_to("[name=start]").await;
    browser.type_text(STAIRCASE).await;
    browser.type_keys(&[Key::Enter]).await;
    browser.see("Leave this game", "unfinished").await;
    browser.type_keys(&[Key::Tab, Key::Enter]).await;
    browser.see_position(STAIRCASE).await;
    browser.type_move("Rh8").await;
    browser.see_toast("Rh8 is not a legal move").await;
    browser.type_move("kg6").await;
    browser.hear("Black king from h8 to g8").await;
    browser.type_move("a1a8").await;
    browser.see("Game", "You won by checkmate").await;
    browser.hear("White rook from a1 to a8, checkmate").await;
    browser.assert_no_errors_but("");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn the_right_button_draws_arrows_and_rings_and_the_left_wipes_them() {
    let stage = Stage::new();
    let (_club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/play")).await;
    browser.see("Game", "Make a move to start a game").await;
    for (from, to) in [("e2", "e4"), ("d5", "d5"), ("g1", "f3"), ("e2", "e4")] {
        browser.draw(from, to).await;
    }
    assert_eq!((browser.marks("drawn").await, browser.marks("ring").await), (2, 1));
    browser.click_squares(BOARD, "a5").await;
    assert_eq!(browser.marks("drawn").await, 0);
}
