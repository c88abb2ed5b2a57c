//! The names of a table's columns, from its first lines or from the user.

use super::labels::Fault;
use super::layout::Layout;
use super::row::{Row, Shape, cells_of};
use crate::files::options::{Column, Perspective, ReadOptions};

const LABELS: [Column; 3] = [Column::Score, Column::Mate, Column::Result];
/// Words of a name that say whose view its column takes, or that say nothing.
const FOR_SIDE_TO_MOVE: [&str; 4] = ["stm", "mover", "relative", "ce"];
const FILLERS: [&str; 7] = ["stm", "mover", "relative", "white", "pov", "for", "in"];

pub(super) struct Header {
    /// It is empty if the user has given the columns.
    pub(super) names: Vec<String>,
    columns: Vec<Column>,
    /// Whether tabs separate the names.
    pub(super) has_tabs: bool,
}

impl Header {
    /// The columns in `options`, or else the last header among `lines` that names a label. What that
    /// says of the labels' views goes into `options`.
    pub(super) fn choose<'l>(
        lines: impl Iterator<Item = &'l str>,
        options: &mut ReadOptions,
    ) -> Result<Option<Self>, String> {
        let given = options.columns.clone().map(|columns| Self {
            names: Vec::new(),
            columns,
            has_tabs: false,
        });
        let names_a_label = |header: &Self| header.columns.iter().any(|it| LABELS.contains(it));
        let found = || lines.filter_map(Self::read).filter(names_a_label).last();
        let Some(header) = given.or_else(found).filter(|_| !options.positions_only) else {
            return Ok(None);
        };
        let count = |wanted| header.columns.iter().filter(|&&column| column == wanted).count();
        if count(Column::Fen) != 1 || LABELS.into_iter().any(|label| count(label) > 1) {
            return Err(match &header.names[..] {
                [] => "--columns needs one fen, and at most one score, mate and result".into(),
                names => format!(
                    "its header, {:.200}, has two columns for the same thing; choose with \
                     --columns, as in --columns fen,skip,score,result",
                    names.join(",").escape_debug().to_string()
                ),
            });
        }
        options.scores_for = options.scores_for.or(header.view_of(Column::Score));
        options.results_for = options.results_for.or(header.view_of(Column::Result));
        Ok(Some(header))
    }

    pub(super) fn is_one(line: &str) -> bool {
        Self::read(line).is_some()
    }

    /// The layout of `row`. Without delimiters, a row that lacks a label cannot be told from one that
    /// lacks a counter, so it must have the `usual` shape.
    pub(super) fn layout(&self, row: &Row, usual: Option<Shape>) -> Result<Layout, Fault> {
        let fen = self.columns.iter().position(|&column| column == Column::Fen).unwrap_or(0);
        let named_after = &self.columns[fen + 1..];
        let counters = match row.delimiter {
            Some(_) => row.joined.min(2),
            None if usual.is_some_and(|usual| usual != row.shape()) => row.joined.min(2),
            None => row.cells.len().saturating_sub(named_after.len()).min(2),
        };
        let cells = &row.cells[counters..];
        let extra = cells.get(named_after.len()..);
        let fits = extra.is_some_and(|extra| extra.iter().all(|cell| cell.is_empty()));
        if !fits || row.before.len() < fen {
            let found = row.before.len() + 1 + cells.len();
            let named = self.columns.len();
            return Err(Fault::of_row(format!("it has {found} of the table's {named} columns")));
        }
        let mut layout = Layout::with_counters(row, counters);
        // Some programs number the rows in a column that has no name.
        layout.before[row.before.len() - fen..].copy_from_slice(&self.columns[..fen]);
        layout.after[counters..][..named_after.len()].copy_from_slice(named_after);
        Ok(layout)
    }

    /// The name of the column that is `distance` to the right of the FEN.
    pub(super) fn name_beside_fen(&self, distance: isize) -> Option<&str> {
        let fen = self.columns.iter().position(|&column| column == Column::Fen)?;
        Some(self.names.get(fen.checked_add_signed(distance)?)?.as_str())
            .filter(|it| !it.is_empty())
    }

    /// A sentence that has the word FEN in it is no header: all of a header's names are short.
    fn read(line: &str) -> Option<Self> {
        let names = cells_of(line.trim().trim_start_matches(['#', '%', '/']));
        let columns: Vec<_> = names.iter().map(|name| column_named(name)).collect();
        let is_known = |column: &&Column| **column != Column::Unused;
        let has_delimiter = line.contains([',', ';', '|', '\t']);
        let is_header = columns.contains(&Column::Fen)
            && names.iter().all(|name| name.split_whitespace().count() <= 3)
            && (has_delimiter || 2 * columns.iter().filter(is_known).count() > columns.len());
        is_header.then(|| Self {
            names: names.into_iter().map(str::to_owned).collect(),
            columns,
            has_tabs: line.contains('\t'),
        })
    }

    fn view_of(&self, wanted: Column) -> Option<Perspective> {
        let words = words(self.names.get(self.columns.iter().position(|&it| it == wanted)?)?);
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        match FOR_SIDE_TO_MOVE.into_iter().any(has) {
            true => Some(Perspective::SideToMove),
            false => has("white").then_some(Perspective::White),
        }
    }
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The last word counts, so that `sf_eval` is a score and `eval_depth` is not.
fn column_named(name: &str) -> Column {
    let words = words(name);
    let words: Vec<_> =
        words.iter().map(String::as_str).filter(|it| !FILLERS.contains(it)).collect();
    match words[..] {
        [.., "fen" | "epd"] | ["position" | "pos" | "board"] => Column::Fen,
        [.., "score" | "eval" | "evaluation" | "cp" | "ce" | "centipawn" | "centipawns"] => {
            Column::Score
        }
        [.., "result" | "wdl" | "outcome" | "winner"] => Column::Result,
        ["mate"] => Column::Mate,
        ["halfmove" | "hmvc" | "rule50"] | ["halfmove", "clock"] => Column::HalfmoveClock,
        ["fullmove" | "fmvn"] | ["fullmove", "number"] => Column::MoveNumber,
        _ => Column::Unused,
    }
}
