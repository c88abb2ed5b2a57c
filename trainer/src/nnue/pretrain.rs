//! Positions on which a new net learns the champion's static evaluation.
//!
//! The first buffer is too small for 99,000 weights: trained on it alone, a net loses to the Texel
//! champion. Static evaluations cost next to nothing, so there can be millions, and random moves
//! show the net the lopsided positions that a search visits and games do not.

use pawl_alphabeta::{Net, Simd};
use pawl_games::Rng;
use pawl_games::chess::{LabelledPosition, legal_moves};
use rayon::prelude::*;

use crate::failure::Failure;
use crate::monitor::Monitor;

/// A walk gives a position after each of these numbers of random plies.
const STOPS: [usize; super::sequence::LENGTH] = [1, 3, 6, 8];
const PART: usize = 16_384;

/// `count` positions near those of `origins`, scored by `teacher`.
pub(super) fn distillation_set(
    origins: &[LabelledPosition],
    count: usize,
    teacher: &Net,
    rng: &mut Rng,
    monitor: &Monitor,
) -> Result<Vec<LabelledPosition>, Failure> {
    let mut positions = vec![*origins.first().ok_or(Failure::NoPositions)?; count];
    let seed = rng.next_u64();
    monitor.begin("making positions for pre-training", count.div_ceil(PART));
    positions.par_chunks_mut(PART).enumerate().try_for_each(|(index, part)| {
        let mut rng = Rng::new(Rng::mix([seed, index as u64]));
        let mut evaluate = teacher.evaluation(Simd::best());
        for walk in part.chunks_mut(STOPS.len()) {
            let mut board = origins[rng.below(origins.len())].board();
            let mut plies = 0;
            for (position, stop) in walk.iter_mut().zip(STOPS) {
                while plies < stop
                    && let Some(mv) = rng.choose(&legal_moves(&board))
                {
                    board.play_unchecked(mv);
                    plies += 1;
                }
                *position = LabelledPosition::new(&board, Some(evaluate(&board).to_i16()), None);
            }
        }
        monitor.advance()
    })?;
    Ok(positions)
}
