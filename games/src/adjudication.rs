//! Adjudication: stopping a game before its rules end it.

use crate::{Ending, Game, GameResult, Outcome, Ply};

/// A win is called once this many scores in a row, two from each player, agree on it.
const WIN_PLIES: usize = 4;
/// A draw is called only on scores this close to zero, and not in the opening.
const DRAW_SCORE: i16 = 15;
const DRAW_FROM_PLY: usize = 60;

/// The limits by which a game is adjudicated. They depend on the record alone, so whoever receives
/// a game can check them.
#[derive(Debug, Clone, Copy)]
pub struct Adjudication {
    /// A game that lasts this many plies after its opening is stopped.
    pub max_plies: usize,
    /// A lead in centipawns that wins, once both players see it; 0 for none.
    pub win_score: u32,
    /// This many level scores in a row are a draw; 0 for never.
    pub draw_plies: usize,
}

impl Adjudication {
    /// Only the rules end a game.
    pub const NONE: Self = Self { max_plies: usize::MAX, win_score: 0, draw_plies: 0 };

    /// How `game` ends after `plies`, if it does.
    pub fn adjudicate(&self, plies: &[Ply], game: &impl Game) -> Option<GameResult> {
        if plies.len() >= self.max_plies {
            return Some(GameResult {
                outcome: game.outcome_at_limit(),
                ending: Ending::MoveLimit,
            });
        }
        let stm = game.side_to_move();
        let outcome = if self.is_won(plies, 1) {
            Outcome::Win(!stm)
        } else if self.is_won(plies, -1) {
            Outcome::Win(stm)
        } else {
            self.is_drawn(plies).then_some(Outcome::Draw)?
        };
        Some(GameResult { outcome, ending: Ending::Adjudication })
    }

    /// Whether the side that moved last has won (`sign` 1) or lost (−1).
    fn is_won(&self, plies: &[Ply], sign: i64) -> bool {
        let agrees = |(ply, sign): (&Ply, i64)| {
            ply.mover_score.is_some_and(|score| sign * i64::from(score) >= self.win_score.into())
        };
        let signs = [sign, -sign].into_iter().cycle();
        self.win_score > 0
            && plies.len() >= WIN_PLIES
            && plies.iter().rev().zip(signs).take(WIN_PLIES).all(agrees)
    }

    fn is_drawn(&self, plies: &[Ply]) -> bool {
        let is_level =
            |ply: &Ply| ply.mover_score.is_some_and(|s| (-DRAW_SCORE..=DRAW_SCORE).contains(&s));
        self.draw_plies > 0
            && plies.len() >= DRAW_FROM_PLY.max(self.draw_plies)
            && plies.iter().rev().take(self.draw_plies).all(is_level)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Chess;
    use crate::{MoveCode, Side};

    fn outcome(scores: &[Option<i16>]) -> Option<Outcome> {
        let ply = |&mover_score| Ply { mv: MoveCode(1), mover_score, quiet: true };
        let stm = ["w", "b"][scores.len() % 2];
        let game = Chess::from_notation(&format!("k7/p7/8/8/8/8/P7/K7 {stm}")).unwrap();
        let adjudication = Adjudication { max_plies: 400, win_score: 1000, draw_plies: 8 };
        Some(adjudication.adjudicate(&scores.iter().map(ply).collect::<Vec<_>>(), &game)?.outcome)
    }

    #[test]
    fn a_win_needs_both_players_to_see_it_twice() {
        let first = Some(Outcome::Win(Side::First));
        let second = Some(Outcome::Win(Side::Second));
        assert_eq!(outcome(&[1000, -1200, 1100, -1300].map(Some)), first);
        assert_eq!(outcome(&[0, -1200, 1100, -1300, 1000].map(Some)), first);
        assert_eq!(outcome(&[-1000, 1200, -1100, 1300].map(Some)), second);
        assert_eq!(outcome(&[1000, 1200, 1100, 1300].map(Some)), None);
        assert_eq!(outcome(&[1000, -999, 1100, -1300].map(Some)), None);
        assert_eq!(outcome(&[Some(1000), None, Some(1100), None]), None);
    }

    #[test]
    fn a_draw_needs_level_scores_after_the_opening() {
        assert_eq!(outcome(&[Some(5); 59]), None);
        assert_eq!(outcome(&[Some(5); 60]), Some(Outcome::Draw));
        assert_eq!(outcome(&[Some(40); 60]), None);
        assert_eq!(outcome(&[None; 60]), None);
    }
}
