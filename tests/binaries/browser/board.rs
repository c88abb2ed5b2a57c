//! Moving on the board of any page, with a mouse, a finger or the keyboard.

use fantoccini::actions::{
    InputSource, MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT, MouseActions, PointerAction, TouchActions,
};
use fantoccini::elements::Element;
use fantoccini::key::Key;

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

    /// Waits until a move may be made, and types it.
    pub(super) async fn type_move(&self, text: &str) {
        self.text(&movable()).await;
        self.fill("move", &format!("{text}{}", char::from(Key::Enter))).await;
    }

    /// Drags with the right button.
    pub(super) async fn draw(&self, from: &str, to: &str) {
        let mouse = MouseActions::new("mouse".into())
            .then(self.over(BOARD, from).await)
            .then(PointerAction::Down { button: MOUSE_BUTTON_RIGHT })
            .then(self.over(BOARD, to).await)
            .then(PointerAction::Up { button: MOUSE_BUTTON_RIGHT });
        self.client.perform_actions(mouse).await.unwrap();
    }

    /// Waits until a screen reader is told `text`.
    pub(super) async fn hear(&self, text: &str) {
        self.until(&format!("document.getElementById('speech').textContent.includes('{text}')"))
            .await;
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
        let (left, top, width, _) = element.rectangle().await.unwrap();
        let view = element.attr("viewBox").await.unwrap().unwrap();
        let view: Vec<f64> = view.split(' ').map(|number| number.parse().unwrap()).collect();
        let margin = -view[0];
        let [files, ranks] = [view[2], view[3]].map(|size| ((size - 2.0 * margin) / 100.0) as u8);
        let mut place = match *square.as_bytes() {
            [file @ b'1'..=b'9', rank] => [b'9' - file, rank - b'a'],
            _ => [square.as_bytes()[0] - b'a', ranks - square[1..].parse::<u8>().unwrap()],
        };
        if element.attr("data-facing").await.unwrap().as_deref() == Some("black") {
            place = [files - 1 - place[0], ranks - 1 - place[1]];
        }
        let [across, down] =
            place.map(|line| (margin + 100.0 * f64::from(line) + 50.0) * width / view[2]);
        PointerAction::MoveTo { duration: None, x: left + across, y: top + down }
    }
}

pub(super) fn movable() -> String {
    format!("{BOARD}[contains(@class, 'your-move')]")
}
