//! Solving a problem: its own mate first, and then the other first moves.

use std::thread;
use std::time::Instant;

use crate::line::successors;
use crate::mate_search::MateSearch;
use crate::prover::{Prover, STACK_BYTES};
use crate::tt::TranspositionTable;
use crate::{Mate, Options, PostSearch, Problem, Progress, Solution, Verdict};

type Report<'r, M> = dyn FnMut(&Progress<M>) + Send + 'r;

/// Solves `problem`, on a thread whose stack has room for the longest lines.
pub fn solve<P: Problem>(
    problem: &P,
    options: &Options,
    is_stopped: &(dyn Fn() -> bool + Sync),
    report: &mut Report<P::Move>,
) -> Solution<P::Move> {
    let work = || {
        let tt = TranspositionTable::new(options.hash_mb << 20);
        let mut prover = Prover::new(&tt, options, is_stopped);
        let mut mate_search = MateSearch::new(problem.clone(), options.plies, options.post_search);
        let mut reported = Instant::now();
        while !mate_search.is_done && !prover.must_stop() {
            mate_search.advance(&mut prover);
            if options.interval.is_some_and(|interval| reported.elapsed() >= interval) {
                reported = Instant::now();
                report(&mate_search.progress(&prover));
            }
        }
        let others = match &mate_search.verdict {
            Verdict::Mate(mate) if options.multi_pv > 1 => other_moves(&mut prover, problem, mate),
            _ => Vec::new(),
        };
        Solution {
            verdict: mate_search.verdict,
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

/// Takes turns at the first moves other than that of `best`, until enough of them are seen to mate.
fn other_moves<P: Problem>(
    prover: &mut Prover<P>,
    problem: &P,
    best: &Mate<P::Move>,
) -> Vec<(P::Move, Verdict<P::Move>)> {
    let wanted = prover.options.multi_pv - 1;
    let most = prover.options.plies.map(|plies| plies.saturating_sub(1));
    let others = successors(problem).into_iter().filter(|(mv, _)| best.line.first() != Some(mv));
    let mut others: Vec<_> = others
        .map(|(mv, after)| (mv, MateSearch::new(after, most, PostSearch::UpperBound)))
        .collect();
    let is_mate =
        |(_, mate_search): &&(_, MateSearch<P>)| matches!(mate_search.verdict, Verdict::Mate(_));
    while others.iter().filter(is_mate).count() < wanted
        && others.iter().any(|(_, mate_search)| !mate_search.is_done)
        && !prover.must_stop()
    {
        for (_, mate_search) in others.iter_mut().filter(|(_, mate_search)| !mate_search.is_done) {
            if !prover.must_stop() {
                mate_search.advance(prover);
            }
        }
    }
    let mut verdicts: Vec<_> =
        others.into_iter().map(|(mv, mate_search)| (mv, mate_search.verdict)).collect();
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
