//! Looking things up in the messages.

use crate::v1::{Conditions, GamesKind, MatchResult, Status};

impl Status {
    /// The id of the net of generation `number`, if it has one.
    pub fn net_id(&self, number: u32) -> Option<&str> {
        match number.checked_sub(1) {
            Some(index) => self.generations.get(index as usize)?.id.as_deref(),
            None => self.start.as_ref().map(|start| start.id.as_str()),
        }
    }
}

impl MatchResult {
    /// How many pairs scored 0, ½, 1, 1½ and 2 points.
    #[doc(hidden)]
    pub fn counts(&self) -> [u32; 5] {
        self.pentanomial.as_slice().try_into().unwrap_or_default()
    }
}

impl Conditions {
    /// The size of each side's transposition table.
    #[doc(hidden)]
    pub fn table_bytes(&self) -> usize {
        (self.table_kib as usize) << 10
    }
}

impl GamesKind {
    /// Its name for people, such as `self-play`.
    pub fn name(self) -> String {
        self.as_str_name().trim_start_matches("GAMES_KIND_").to_lowercase().replace('_', "-")
    }
}
