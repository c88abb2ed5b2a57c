//! Time management: how much of the clock a move gets.

use std::time::Duration;

use cozy_chess::Move;

use super::params;
use crate::limits::Clock;
use crate::search_result::Line;

/// With nothing but the reserve left, a move may still take the clock divided by this.
const RESERVE_DIVISOR: u32 = 10;

#[derive(Debug, Clone, Copy)]
pub(super) struct TimeLimits {
    optimum: Duration,
    pub(super) hard_limit: Duration,
}

impl TimeLimits {
    pub(super) fn of(clock: Clock) -> Self {
        let most_moves = params::time_moves_to_go() as u32;
        let moves = clock.moves_to_go.map_or(most_moves, |moves| moves.clamp(1, most_moves));
        let unpaid_moves = clock.moves_to_go.unwrap_or(params::time_reserved_overheads() as u32);
        let overheads = clock.overhead.saturating_sub(clock.increment).saturating_mul(unpaid_moves);
        let increment = clock.increment.saturating_sub(clock.overhead);
        let optimum = clock.left.saturating_sub(overheads) / (moves + 1)
            + increment.mul_f64(percent(params::time_increment_share()));

        let left = clock.left.saturating_sub(overheads.max(clock.overhead));
        let spare =
            left.saturating_sub(Duration::from_millis(params::time_reserve_millis() as u64));
        let affordable =
            spare.mul_f64(percent(params::time_max_clock_share())).max(left / RESERVE_DIVISOR);
        let hard_limit = optimum.mul_f64(percent(params::time_hard_limit_factor())).min(affordable);
        Self { optimum: optimum.min(hard_limit), hard_limit }
    }

    /// The time after which no iteration starts. A move that takes nearly all the nodes has no
    /// serious rival, and needs less.
    pub(super) fn soft_limit(
        self,
        best_share: f64,
        stability: &Stability,
        choices: usize,
    ) -> Duration {
        if choices == 1 {
            return Duration::ZERO;
        }
        let for_nodes = percent(params::time_soft_limit_base())
            - percent(params::time_soft_limit_node_share()) * best_share;
        self.optimum.mul_f64(for_nodes * stability.time_factor())
    }
}

/// How the best move and its score have held up over the iterations.
#[derive(Default)]
pub(super) struct Stability {
    best_move: Option<Move>,
    /// The iterations since the best move changed.
    iterations: i32,
    /// A running average of the score.
    average: i32,
    /// By how much the last score fell short of that.
    drop: i32,
}

impl Stability {
    /// Notes the `best` line of an iteration.
    pub(super) fn follow(&mut self, best: &Line) {
        let score = i32::from(best.score.to_i16());
        if self.best_move.is_none() {
            self.average = score;
        }
        self.iterations = if self.best_move == Some(best.first) { self.iterations + 1 } else { 0 };
        self.best_move = Some(best.first);
        self.drop = self.average - score;
        self.average -= self.drop / 3;
    }

    /// A best move that keeps changing and a score that falls both call for more time.
    fn time_factor(&self) -> f64 {
        let iterations = self.iterations.min(params::time_max_stability());
        let for_move = params::time_unstable_factor() - params::time_stability_step() * iterations;
        let drop = self.drop.clamp(-params::time_max_score_rise(), params::time_max_score_drop());
        percent(for_move) * (1.0 + f64::from(drop) / f64::from(params::time_score_drop()))
    }
}

fn percent(number: i32) -> f64 {
    f64::from(number) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Score;

    #[test]
    fn no_move_is_lost_on_time_when_the_system_takes_the_cpu_away_for_a_moment() {
        let millis = Duration::from_millis;
        let mut left = millis(5000);
        for _ in 0..300 {
            let increment = millis(50);
            let clock = Clock { left, increment, moves_to_go: None, overhead: millis(10) };
            left -= TimeLimits::of(clock).hard_limit + clock.overhead;
            assert!(left > millis(150), "{left:?}");
            left += increment;
        }
    }

    #[test]
    fn a_changing_move_and_a_falling_score_each_get_more_time() {
        let factor = |last_move: &str, last_score| {
            let mut stability = Stability::default();
            for (mv, score) in [("e2e4", 30), ("e2e4", 30), (last_move, last_score)] {
                let score = Score::evaluation(score);
                stability.follow(&Line { first: mv.parse().unwrap(), rest: Vec::new(), score });
            }
            stability.time_factor()
        };
        assert!(factor("d2d4", 30) > factor("e2e4", 30));
        assert!(factor("e2e4", 0) > factor("e2e4", 30));
    }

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
