//! Setting up and solving a problem of tsume shogi.

use fantoccini::key::Key;

use super::board::BOARD;
use super::club::start;
use super::driver::Browser;
use crate::stage::Stage;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn a_problem_is_pasted_or_set_up_and_its_mate_stepped_through() {
    let stage = Stage::new();
    let (_club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/tsume")).await;
    browser.press("Problem", "Solve").await;
    browser.see("Problem", "Mate in 3 plies").await;

    browser.fill("sfen", "4k4/9 b - 1").await;
    browser.press("Problem", "Load").await;
    browser.see("Problem", "nine ranks").await;
    browser.assert_no_errors_but("status of 400");
    browser.fill("sfen", "position sfen 4k4/9/9/9/9/9/9/9/9 b P").await;
    browser.press("Problem", "Load").await;
    browser.see_position("4k4/9/9/9/9/9/9/9/9 b P 1").await;
    browser.press("Problem", "Solve").await;
    browser.see("Problem", "There is no mate").await;

    browser.press("Set up", "Clear").await;
    for (piece, square) in [("Gote king", "5a"), ("Sente pawn", "5c")] {
        browser.click(&format!("//button[@aria-label='{piece}']")).await;
        browser.click_squares(BOARD, square).await;
    }
    browser.fill("hand-G", "1").await;
    browser.see_position("4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1").await;
    browser.press("Problem", "Solve").await;
    browser.see("Problem", "G*5b").await;
    browser.type_keys(&[Key::Right]).await;
    browser.see_position("4k4/4G4/4P4/9/9/9/9/9/9 w").await;
    browser.hear("Sente gold dropped on 5b, check").await;
    browser.assert_no_errors_but("");
}
