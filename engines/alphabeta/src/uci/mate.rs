//! `go mate N`, which the solver answers if it can.

use cozy_chess::Board;
use pawl_mate::{ChessProblem, Options, PostSearch, Verdict, solve};

use super::output::{Output, Style};
use crate::limits::{Limits, Signals};

/// Without another limit it gives up here, after a minute or so.
const MAX_NODES: u64 = 500_000_000;
const HASH_MB: usize = 256;
/// The solver follows no line further.
const MAX_MOVES: u32 = 2000;
/// The solver may take the remaining time divided by this.
const PARTS_OF_CLOCK: u32 = 40;
/// Once the mate is disproved, the search only has to name a move.
const DEPTH_WITHOUT_MATE: u32 = 16;

/// The `bestmove` line, if it proves the mate. Otherwise the time that it took comes off `limits`.
pub(super) fn prove(
    board: &Board,
    limits: &mut Limits,
    signals: &Signals,
    output: &Output,
    style: Style,
) -> Option<String> {
    let moves = limits.mate.filter(|&moves| moves > 0 && limits.moves.is_empty())?;
    let mut options = Options::default();
    options.hash_mb = HASH_MB;
    options.post_search = PostSearch::UpperBound;
    options.plies = Some(2 * moves.min(MAX_MOVES) as u16 - 1);
    options.nodes = Some(limits.hard_nodes.unwrap_or(MAX_NODES));
    options.time = limits
        .time
        .map(|time| time * 9 / 10)
        .or(limits.clock.map(|clock| clock.left / PARTS_OF_CLOCK));
    let problem = ChessProblem::new(board.clone(), false);
    let solution = solve(&problem, &options, &|| signals.is_stopped(), &mut |_| {});
    let Verdict::Mate(mate) = solution.verdict else {
        if solution.verdict == Verdict::NoMate {
            output.notice(format_args!("there is no mate in {moves}"));
            limits.depth = limits.depth.map(|depth| depth.min(DEPTH_WITHOUT_MATE));
        }
        limits.time = limits.time.map(|time| time.saturating_sub(solution.time));
        return None;
    };
    let line = style.moves(board, &mate.line);
    let plies = mate.plies;
    let nodes = solution.nodes;
    let millis = solution.time.as_millis();
    let score = format!("score mate {}", plies.div_ceil(2));
    output.say(format_args!(
        "info depth {plies} {score} nodes {nodes} time {millis} pv {}",
        line.join(" ")
    ));
    Some(format!("bestmove {}", line[0]))
}
