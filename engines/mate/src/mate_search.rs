//! Finding one position's mate, and shortening it.

use crate::prover::{FIRST_SLICE, LONGEST_SLICE, Prover};
use crate::shortening::Shortening;
use crate::tt::UNBOUNDED;
use crate::{Mate, PostSearch, Problem, Progress, Verdict};

/// A mate may take this many more nodes to write down, when time has run out or no post-search is wanted.
const NODES_FOR_A_LINE: u64 = 2_000_000;
/// The nodes for each attempt of the first [`Shortening`]. They grow whenever one has gained nothing.
const FIRST_SHORTENING_NODES: u64 = 500;
const SHORTENING_GROWTH: u64 = 3;

/// The search for one position's mate. It takes turns at several bounds on the length.
pub(crate) struct MateSearch<P: Problem> {
    problem: P,
    post_search: PostSearch,
    /// No mate is shorter.
    least: u16,
    /// No longer mate is of interest.
    most: u16,
    pub(crate) verdict: Verdict<P::Move>,
    pub(crate) is_done: bool,
    /// Which of its bounds is tried next.
    turn: usize,
    /// The nodes that a turn gets.
    slice: u64,
    /// The latest proof and disproof number.
    numbers: (u32, u32),
    /// The nodes for each attempt of the next [`Shortening`].
    shortening_nodes: u64,
    /// It is due at this count of nodes. Until then the search from the root has its turn, which
    /// alone can prove a mate shortest.
    shortening_due: u64,
}

impl<P: Problem> MateSearch<P> {
    pub(crate) fn new(problem: P, most: Option<u16>, post_search: PostSearch) -> Self {
        Self {
            least: problem.is_attackers_turn().into(),
            most: most.unwrap_or(UNBOUNDED),
            problem,
            post_search,
            verdict: Verdict::Unknown,
            is_done: false,
            turn: 0,
            slice: FIRST_SLICE,
            numbers: (1, 1),
            shortening_nodes: FIRST_SHORTENING_NODES,
            shortening_due: 0,
        }
    }

    fn bounds(&self) -> Vec<u16> {
        let short =
            (0..self.problem.bounds_to_try()).map(|step| self.least.saturating_add(2 * step));
        short.filter(|&plies| plies < self.most).chain([self.most]).collect()
    }

    /// Takes one turn.
    pub(crate) fn advance(&mut self, prover: &mut Prover<P>) {
        if let Verdict::Mate(Mate { plies, .. }) = self.verdict
            && self.problem.bounds_to_try() == 0
            && prover.nodes() >= self.shortening_due
        {
            return self.shorten(prover, plies);
        }
        let bounds = self.bounds();
        if self.turn >= bounds.len() {
            self.turn = 0;
            self.slice = LONGEST_SLICE.min(2 * self.slice);
        }
        let plies = bounds[self.turn];
        match prover.advance(&self.problem, plies, self.slice) {
            Some(state) if state.is_mate() => self.note_mate(prover, state.plies),
            Some(state) if state.disproof == 0 && state.plies >= self.most => {
                self.note_no_mate(prover)
            }
            Some(state) if state.disproof == 0 => {
                self.least = plies + 2;
                self.turn = 0;
            }
            Some(state) => {
                self.numbers = (state.proof, state.disproof);
                self.turn += 1;
            }
            None => self.is_done = true,
        }
    }

    fn note_mate(&mut self, prover: &mut Prover<P>, mut plies: u16) {
        let problem = &self.problem;
        let wants_full_line = self.post_search != PostSearch::None;
        let line = prover.with_grace(NODES_FOR_A_LINE, |prover| {
            let mut line = prover.line(problem, plies, false)?;
            let last_node =
                if wants_full_line { u64::MAX } else { prover.nodes() + NODES_FOR_A_LINE };
            while line.len() < plies.into() && prover.nodes() < last_node && !prover.must_stop() {
                let Some(tighter) = prover.tighten(problem, plies, &line) else { break };
                let Some(again) = prover.line(problem, tighter, false) else { break };
                plies = tighter;
                line = again;
            }
            Some(line)
        });
        if let Some(line) = line {
            self.note_line(prover, line, plies);
        }
    }

    fn shorten(&mut self, prover: &mut Prover<P>, plies: u16) {
        let began = prover.nodes();
        match Shortening::new(prover, self.shortening_nodes).line(&self.problem, plies) {
            Some(line) if line.len() < plies.into() => {
                let plies = line.len() as u16;
                self.note_line(prover, line, plies);
            }
            _ => {
                self.shortening_nodes = self.shortening_nodes.saturating_mul(SHORTENING_GROWTH);
                self.shortening_due = prover.nodes() + (prover.nodes() - began) / 2 + 1;
            }
        }
    }

    /// Notes a mate within `plies`.
    fn note_line(&mut self, prover: &mut Prover<P>, line: Vec<P::Move>, plies: u16) {
        self.verdict = Verdict::Mate(Mate { line, plies, is_shortest: false });
        if plies <= self.least {
            self.note_no_mate(prover);
        } else {
            self.most = plies - 2;
            self.is_done = self.post_search != PostSearch::MinLength;
        }
    }

    /// Notes that no mate is shorter than the one that was found, or that there is no mate at all.
    fn note_no_mate(&mut self, prover: &mut Prover<P>) {
        self.is_done = true;
        let Verdict::Mate(mate) = &mut self.verdict else {
            self.verdict = Verdict::NoMate;
            return;
        };
        let exact = |prover: &mut Prover<P>| prover.line(&self.problem, mate.plies, true);
        if let Some(line) = prover.with_grace(NODES_FOR_A_LINE, exact) {
            mate.line = line;
            mate.is_shortest = true;
        }
    }

    pub(crate) fn progress(&self, prover: &Prover<P>) -> Progress<'_, P::Move> {
        Progress {
            nodes: prover.nodes(),
            time: prover.began.elapsed(),
            hash_permille: prover.tt.permille(),
            numbers: self.numbers,
            favourite: prover.favourite(),
            mate: if let Verdict::Mate(mate) = &self.verdict { Some(mate) } else { None },
        }
    }
}
