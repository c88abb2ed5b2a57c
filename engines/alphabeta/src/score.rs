//! What a position is worth.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use pawl_games::Ply;

/// The deepest that a search goes, in plies.
pub(crate) const MAX_PLY: usize = 120;

/// Centipawns for the side to move, or a distance to mate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(32_001);
    const MATE: i32 = Ply::MATE;
    /// A win that tablebases prove ranks below every mate.
    const TB_WIN: i32 = 31_000;
    /// Scores beyond this are proven results, which no evaluation reaches.
    const MAX_EVALUATION: i32 = 30_000;

    /// An evaluation, kept clear of the mate scores.
    pub(crate) fn evaluation(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::MAX_EVALUATION, Self::MAX_EVALUATION))
    }

    /// The score of being mated `ply` plies from the root.
    pub(crate) fn mated_at(ply: usize) -> Self {
        Self(ply as i32 - Self::MATE)
    }

    /// The score of a position, `ply` plies from the root, that tablebases say is won.
    pub(crate) fn tb_win(ply: usize) -> Self {
        Self(Self::TB_WIN - ply as i32)
    }

    /// The chances of a win, a draw and a loss, in thousandths. They are fitted to the games of
    /// `builtin-large` against itself; `docs/uci.md` says how.
    pub(crate) fn win_draw_loss(self) -> [u32; 3] {
        const EVEN_CHANCE_OF_WINNING: f64 = 250.0;
        const SPREAD: f64 = 225.0;
        let chance = |lead: i32| {
            (1000.0 / (1.0 + ((EVEN_CHANCE_OF_WINNING - f64::from(lead)) / SPREAD).exp())).round()
        };
        let win = chance(self.0) as u32;
        let loss = chance(-self.0) as u32;
        [win, 1000u32.saturating_sub(win + loss), loss]
    }

    /// The score as a number: centipawns, or ±(32,000 − plies) for a mate.
    pub fn to_i16(self) -> i16 {
        self.0 as i16
    }

    /// Whether this is a proven win or loss rather than an evaluation.
    pub fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_EVALUATION
    }

    pub(crate) fn is_loss(self) -> bool {
        self.0 < -Self::MAX_EVALUATION
    }

    /// Moves until mate: positive if the side to move gives it, negative if it is mated.
    pub fn moves_to_mate(self) -> Option<i32> {
        let plies = Self::MATE - self.0.abs();
        (plies <= MAX_PLY as i32).then(|| self.0.signum() * (plies + 1) / 2)
    }

    /// The table counts a mate's distance from the position itself, the search from the root.
    pub(crate) fn to_tt(self, ply: usize) -> i16 {
        let shift = if self.is_decisive() { self.0.signum() * ply as i32 } else { 0 };
        (self.0 + shift) as i16
    }

    pub(crate) fn from_tt(stored: i16, ply: usize) -> Self {
        let score = Self(stored.into());
        if score.is_decisive() { Self(score.0 - score.0.signum() * ply as i32) } else { score }
    }

    /// The score that is `weight` 1,024ths of the way from this one to `other`.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self, weight: i32) -> Self {
        Self(self.0 + (other.0 - self.0) * weight / 1024)
    }

    pub(crate) fn midpoint(self, other: Self) -> Self {
        Self((self.0 + other.0) / 2)
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// As UCI writes it: `cp 25` or `mate -3`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.moves_to_mate() {
            Some(moves) => write!(f, "mate {moves}"),
            None => write!(f, "cp {}", self.0),
        }
    }
}
