//! What each cell of a row holds, and how that is found from the cells when no header says it.

use super::header::Header;
use super::labels::{Fault, Labels, is_marked_result, is_result};
use super::row::{Row, Shape, is_numeric, is_unsigned};
use crate::files::options::{Column, Perspective, ReadOptions};

/// Among this many rows, scores would not all be from 0 to 100.
const ROWS_THAT_SHOW_A_CLOCK: usize = 20;

/// The column of each cell before the position, and of each one after it.
pub(super) struct Layout {
    pub(super) before: Vec<Column>,
    pub(super) after: Vec<Column>,
    /// How many of the latter are part of the FEN.
    counters: usize,
}

impl Layout {
    /// The layout in which only the FEN is used, which has this many `counters`.
    pub(super) fn with_counters(row: &Row, counters: usize) -> Self {
        let mut after = vec![Column::Unused; row.cells.len()];
        after[..counters].copy_from_slice(&[Column::HalfmoveClock, Column::MoveNumber][..counters]);
        Self { before: vec![Column::Unused; row.before.len()], after, counters }
    }

    /// The same, with all the counters that `rows` seem to have.
    pub(super) fn of_counters(rows: &[&Row]) -> Self {
        let places = 0..rows[0].joined.min(2);
        let counters = places.take_while(|&place| most(rows, place, is_unsigned)).count();
        Self::with_counters(rows[0], counters)
    }

    /// The layout of `rows`, which have one shape. A score comes before a result, unless only the first
    /// of the two can be a result.
    pub(super) fn infer(rows: &[&Row], options: &ReadOptions) -> Result<Self, Fault> {
        let mut layout = Self::of_counters(rows);
        if layout.counters == 1 && !has_only_a_clock(rows) {
            layout = Self::with_counters(rows[0], 0);
        }
        let is_label = |cell: &str| is_numeric(cell) || is_marked_result(cell);
        let has_labels = |&place: &usize| {
            2 * rows.iter().filter(|row| is_label(row.cells[place])).count() >= rows.len()
        };
        let labels: Vec<_> = (layout.counters..rows[0].cells.len()).filter(has_labels).collect();
        let are_results = |place| most(rows, place, |cell| is_result(cell, options));
        let are_marked = |place| most(rows, place, is_marked_result);
        let lacks_result = |place: usize| {
            let is_empty = |row: &&Row| row.cells.get(place + 1) == Some(&"");
            rows[0].delimiter != Some(';')
                && rows.iter().all(is_empty)
                && most(rows, place, is_whole)
        };
        let (score, result) = match labels[..] {
            [] => return Ok(layout),
            [only] if lacks_result(only) => (Some(only), only + 1),
            [only] => (None, only),
            [first, second] if are_marked(first) && !are_marked(second) => (Some(second), first),
            [first, second] if are_results(first) && !are_results(second) => (Some(second), first),
            [first, second] => (Some(first), second),
            // bullet's own reader passes over what follows these two.
            [first, second, ..] if rows[0].delimiter == Some('|') && are_results(second) => {
                (Some(first), second)
            }
            _ => {
                return Err(Fault::of_file(format!(
                    "it has {} numbers beside the FEN, and no header that names them; say what they \
                     are with --columns, as in --columns fen,skip,score,result",
                    labels.len()
                )));
            }
        };
        if let Some(score) = score {
            layout.after[score] = Column::Score;
        }
        layout.after[result] = Column::Result;
        Ok(layout)
    }

    /// Fails if `row` has a bare number for its result where `usual` rows have a score as well. That
    /// number may be its score.
    pub(super) fn check_against(&self, usual: &Self, row: &Row, shape: Shape) -> Result<(), Fault> {
        let result = self.after.iter().position(|&column| column == Column::Result);
        let is_bare = result.is_some_and(|place| !is_marked_result(row.cells[place]));
        let lacks_score =
            usual.after.contains(&Column::Score) && !self.after.contains(&Column::Score);
        if is_bare && lacks_score && row.delimiter == shape.delimiter {
            return Err(Fault::of_row("it has one label, where other lines have two".into()));
        }
        Ok(())
    }

    /// An empty cell is no label if the columns `are_named`. Otherwise it may mean that they are misread.
    pub(super) fn collect<'l>(&self, row: &Row<'l>, are_named: bool, labels: &mut Labels<'l>) {
        let cells = row.before.iter().zip(&self.before).chain(row.cells.iter().zip(&self.after));
        for (&cell, column) in cells.filter(|(cell, _)| !(are_named && is_missing(cell))) {
            match column {
                Column::HalfmoveClock => labels.halfmove_clock = Some(cell),
                Column::MoveNumber => labels.move_number = Some(cell),
                Column::Score => labels.score = Some(cell),
                Column::Mate => labels.mate = Some(cell),
                Column::Result => labels.result = Some(cell),
                Column::Fen | Column::Unused => {}
            }
        }
    }

    /// A sentence that says what each column of `row` is taken for, unless it has only a FEN.
    pub(super) fn describe(
        &self,
        row: &Row,
        header: Option<&Header>,
        options: &ReadOptions,
    ) -> Option<String> {
        let view = |given: Option<Perspective>| given.unwrap_or(Perspective::White).phrase();
        let meaning = |column: &Column| match column {
            Column::Fen if self.counters > 0 => "the FEN with its counters".into(),
            Column::Fen => "the FEN".into(),
            Column::HalfmoveClock => "the halfmove clock".into(),
            Column::MoveNumber => "the move number".into(),
            Column::Score => format!("the score {}", view(options.scores_for)),
            Column::Mate => format!("the moves to mate {}", view(options.scores_for)),
            Column::Result => format!("the result {}", view(options.results_for)),
            Column::Unused => "not used".into(),
        };
        let columns = self.before.iter().chain([&Column::Fen]).chain(&self.after[self.counters..]);
        let parts: Vec<_> = (0..)
            .zip(columns)
            .map(|(place, column): (isize, _)| {
                let distance = place - row.before.len() as isize;
                match header.and_then(|header| header.name_beside_fen(distance)) {
                    Some(name) => format!("{name:.30?} is {}", meaning(column)),
                    None => format!("{} is {}", place + 1, meaning(column)),
                }
            })
            .collect();
        (parts.len() > 1).then(|| format!("Column {:.500}.", parts.join(", ")))
    }
}

/// Whether nine in ten of the cells in this `place` are as wanted. The rest are reported one by one.
fn most(rows: &[&Row], place: usize, is_wanted: impl Fn(&str) -> bool) -> bool {
    10 * rows.iter().filter(|row| is_wanted(row.cells[place])).count() >= 9 * rows.len()
}

fn is_whole(cell: &str) -> bool {
    cell.parse::<i32>().is_ok()
}

fn is_missing(cell: &str) -> bool {
    ["", "na", "nan", "null", "none"].iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

/// Whether the one whole number after the FEN's four fields is its halfmove clock, and not a label.
fn has_only_a_clock(rows: &[&Row]) -> bool {
    let Row { cells, joined, operations, .. } = rows[0];
    let values = || rows.iter().map(|row| row.cells[0].parse::<u32>().unwrap_or(u32::MAX));
    let later_labels = cells[1..].iter().filter(|cell| is_numeric(cell)).count();
    let is_its_own_cell = *joined == 1 && (later_labels > 0 || !operations.is_empty());
    let looks_like_one = rows.len() >= ROWS_THAT_SHOW_A_CLOCK
        && values().all(|value| value <= 100)
        && (later_labels > 0 || values().any(|value| value > 2));
    is_its_own_cell || looks_like_one || later_labels >= 2
}
