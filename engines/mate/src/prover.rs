//! Searching on all threads, in slices between which the limits are looked at.

use std::thread;
use std::time::Instant;

use crate::search::{MAX_DEPTH, Search};
use crate::tt::{ProofState, TranspositionTable};
use crate::{Options, Problem};

/// Room for [`MAX_DEPTH`] calls. Only what is used is ever backed by memory.
pub(crate) const STACK_BYTES: usize = MAX_DEPTH * (16 << 10);
/// A slice of fewer nodes is not worth starting threads for.
const MIN_SHARED_SLICE: u64 = 20_000;
pub(crate) const FIRST_SLICE: u64 = 2_000;
pub(crate) const LONGEST_SLICE: u64 = 250_000;

pub(crate) struct Prover<'a, P: Problem> {
    pub(crate) tt: &'a TranspositionTable,
    pub(crate) options: &'a Options,
    pub(crate) began: Instant,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
    searches: Vec<Search<'a, P>>,
    /// Up to this many nodes, it goes on past its limits.
    grace: u64,
}

impl<'a, P: Problem> Prover<'a, P> {
    pub(crate) fn new(
        tt: &'a TranspositionTable,
        options: &'a Options,
        is_stopped: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        let searches = (0..options.threads.max(1) as u64).map(|id| Search::new(tt, id)).collect();
        Self { tt, options, began: Instant::now(), is_stopped, searches, grace: 0 }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.searches.iter().map(|search| search.nodes).sum()
    }

    pub(crate) fn favourite(&self) -> Option<P::Move> {
        self.searches[0].favourite
    }

    /// Lets `work` use `nodes` more even if a limit is reached.
    pub(crate) fn with_grace<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.grace = self.nodes() + nodes;
        let done = work(self);
        self.grace = 0;
        done
    }

    pub(crate) fn must_stop(&self) -> bool {
        let nodes = self.nodes();
        let Options { nodes: most, time, .. } = self.options;
        nodes >= self.grace
            && (most.is_some_and(|most| nodes >= most)
                || time.is_some_and(|time| self.began.elapsed() >= time)
                || (self.is_stopped)())
    }

    pub(crate) fn probe(&mut self, problem: &P, plies: u16) -> Option<ProofState> {
        self.searches[0].probe(problem, plies)
    }

    /// Searches for about `slice` nodes on each thread. `None` means that the lines are too long to follow.
    pub(crate) fn advance(&mut self, problem: &P, plies: u16, slice: u64) -> Option<ProofState> {
        if let Some(state) = self.probe(problem, plies) {
            return Some(state);
        }
        let left = self.options.nodes.map(|most| most.max(self.grace).saturating_sub(self.nodes()));
        let slice = slice.min(left.unwrap_or(u64::MAX).div_ceil(self.searches.len() as u64));
        let (main, helpers) = self.searches.split_first_mut().expect("there is a thread");
        let value = thread::scope(|scope| {
            for helper in helpers.iter_mut().filter(|_| slice >= MIN_SHARED_SLICE) {
                // A thread that cannot start only leaves more to the others.
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, move || helper.run(problem, plies, slice)).ok();
            }
            main.run(problem, plies, slice)
        });
        value.is_path_independent().then_some(value.state)
    }

    /// Searches until the answer is known or a limit is reached.
    pub(crate) fn settle(&mut self, problem: &P, plies: u16) -> Option<ProofState> {
        let mut slice = FIRST_SLICE;
        let mut known = self.probe(problem, plies);
        while known.is_none() && !self.must_stop() {
            known = Some(self.advance(problem, plies, slice)?).filter(|state| !state.is_open());
            slice = LONGEST_SLICE.min(2 * slice);
        }
        known
    }

    /// The length of a mate within `plies`, if one is found in about so many `nodes`.
    pub(crate) fn attempt(&mut self, problem: &P, plies: u16, nodes: u64) -> Option<u16> {
        self.advance(problem, plies, nodes).filter(ProofState::is_mate).map(|state| state.plies)
    }

    /// Proves again, from its children, a mate that only the table vouches for.
    pub(crate) fn reprove(&mut self, problem: &P, plies: u16) -> Option<()> {
        while !self.searches[0].run(problem, plies, LONGEST_SLICE).state.is_mate() {
            if self.must_stop() {
                return None;
            }
        }
        Some(())
    }
}
