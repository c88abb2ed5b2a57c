//! Refusing a table whose first rows show that its labels would be misread.

use cozy_chess::{Board, Color, Piece};

use super::labels::Fault;
use crate::Ply;
use crate::chess::LonePosition;
use crate::files::options::ReadOptions;

/// A lead of this many centipawns, in material or in a score, mostly belongs to the winner.
const CLEAR_LEAD: i32 = 200;
/// Fewer positions that contradict themselves may be chance.
const LEAST_WITHOUT_EXCEPTION: usize = 3;
const LEAST_AMONG_EXCEPTIONS: usize = 16;

/// What says which side stands better: the lead of the side to move, if it has or lacks a clear one.
type Sign = fn(&LonePosition) -> Option<bool>;

/// The text of bullet is defined to take White's view, so it takes more to doubt one that `is_bullets`.
pub(super) fn check(
    rows: &[Result<LonePosition, Fault>],
    is_bullets: bool,
    options: &ReadOptions,
) -> Result<(), String> {
    let faults = rows.iter().filter_map(|row| row.as_ref().err());
    let spoiling: Vec<_> = faults.filter(|fault| fault.spoils_the_file).collect();
    if spoiling.len() > 1 + rows.len() / 20 {
        return Err(format!("on many lines, {}", spoiling[0].reason));
    }
    let positions: Vec<_> = rows.iter().flatten().collect();
    let is_turned_round = |first, second| is_turned_round(&positions, first, second, is_bullets);
    let scores_are_open = options.scores_for.is_none();
    let results_are_open = options.results_for.is_none();
    let (what, flags) = if scores_are_open && is_turned_round(by_score, by_material) {
        ("scores contradict the material", "--scores-for")
    } else if results_are_open && is_turned_round(by_result, by_material) {
        ("results contradict the material", "--results-for")
    } else if scores_are_open && results_are_open && is_turned_round(by_score, by_result) {
        ("scores contradict its results", "--scores-for or --results-for")
    } else {
        return Ok(());
    };
    Err(format!(
        "with Black to move its {what}, so they may take the other side's view; give {flags} with \
         white, or with stm for the side to move"
    ))
}

/// Whether two signs mostly disagree with Black to move, and do not with White to move.
fn is_turned_round(
    positions: &[&LonePosition],
    first: Sign,
    second: Sign,
    is_strict: bool,
) -> bool {
    let count = |color, agree| {
        let own = positions.iter().filter(|position| position.board.side_to_move() == color);
        own.filter(|it| first(it).zip(second(it)).is_some_and(|(a, b)| (a == b) == agree)).count()
    };
    let [black_agree, black_differ] = [true, false].map(|agree| count(Color::Black, agree));
    let [white_agree, white_differ] = [true, false].map(|agree| count(Color::White, agree));
    let is_without_exception = black_agree + white_differ == 0 && !is_strict;
    let least = if is_without_exception { LEAST_WITHOUT_EXCEPTION } else { LEAST_AMONG_EXCEPTIONS };
    let odds = if is_strict { 7 } else { 3 };
    black_differ >= least && black_differ > odds * black_agree && white_agree >= odds * white_differ
}

fn clear(lead: i32) -> Option<bool> {
    (lead.abs() >= CLEAR_LEAD).then_some(lead > 0)
}

fn by_score(position: &LonePosition) -> Option<bool> {
    clear(position.mover_score.filter(|&score| !Ply::is_mate(score))?.into())
}

fn by_result(position: &LonePosition) -> Option<bool> {
    let half_points = position.outcome.half_points(position.board.side_to_move().into())?;
    (half_points != 1).then_some(half_points == 2)
}

fn by_material(position: &LonePosition) -> Option<bool> {
    let us = position.board.side_to_move();
    clear(material(&position.board, us) - material(&position.board, !us))
}

fn material(board: &Board, color: Color) -> i32 {
    let values = Piece::ALL.into_iter().zip([100, 300, 300, 500, 900]);
    values.map(|(piece, value)| value * board.colored_pieces(color, piece).len() as i32).sum()
}
