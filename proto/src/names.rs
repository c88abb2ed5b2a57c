//! What things in the messages are called.

use crate::v1::{GamesKind, Status};

impl Status {
    /// The id of the net of generation `number`, if it has one.
    pub fn net_id(&self, number: u32) -> Option<&str> {
        match number.checked_sub(1) {
            Some(index) => self.generations.get(index as usize)?.id.as_deref(),
            None => self.start.as_ref().map(|start| start.id.as_str()),
        }
    }
}

impl GamesKind {
    /// Such as `self-play`.
    pub fn name(self) -> String {
        self.as_str_name().trim_start_matches("GAMES_KIND_").to_lowercase().replace('_', "-")
    }
}
