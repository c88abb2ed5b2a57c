//! Depth-first proof-number search, on one thread.
//!
//! The attacker gains nothing by coming back to a position with no more in hand. But a disproof
//! that rests on such a repetition holds only on the path by which it was reached. So it stays out
//! of the table until the search has backed up to the position that was repeated.

mod children;
mod tally;
mod value;

use self::tally::Tally;
use self::value::{Child, PATH_INDEPENDENT, TOO_DEEP, Value, back_up};
use crate::tt::{INFINITE, Probe, ProofState, TranspositionTable, UNBOUNDED};
use crate::{Hand, Problem};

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
            let to_win = tally.win_threshold(limits[0]);
            let to_lose = tally.loss_threshold(child.value.numbers_for(attacks)[1], limits[1]);
            let after = problem.after(child.mv);
            child.value = self.explore(&after, one_less(plies), [to_lose, to_win], insists);
            if child.value.numbers_for(attacks)[1] == 0 {
                let family = child.family;
                self.release(problem, plies, &mut children, family);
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
}

fn one_less(plies: u16) -> u16 {
    if plies == UNBOUNDED { UNBOUNDED } else { plies - 1 }
}
