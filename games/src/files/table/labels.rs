//! The texts of a row's counters and labels, and the position that they make.

use cozy_chess::Color;

use super::row::trim;
use crate::chess::{LonePosition, centipawns_for, for_white, read_fen, with_counters};
use crate::files::options::{Perspective, ReadOptions, clamp_score};
use crate::files::pgn::{mate_score, read_result};
use crate::{Outcome, Side};

const USUAL_RESULTS: [f32; 3] = [0.0, 0.5, 1.0];

/// Why a row cannot be read.
#[derive(Clone)]
pub(super) struct Fault {
    pub(super) reason: String,
    /// Whether many such rows mean that the others would be misread.
    pub(super) spoils_the_file: bool,
}

impl Fault {
    pub(super) fn of_row(reason: String) -> Self {
        Self { reason, spoils_the_file: false }
    }

    pub(super) fn of_file(reason: String) -> Self {
        Self { reason, spoils_the_file: true }
    }
}

pub(super) struct Labels<'l> {
    pub(super) halfmove_clock: Option<&'l str>,
    pub(super) move_number: Option<&'l str>,
    pub(super) score: Option<&'l str>,
    pub(super) mate: Option<&'l str>,
    pub(super) result: Option<&'l str>,
    /// The view of the score, unless the user or the header says otherwise.
    pub(super) scores_for: Perspective,
}

impl Default for Labels<'_> {
    fn default() -> Self {
        Self {
            halfmove_clock: None,
            move_number: None,
            score: None,
            mate: None,
            result: None,
            scores_for: Perspective::White,
        }
    }
}

impl Labels<'_> {
    pub(super) fn position(&self, fen: &str, options: &ReadOptions) -> Result<LonePosition, Fault> {
        let mut board =
            read_fen(fen).map_err(|error| Fault::of_row(format!("{:.200}", error.to_string())))?;
        if self.halfmove_clock.is_some() || self.move_number.is_some() {
            let clock = self.halfmove_clock.map_or(Ok(0), read_counter)?;
            let number = self.move_number.map_or(Ok(1), read_counter)?;
            board = with_counters(&board, clock.min(100) as u8, number);
        }
        let stm = board.side_to_move();
        let side = |view| if view == Perspective::White { Color::White } else { stm };
        let score = match (self.score, self.mate) {
            (_, Some(moves)) => Some(read_mate(moves)?),
            (score, None) => score.map(|text| read_score(text, options)).transpose()?,
        };
        let scorer = side(options.scores_for.unwrap_or(self.scores_for));
        let judge = side(options.results_for.unwrap_or(Perspective::White));
        let (outcome, implied) = match self.result {
            Some(text) => read_label(text, judge, options)?,
            None => (Outcome::Unknown, None),
        };
        let white_score = score.map(|score| for_white(score, scorer)).or(implied);
        Ok(LonePosition { mover_score: white_score.map(|it| for_white(it, stm)), board, outcome })
    }
}

/// Whether a cell is a result by its form alone: in brackets, as in PGN, or a side's name.
pub(super) fn is_marked_result(cell: &str) -> bool {
    cell.starts_with('[') || named_result(cell).is_some()
}

/// Whether a cell can be a result.
pub(super) fn is_result(cell: &str, options: &ReadOptions) -> bool {
    read_label(cell, Color::White, options).is_ok()
}

fn read_counter(text: &str) -> Result<u16, Fault> {
    let counter = text.parse::<u64>().map(|counter| counter.try_into().unwrap_or(u16::MAX));
    counter.map_err(|_| Fault::of_row(format!("the counter {text:.20?} is not a whole number")))
}

fn read_number(text: &str) -> Option<f32> {
    let number = trim(text).replace(',', ".").replace('−', "-").parse().ok();
    number.filter(|number: &f32| number.is_finite())
}

/// Such as `3`, `#-3`, `-M3` or `#+0`.
fn read_mate(text: &str) -> Result<i16, Fault> {
    let moves = read_number(&text.replace(['#', 'M', '+', '-', '−'], ""));
    let moves = moves.ok_or_else(|| Fault::of_row(format!("the mate {text:.20?} is no number")))?;
    Ok(mate_score(!text.contains(['-', '−']), (2.0 * moves) as i32))
}

fn read_score(text: &str, options: &ReadOptions) -> Result<i16, Fault> {
    let score = match read_number(text) {
        None if text.trim_start_matches(['+', '-', '−']).starts_with(['#', 'M']) => {
            return read_mate(text);
        }
        None => return Err(Fault::of_row(format!("the score {text:.20?} is not a number"))),
        Some(score) => score,
    };
    match options.pawn {
        Some(_) if score.fract() == 0.0 => Ok(options.centipawns(clamp_score(score))),
        Some(pawn) => Ok(clamp_score(score * 100.0 / pawn)),
        None if score.fract() == 0.0 && !text.contains(',') => Ok(clamp_score(score)),
        None => Err(Fault::of_file(format!(
            "the score {text:.20?} is not whole centipawns; for pawns give --pawn 1, or say what \
             the columns are with --columns"
        ))),
    }
}

fn named_result(text: &str) -> Option<Outcome> {
    let is = |name: &str| text.eq_ignore_ascii_case(name);
    match read_result(text) {
        None if is("white") => Some(Outcome::Win(Side::First)),
        None if is("black") => Some(Outcome::Win(Side::Second)),
        None if is("draw") => Some(Outcome::Draw),
        result => result,
    }
}

/// A result; or for any other share of the point, White's score that it stands for. A number is for
/// the side `judge`.
fn read_label(
    text: &str,
    judge: Color,
    options: &ReadOptions,
) -> Result<(Outcome, Option<i16>), Fault> {
    let text = trim(text.trim_matches(['[', ']']));
    if let Some(outcome) = named_result(text) {
        return Ok((outcome, None));
    }
    let number = read_number(text).ok_or_else(|| {
        Fault::of_row(format!("the result {text:.20?} is not 1-0, 1/2-1/2, 0-1 or a number"))
    })?;
    let scale = options.results.unwrap_or(USUAL_RESULTS);
    let half_points = scale.iter().position(|&result| result == number);
    match half_points.and_then(|half_points| Outcome::of(judge.into(), half_points as u8)) {
        Some(outcome) => Ok((outcome, None)),
        None if options.results.is_some() => {
            Err(Fault::of_file(format!("the result {text:.20?} is not one of --results")))
        }
        None if (0.0..1.0).contains(&number) => {
            Ok((Outcome::Unknown, Some(for_white(centipawns_for(number), judge))))
        }
        None => Err(Fault::of_file(format!(
            "the result {text:.20?} is not from 0 to 1; give the numbers for a loss, a draw and a \
             win, as in --results=-1,0,1, or say what the columns are with --columns"
        ))),
    }
}
