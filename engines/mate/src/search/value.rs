//! What a position is worth to a proof, and how that follows from its children.

use crate::table::{Fact, NEVER, UNBOUNDED};
use crate::{Hand, Problem};

/// As [`Value::rests_on`]: on nothing.
pub(super) const FIRM: i16 = i16::MAX;
/// As [`Value::rests_on`]: on having given up at [`MAX_DEPTH`](super::MAX_DEPTH).
pub(super) const TOO_DEEP: i16 = -1;

#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub(crate) fact: Fact,
    /// The depth of the earliest position whose repetition a disproof needs.
    pub(super) rests_on: i16,
}

impl From<Fact> for Value {
    fn from(fact: Fact) -> Self {
        Self { fact, rests_on: FIRM }
    }
}

impl Value {
    pub(crate) fn is_firm(&self) -> bool {
        self.rests_on == FIRM
    }

    /// The work that the side to move before it needs to win, and then to lose.
    #[inline]
    pub(super) fn numbers_for(&self, attacker: bool) -> [u32; 2] {
        let Fact { proof, disproof, .. } = self.fact;
        if attacker { [proof, disproof] } else { [disproof, proof] }
    }
}

pub(super) struct Child<M> {
    pub(super) mv: M,
    pub(super) value: Value,
    pub(super) hand: Hand,
    pub(super) family: Option<u16>,
    /// Whether it waits for an earlier one of its family to fail.
    pub(super) waits: bool,
}

/// The children of a node taken together, for the side to move there.
pub(super) struct Tally {
    pub(super) to_win: u32,
    pub(super) to_lose: u32,
    pub(super) best: usize,
    /// `to_win` without the best child.
    pub(super) second: u32,
}

impl Tally {
    pub(super) fn of<M>(children: &[Child<M>], attacks: bool) -> Self {
        let mut tally = Self { to_win: NEVER, to_lose: 0, best: 0, second: NEVER };
        for (index, child) in children.iter().enumerate().filter(|(_, child)| !child.waits) {
            let [to_win, to_lose] = child.value.numbers_for(attacks);
            tally.to_lose = tally.to_lose.saturating_add(to_lose).min(NEVER - 1);
            if to_win < tally.to_win {
                (tally.second, tally.to_win, tally.best) = (tally.to_win, to_win, index);
            } else {
                tally.second = tally.second.min(to_win);
            }
        }
        if tally.to_win == 0 {
            tally.to_lose = NEVER;
        }
        tally
    }
}

/// The value of a node from those of its children, for as many hands as it holds for.
pub(super) fn conclude<P: Problem>(
    problem: &P,
    plies: u16,
    children: &[Child<P::Move>],
    tally: &Tally,
) -> Value {
    let (attacks, [hand, other_hand]) = (problem.is_attackers_turn(), problem.hands());
    let all_in_hand = hand.with(other_hand, |own, other| own + other);
    let before = |child: &Child<_>| {
        let Value { fact, rests_on } = child.value;
        let hand = fact.hand.undoing(hand, child.hand).with(all_in_hand, u8::min);
        Value { fact: Fact { plies: fact.plies.saturating_add(1), hand, ..fact }, rests_on }
    };
    if tally.to_win == 0 {
        return before(&children[tally.best]);
    }
    if tally.to_lose != 0 {
        let Tally { to_win, to_lose, .. } = *tally;
        let (proof, disproof) = if attacks { (to_win, to_lose) } else { (to_lose, to_win) };
        return Fact { proof, disproof, plies, hand }.into();
    }
    let (mut all, mover): (Value, _) = match attacks {
        true => (Fact::no_mate(UNBOUNDED, all_in_hand).into(), hand),
        false if children.is_empty() && !problem.is_mated() => {
            return Fact::no_mate(UNBOUNDED, hand).into();
        }
        false => (Fact::mate(0, Hand::default()).into(), other_hand),
    };
    for Value { fact, rests_on } in children.iter().map(before) {
        all.rests_on = all.rests_on.min(rests_on);
        (all.fact.plies, all.fact.hand) = match attacks {
            true => (all.fact.plies.min(fact.plies), all.fact.hand.with(fact.hand, u8::min)),
            false => (all.fact.plies.max(fact.plies), all.fact.hand.with(fact.hand, u8::max)),
        };
    }
    if problem.could_drop() {
        all.fact.hand = all.fact.hand.pinned(hand, mover);
    }
    all
}
