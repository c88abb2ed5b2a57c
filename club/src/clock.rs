//! Clocks. What is left on one follows from the moves' thinking times, so a takeback gives time back.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};

const MAX_BASE_MILLIS: u32 = 3 * 3_600_000;
const MAX_INCREMENT_MILLIS: u32 = 180_000;
/// The clocks start once each side has moved.
const FREE_PLIES: usize = 2;

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub(crate) struct TimeControl {
    /// Each side's time at the start.
    pub(crate) base_millis: u32,
    /// What each move adds.
    pub(crate) increment_millis: u32,
}

/// A game's clocks, at the moment of the answer.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Clocks {
    /// The milliseconds that White and Black have left.
    pub(crate) left: [i64; 2],
    /// Whether the clock of the side to move is running.
    pub(crate) running: bool,
}

impl TimeControl {
    pub(crate) fn checked(self) -> Result<Self> {
        let is_within = (1..=MAX_BASE_MILLIS).contains(&self.base_millis)
            && self.increment_millis <= MAX_INCREMENT_MILLIS;
        let why = "a clock has up to 3 hours, and an increment of up to 3 minutes";
        is_within.then_some(self).ok_or_else(|| Error::invalid(why))
    }

    /// The clocks after moves that took `millis`, when the side to move has thought for `thinking`.
    /// They are those of the side that moved first, and of the other.
    pub(crate) fn clocks(self, millis: &[i64], thinking: Option<i64>) -> Clocks {
        let mut left = [i64::from(self.base_millis); 2];
        for (ply, millis) in millis.iter().enumerate().skip(FREE_PLIES) {
            left[ply % 2] += i64::from(self.increment_millis) - millis;
        }
        let thinking = thinking.filter(|_| millis.len() >= FREE_PLIES);
        left[millis.len() % 2] -= thinking.unwrap_or(0);
        Clocks { left: left.map(|left| left.max(0)), running: thinking.is_some() }
    }

    /// As PGN's tag has it, such as `180+2`.
    pub(crate) fn in_seconds(self) -> String {
        let [base, increment] = [self.base_millis, self.increment_millis].map(f64::from);
        format!("{}+{}", base / 1000.0, increment / 1000.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_moves_are_free_and_each_later_one_earns_the_increment() {
        let control = TimeControl { base_millis: 60_000, increment_millis: 1000 };
        let before = control.clocks(&[90_000], Some(90_000));
        assert_eq!((before.left, before.running), ([60_000, 60_000], false));
        let later = control.clocks(&[90_000, 90_000, 5000], Some(2500));
        assert_eq!((later.left, later.running), ([56_000, 57_500], true));
        assert_eq!(control.clocks(&[0, 0], Some(99_000)).left, [0, 60_000]);
    }
}
