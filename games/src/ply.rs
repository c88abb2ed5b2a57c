//! One move of a recorded game.

use crate::MoveCode;

/// A move, and what is known about the position before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ply {
    /// The move.
    pub mv: MoveCode,
    /// The search score in centipawns for the side to move before this ply, if the player gave one.
    pub mover_score: Option<i16>,
    /// Whether the position is fit to train on: see [`Game::is_quiet`](crate::Game::is_quiet).
    pub quiet: bool,
}

impl Ply {
    /// The score of a mate is ±(this − its distance in plies).
    pub const MATE: i32 = 32_000;
    /// No mate's score has a greater distance.
    pub const LONGEST_MATE: i32 = 500;

    /// Whether `score` is a mate's.
    pub fn is_mate(score: i16) -> bool {
        Self::MATE - i32::from(score).abs() <= Self::LONGEST_MATE
    }
}
