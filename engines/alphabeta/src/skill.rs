//! Playing worse on purpose.

use pawl_games::Rng;

use crate::limits::Limits;
use crate::search_result::{Line, SearchResult};

/// How many of the best moves a weakened engine chooses from.
const CHOICES: usize = 5;
/// For each level below the top, a move may pass for this many centipawns better than it is.
const NOISE_PER_LEVEL: usize = 15;

/// A level of play, from 0 to [`Skill::FULL`]. A lower one searches less deeply, and adds noise to
/// its scores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Skill(u8);

impl Skill {
    /// No weakening: level 20.
    pub const FULL: Self = Self(20);

    /// Anything above the top level is the top level.
    pub fn new(level: u8) -> Self {
        Self(level.min(Self::FULL.0))
    }

    /// The level as a number.
    pub fn level(self) -> u8 {
        self.0
    }

    /// Makes `limits` those of a search at this level.
    pub fn restrict(self, limits: &mut Limits) {
        if self != Self::FULL {
            let depth = 1 + u32::from(self.0) / 2;
            limits.depth = Some(limits.depth.map_or(depth, |asked| asked.min(depth)));
            limits.lines = limits.lines.max(CHOICES);
        }
    }

    /// The line to play, from a search that [`Skill::restrict`] limited.
    pub fn choose<'r>(self, result: &'r SearchResult, rng: &mut Rng) -> &'r Line {
        let noise = NOISE_PER_LEVEL * usize::from(Self::FULL.0 - self.0);
        let lines = result.lines.iter().take(if noise == 0 { 1 } else { CHOICES });
        let seen = lines.rev().map(|line| {
            (line.score + if line.score.is_decisive() { 0 } else { rng.below(noise) as i32 }, line)
        });
        seen.max_by_key(|&(score, _)| score).map_or(&result.lines[0], |(_, line)| line)
    }
}
