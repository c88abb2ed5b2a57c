//! Time controls, and the two clocks of a game.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use pawl_alphabeta::Clock;
use pawl_games::Side;

/// The move overhead of Pawl's own players, which covers delays on a busy machine.
const OVERHEAD: Duration = Duration::from_millis(10);
/// No number in a time control is larger: a week's seconds.
const LONGEST: f64 = 7.0 * 86_400.0;

/// How much time each player has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TimeControl {
    /// The moves after which `base` is added again, if it ever is.
    moves: Option<u32>,
    base: Duration,
    increment: Duration,
}

/// A text that is no time control.
#[derive(Debug, thiserror::Error)]
#[error("expected seconds and an increment, such as 10+0.1, 1:30+1, or 40/60 for 40 moves")]
pub struct TimeControlError;

impl FromStr for TimeControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, TimeControlError> {
        let (moves, times) = text.split_once('/').map_or((None, text), |(m, t)| (Some(m), t));
        let moves = moves.map(|moves| moves.trim().parse().ok().filter(|&moves| moves > 0));
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        Ok(Self {
            moves: moves.map(|moves| moves.ok_or(TimeControlError)).transpose()?,
            base: duration(base).filter(|base| base.as_millis() > 0).ok_or(TimeControlError)?,
            increment: duration(increment).ok_or(TimeControlError)?,
        })
    }
}

fn duration(text: &str) -> Option<Duration> {
    let number = |text: &str| {
        let number = text.trim().trim_end_matches('s').replace(',', ".").parse::<f64>().ok();
        number.filter(|number| (0.0..=LONGEST).contains(number))
    };
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = 60.0 * number(minutes)? + number(seconds)?;
    Some(Duration::from_millis((1000.0 * seconds).round() as u64))
}

/// As PGN writes it.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}

impl TimeControl {
    /// The same with `percent` of its time.
    #[doc(hidden)]
    pub fn scaled(self, percent: u32) -> Self {
        let scale = |time: Duration| {
            Duration::from_millis((time.as_millis() as u64 * u64::from(percent)).div_ceil(100))
        };
        Self { base: scale(self.base), increment: scale(self.increment), ..self }
    }
}

/// Both players' clocks.
#[derive(Debug, Clone, Copy)]
pub struct Clocks {
    controls: [TimeControl; 2],
    /// How far a move may overstep the time that is left.
    margin: Duration,
    left: [Duration; 2],
    moves_made: [u32; 2],
}

impl Clocks {
    /// `controls` are indexed by side.
    pub(crate) fn new(controls: [TimeControl; 2], margin: Duration) -> Self {
        Self { controls, margin, left: controls.map(|control| control.base), moves_made: [0; 2] }
    }

    /// The time that `side` has.
    pub fn left(&self, side: Side) -> Duration {
        self.left[side as usize]
    }

    /// What each move adds, in a game in which both sides have the same time control.
    pub fn increment(&self) -> Duration {
        self.increment_of(Side::First)
    }

    pub(crate) fn increment_of(&self, side: Side) -> Duration {
        self.controls[side as usize].increment
    }

    /// The longest that `side` may take for its move.
    pub(crate) fn allowance(&self, side: Side) -> Duration {
        self.left(side) + self.margin
    }

    /// The moves that `side` must make before it gets more time, if it ever does.
    pub fn moves_to_go(&self, side: Side) -> Option<u32> {
        let moves = self.controls[side as usize].moves?;
        Some(moves - self.moves_made[side as usize] % moves)
    }

    /// The clock of `side`, as Pawl's searches take it.
    pub(crate) fn of_engine(&self, side: Side) -> Clock {
        Clock {
            left: self.left(side),
            increment: self.increment_of(side),
            moves_to_go: self.moves_to_go(side),
            overhead: OVERHEAD,
        }
    }

    /// Charges `side` for a move, and says whether it was in time.
    pub(crate) fn charge(&mut self, side: Side, used: Duration) -> bool {
        if used > self.allowance(side) {
            return false;
        }
        let control = self.controls[side as usize];
        let is_renewed = self.moves_to_go(side) == Some(1);
        let gained = control.increment + if is_renewed { control.base } else { Duration::ZERO };
        self.left[side as usize] = self.left(side).saturating_sub(used) + gained;
        self.moves_made[side as usize] += 1;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_as_people_write_them() {
        for (text, meant) in
            [("10+0.1", "10+0.1"), (" 1:30 + 1s", "90+1"), ("40/60", "40/60"), ("8+0,08", "8+0.08")]
        {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), meant);
        }
        for text in ["", "0+1", "-5", "10+", "nan", "inf", "0/60", "1e300", "blitz"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn each_side_has_its_own_clock_and_may_overstep_it_by_the_margin() {
        let usual: TimeControl = "10+1".parse().unwrap();
        assert_eq!(usual.scaled(150).to_string(), "15+1.5");
        let seconds = Duration::from_secs;
        let mut clocks = Clocks::new([usual, usual.scaled(200)], seconds(1));
        assert!(clocks.charge(Side::First, seconds(11)));
        assert!(clocks.charge(Side::Second, seconds(11)));
        assert_eq!([Side::First, Side::Second].map(|side| clocks.left(side)), [1, 11].map(seconds));
        assert!(!clocks.charge(Side::First, seconds(3)));
    }

    #[test]
    fn a_clock_gains_its_increment_and_its_next_period_and_can_run_out() {
        let mut clocks = Clocks::new(["2/10+1".parse().unwrap(); 2], Duration::ZERO);
        let seconds = Duration::from_secs;
        assert!(clocks.charge(Side::First, seconds(4)));
        assert_eq!(
            (clocks.left(Side::First), clocks.moves_to_go(Side::First)),
            (seconds(7), Some(1))
        );
        assert!(clocks.charge(Side::First, seconds(7)));
        assert_eq!(
            (clocks.left(Side::First), clocks.moves_to_go(Side::First)),
            (seconds(11), Some(2))
        );
        assert!(!clocks.charge(Side::Second, seconds(11)));
    }
}
