//! Solving a problem: its own mate first, and then the other first moves.

use std::thread;
use std::time::Instant;

use crate::inquiry::Inquiry;
use crate::line::successors;
use crate::prover::{Prover, STACK_BYTES};
use crate::table::Table;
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
