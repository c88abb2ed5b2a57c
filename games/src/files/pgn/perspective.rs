//! Finding whose view scores such as `+0.25/12` take. For the side that moved they change their sign
//! with each ply, and for White they keep it.

use cozy_chess::Color;

use crate::Outcome;
use crate::files::options::Perspective;

/// Both engines may see a smaller lead for themselves, by tempo or contempt.
const LEAST_LEAD: u32 = 50;
/// No two plies count for more than this many centipawns.
const MOST_WEIGHT: u32 = 300;
/// With this weight a game shows a view, and with the second it does so against the rest of its file.
const ENOUGH: u32 = 200;
const OVERWHELMING: u32 = 1500;
/// So many small scores in a row with one sign make the usual view doubtful.
const SUSPICIOUS_RUN: usize = 8;

/// A score as it is written, after a move of `color`.
pub(super) struct Written {
    pub(super) ply: usize,
    pub(super) color: Color,
    pub(super) score: i16,
    pub(super) is_unsigned: bool,
}

/// The weight of what speaks for each view.
#[derive(Default, Clone, Copy)]
pub(super) struct Evidence {
    white: u32,
    side_to_move: u32,
}

impl Evidence {
    /// The view of one game's `scores`, if that is clear. `self` is what the file's other games have
    /// shown, and this game is added to it.
    pub(super) fn judge(&mut self, scores: &[Written], outcome: Outcome) -> Option<Perspective> {
        let own = Self::of(scores, outcome);
        let of_file = self.verdict(1);
        if let Some(view) = own.verdict(ENOUGH) {
            self.add(view, 1);
        }
        match (of_file, own.verdict(OVERWHELMING)) {
            (Some(usual), Some(view)) if view != usual => None,
            (Some(usual), _) => Some(usual),
            (None, _) => own.verdict(ENOUGH).or_else(|| by_convention(scores)),
        }
    }

    fn of(scores: &[Written], outcome: Outcome) -> Self {
        let mut evidence = Self::default();
        for (first, second) in neighbours(scores) {
            let weight = u32::from(first.unsigned_abs().min(second.unsigned_abs()));
            if weight >= LEAST_LEAD {
                evidence.add(view_if((first > 0) == (second > 0)), weight.min(MOST_WEIGHT));
            }
        }
        // Where only Black has scores, its last one is held against the result.
        let last = scores.last().filter(|last| last.color == Color::Black);
        if let (Some(last), Outcome::Win(winner)) = (last, outcome)
            && neighbours(scores).next().is_none()
            && u32::from(last.score.unsigned_abs()) >= MOST_WEIGHT
        {
            evidence.add(view_if((last.score > 0) == (winner == Color::White.into())), MOST_WEIGHT);
        }
        evidence
    }

    fn add(&mut self, view: Perspective, weight: u32) {
        let sum = if view == Perspective::White { &mut self.white } else { &mut self.side_to_move };
        *sum = sum.saturating_add(weight);
    }

    fn verdict(self, least: u32) -> Option<Perspective> {
        let most = self.white.max(self.side_to_move);
        let is_clear = most >= least && most / 3 >= self.white.min(self.side_to_move);
        is_clear.then(|| view_if(self.white == most))
    }
}

fn view_if(is_white: bool) -> Perspective {
    if is_white { Perspective::White } else { Perspective::SideToMove }
}

/// The scores of each two plies that follow each other.
fn neighbours(scores: &[Written]) -> impl Iterator<Item = (i16, i16)> {
    let pairs = scores.windows(2).filter(|pair| pair[0].ply + 1 == pair[1].ply);
    pairs.map(|pair| (pair[0].score, pair[1].score))
}

/// Match runners give a sign, and the view of the side that moved.
fn by_convention(scores: &[Written]) -> Option<Perspective> {
    let keeps_sign = |(first, second): (i16, i16)| first.signum() * second.signum() == 1;
    let is_one_sided =
        neighbours(scores).count() >= SUSPICIOUS_RUN && neighbours(scores).all(keeps_sign);
    let has_signs = !scores.iter().any(|score| score.is_unsigned);
    (has_signs && !is_one_sided).then_some(Perspective::SideToMove)
}
