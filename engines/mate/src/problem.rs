//! What the solver needs to know of a game.

use crate::Hand;

/// A position in which one side, the attacker, tries to mate the other.
pub trait Problem: Clone + Send + Sync {
    /// A move of either side.
    type Move: Copy + PartialEq + Send + Sync;

    /// How many of the shortest lengths that are still open are tried beside a search without a bound.
    /// A bound is what keeps a search on course where the attacker may make quiet moves.
    fn bounds_to_try(&self) -> u16;

    /// Whether the attacker is to move.
    fn is_attackers_turn(&self) -> bool;

    /// A hash of all but the hands. Positions of one problem that share it have the same pieces in
    /// hand, though shared out differently.
    fn key(&self) -> u64;

    /// The attacker's hand, and the defender's.
    fn hands(&self) -> [Hand; 2] {
        Default::default()
    }

    /// Whether another kind of piece in hand could give the side to move another move.
    fn could_drop(&self) -> bool {
        false
    }

    /// Visits each move with the position after it until `visit` returns true, and says whether it
    /// did. With `is_last`, moves that cannot mate may be left out.
    fn any_successor(&self, is_last: bool, visit: impl FnMut(Self::Move, &Self) -> bool) -> bool;

    /// The position after one of those moves.
    fn after(&self, mv: Self::Move) -> Self;

    /// Each move of `line`, with the position in which it is played.
    fn along(&self, line: &[Self::Move]) -> impl Iterator<Item = (Self, Self::Move)> {
        line.iter().scan(self.clone(), |position, &mv| {
            let after = position.after(mv);
            Some((std::mem::replace(position, after), mv))
        })
    }

    /// Whether the defender is to move, and mated.
    fn is_mated(&self) -> bool;

    /// The initial estimate of the proof and disproof numbers, for a position that `before` leads
    /// to.
    fn outlook(&self, before: &Self) -> Estimate;

    /// Moves of one family mostly stand or fall together, so only one of them is searched at a time.
    fn family(&self, _mv: Self::Move) -> Option<u16> {
        None
    }

    /// Whether `mv` is the defender's drop of a piece between a checking piece and the king.
    fn is_interposed_drop(&self, _mv: Self::Move) -> bool {
        false
    }

    /// The positions after each way to take the piece that `drop` has just interposed, but with that
    /// piece back in the defender's hand.
    fn after_taking_and_giving_back(&self, _drop: Self::Move) -> Vec<Self> {
        Vec::new()
    }
}

/// What can be said of a position without a search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Estimate {
    /// The defender is mated.
    Mated,
    /// The defender can never be mated.
    Safe,
    /// Only a search can tell.
    Open {
        /// How much work a proof may take; at least 1.
        proof: u32,
        /// The same for a disproof.
        disproof: u32,
    },
}
