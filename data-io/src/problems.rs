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
        let mut lines = lines.peekable();
        lines.next_if(|(_, line)| is_header(line));
        Ok(Self::File(
            lines.map(|(number, line)| (number, start_of(line).unwrap_or(line).into())).collect(),
        ))
    }
}

/// The cell of `line` that has the position, from where that begins.
fn start_of(line: &str) -> Option<&str> {
    let begins = |word: &&str| {
        ["sfen", "startpos"].contains(word) || word.matches('/').count() >= LEAST_SLASHES
    };
    let word = line.split(is_break).find(begins)?;
    let rest = &line[word.as_ptr().addr() - line.as_ptr().addr()..];
    // What EPD's operations have in quotes is no other cell.
    let unquoted = rest.split(" \"").next().unwrap_or(rest);
    let has_tabs_between_fields = rest[word.len()..].starts_with('\t');
    let end = unquoted.find(|c| ",|\"".contains(c) || c == '\t' && !has_tabs_between_fields);
    Some(&rest[..end.unwrap_or(rest.len())])
}

fn is_header(line: &str) -> bool {
    let names_a_position = |word: &str| ["fen", "sfen", "epd"].contains(&&*word.to_lowercase());
    !line.contains('/') && line.split(is_break).any(names_a_position)
}

fn is_break(c: char) -> bool {
    c.is_whitespace() || ",;|\"".contains(c)
}
