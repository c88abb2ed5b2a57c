//! Depth-first proof-number search, on one thread.
//!
//! The attacker gains nothing by coming back to a position with no more in hand. But a disproof
//! that rests on such a repetition holds only on the path by which it was reached. So it stays out
//! of the table until the search has backed up to the position that was repeated.

mod value;

use pawl_games::Rng;

use self::value::{Child, PATH_INDEPENDENT, TOO_DEEP, Tally, Value, back_up};
use crate::tt::{INFINITE, Probe, ProofState, TranspositionTable, UNBOUNDED};
use crate::{Estimate, Hand, Problem};

/// No line is followed further.
pub(crate) const MAX_DEPTH: usize = 4000;
/// With so few plies left, trying every move is faster than asking the table.
const SHALLOW: u16 = 2;
const LOOPS_REMEMBERED: usize = 1 << 15;
const PATH_FILTER: usize = 1 << 14;

struct Ancestor {
    key: u64,
    hand: Hand,
    /// A hash of the whole path to here.
    path_key: u64,
}

pub(crate) struct Search<'a, P: Problem> {
    tt: &'a TranspositionTable,
    /// Threads other than 0 add noise to their estimates, and so search different lines.
    thread: u64,
    path: Vec<Ancestor>,
    /// How many of the path's keys end in each index.
    on_path: Vec<u16>,
    /// Disproofs that rest on a repetition, by the hashes of their paths.
    loops: Vec<(u64, i16)>,
    /// At each depth, the attacker's move that mated last.
    killers: Vec<Option<P::Move>>,
    spare: Vec<Vec<Child<P::Move>>>,
    pub(crate) nodes: u64,
    last_node: u64,
    /// The root's likeliest move.
    pub(crate) favourite: Option<P::Move>,
}

impl<'a, P: Problem> Search<'a, P> {
    pub(crate) fn new(tt: &'a TranspositionTable, thread: u64) -> Self {
        Self {
            tt,
            thread,
            path: Vec::new(),
            on_path: vec![0; PATH_FILTER],
            loops: vec![(0, PATH_INDEPENDENT); LOOPS_REMEMBERED],
            killers: vec![None; MAX_DEPTH + 1],
            spare: Vec::new(),
            nodes: 0,
            last_node: 0,
            favourite: None,
        }
    }

    /// Looks for a mate within `plies`, for about `nodes` nodes.
    pub(crate) fn run(&mut self, root: &P, plies: u16, nodes: u64) -> Value {
        self.last_node = self.nodes + nodes;
        if plies <= SHALLOW || root.is_mated() {
            return self.try_all(root, plies).into();
        }
        self.explore(root, plies, [INFINITE; 2], false)
    }

    /// What is known of `problem` without exploring it, if that settles it.
    pub(crate) fn probe(&mut self, problem: &P, plies: u16) -> Option<ProofState> {
        if plies <= SHALLOW || problem.is_mated() {
            return Some(self.try_all(problem, plies));
        }
        match self.tt.find(problem.key(), problem.hands()[0], plies, 0) {
            Probe::Settled(state) => Some(state),
            _ => None,
        }
    }

