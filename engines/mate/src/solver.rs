//! Solving a problem: its own mate first, and then the other moves.

use std::thread;
use std::time::Instant;

use crate::mate_search::MateSearch;
use crate::others::{other_first_moves, other_solutions};
use crate::prover::{Prover, STACK_BYTES};
use crate::shortening::Shortening;
use crate::tt::TranspositionTable;
use crate::{Mate, Options, Problem, Progress, Solution, Verdict};

/// Each attempt to mate without the piece that was interposed gets this many nodes.
const NODES_FOR_A_DROP: u64 = 20_000;
/// Finding the futile drops may take this many more nodes, when time has run out.
const NODES_FOR_FUTILE_DROPS: u64 = 20_000_000;

type Report<'r, M> = dyn FnMut(&Progress<M>) + Send + 'r;

/// Solves `problem`, on a thread whose stack has room for the longest lines.
pub fn solve<P: Problem>(
    problem: &P,
    options: &Options,
    is_stopped: &(dyn Fn() -> bool + Sync),
    report: &mut Report<P::Move>,
) -> Solution<P::Move> {
    let work = || {
        let tt = TranspositionTable::new(options.hash_mb << 20, options.threads);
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
        let mut verdict = mate_search.verdict;
        let mut others = Vec::new();
        let mut solutions = Vec::new();
        if let Verdict::Mate(mate) = &mut verdict {
            if options.skip_futile_drops {
                skip_futile_drops(&mut prover, problem, mate);
            }
            if options.multi_pv > 1 {
                others = other_first_moves(&mut prover, problem, mate);
            }
            if options.other_solutions {
                solutions = other_solutions(&mut prover, problem, mate);
            }
        }
        let nodes = prover.nodes();
        Solution {
            verdict,
            others,
            other_solutions: solutions,
            nodes,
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

/// If a limit is reached first, the mate stays as it is.
fn skip_futile_drops<P: Problem>(prover: &mut Prover<P>, problem: &P, mate: &mut Mate<P::Move>) {
    let line = |prover: &mut Prover<P>| {
        Shortening::new(prover, NODES_FOR_A_DROP).without_futile_drops().line(problem, mate.plies)
    };
    if let Some(line) = prover.with_grace(NODES_FOR_FUTILE_DROPS, line) {
        mate.plies = line.len() as u16;
        mate.line = line;
    }
}
