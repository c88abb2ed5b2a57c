//! `go mate N`, which the solver answers if it can.

use cozy_chess::Board;
use pawl_games::chess::write_move;
use pawl_mate::{ChessProblem, Options, PostSearch, Verdict, solve};

use super::output::Output;
use crate::{Limits, Signals};

/// Without another limit it gives up here, after a minute or so.
const MOST_NODES: u64 = 500_000_000;
const HASH_MB: usize = 256;

/// The `bestmove` line, if it proves the mate. Otherwise the search gets what is left of `limits`.
pub(super) fn prove(
    board: &Board,
    limits: &mut Limits,
    signals: &Signals,
    output: &Output,
    chess960: bool,
) -> Option<String> {
    let moves = limits.mate.filter(|&moves| moves > 0 && limits.moves.is_empty())?;
    let mut options = Options::default();
    (options.hash_mb, options.post_search) = (HASH_MB, PostSearch::UpperBound);
    options.plies = Some(2 * moves.min(2000) as u16 - 1);
    options.nodes = Some(limits.hard_nodes.unwrap_or(MOST_NODES));
    options.time =
        limits.time.map(|time| time * 9 / 10).or(limits.clock.map(|clock| clock.left / 40));
    let problem = ChessProblem::new(board.clone(), false);
    let solution = solve(&problem, &options, &|| signals.is_stopped(), &mut |_| {});
    let Verdict::Mate(mate) = solution.verdict else {
        if solution.verdict == Verdict::NoMate {
            output.notice(format_args!("there is no mate in {moves}"));
            limits.depth = limits.depth.map(|depth| depth.min(16));
        }
        limits.time = limits.time.map(|time| time.saturating_sub(solution.time));
        return None;
    };
    let write = |board: &mut Board, &mv| {
        let text = write_move(board, mv, chess960);
        board.play_unchecked(mv);
        Some(text)
    };
    let line: Vec<_> = mate.line.iter().scan(board.clone(), write).collect();
    let (plies, nodes, millis) = (mate.plies, solution.nodes, solution.time.as_millis());
    let score = format!("score mate {}", plies.div_ceil(2));
    output.say(format_args!(
        "info depth {plies} {score} nodes {nodes} time {millis} pv {}",
        line.join(" ")
    ));
    Some(format!("bestmove {}", line[0]))
}
