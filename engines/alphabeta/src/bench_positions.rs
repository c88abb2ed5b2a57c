//! The positions on which the engine's speed and a net's scale are measured.

/// One position at random from each of 40 of Pawl's own games, before it was decided.
pub(crate) const POSITIONS: &str = include_str!("bench_positions.epd");
