//! What the children of a node are worth before they are explored.

use pawl_games::Rng;

use super::value::{Child, Value};
use super::{SHALLOW, Search, one_less};
use crate::tt::{Probe, ProofState, UNBOUNDED};
use crate::{Estimate, Hand, Problem};

impl<P: Problem> Search<'_, P> {
    /// Lists the children, up to one that wins. It says whether an open one was met nearer the root,
    /// and whether any open one was met at all.
    pub(super) fn expand(
        &mut self,
        problem: &P,
        plies: u16,
        children: &mut Vec<Child<P::Move>>,
    ) -> (bool, bool) {
        let attacks = problem.is_attackers_turn();
        let depth = self.path.len();
        let mut has_old = false;
        let mut has_known = false;
        children.clear();
        problem.any_successor(false, |mv, after| {
            let family = problem.family(mv);
            let is_ahead = |other: &Child<_>| other.family == family && other.value.state.is_open();
            let waits = family.is_some() && children.iter().any(is_ahead);
            let is_killer = attacks && self.killers[depth - 1] == Some(mv);
            let (value, met_at) = match waits {
                true => (ProofState::default().into(), None),
                false => self.assess(after, problem, one_less(plies), is_killer),
            };
            has_known |= met_at.is_some();
            has_old |= met_at.is_some_and(|met_at| usize::from(met_at) < depth);
            children.push(Child { mv, value, hand: after.hands()[0], family, waits });
            !waits && value.numbers_for(attacks)[0] == 0
        });
        (has_old && plies == UNBOUNDED, has_known)
    }

    /// Ends the wait of the children of `family`, up to one that is not known to fail.
    pub(super) fn release(
        &mut self,
        problem: &P,
        plies: u16,
        children: &mut [Child<P::Move>],
        family: Option<u16>,
    ) {
        for next in children.iter_mut().filter(|child| child.waits && child.family == family) {
            next.waits = false;
            (next.value, _) = self.assess(&problem.after(next.mv), problem, one_less(plies), false);
            if next.value.numbers_for(problem.is_attackers_turn())[1] != 0 {
                break;
            }
        }
    }

    /// The value of a child of the path's end, and if it is open, the least depth at which it was met.
    fn assess(
        &mut self,
        problem: &P,
        parent: &P,
        plies: u16,
        is_killer: bool,
    ) -> (Value, Option<u16>) {
        if plies <= SHALLOW {
            return (self.try_all(problem, plies).into(), None);
        }
        self.nodes += 1;
        let key = problem.key();
        let [hand, other_hand] = problem.hands();
        let found = self.tt.find(key, hand, plies, self.path.len() as u16);
        if let Probe::Settled(state) = found {
            return (state.into(), None);
        }
        if let Some(depends_on) = self.repetition(key, hand, plies) {
            return (Value { state: ProofState::no_mate(plies, hand), depends_on }, None);
        }
        let floors = match found {
            Probe::Nothing(floors) => floors,
            Probe::Open(state, depth) => return (state.into(), Some(depth)),
            Probe::Settled(_) => unreachable!("it has been returned"),
        };
        let state = match problem.outlook(parent) {
            Estimate::Mated if problem.could_drop() => {
                ProofState::mate(0, Hand::default().pinned(hand, other_hand))
            }
            Estimate::Mated => ProofState::mate(0, Hand::default()),
            Estimate::Safe => ProofState::no_mate(UNBOUNDED, hand),
            Estimate::Open { proof, disproof } => {
                let proof = if is_killer { proof.div_ceil(4) } else { proof };
                let noise =
                    if self.thread == 0 { 0 } else { Rng::mix([key, self.thread]) as u32 % 4 };
                let [proof, disproof] = [proof, disproof].map(|number| number + number * noise / 4);
                ProofState {
                    proof: proof.max(floors[0]),
                    disproof: disproof.max(floors[1]),
                    plies,
                    hand,
                }
            }
        };
        (state.into(), None)
    }

    /// Settles a position that is mated, or has at most [`SHALLOW`] plies left.
    pub(super) fn try_all(&mut self, problem: &P, plies: u16) -> ProofState {
        let nodes = &mut self.nodes;
        *nodes += 1;
        let mut mates_at_once = |problem: &P| {
            *nodes += 1;
            problem.any_successor(true, |_, after| after.is_mated())
        };
        let length = if problem.is_attackers_turn() {
            (plies >= 1 && mates_at_once(problem)).then_some(1)
        } else if problem.is_mated() {
            Some(0)
        } else {
            let mut has_moves = false;
            let escapes = plies < 2
                || problem.any_successor(false, |_, after| {
                    has_moves = true;
                    !mates_at_once(after)
                });
            (has_moves && !escapes).then_some(2)
        };
        let hand = problem.hands()[0];
        length.map_or(ProofState::no_mate(plies, hand), |length| ProofState::mate(length, hand))
    }
}
