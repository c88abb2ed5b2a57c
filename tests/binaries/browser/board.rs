//! Moving on the board of any page, with a mouse or a finger.

use fantoccini::actions::{
    InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction, TouchActions,
};
use fantoccini::elements::Element;

use super::driver::Browser;

pub(super) const BOARD: &str = "//*[name()='svg'][contains(@class, 'playable')]";
const DOWN: PointerAction = PointerAction::Down { button: MOUSE_BUTTON_LEFT };
const UP: PointerAction = PointerAction::Up { button: MOUSE_BUTTON_LEFT };

impl Browser {
    /// Clicks each of `squares`, such as `e2 e4`, on the first board that `xpath` finds.
    pub(super) async fn click_squares(&self, xpath: &str, squares: &str) {
        let mut mouse = MouseActions::new("mouse".into());
        for square in squares.split(' ') {
            mouse = mouse.then(self.over(xpath, square).await).then(DOWN).then(UP);
        }
        self.client.perform_actions(mouse).await.unwrap();
    }

    /// Waits until a move may be made, and makes it by clicks.
    pub(super) async fn play(&self, squares: &str) {
        self.click_squares(&movable(), squares).await;
    }

    /// The same by dragging a finger.
    pub(super) async fn drag(&self, from: &str, to: &str) {
        let from = self.over(&movable(), from).await;
        let to = self.over(&movable(), to).await;
        let finger = TouchActions::new("finger".into()).then(from).then(DOWN).then(to).then(UP);
        self.client.perform_actions(finger).await.unwrap();
    }

    /// Waits until the FEN of the board has `part` in it.
    pub(super) async fn see_position(&self, part: &str) {
        self.text(&format!("{BOARD}[contains(@aria-label, '{part}')]")).await;
    }

    /// How many marks of this class the page has now.
    pub(super) async fn marks(&self, class: &str) -> u64 {
        let script = format!("return document.querySelectorAll('.board .{class}').length");
        self.run(&script).await.as_u64().unwrap()
    }

    async fn over(&self, xpath: &str, square: &str) -> PointerAction {
        self.run("scrollTo(0, 0)").await;
        let element = self.on(xpath, async |board| Ok::<Element, ()>(board)).await;
        let (left, top, width, height) = element.rectangle().await.unwrap();
        let (files, ranks) = if height > 1.05 * width { (9, 10) } else { (8, 8) };
        let mut place = [square.as_bytes()[0] - b'a', ranks - square[1..].parse::<u8>().unwrap()];
        if element.attr("data-facing").await.unwrap().as_deref() == Some("black") {
            place = [files - 1 - place[0], ranks - 1 - place[1]];
        }
        let [across, down] = place.map(|line| (f64::from(line) + 0.5) * width / f64::from(files));
        PointerAction::MoveTo { duration: None, x: left + across, y: top + down }
    }
}

fn movable() -> String {
    format!("{BOARD}[contains(@class, 'your-move')]")
}
