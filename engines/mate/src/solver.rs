//! Finding a mate, shortening it, and then trying the other first moves.

use std::thread;
use std::time::{Duration, Instant};

use crate::line::successors;
use crate::prover::{FIRST_SLICE, LONGEST_SLICE, Prover, STACK_BYTES};
use crate::table::{Table, UNBOUNDED};
use crate::{Options, PostSearch, Problem};

/// A mate may take this many more nodes to write down, when time has run out or no post-search is wanted.
const NODES_FOR_A_LINE: u64 = 2_000_000;

/// What has been proved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict<M> {
    /// The attacker mates by force.
    Mate(Mate<M>),
    /// It cannot, or not within [`Options::plies`].
    NoMate,
    /// A limit was reached first.
    Unknown,
}

/// A forced mate.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mate<M> {
    /// At each turn the defender takes the move with the longest proven mate.
    pub line: Vec<M>,
    /// No defence lasts longer than this.
    pub plies: u16,
    /// Whether it is proven that no mate is quicker.
    pub is_shortest: bool,
}

/// The outcome of a search.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution<M> {
    /// For the position.
    pub verdict: Verdict<M>,
    /// For up to [`Options::multi_pv`] − 1 other first moves, mates first. Their lines begin with them.
    pub others: Vec<(M, Verdict<M>)>,
    /// The positions that it looked at.
    pub nodes: u64,
    /// How long it took.
    pub time: Duration,
}

/// How a search stands.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progress<'a, M> {
    /// The positions that it has looked at.
    pub nodes: u64,
    /// How long it has run.
    pub time: Duration,
    /// How full the table is, in thousandths.
    pub hash_permille: usize,
    /// The proof and the disproof number.
    pub numbers: (u32, u32),
    /// The first move that it is working on.
    pub favourite: Option<M>,
    /// The best mate so far.
    pub mate: Option<&'a Mate<M>>,
}

type Report<'r, M> = dyn FnMut(&Progress<M>) + Send + 'r;

