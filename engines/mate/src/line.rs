//! Reading a mating line out of a proof. What the table has forgotten of it is proved again.

use crate::Problem;
use crate::prover::Prover;
use crate::tt::ProofState;

/// What a line is worth to the table, so that it outlasts the next collections.
const WORK: u32 = 1 << 20;

impl<P: Problem> Prover<'_, P> {
    /// A line of at most `plies`, in which each side takes its best proven length. If the mate
    /// `is_shortest`, those lengths are made exact, and the line has all the plies.
    pub(crate) fn line(
        &mut self,
        root: &P,
        mut plies: u16,
        is_shortest: bool,
    ) -> Option<Vec<P::Move>> {
        let mut problem = root.clone();
        let mut line = Vec::new();
        while !problem.is_mated() {
            let (mv, left) = self.best_move(&problem, plies, is_shortest)?;
            problem = problem.after(mv);
            plies = left;
            line.push(mv);
        }
        Some(line)
    }

    /// A line can fall short of `plies` when its proof has a length that later proofs have bettered.
    /// This carries such gains back to the root, and gives the root's new bound.
    pub(crate) fn tighten(&mut self, root: &P, plies: u16, line: &[P::Move]) -> Option<u16> {
        let steps: Vec<_> = root.along(line).collect();
        let mut length = 0;
        for (ply, (problem, _)) in steps.iter().enumerate().rev() {
            length = 1 + self.best_move(problem, plies - ply as u16, false)?.1;
            self.keep_mate(problem, length, ply as u16);
        }
        Some(length)
    }

    /// Stores that `problem`, which is at `depth`, is mate within `plies`.
    pub(crate) fn keep_mate(&self, problem: &P, plies: u16, depth: u16) {
        self.tt.store(problem.key(), ProofState::mate(plies, problem.hands()[0]), depth, WORK);
    }

    /// The best move, with the plies that are left after it.
    pub(crate) fn best_move(
        &mut self,
        problem: &P,
        plies: u16,
        is_exact: bool,
    ) -> Option<(P::Move, u16)> {
        if problem.is_attackers_turn() {
            let children = successors(problem);
            let quickest = |prover: &mut Self| {
                let mates = children.iter().filter_map(|(mv, after)| {
                    Some((*mv, prover.probe(after, plies - 1).filter(ProofState::is_mate)?.plies))
                });
                mates.min_by_key(|&(_, plies)| plies)
            };
            loop {
                match quickest(self) {
                    Some(found) => return Some(found),
                    None if self.must_stop() => return None,
                    None => self.reprove(problem, plies)?,
                }
            }
        }
        let mut defences = self.defences(problem, plies)?;
        let longest = defences.iter().map(|&(_, plies, _)| plies).max()?;
        defences.retain(|&(_, plies, _)| plies == longest);
        let (last, others) = defences.split_last()?;
        for (mv, _, after) in others {
            if !is_exact || longest < 3 || !self.settle(after, longest - 2)?.is_mate() {
                return Some((*mv, longest));
            }
        }
        Some((last.0, longest))
    }

    /// Each move of a defender who is mated within `plies`, with the plies that are left after it
    /// and the position.
    pub(crate) fn defences(&mut self, problem: &P, plies: u16) -> Option<Vec<(P::Move, u16, P)>> {
        let with_length = |(mv, after)| {
            let mate = self.settle(&after, plies - 1).filter(ProofState::is_mate)?;
            Some((mv, mate.plies, after))
        };
        successors(problem).into_iter().map(with_length).collect()
    }
}

pub(crate) fn successors<P: Problem>(problem: &P) -> Vec<(P::Move, P)> {
    let mut all = Vec::new();
    problem.any_successor(false, |mv, after| {
        all.push((mv, after.clone()));
        false
    });
    all
}
