//! A position on each line: FEN or EPD, and after it any of the usual ways to give its labels.
//! Labels are for White, but for EPD's `ce`.

use cozy_chess::Color;

use super::lines::Lines;
use super::pgn::read_result;
use super::skipped::{Found, Skipped};
use crate::chess::{LonePosition, centipawns_for, for_white, read_fen, write_fen};
use crate::{Entry, Outcome, Side};

/// What may stand around the fields of a line, in a spreadsheet's file too.
const SEPARATORS: [char; 7] = [' ', '\t', '\u{a0}', ',', ';', '"', '\''];

const NOT_A_SHARE: &str = "is not from 0 to 1";
/// A text with fewer slashes is not a FEN, not even a mistyped one.
const MIN_SLASHES: usize = 6;

/// Whether a line starts with the ranks of a FEN, or nearly so.
pub(super) fn is_one(line: &str) -> bool {
    let first = line.trim_start_matches(SEPARATORS).split(SEPARATORS).next().unwrap_or_default();
    first.matches('/').count() >= MIN_SLASHES
        && first.chars().all(|c| c == '/' || c.is_ascii_alphanumeric())
}

/// Refuses a file that begins with many results such as -1 or 35. Its 0 and 1 then mean something
/// else too, and would be misread.
pub(super) fn check_results(head: &str) -> Result<(), String> {
    let lines = || head.lines().filter(|line| is_one(line));
    let faults = lines().filter_map(|line| read(line.trim_start_matches(SEPARATORS)).err());
    let odd: Vec<_> = faults.filter(|fault| fault.ends_with(NOT_A_SHARE)).collect();
    match odd.first() {
        Some(fault) if odd.len() > 1 + lines().count() / 20 => Err(format!(
            "{fault}, like many others; write FEN | score | result, with a result of 1.0, 0.5 or 0.0"
        )),
        _ => Ok(()),
    }
}

/// Comments and rules are passed over, and so is any other text before the first position.
pub(super) fn entries(mut lines: Lines<'_>) -> impl Iterator<Item = Found> + Send {
    let mut has_begun = false;
    std::iter::from_fn(move || {
        loop {
            let text = match lines.next()? {
                Ok(text) => text,
                Err(skipped) => return Some(Err(skipped)),
            };
            has_begun = has_begun || text.matches('/').count() >= MIN_SLASHES;
            let is_comment = text.starts_with(['#', '%', ';']) || text.starts_with("//");
            let text = text.trim_start_matches(SEPARATORS);
            if has_begun && !is_comment && text.contains(char::is_alphanumeric) {
                let skipped = |reason| Skipped { line: lines.number, reason };
                return Some(read(text).map(Entry::Position).map_err(skipped));
            }
        }
    })
}

fn read(line: &str) -> Result<LonePosition, String> {
    let (fen, labels) = split(line);
    let board = read_fen(fen).map_err(|error| format!("{:.200}", error.to_string()))?;
    let stm = board.side_to_move();
    let words = || labels.split(SEPARATORS).filter(|word| !word.is_empty());
    let operand = |opcode: &str| words().skip_while(|word| *word != opcode).nth(1);
    let (score, result, scorer) = if let Some(fields) = labels.strip_prefix('|') {
        let mut fields = fields.split('|');
        match (fields.next(), fields.next()) {
            (result, None) => (None, result, Color::White),
            (score, result) => (score, result, Color::White),
        }
    } else if let Some(bracket) = labels.strip_prefix('[') {
        (None, bracket.split(']').next(), Color::White)
    } else if labels.starts_with(|c: char| c.is_ascii_alphabetic()) {
        (operand("ce"), operand("c9"), stm)
    } else {
        match words().take(3).collect::<Vec<_>>()[..] {
            [] => (None, None, stm),
            [result] => (None, Some(result), Color::White),
            [score, result] => (Some(score), Some(result), Color::White),
            _ => return Err(format!("{labels:.40?} are not a score and a result")),
        }
    };
    let score = score.map(read_score).transpose()?.map(|score| for_white(score, scorer));
    let (outcome, implied) = result.map_or(Ok((Outcome::Unknown, None)), read_label)?;
    Ok(LonePosition {
        mover_score: score.or(implied).map(|score| for_white(score, stm)),
        board,
        outcome,
    })
}

/// The FEN, which has up to six fields, and what follows it.
fn split(line: &str) -> (&str, &str) {
    let is_word = |field: &str, most| (1..=most).contains(&field.chars().count());
    let mut end = 0;
    for place in 0..6 {
        let rest = line[end..].trim_start();
        let field =
            rest.split(|c| SEPARATORS.contains(&c) || c == '|' || c == '[').next().unwrap_or(rest);
        let is_number = field.bytes().all(|byte| byte.is_ascii_digit());
        let belongs = match place {
            0 | 1 => true,
            2 => !field.contains(|c: char| c.is_ascii_digit()),
            3 => is_word(field, 1) && !is_number || field.len() == 2 && field.ends_with(['3', '6']),
            _ => is_number,
        };
        if belongs && !field.is_empty() {
            end = line.len() - rest.len() + field.len();
        }
    }
    (&line[..end], line[end..].trim_matches(SEPARATORS))
}

fn read_number(text: &str) -> Option<f32> {
    text.trim_matches(SEPARATORS).replace(',', ".").replace('−', "-").parse().ok()
}

fn read_score(text: &str) -> Result<i16, String> {
    let whole = read_number(text).filter(|score| score.fract() == 0.0 && !text.contains(','));
    let score =
        whole.ok_or_else(|| format!("the score {:.20?} is not whole centipawns", text.trim()))?;
    Ok((score as i16).max(-i16::MAX))
}

/// A result; or for any other share of the point, the score that it stands for.
fn read_label(text: &str) -> Result<(Outcome, Option<i16>), String> {
    if let Some(outcome) = read_result(text.trim_matches(SEPARATORS)) {
        return Ok((outcome, None));
    }
    match read_number(text) {
        Some(0.0) => Ok((Outcome::Win(Side::Second), None)),
        Some(0.5) => Ok((Outcome::Draw, None)),
        Some(1.0) => Ok((Outcome::Win(Side::First), None)),
        Some(share @ 0.0..1.0) => Ok((Outcome::Unknown, Some(centipawns_for(share)))),
        Some(_) => Err(format!("the result {:.20?} {NOT_A_SHARE}", text.trim())),
        None => {
            Err(format!("the result {:.20?} is not 1-0, 1/2-1/2, 0-1 or a number", text.trim()))
        }
    }
}

/// `FEN | score | result` and a line end, if the position has both labels.
pub fn write_position(position: &LonePosition) -> Option<String> {
    let score = for_white(position.mover_score?, position.board.side_to_move());
    let result = f32::from(position.outcome.half_points(Side::First)?) / 2.0;
    Some(format!("{} | {score} | {result:.1}\n", write_fen(&position.board)))
}