/// Solves `problem`, on a thread whose stack has room for the longest lines.
pub fn solve<P: Problem>(
    problem: &P,
    options: &Options,
    is_stopped: &(dyn Fn() -> bool + Sync),
    report: &mut Report<P::Move>,
) -> Solution<P::Move> {
    let work = || {
        let table = Table::new(options.hash_mb << 20);
        let mut prover = Prover::new(&table, options, is_stopped);
        let mut inquiry = Inquiry::new(problem.clone(), options.plies, options.post_search);
        let mut reported = Instant::now();
        while !inquiry.is_done && !prover.must_stop() {
            inquiry.advance(&mut prover);
            if options.interval.is_some_and(|interval| reported.elapsed() >= interval) {
                reported = Instant::now();
                report(&inquiry.progress(&prover));
            }
        }
        let others = match &inquiry.verdict {
            Verdict::Mate(mate) if options.multi_pv > 1 => other_moves(&mut prover, problem, mate),
            _ => Vec::new(),
        };
        Solution {
            verdict: inquiry.verdict,
            others,
            nodes: prover.nodes(),
            time: prover.began.elapsed(),
        }
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread
            .expect("a thread starts")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The search for one position's mate. It takes turns at several bounds on the length.
struct Inquiry<P: Problem> {
    problem: P,
    post_search: PostSearch,
    /// No mate is shorter.
    least: u16,
    /// No longer mate is of interest.
    most: u16,
    verdict: Verdict<P::Move>,
    is_done: bool,
    turn: usize,
    slice: u64,
    numbers: (u32, u32),
}

impl<P: Problem> Inquiry<P> {
    fn new(problem: P, most: Option<u16>, post_search: PostSearch) -> Self {
        let (least, most) = (problem.is_attackers_turn().into(), most.unwrap_or(UNBOUNDED));
        let verdict = Verdict::Unknown;
        Self {
            problem,
            post_search,
            least,
            most,
            verdict,
            is_done: false,
            turn: 0,
            slice: FIRST_SLICE,
            numbers: (1, 1),
        }
    }

    fn bounds(&self) -> Vec<u16> {
        let short =
            (0..self.problem.bounds_to_try()).map(|step| self.least.saturating_add(2 * step));
        short.filter(|&plies| plies < self.most).chain([self.most]).collect()
    }

    /// Takes one turn.
    fn advance(&mut self, prover: &mut Prover<P>) {
        let bounds = self.bounds();
        if self.turn >= bounds.len() {
            (self.turn, self.slice) = (0, LONGEST_SLICE.min(2 * self.slice));
        }
        let plies = bounds[self.turn];
        match prover.advance(&self.problem, plies, self.slice) {
            Some(fact) if fact.proof == 0 => self.note_mate(prover, fact.plies),
            Some(fact) if fact.disproof == 0 && fact.plies >= self.most => {
                self.note_no_mate(prover)
            }
            Some(fact) if fact.disproof == 0 => (self.least, self.turn) = (plies + 2, 0),
            Some(fact) => (self.numbers, self.turn) = ((fact.proof, fact.disproof), self.turn + 1),
            None => self.is_done = true,
        }
    }

    fn note_mate(&mut self, prover: &mut Prover<P>, mut plies: u16) {
        let (problem, is_wanted_whole) = (&self.problem, self.post_search != PostSearch::None);
        let line = prover.with_grace(NODES_FOR_A_LINE, |prover| {
            let mut line = prover.line(problem, plies, false)?;
            let last_node =
                if is_wanted_whole { u64::MAX } else { prover.nodes() + NODES_FOR_A_LINE };
            while line.len() < plies.into() && prover.nodes() < last_node && !prover.must_stop() {
                let Some(tighter) = prover.tighten(problem, plies, &line) else { break };
                let Some(again) = prover.line(problem, tighter, false) else { break };
                (plies, line) = (tighter, again);
            }
            Some(line)
        });
        let Some(line) = line else { return };
        self.verdict = Verdict::Mate(Mate { line, plies, is_shortest: false });
        if plies <= self.least {
            self.note_no_mate(prover);
        } else {
            (self.most, self.is_done) = (plies - 2, self.post_search != PostSearch::MinLength);
        }
    }

    /// There is none that is shorter than the one in hand, or none at all.
    fn note_no_mate(&mut self, prover: &mut Prover<P>) {
        self.is_done = true;
        let Verdict::Mate(mate) = &mut self.verdict else { return self.verdict = Verdict::NoMate };
        let exact = |prover: &mut Prover<P>| prover.line(&self.problem, mate.plies, true);
        if let Some(line) = prover.with_grace(NODES_FOR_A_LINE, exact) {
            (mate.line, mate.is_shortest) = (line, true);
        }
    }

    fn progress(&self, prover: &Prover<P>) -> Progress<'_, P::Move> {
        Progress {
            nodes: prover.nodes(),
            time: prover.began.elapsed(),
            hash_permille: prover.table.permille(),
            numbers: self.numbers,
            favourite: prover.favourite(),
            mate: if let Verdict::Mate(mate) = &self.verdict { Some(mate) } else { None },
        }
    }
}

/// Takes turns at the first moves other than that of `best`, until enough of them are seen to mate.
fn other_moves<P: Problem>(
    prover: &mut Prover<P>,
    problem: &P,
    best: &Mate<P::Move>,
) -> Vec<(P::Move, Verdict<P::Move>)> {
    let (wanted, most) =
        (prover.options.multi_pv - 1, prover.options.plies.map(|plies| plies.saturating_sub(1)));
    let others = successors(problem).into_iter().filter(|(mv, _)| best.line.first() != Some(mv));
    let mut others: Vec<_> =
        others.map(|(mv, after)| (mv, Inquiry::new(after, most, PostSearch::UpperBound))).collect();
    let is_mate = |(_, inquiry): &&(_, Inquiry<P>)| matches!(inquiry.verdict, Verdict::Mate(_));
    while others.iter().filter(is_mate).count() < wanted
        && others.iter().any(|(_, inquiry)| !inquiry.is_done)
        && !prover.must_stop()
    {
        for (_, inquiry) in others.iter_mut().filter(|(_, inquiry)| !inquiry.is_done) {
            if !prover.must_stop() {
                inquiry.advance(prover);
            }
        }
    }
    let mut verdicts: Vec<_> =
        others.into_iter().map(|(mv, inquiry)| (mv, inquiry.verdict)).collect();
    for (mv, verdict) in &mut verdicts {
        if let Verdict::Mate(mate) = verdict {
            mate.line.insert(0, *mv);
            mate.plies += 1;
        }
    }
    let sign = if problem.is_attackers_turn() { 1 } else { -1 };
    verdicts.sort_by_key(|(_, verdict)| match verdict {
        Verdict::Mate(mate) => (0, sign * i32::from(mate.plies)),
        Verdict::Unknown => (1, 0),
        Verdict::NoMate => (2, 0),
    });
    verdicts.truncate(wanted);
    verdicts
}