    /// Works on `problem` until one of its numbers, for the side to move, reaches its limit.
    ///
    /// A child that was once met nearer the root may be part of a cycle, which inflates numbers without
    /// end. The search then `insists` on reaching a new position, whatever the limits.
    fn explore(
        &mut self,
        problem: &P,
        plies: u16,
        mut limits: [u32; 2],
        mut insists: bool,
    ) -> Value {
        let began = self.nodes;
        let depth = self.path.len();
        let attacks = problem.is_attackers_turn();
        let path_key = self.enter(problem, plies);
        let mut children = self.spare.pop().unwrap_or_default();
        let (has_old_child, has_known_child) = self.expand(problem, plies, &mut children);
        insists = has_old_child || (insists && has_known_child);
        let mut tally = Tally::of(&children, attacks);
        if insists {
            limits[0] = limits[0].max(tally.to_win.saturating_add(1));
            limits[1] = limits[1].max(tally.to_lose.saturating_add(1));
        }
        while tally.to_win < limits[0] && tally.to_lose < limits[1] && self.nodes < self.last_node {
            let child = &mut children[tally.best];
            // A quarter more than the runner-up saves many a return to the same child.
            let to_win = limits[0].min(tally.second.saturating_add(tally.second / 4 + 1));
            let to_lose = limits[1] - (tally.to_lose - child.value.numbers_for(attacks)[1]);
            let after = problem.after(child.mv);
            child.value = self.explore(&after, one_less(plies), [to_lose, to_win], insists);
            if child.value.numbers_for(attacks)[1] == 0 {
                let family = child.family;
                let next = children.iter_mut().find(|other| other.waits && other.family == family);
                next.into_iter().for_each(|next| next.waits = false);
            }
            tally = Tally::of(&children, attacks);
        }
        self.leave();

        let mut value = back_up(problem, plies, &children, &tally);
        let best = children.get(tally.best).map(|child| child.mv);
        if attacks && value.state.is_mate() {
            self.killers[depth] = best;
        }
        if depth == 0 {
            self.favourite = best;
        }
        self.spare.push(children);
        if value.depends_on >= depth as i16 {
            value.depends_on = PATH_INDEPENDENT;
            let work = u32::try_from(self.nodes - began).unwrap_or(u32::MAX);
            self.tt.store(problem.key(), value.state, depth as u16, work);
        } else {
            self.loops[path_key as usize % LOOPS_REMEMBERED] = (path_key, value.depends_on);
        }
        value
    }

    fn path_key_of(&self, key: u64, hand: Hand, plies: u16) -> u64 {
        let before = self.path.last().map_or(plies.into(), |parent| parent.path_key);
        (before ^ key).wrapping_add(hand.bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    }

    fn enter(&mut self, problem: &P, plies: u16) -> u64 {
        let key = problem.key();
        let hand = problem.hands()[0];
        let path_key = self.path_key_of(key, hand, plies);
        self.on_path[key as usize % PATH_FILTER] += 1;
        self.path.push(Ancestor { key, hand, path_key });
        path_key
    }

    fn leave(&mut self) {
        let left = self.path.pop().expect("it was entered");
        self.on_path[left.key as usize % PATH_FILTER] -= 1;
    }

    /// Lists the children, up to one that wins. It says whether an open one was met nearer the root,
    /// and whether any open one was met at all.
    fn expand(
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
            let is_killer = attacks && self.killers[depth - 1] == Some(mv);
            let (value, met_at) = self.assess(after, problem, one_less(plies), is_killer);
            let family = problem.family(mv);
            let is_ahead = |other: &Child<_>| other.family == family && other.value.state.is_open();
            let waits = family.is_some() && value.state.is_open() && children.iter().any(is_ahead);
            has_known |= !waits && met_at.is_some();
            has_old |= !waits && met_at.is_some_and(|met_at| usize::from(met_at) < depth);
            children.push(Child { mv, value, hand: after.hands()[0], family, waits });
            value.numbers_for(attacks)[0] == 0
        });
        (has_old && plies == UNBOUNDED, has_known)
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

    /// What a disproof by repetition would rest on.
    fn repetition(&self, key: u64, hand: Hand, plies: u16) -> Option<i16> {
        if self.on_path[key as usize % PATH_FILTER] > 0 {
            let is_repeated = |earlier: &Ancestor| earlier.key == key && earlier.hand.covers(hand);
            if let Some(depth) = self.path.iter().rposition(is_repeated) {
                return Some(depth as i16);
            }
        }
        let path_key = self.path_key_of(key, hand, plies);
        let (known, depends_on) = self.loops[path_key as usize % LOOPS_REMEMBERED];
        (known == path_key)
            .then_some(depends_on)
            .or((self.path.len() >= MAX_DEPTH).then_some(TOO_DEEP))
    }

    /// Settles a position that is mated, or has at most [`SHALLOW`] plies left.
    fn try_all(&mut self, problem: &P, plies: u16) -> ProofState {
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

fn one_less(plies: u16) -> u16 {
    if plies == UNBOUNDED { UNBOUNDED } else { plies - 1 }
}
