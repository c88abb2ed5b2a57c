//! The proof and disproof numbers of a node, and the thresholds that it gives its best child.
//!
//! The attacker's moves often lead to the same positions in another order. A sum of their disproof
//! numbers would count those once for each way, which in a long problem grows exponentially with the
//! depth. So, as in weak proof-number search, only the largest counts in full.

use super::value::Child;
use crate::tt::INFINITE;

/// What each of the attacker's other moves adds to a disproof number, at most.
const WEAK_DISPROOF: u32 = 2;

/// The children of a node taken together, for the side to move there.
pub(super) struct Tally {
    pub(super) to_win: u32,
    pub(super) to_lose: u32,
    pub(super) best: usize,
    attacks: bool,
    /// `to_win` without the best child.
    second: u32,
    /// What the children add to `to_lose` without their excess over the [`cap`].
    capped: u32,
    /// The largest two of those excesses.
    excesses: [u32; 2],
}

/// The most that any child but the largest adds to `to_lose`.
fn cap(attacks: bool) -> u32 {
    if attacks { WEAK_DISPROOF } else { INFINITE }
}

impl Tally {
    pub(super) fn of<M>(children: &[Child<M>], attacks: bool) -> Self {
        let mut tally = Self {
            to_win: INFINITE,
            to_lose: INFINITE,
            best: 0,
            attacks,
            second: INFINITE,
            capped: 0,
            excesses: [0; 2],
        };
        for (index, child) in children.iter().enumerate().filter(|(_, child)| !child.waits) {
            let [to_win, to_lose] = child.value.numbers_for(attacks);
            let excess = to_lose.saturating_sub(cap(attacks));
            let [largest, next] = tally.excesses;
            tally.excesses = [largest.max(excess), next.max(excess.min(largest))];
            tally.capped = tally.capped.saturating_add(to_lose - excess).min(INFINITE - 1);
            if to_win < tally.to_win {
                tally.second = tally.to_win;
                tally.to_win = to_win;
                tally.best = index;
            } else {
                tally.second = tally.second.min(to_win);
            }
        }
        if tally.to_win != 0 {
            tally.to_lose = tally.capped.saturating_add(tally.excesses[0]).min(INFINITE - 1);
        }
        tally
    }

    /// The `to_win` at which the best child must give way to another, or the node reaches `limit`.
    ///
    /// It is well past the runner-up, which saves many a return to the same child. A proof needs
    /// every move of the defender anyway, so there it goes further.
    pub(super) fn win_threshold(&self, limit: u32) -> u32 {
        let margin = if self.attacks { self.second / 4 } else { self.second };
        limit.min(self.second.saturating_add(margin).saturating_add(1))
    }

    /// The number at which a child that now has `to_lose` makes the node reach `limit`.
    pub(super) fn loss_threshold(&self, to_lose: u32, limit: u32) -> u32 {
        let cap = cap(self.attacks);
        let excess = to_lose.saturating_sub(cap);
        let room = limit - (self.capped - (to_lose - excess));
        let [largest, next] = self.excesses;
        let within_cap = room - if excess == largest { next } else { largest };
        if within_cap <= cap { within_cap } else { room }
    }
}

#[cfg(test)]
mod tests {
    use pawl_games::Rng;

    use super::*;
    use crate::Hand;
    use crate::tt::ProofState;

    fn child(number: u32) -> Child<()> {
        let state = ProofState { proof: number, disproof: number, ..ProofState::default() };
        Child { mv: (), value: state.into(), hand: Hand::default(), family: None, waits: false }
    }

    fn tally(numbers: &[u32], attacks: bool) -> Tally {
        Tally::of(&numbers.iter().copied().map(child).collect::<Vec<_>>(), attacks)
    }

    #[test]
    fn proof_numbers_add_up_and_only_the_largest_disproof_number_counts_in_full() {
        assert_eq!(tally(&[100, 1, 300], false).to_lose, 401);
        assert_eq!(tally(&[100, 1, 300], true).to_lose, 303);
    }

    #[test]
    fn a_child_reaches_its_threshold_just_as_its_parent_reaches_the_limit() {
        let mut rng = Rng::new(1);
        for _ in 0..2000 {
            let attacks = rng.below(2) == 1;
            let mut numbers: Vec<_> = (0..=rng.below(4)).map(|_| 1 + rng.below(9) as u32).collect();
            let before = tally(&numbers, attacks);
            let limit = before.to_lose + 1 + rng.below(5) as u32;
            numbers[0] = before.loss_threshold(numbers[0], limit);
            assert_eq!(tally(&numbers, attacks).to_lose, limit, "{numbers:?}");
            numbers[0] -= 1;
            assert!(tally(&numbers, attacks).to_lose < limit, "{numbers:?}");
        }
    }
}
