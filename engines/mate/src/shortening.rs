//! Shortening a mate where that is cheap: a short search at each of the attacker's turns, in every
//! variation that might be the longest. Most of what a first proof wastes is found that way, long
//! before a search from the root would find it.
//!
//! The same walk can count as composers do, without futile interposed drops. A drop is futile if the
//! attacker can take it, give the piece back, and still mate as quickly as against the best of the
//! defender's other moves.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::Problem;
use crate::prover::Prover;

/// With the piece back in its hand, the defender may fill each square between once more.
const PLIES_FOR_MORE_DROPS: u16 = 14;
/// Drops are looked into while looking into at most this many others, which ends any cycle.
const MAX_NESTED_DROPS: u32 = 64;

/// The plies that count from a position, and the first of them.
type Continuation<M> = (u16, Option<M>);

pub(crate) struct Shortening<'p, 'a, P: Problem> {
    prover: &'p mut Prover<'a, P>,
    /// The nodes for each attempt to find a mate.
    nodes: u64,
    skips_futile_drops: bool,
    nested_drops: u32,
    known: HashMap<(u64, u64), Continuation<P::Move>>,
}

fn key(problem: &impl Problem) -> (u64, u64) {
    (problem.key(), problem.hands()[0].bits())
}

impl<'p, 'a, P: Problem> Shortening<'p, 'a, P> {
    pub(crate) fn new(prover: &'p mut Prover<'a, P>, nodes: u64) -> Self {
        Self { prover, nodes, skips_futile_drops: false, nested_drops: 0, known: HashMap::new() }
    }

    pub(crate) fn without_futile_drops(self) -> Self {
        Self { skips_futile_drops: true, ..self }
    }

    /// The longest variation of `root`, which is proven to be mate within `plies`. There is none if
    /// a limit is reached.
    pub(crate) fn line(mut self, root: &P, plies: u16) -> Option<Vec<P::Move>> {
        self.plies(root, plies)?;
        let mut problem = root.clone();
        let mut line = Vec::new();
        while let (_, Some(mv)) = self.known[&key(&problem)] {
            line.push(mv);
            problem = problem.after(mv);
        }
        Some(line)
    }

    /// The plies that count in a mate that is proven within `most` of all kinds.
    fn plies(&mut self, problem: &P, most: u16) -> Option<u16> {
        if let Some(&(plies, _)) = self.known.get(&key(problem)) {
            return Some(plies);
        }
        let found = if problem.is_attackers_turn() {
            self.attack(problem, most)?
        } else {
            self.defend(problem, most)?
        };
        if !self.skips_futile_drops && found.0 < most {
            self.prover.keep_mate(problem, found.0, 0);
        }
        // If a line has come back to this position meanwhile, its continuation is the shorter one.
        Some(self.known.entry(key(problem)).or_insert(found).0)
    }

    fn attack(&mut self, problem: &P, mut most: u16) -> Option<Continuation<P::Move>> {
        while most > 2
            && !self.prover.must_stop()
            && let Some(shorter) = self.prover.attempt(problem, most - 2, self.nodes)
        {
            most = shorter;
        }
        let (mv, left) = self.prover.best_move(problem, most, false)?;
        Some((1 + self.plies(&problem.after(mv), left)?, Some(mv)))
    }

    fn defend(&mut self, problem: &P, most: u16) -> Option<Continuation<P::Move>> {
        let skips_futile_drops = self.skips_futile_drops;
        let is_drop = |mv| skips_futile_drops && problem.is_interposed_drop(mv);
        let mut defences = self.prover.defences(problem, most)?;
        defences.sort_by_key(|&(mv, left, _)| (is_drop(mv), Reverse(left)));
        let mut longest = (0, None);
        for (mv, left, after) in defences {
            if left < longest.0 || is_drop(mv) && self.is_futile(&after, mv, left, longest.0)? {
                continue;
            }
            let plies = 1 + self.plies(&after, left)?;
            if plies > longest.0 {
                longest = (plies, Some(mv));
            }
        }
        Some(longest)
    }

    /// Whether `drop`, which has led to `problem` and a mate within `most`, does no better than the
    /// defence that lasts `plies`.
    fn is_futile(&mut self, problem: &P, drop: P::Move, most: u16, plies: u16) -> Option<bool> {
        if self.nested_drops == MAX_NESTED_DROPS {
            return Some(false);
        }
        self.nested_drops += 1;
        let mut is_futile = false;
        for after in problem.after_taking_and_giving_back(drop) {
            let mate = self.prover.attempt(&after, most + PLIES_FOR_MORE_DROPS - 1, self.nodes);
            if let Some(left) = mate
                && self.plies(&after, left)? <= plies
            {
                is_futile = true;
                break;
            }
        }
        self.nested_drops -= 1;
        Some(is_futile)
    }
}
