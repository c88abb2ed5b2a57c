//! Counting move sequences, the standard test of a move generator.

use crate::Game;

/// The number of legal move sequences of `depth` plies. Chess has [a faster one](crate::chess::perft).
pub fn perft<G: Game>(game: &G, depth: u32) -> u64 {
    let below = |mv| perft(&game.after(mv), depth - 1);
    match depth {
        0 => 1,
        1 => game.legal_moves().len() as u64,
        _ => game.legal_moves().into_iter().map(below).sum(),
    }
}
