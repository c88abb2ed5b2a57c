//! Reading mate problems: one position, or a file of them.

use std::path::Path;

use anyhow::Context;

use crate::text_file::read_text;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// A chess board has seven slashes, and a shogi board eight.
const LEAST_SLASHES: usize = 7;

/// The positions that the user wants solved.
pub enum Problems {
    /// One that was typed.
    Position(String),
    /// Those of a file, each with the number of its line.
    File(Vec<(usize, String)>),
}

impl Problems {
    /// Reads `argument` as a position, or as the path of a file.
    pub fn open(argument: &str) -> anyhow::Result<Self> {
        let is_typed = argument.contains(char::is_whitespace) && argument.contains('/');
        if !Path::new(argument).exists() && (is_typed || start_of(argument).is_some()) {
            return Ok(Self::Position(start_of(argument).unwrap_or(argument).trim().into()));
        }
        let text = read_text(Path::new(argument), MAX_FILE_BYTES).with_context(|| {
            format!("{argument:.100?} is no position, and cannot be read as a file")
        })?;
        let lines = (1..).zip(text.lines().map(str::trim));
        let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        Ok(Self::File(
            lines.map(|(number, line)| (number, start_of(line).unwrap_or(line).into())).collect(),
        ))
    }
}

/// `line` from where its position begins, without a name or a column before that.
fn start_of(line: &str) -> Option<&str> {
    let begins = |word: &&str| {
        ["sfen", "startpos"].contains(word) || word.matches('/').count() >= LEAST_SLASHES
    };
    let word = line.split_whitespace().find(begins)?;
    Some(&line[word.as_ptr().addr() - line.as_ptr().addr()..])
}
