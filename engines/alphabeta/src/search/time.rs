//! How much of its clock a move gets.

use std::time::Duration;

use crate::Clock;

/// Time is shared out as if this many moves remained, whenever more may.
const HORIZON: u32 = 22;
const INCREMENT_SHARE: f64 = 0.75;
/// An iteration under way may go on to this many times the usual time,
const MOST_OVER_USUAL: u32 = 4;
/// but never past this share of the clock.
const MOST_OF_CLOCK: f64 = 0.6;
/// Without an increment to pay for them, this many moves' overhead is kept in hand.
const RESERVED_OVERHEADS: u32 = 10;

#[derive(Debug, Clone, Copy)]
pub(super) struct Budget {
    usual: Duration,
    pub(super) most: Duration,
}

impl Budget {
    pub(super) fn of(clock: Clock) -> Self {
        let moves = clock.moves_to_go.map_or(HORIZON, |moves| moves.clamp(1, HORIZON));
        let reserve =
            clock.overhead.saturating_sub(clock.increment) * moves.min(RESERVED_OVERHEADS);
        let usual = clock.left.saturating_sub(reserve) / (moves + 1)
            + clock.increment.saturating_sub(clock.overhead).mul_f64(INCREMENT_SHARE);
        let affordable = clock.left.saturating_sub(clock.overhead).mul_f64(MOST_OF_CLOCK);
        let most = (MOST_OVER_USUAL * usual).min(affordable);
        Self { usual: usual.min(most), most }
    }

    /// The time after which no iteration starts. A move that takes nearly all the nodes has no
    /// serious rival, and needs less.
    pub(super) fn enough(self, best_share: f64, choices: usize) -> Duration {
        const WITH_MANY_RIVALS: f64 = 2.0;
        const SAVED_WITH_NONE: f64 = 1.5;
        if choices == 1 {
            return Duration::ZERO;
        }
        self.usual.mul_f64(WITH_MANY_RIVALS - SAVED_WITH_NONE * best_share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_case_of_every_move_never_empties_the_clock() {
        let millis = Duration::from_millis;
        for (base, increment, period) in
            [(10_000, 100, None), (500, 20, None), (60_000, 0, Some(40))]
        {
            let mut left = millis(base);
            for played in 0..300 {
                let moves_to_go = period.map(|moves| moves - played % moves);
                let (increment, overhead) = (millis(increment), millis(10));
                let budget = Budget::of(Clock { left, increment, moves_to_go, overhead });
                left = left.checked_sub(budget.most + overhead).expect("it is in time") + increment;
                left += millis(if moves_to_go == Some(1) { base } else { 0 });
            }
        }
    }
}
