//! How good a move was, by the winning chances that it gave away.

use cozy_chess::Move;
use pawl_games::chess::{Chess, read_move};
use pawl_games::{Game, Outcome, Ply, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::step::Step;
use crate::thinking::signed_for;

/// A lead of this many centipawns is worth 73% of the points between people.
const SCORE_SCALE: f64 = 272.0;
/// The least that a move of each class gives away, in percentage points of the expected score.
const LOSSES: [(Class, f64); 3] =
    [(Class::Blunder, 15.0), (Class::Mistake, 10.0), (Class::Inaccuracy, 5.0)];

/// A move's accuracy halves with each so many points that it gives away.
const HALVING_LOSS: f64 = 15.0;

/// What an engine thinks of a position.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[schema(as = Opinion)]
pub(crate) struct Evaluation {
    /// In centipawns for White; ±(32,000 − plies) for a mate.
    pub(crate) score: i16,
    /// The move that it would play, in coordinates.
    pub(crate) best: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Class {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub(crate) struct Judgement {
    pub(crate) class: Class,
    /// What the engine would have played, if that is another move.
    preferred: Option<Step>,
}

impl Evaluation {
    /// What the rules say, if the game has ended.
    pub(crate) fn by_the_rules(game: &Chess) -> Option<Self> {
        let score = match game.conclusion()?.outcome {
            Outcome::Win(winner) => signed_for(winner, Ply::MATE as i16),
            Outcome::Draw | Outcome::Unknown => 0,
        };
        Some(Self { score, best: None })
    }

    fn best_move(&self, game: &Chess) -> Option<Move> {
        read_move(game.board(), self.best.as_deref()?)
    }
}

impl Class {
    pub(crate) fn name(self) -> &'static str {
        ["best", "good", "inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let all = [Self::Best, Self::Good, Self::Inaccuracy, Self::Mistake, Self::Blunder];
        all.into_iter().find(|class| class.name() == name)
    }

    /// The class of `mv` in `game`. The position was evaluated as `before`, and has `score` for
    /// White after the move.
    pub(crate) fn of(game: &Chess, mv: Move, before: &Evaluation, score: i16) -> Self {
        let side_to_move = game.side_to_move();
        let mates = i32::from(signed_for(side_to_move, score)) == Ply::MATE;
        if mates || before.best_move(game) == Some(mv) {
            return Self::Best;
        }
        let loss = loss(side_to_move, before.score, score);
        LOSSES.into_iter().find(|&(_, least)| loss >= least).map_or(Self::Good, |(class, _)| class)
    }
}

/// The percentage points of its expected score that `side` loses between two scores for White.
fn loss(side: Side, before: i16, after: i16) -> f64 {
    let chances = |score| 100.0 / (1.0 + (-f64::from(signed_for(side, score)) / SCORE_SCALE).exp());
    (chances(before) - chances(after)).max(0.0)
}

/// The accuracy of a move of `side`, in percent, from the scores for White around it.
pub(crate) fn accuracy(class: Class, side: Side, before: i16, after: i16) -> f64 {
    let loss = if class == Class::Best { 0.0 } else { loss(side, before, after) };
    100.0 * (-loss / HALVING_LOSS).exp2()
}

impl Judgement {
    pub(crate) fn new(class: Class, game: &Chess, before: &Evaluation) -> Self {
        let preferred = before.best_move(game).filter(|_| class != Class::Best);
        Self { class, preferred: preferred.map(|mv| Step::new(game.board(), mv)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_classed_by_the_chances_that_its_own_side_loses() {
        let black =
            Chess::from_notation("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b").unwrap();
        for (before, after, class) in [
            (0, -300, Class::Good),
            (0, -50, Class::Good),
            (0, 50, Class::Good),
            (0, 60, Class::Inaccuracy),
            (0, 120, Class::Mistake),
            (0, 180, Class::Blunder),
            (-1500, -1200, Class::Good),
            (-31_997, -900, Class::Good),
            (-31_997, 0, Class::Blunder),
            (-31_999, -32_000, Class::Best),
        ] {
            let evaluation = Evaluation { score: before, best: Some("e7e5".into()) };
            let of = |mv: &str| Class::of(&black, mv.parse().unwrap(), &evaluation, after);
            assert_eq!((of("a7a6"), of("e7e5")), (class, Class::Best), "{before} to {after}");
        }
    }

    #[test]
    fn the_smallest_blunder_is_half_accurate_and_a_gain_is_no_more_than_accurate() {
        // 35% of the points is a score of 272 × ln(35 / 65).
        assert!((accuracy(Class::Blunder, Side::First, 0, -168) - 50.0).abs() < 0.2);
        assert_eq!(accuracy(Class::Good, Side::Second, 0, -168), 100.0);
        assert_eq!(accuracy(Class::Best, Side::First, 0, -168), 100.0);
    }
}
