//! What the user is told about files that were read: how they were understood, and what was skipped.

use pawl_games::files::{self, Format};
use pawl_numbers::{counted, thousands};
use serde::Serialize;

/// Skipped entries beyond this many are only counted.
const MAX_LISTED: usize = 10_000;
const MAX_SHOWN: usize = 20;
const MAX_NOTES: usize = 100;

/// The notes on some files, and their games and positions that could not be read.
#[derive(Default, Serialize)]
pub struct Remarks {
    notes: Vec<Note>,
    skipped: Vec<Skip>,
    skipped_count: u64,
}

#[derive(Serialize)]
struct Note {
    text: String,
    /// The first file that it is about, and how many it is about.
    file: String,
    files: u64,
    /// The games that it is about, or 0 if it is about whole files.
    games: u64,
}

#[derive(Serialize)]
struct Skip {
    file: String,
    line: u64,
    reason: String,
}

impl Remarks {
    pub(crate) fn skip(&mut self, file: &str, line: u64, reason: &str) {
        self.skipped_count += 1;
        if self.skipped.len() < MAX_LISTED {
            self.skipped.push(Skip { file: file.to_owned(), line, reason: reason.to_owned() });
        }
    }

    /// Takes the notes of a file that has been read to its end.
    pub(crate) fn note(&mut self, file: &str, format: Format, notes: Vec<files::Note>) {
        self.add(file, format!("The format is {format}."), 0);
        notes.into_iter().for_each(|note| self.add(file, note.text, note.games));
    }

    pub(crate) fn pass_over(&mut self, file: &str) {
        self.add(file, "There is no game or position in it.".into(), 0);
    }

    /// The notes for people, each under its file.
    pub fn notes(&self) -> Option<String> {
        let mut lines = Vec::new();
        let mut last_title = String::new();
        for Note { text, file, files, games } in &self.notes {
            let title = match files - 1 {
                0 => format!("{file}:"),
                others => format!("{file} and {}:", counted(others, "other file")),
            };
            if title != last_title {
                lines.push(title.clone());
                last_title = title;
            }
            lines.push(match games {
                0 => format!("  {text}"),
                _ => format!("  {text} ({})", counted(*games, "game")),
            });
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// Lists what was skipped for people, if anything was.
    pub fn skipped(&self) -> Option<String> {
        let shown = self.skipped.iter().take(MAX_SHOWN);
        let lines: Vec<_> = shown
            .map(|Skip { file, line, reason }| format!("\n  {file}:{line}: {reason}"))
            .collect();
        let more = if self.skipped.len() > MAX_SHOWN {
            "\n  and more, which `pawl import --dry-run --json` lists"
        } else {
            ""
        };
        (!lines.is_empty())
            .then(|| format!("Skipped {}:{}{more}", thousands(self.skipped_count), lines.concat()))
    }

    fn add(&mut self, file: &str, text: String, games: u64) {
        if let Some(note) = self.notes.iter_mut().find(|note| note.text == text) {
            note.files += 1;
            note.games += games;
        } else if self.notes.len() < MAX_NOTES {
            self.notes.push(Note { text, file: file.to_owned(), files: 1, games });
        }
    }
}
