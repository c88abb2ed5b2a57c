//! A position on each line: FEN or EPD, with labels in columns or in EPD's operations.
//!
//! `row` cuts a line into cells, `header` and `layout` find what the columns hold, and `labels` reads
//! them. The start of the file decides all that, and `checks` refuses a file that it would misread.

mod checks;
mod header;
mod labels;
mod layout;
mod operations;
mod row;
mod write;

use std::collections::HashMap;
use std::io;

use self::header::Header;
use self::labels::{Fault, Labels};
use self::layout::Layout;
use self::row::{Row, Shape};
pub use self::write::{CSV_HEADER, write_csv_row, write_epd, write_position};
use super::lines::Lines;
use super::notes::Notes;
use super::options::ReadOptions;
use super::skipped::{Found, Skipped};
use super::unpack::Input;
use crate::Entry;
use crate::chess::LonePosition;

/// Whether a line has a position on it, or nearly one.
pub(super) fn is_row(line: &str) -> bool {
    !is_comment(line) && Row::of(line).is_some()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%', ';']) || line.trim_start().starts_with("//")
}

pub(super) struct Table<'r> {
    lines: Lines<'r>,
    has_begun: bool,
    options: ReadOptions,
    header: Option<Header>,
    /// The layout of each shape of row that the start of the file has.
    layouts: HashMap<Shape, Result<Layout, Fault>>,
    /// The shape that most of those rows have.
    usual: Option<Shape>,
    notes: Notes,
}

impl<'r> Table<'r> {
    pub(super) fn new(
        input: Input<'r>,
        head: &[u8],
        options: &ReadOptions,
        notes: &Notes,
    ) -> io::Result<Self> {
        let mut options = options.clone();
        let mut first_lines = Lines::of_head(head, false);
        let preamble = first_lines.iter().map(String::as_str).take_while(|line| !is_row(line));
        let header = Header::choose(preamble, &mut options).map_err(io::Error::other)?;
        let mut lines = Lines::new(input, head);
        if header.as_ref().is_some_and(|header| header.has_tabs) {
            lines.keeps_tabs = true;
            first_lines = Lines::of_head(head, true);
        }
        let uncommented = first_lines.iter().filter(|line| !is_comment(line));
        let rows: Vec<_> = uncommented.filter_map(|line| Row::of(line)).collect();
        let mut table = Self {
            lines,
            has_begun: false,
            options,
            header,
            layouts: HashMap::new(),
            usual: None,
            notes: notes.clone(),
        };
        table.learn_layouts(&rows);
        let read: Vec<_> = rows.iter().map(|row| table.read(row)).collect();
        let is_bullets = first_lines
            .first()
            .is_some_and(|first| is_row(first) && first.matches(" | ").count() == 2);
        checks::check(&read, is_bullets, &table.options).map_err(io::Error::other)?;
        Ok(table)
    }

    /// The commonest shape comes first, since the others are held against it.
    fn learn_layouts(&mut self, rows: &[Row]) {
        let mut groups: Vec<Vec<&Row>> = Vec::new();
        for row in rows {
            match groups.iter_mut().find(|group| group[0].shape() == row.shape()) {
                Some(group) => group.push(row),
                None => groups.push(vec![row]),
            }
        }
        groups.sort_by_key(|group| std::cmp::Reverse((group.len(), group[0].cells.len())));
        for group in groups {
            let layout = self.layout_of(&group);
            self.layouts.insert(group[0].shape(), layout);
            self.usual.get_or_insert(group[0].shape());
        }
    }

    /// The layout of `rows`, which have one shape.
    fn layout_of(&self, rows: &[&Row]) -> Result<Layout, Fault> {
        if self.options.positions_only {
            return Ok(Layout::of_counters(rows));
        }
        let layout = match &self.header {
            Some(header) => header.layout(rows[0], self.usual)?,
            None => Layout::infer(rows, &self.options)?,
        };
        let usual = self.usual.and_then(|shape| Some((shape, self.layouts[&shape].as_ref().ok()?)));
        if let Some((shape, usual)) = usual {
            layout.check_against(usual, rows[0], shape)?;
        }
        if let Some(meaning) = layout.describe(rows[0], self.header.as_ref(), &self.options) {
            self.notes.about_file(&meaning);
        }
        Ok(layout)
    }

    fn read(&self, row: &Row) -> Result<LonePosition, Fault> {
        let own;
        let layout = match self.layouts.get(&row.shape()) {
            Some(layout) => layout.as_ref().map_err(Fault::clone)?,
            None => {
                own = self.layout_of(&[row])?;
                &own
            }
        };
        let mut labels = Labels::default();
        layout.collect(row, self.header.is_some(), &mut labels);
        operations::collect(row.operations, &self.options, &self.notes, &mut labels)?;
        labels.position(row.fen, &self.options)
    }
}

/// Comments, rules and repeated headers are passed over, and so is any text before the first position.
impl Iterator for Table<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            let text = match self.lines.next()? {
                Ok(text) if is_comment(&text) || !text.contains(char::is_alphanumeric) => continue,
                Ok(text) => text,
                Err(skipped) => return Some(Err(skipped)),
            };
            let read = match Row::of(&text) {
                Some(row) => self.read(&row),
                None if !self.has_begun || Header::is_one(&text) => continue,
                None => Err(Fault::of_row(format!("{text:.40?} has no FEN"))),
            };
            self.has_begun = true;
            let skipped = |fault: Fault| Skipped { line: self.lines.number, reason: fault.reason };
            return Some(read.map(Entry::Position).map_err(skipped));
        }
    }
}
