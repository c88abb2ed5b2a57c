//! Telling a position from a file of them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// A chess board has seven slashes, and a shogi board eight.
const LEAST_SLASHES: usize = 7;

pub(super) enum Source {
    Position(String),
    /// Each with the number of its line.
    File(Vec<(usize, String)>),
}

impl Source {
    pub(super) fn open(argument: &str) -> anyhow::Result<Self> {
        let is_typed = argument.contains(char::is_whitespace) && argument.contains('/');
        if !Path::new(argument).exists() && (is_typed || start_of(argument).is_some()) {
            return Ok(Self::Position(start_of(argument).unwrap_or(argument).trim().into()));
        }
        let mut bytes = Vec::new();
        File::open(argument)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| {
                format!("{argument:.100?} is no position, and cannot be read as a file")
            })?;
        anyhow::ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "{argument} is larger than 64 MiB");
        let text = pawl_games::text::decode(&bytes);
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
