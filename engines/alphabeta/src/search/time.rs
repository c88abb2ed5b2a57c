//! Time management: how much of the clock a move gets.

use std::time::Duration;

use super::params;
use crate::limits::Clock;

#[derive(Debug, Clone, Copy)]
pub(super) struct TimeLimits {
    optimum: Duration,
    pub(super) hard_limit: Duration,
}

impl TimeLimits {
    pub(super) fn of(clock: Clock) -> Self {
        let moves = clock
            .moves_to_go
            .map_or(params::TIME_MOVES_TO_GO, |moves| moves.clamp(1, params::TIME_MOVES_TO_GO));
        let reserve = clock.overhead.saturating_sub(clock.increment)
            * moves.min(params::TIME_RESERVED_OVERHEADS);
        let optimum = clock.left.saturating_sub(reserve) / (moves + 1)
            + clock.increment.saturating_sub(clock.overhead).mul_f64(params::TIME_INCREMENT_SHARE);
        let affordable =
            clock.left.saturating_sub(clock.overhead).mul_f64(params::TIME_MAX_CLOCK_SHARE);
        let hard_limit = (params::TIME_HARD_LIMIT_FACTOR * optimum).min(affordable);
        Self { optimum: optimum.min(hard_limit), hard_limit }
    }

    /// The time after which no iteration starts. A move that takes nearly all the nodes has no
    /// serious rival, and needs less.
    pub(super) fn soft_limit(self, best_share: f64, choices: usize) -> Duration {
        if choices == 1 {
            return Duration::ZERO;
        }
        self.optimum
            .mul_f64(params::TIME_SOFT_LIMIT_BASE - params::TIME_SOFT_LIMIT_NODE_SHARE * best_share)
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
                let increment = millis(increment);
                let overhead = millis(10);
                let time_limits = TimeLimits::of(Clock { left, increment, moves_to_go, overhead });
                left = left.checked_sub(time_limits.hard_limit + overhead).expect("it is in time")
                    + increment;
                left += millis(if moves_to_go == Some(1) { base } else { 0 });
            }
        }
    }
}
