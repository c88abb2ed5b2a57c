//! Games between two people.

use super::MARKUP;
use super::board::BOARD;
use super::club::{port, start};
use super::driver::{Browser, within};
use crate::stage::Stage;

/// Makes a room on the host's page, and gives its two links.
async fn make_links(host: &Browser, other: &str) -> [String; 2] {
    host.fill("one", "Ana").await;
    host.fill("other", other).await;
    host.press("Play a friend", "Make their links").await;
    let link = async |seat: usize| {
        let xpath = format!("(//a[.='Open'])[{seat}]");
        host.on(&xpath, async |link| link.prop("href").await).await.unwrap()
    };
    [link(1).await, link(2).await]
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn two_people_play_in_two_browsers_through_a_restart() {
    let stage = Stage::new();
    let (club, url) = start(&stage, "--port 0");
    let white = Browser::open(&stage, &format!("{url}#/friends")).await;
    let links = make_links(&white, MARKUP).await;
    white.resize(380, 800);
    white.client.goto(&links[0]).await.unwrap();
    let black = Browser::open(&stage, &links[1]).await;
    assert_eq!(black.client.current_url().await.unwrap().path(), "/");

    white.press("New game", "Play").await;
    // Until a page hears of the game it offers a board of its own, on which a move starts another.
    white.see("Game", "Your move").await;
    white.play("f2 f3").await;
    black.see("Game", "Your move").await;
    black.play("e7 e5").await;
    black.fill("message", MARKUP).await;
    black.press("Chat", "Send").await;
    white.see_toast(&format!("{MARKUP}: {MARKUP}")).await;
    white.see("Chat", &format!("{MARKUP} {MARKUP}")).await;
    white.see("Game", "Move 2 · 32 pieces left").await;
    white.assert_no_errors_but("");

    drop(club);
    white.text("//p[@role='alert'][contains(., 'out of reach')]").await;
    let _club = start(&stage, &format!("--port {} --friends {}", port(&url), port(&links[0])));
    white.press("Game", "Offer a draw").await;
    black.press("Game", "Decline").await;
    white.see_toast("declined the draw").await;
    white.play("a2 a3").await;
    black.see("Game", "a3").await;
    white.press("Game", "Take back (2 left)").await;
    black.see_toast("Ana took a move back").await;
    white.play("g2 g4").await;
    black.drag("d8", "h4").await;
    white.see("Game", &format!("{MARKUP} won by checkmate")).await;

    black.click("//a[.='Review this game']").await;
    black.text("//select[@name='millis'][option[.='15 s']]").await;
    black.choose("millis", "200").await;
    black.press("Ask the engine", "Review").await;
    black.see("Review", "Pawns for Black").await;

    white.go("History").await;
    white.text("//tr[td[1]='Win rate'][td[2]='0.0%'][td[3]='100.0%']").await;
    white.see("Statistics", "Mean thinking time").await;
    white.click(&format!("{}//td/a", within("Games"))).await;
    white.see("Replay", "Qh4#").await;
    white.see("Review", "Pawns for White").await;
    white.click("//div[@class='moves']/button[.='g4??']").await;
    white.see("Replay", "2. g4 is a blunder. The engine preferred").await;
    assert_eq!(white.marks("arrow").await, 1);
    white.fill("note", "Never again").await;
    white.press("Note", "Save").await;
    white.text("//*[contains(text(), 'The note is saved')]").await;
    white.client.refresh().await.unwrap();
    let note = white.on("//textarea", async |note| note.prop("value").await).await;
    assert_eq!(note.unwrap(), "Never again");
    white.go("History").await;
    white.see("Games", "Never again").await;
    for browser in [white, black] {
        browser.assert_no_errors_but("Failed to load resource");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium: tests/with-tools.sh runs it"]
async fn two_tabs_of_one_browser_keep_their_players_clocks_and_premoves() {
    let stage = Stage::new();
    let (_club, url) = start(&stage, "--port 0");
    let browser = Browser::open(&stage, &format!("{url}#/friends")).await;
    let links = make_links(&browser, "Bo").await;
    let ana = browser.client.window().await.unwrap();
    let bo = browser.client.new_window(false).await.unwrap().handle;
    let turn_to = async |tab: &_| browser.client.switch_to_window(Clone::clone(tab)).await.unwrap();
    browser.client.goto(&links[0]).await.unwrap();
    turn_to(&bo).await;
    browser.client.goto(&links[1]).await.unwrap();
    browser.text("//*[@id='state'][.='You are Bo']").await;
    turn_to(&ana).await;
    browser.client.refresh().await.unwrap();
    browser.text("//*[@id='state'][.='You are Ana']").await;

    browser.choose("clock", "15+10").await;
    browser.play("e2 e4").await;
    browser.see("Game", "Bo is to move").await;
    browser.text("//*[@role='timer'][.='15:00']").await;
    browser.click_squares(BOARD, "e4 d5").await;
    assert_eq!(browser.marks("premove").await, 2);
    turn_to(&bo).await;
    browser.see("Game", "Your move").await;
    browser.play("d7 d5").await;
    browser.see("Game", "d5").await;
    turn_to(&ana).await;
    browser.see("Game", "exd5").await;
    browser.text("//*[@aria-label='Captured: pawn']/following-sibling::*[.='+1']").await;
    browser.text("//*[@role='timer'][contains(@class, 'running')][starts-with(., '14:')]").await;
    browser.assert_no_errors_but("");
}
