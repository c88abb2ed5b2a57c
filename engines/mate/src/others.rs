//! The moves that the mating line does not take, and whether they mate too.

use crate::line::successors;
use crate::mate_search::MateSearch;
use crate::prover::Prover;
use crate::{Mate, OtherSolution, PostSearch, Problem, Verdict};

/// A move in place of the line's at some ply, and the search for a mate after it.
struct Alternative<P: Problem> {
    ply: usize,
    mv: P::Move,
    search: MateSearch<P>,
}

impl<P: Problem> Alternative<P> {
    /// All moves in `problem` but `played`. A mate may take `most` plies from the root.
    fn all(problem: &P, played: Option<P::Move>, ply: usize, most: Option<u16>) -> Vec<Self> {
        let left = most.map(|most| most.saturating_sub(ply as u16 + 1));
        let others = successors(problem).into_iter().filter(|&(mv, _)| Some(mv) != played);
        let search = |after| MateSearch::new(after, left, PostSearch::UpperBound);
        others.map(|(mv, after)| Self { ply, mv, search: search(after) }).collect()
    }

    fn mates(&self) -> bool {
        matches!(self.search.verdict, Verdict::Mate(_))
    }

    /// Its verdict, whose line begins with its move.
    fn into_verdict(self) -> Verdict<P::Move> {
        let mut verdict = self.search.verdict;
        if let Verdict::Mate(mate) = &mut verdict {
            mate.line.insert(0, self.mv);
            mate.plies += 1;
        }
        verdict
    }
}

/// Takes turns at `alternatives` until `wanted` of them are seen to mate, or all are settled.
fn search<P: Problem>(prover: &mut Prover<P>, alternatives: &mut [Alternative<P>], wanted: usize) {
    while alternatives.iter().filter(|other| other.mates()).count() < wanted
        && alternatives.iter().any(|other| !other.search.is_done)
        && !prover.must_stop()
    {
        for other in alternatives.iter_mut().filter(|other| !other.search.is_done) {
            if !prover.must_stop() {
                other.search.advance(prover);
            }
        }
    }
}

/// The verdicts on the first moves other than that of `best`, as many as MultiPV asks for.
pub(crate) fn other_first_moves<P: Problem>(
    prover: &mut Prover<P>,
    problem: &P,
    best: &Mate<P::Move>,
) -> Vec<(P::Move, Verdict<P::Move>)> {
    let wanted = prover.options.multi_pv - 1;
    let mut others = Alternative::all(problem, best.line.first().copied(), 0, prover.options.plies);
    search(prover, &mut others, wanted);
    let mut verdicts: Vec<_> =
        others.into_iter().map(|other| (other.mv, other.into_verdict())).collect();
    let sign = if problem.is_attackers_turn() { 1 } else { -1 };
    verdicts.sort_by_key(|(_, verdict)| match verdict {
        Verdict::Mate(mate) => (0, sign * i32::from(mate.plies)),
        Verdict::Unknown => (1, 0),
        Verdict::NoMate => (2, 0),
    });
    verdicts.truncate(wanted);
    verdicts
}

/// The attacker's other moves at each turn of `best`, except those that are proven not to mate.
pub(crate) fn other_solutions<P: Problem>(
    prover: &mut Prover<P>,
    problem: &P,
    best: &Mate<P::Move>,
) -> Vec<OtherSolution<P::Move>> {
    // An attacker that may make quiet moves can nearly always mate later, which is no other solution.
    let most = prover.options.plies.or((problem.bounds_to_try() > 0).then_some(best.plies));
    let turns =
        problem.along(&best.line).enumerate().filter(|(_, (now, _))| now.is_attackers_turn());
    let mut others: Vec<_> =
        turns.flat_map(|(ply, (now, mv))| Alternative::all(&now, Some(mv), ply, most)).collect();
    search(prover, &mut others, usize::MAX);
    let solution = |other: Alternative<P>| OtherSolution {
        ply: other.ply,
        mv: other.mv,
        verdict: other.into_verdict(),
    };
    others.into_iter().map(solution).filter(|other| other.verdict != Verdict::NoMate).collect()
}
