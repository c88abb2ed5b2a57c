//! What a position is worth to a proof, and how that follows from its children.

use super::tally::Tally;
use crate::tt::{ProofState, UNBOUNDED};
use crate::{Hand, Problem};

/// As [`Value::depends_on`]: the value depends on no repetition.
pub(super) const PATH_INDEPENDENT: i16 = i16::MAX;
/// As [`Value::depends_on`]: the value depends on the search having stopped at
/// [`MAX_DEPTH`](super::MAX_DEPTH).
pub(super) const TOO_DEEP: i16 = -1;

#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub(crate) state: ProofState,
    /// The depth of the earliest position whose repetition a disproof needs.
    pub(super) depends_on: i16,
}

impl From<ProofState> for Value {
    fn from(state: ProofState) -> Self {
        Self { state, depends_on: PATH_INDEPENDENT }
    }
}

impl Value {
    pub(crate) fn is_path_independent(&self) -> bool {
        self.depends_on == PATH_INDEPENDENT
    }

    /// The work that the side to move before it needs to win, and then to lose.
    #[inline]
    pub(super) fn numbers_for(&self, attacker: bool) -> [u32; 2] {
        let ProofState { proof, disproof, .. } = self.state;
        if attacker { [proof, disproof] } else { [disproof, proof] }
    }
}

pub(super) struct Child<M> {
    pub(super) mv: M,
    pub(super) value: Value,
    pub(super) hand: Hand,
    pub(super) family: Option<u16>,
    /// Whether it waits for an earlier one of its family to fail. Its value means nothing until then.
    pub(super) waits: bool,
}

/// The value of a node from those of its children, for as many hands as it holds for.
pub(super) fn back_up<P: Problem>(
    problem: &P,
    plies: u16,
    children: &[Child<P::Move>],
    tally: &Tally,
) -> Value {
    let attacks = problem.is_attackers_turn();
    let [hand, other_hand] = problem.hands();
    let all_in_hand = hand.with(other_hand, |own, other| own + other);
    let before = |child: &Child<_>| {
        let Value { state, depends_on } = child.value;
        let hand = state.hand.undoing(hand, child.hand).with(all_in_hand, u8::min);
        Value {
            state: ProofState { plies: state.plies.saturating_add(1), hand, ..state },
            depends_on,
        }
    };
    if tally.to_win == 0 {
        return before(&children[tally.best]);
    }
    if tally.to_lose != 0 {
        let Tally { to_win, to_lose, .. } = *tally;
        let (proof, disproof) = if attacks { (to_win, to_lose) } else { (to_lose, to_win) };
        return ProofState { proof, disproof, plies, hand }.into();
    }
    let (mut all, stm_hand): (Value, _) = match attacks {
        true => (ProofState::no_mate(UNBOUNDED, all_in_hand).into(), hand),
        false if children.is_empty() && !problem.is_mated() => {
            return ProofState::no_mate(UNBOUNDED, hand).into();
        }
        false => (ProofState::mate(0, Hand::default()).into(), other_hand),
    };
    for Value { state, depends_on } in children.iter().map(before) {
        all.depends_on = all.depends_on.min(depends_on);
        if attacks {
            all.state.plies = all.state.plies.min(state.plies);
            all.state.hand = all.state.hand.with(state.hand, u8::min);
        } else {
            all.state.plies = all.state.plies.max(state.plies);
            all.state.hand = all.state.hand.with(state.hand, u8::max);
        }
    }
    if problem.could_drop() {
        all.state.hand = all.state.hand.pinned(hand, stm_hand);
    }
    all
}
