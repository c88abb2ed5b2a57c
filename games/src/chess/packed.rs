//! Labelled positions in about 9 bytes each, for those that follow each other in games.
//!
//! Each position is written as its difference from the one before, in 16-bit words, and then its
//! score and its TD(λ) target. The difference is either one word for a move that captures nothing,
//! or a header and a word for each square that has changed.

use cozy_chess::Color;

use super::{LabelledPosition, Placement};

/// Marks a word that is a move: its origin, and then its destination, in six bits each.
const MOVE: u16 = 1 << 15;
/// A header's result when the game has none.
const NO_RESULT: u8 = 3;
/// What is before the first position.
const NOTHING: LabelledPosition = LabelledPosition {
    placement: Placement::EMPTY,
    mover: Color::White,
    score: 0,
    td_target: 0,
    mover_half_points: None,
    halfmove_clock: 0,
};

/// A list of positions that can only be read from its start.
#[derive(Debug)]
pub struct PackedPositions {
    words: Box<[u16]>,
    count: usize,
}

impl PackedPositions {
    /// Packs `positions`, and loses nothing.
    pub fn new(positions: &[LabelledPosition]) -> Self {
        let mut words = Vec::with_capacity(5 * positions.len());
        let mut last = &NOTHING;
        for position in positions {
            match move_between(last, position) {
                Some(word) => words.push(word),
                None => write_squares(last, position, &mut words),
            }
            words.extend([position.score as u16, position.td_target]);
            last = position;
        }
        Self { words: words.as_slice().into(), count: positions.len() }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    /// The positions again.
    pub fn unpack(&self) -> Vec<LabelledPosition> {
        let mut words = self.words.iter().copied();
        let mut next = || words.next().expect("every position was written whole");
        let mut position = NOTHING;
        let read = |_| {
            let first = next();
            if first & MOVE != 0 {
                play(&mut position, first);
            } else {
                read_squares(&mut position, first, &mut next);
            }
            position.score = next() as i16;
            position.td_target = next();
            position
        };
        (0..self.count).map(read).collect()
    }
}

/// Changes all but the score and the TD(λ) target as the move in `word` does.
#[inline(always)]
fn play(position: &mut LabelledPosition, word: u16) {
    const PAWN: u16 = 1;
    let from = usize::from(word & 63);
    let to = usize::from(word >> 6 & 63);
    let piece = position.placement.code(from);
    position.placement.set(from, 0);
    position.placement.set(to, piece);
    position.mover = !position.mover;
    position.mover_half_points = position.mover_half_points.map(|own| 2u8.wrapping_sub(own));
    position.halfmove_clock =
        if piece & 7 == PAWN { 0 } else { position.halfmove_clock.wrapping_add(1) };
}

fn move_between(last: &LabelledPosition, next: &LabelledPosition) -> Option<u16> {
    let changed = last.placement.differences(&next.placement);
    let from = changed.into_iter().find(|&square| next.placement.code(square as usize) == 0)?;
    let to = (changed - from.bitboard()).next_square()?;
    let word = MOVE | from as u16 | (to as u16) << 6;
    let mut played = LabelledPosition { score: next.score, td_target: next.td_target, ..*last };
    play(&mut played, word);
    (played == *next).then_some(word)
}

/// The header is two words: the number of squares and the clock, then the side to move and the result.
fn write_squares(last: &LabelledPosition, next: &LabelledPosition, words: &mut Vec<u16>) {
    let changed = last.placement.differences(&next.placement);
    let result = next.mover_half_points.unwrap_or(NO_RESULT);
    words.push(changed.len() as u16 | u16::from(next.halfmove_clock) << 7);
    words.push(next.mover as u16 | u16::from(result) << 1);
    let square_word = |square| square as u16 | next.placement.code(square as usize) << 6;
    words.extend(changed.into_iter().map(square_word));
}

#[inline(always)]
fn read_squares(position: &mut LabelledPosition, header: u16, mut next: impl FnMut() -> u16) {
    let labels = next();
    position.halfmove_clock = (header >> 7) as u8;
    position.mover = Color::index(usize::from(labels & 1));
    position.mover_half_points = Some((labels >> 1) as u8).filter(|&result| result != NO_RESULT);
    for _ in 0..header & 127 {
        let word = next();
        position.placement.set(usize::from(word & 63), word >> 6);
    }
}

#[cfg(test)]
mod tests {
    use cozy_chess::Board;

    use super::*;
    use crate::Rng;
    use crate::chess::legal_moves;

    #[test]
    fn positions_of_games_come_back_whole_from_a_third_of_the_memory() {
        let mut rng = Rng::new(1);
        let mut positions = Vec::new();
        for white_points in [Some(0), Some(1), Some(2), None].repeat(10) {
            let mut board = Board::default();
            for _ in 0..200 {
                let Some(mv) = rng.choose(&legal_moves(&board)) else { break };
                board.play(mv);
                let is_white = board.side_to_move() == Color::White;
                let points = white_points.map(|points| if is_white { points } else { 2 - points });
                let score = (rng.below(20) > 0).then(|| rng.next_u64() as i16);
                if rng.below(5) > 0 {
                    positions.push(LabelledPosition::new(&board, score, points));
                }
            }
        }
        let packed = PackedPositions::new(&positions);
        assert_eq!(packed.unpack(), positions);
        assert!(3 * packed.bytes() < size_of_val(&*positions), "{}", packed.bytes());

        rng.shuffle(&mut positions);
        assert_eq!(PackedPositions::new(&positions).unpack(), positions);
    }
}
