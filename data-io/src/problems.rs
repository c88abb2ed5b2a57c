//! Reading mate problems, as one position or a file of them, and writing a solution.

use std::path::Path;

use anyhow::Context;
use pawl_games::shogi::files::{Variation, read_problems, write_kif};
use pawl_games::shogi::{Move, Shogi};
use pawl_games::text::decode;

use crate::UsageError;
use crate::names::inner_extension;
use crate::sink::Sink;
use crate::text_file::read_bytes;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// A chess board has seven slashes, and a shogi board eight.
const LEAST_SLASHES: usize = 7;

/// The positions that the user wants solved.
pub enum Problems {
    /// One that was typed.
    Position(String),
    /// Those of a file, or why they cannot be read, each with the number of its first line.
    File(Vec<(usize, Result<String, String>)>),
}

impl Problems {
    /// Reads `argument` as a position, or as the path of a file.
    pub fn open(argument: &str) -> anyhow::Result<Self> {
        let is_typed = argument.contains(char::is_whitespace) && argument.contains('/');
        if !Path::new(argument).exists() && (is_typed || start_of(argument).is_some()) {
            return Ok(Self::Position(start_of(argument).unwrap_or(argument).trim().into()));
        }
        let path = Path::new(argument);
        let bytes = read_bytes(path, MAX_FILE_BYTES).with_context(|| {
            format!("{argument:.100?} is no position, and cannot be read as a file")
        })?;
        if let Some(problems) = read_problems(&inner_extension(path), &bytes) {
            let as_text = |(number, shogi): (_, Result<Shogi, _>)| {
                (number, shogi.map(|shogi| shogi.sfen()).map_err(|why| format!("{why}")))
            };
            return Ok(Self::File(problems.into_iter().map(as_text).collect()));
        }
        let text = decode(&bytes);
        let lines = (1..).zip(text.lines().map(str::trim));
        let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let mut lines = lines.peekable();
        lines.next_if(|(_, line)| is_header(line));
        Ok(Self::File(
            lines
                .map(|(number, line)| (number, Ok(start_of(line).unwrap_or(line).into())))
                .collect(),
        ))
    }
}

/// A KIF file that is waiting for a solution. If it is dropped before that, no file is left.
pub struct SolutionFile {
    sink: Sink,
    is_utf8: bool,
}

impl SolutionFile {
    /// Begins the file at `path`, whose name decides the encoding.
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let is_utf8 = match &*inner_extension(path) {
            "kif" => false,
            "kifu" => true,
            _ => {
                let why =
                    "a solution is written as KIF; end its name in .kif, or in .kifu for UTF-8";
                return Err(UsageError(why.into()).into());
            }
        };
        Ok(Self { sink: Sink::create(path)?, is_utf8 })
    }

    /// Writes the problem `start` with its mating `line`, and gives the file its name.
    pub fn write(
        mut self,
        start: &Shogi,
        line: &[Move],
        variations: &[Variation],
    ) -> anyhow::Result<()> {
        self.sink.write(write_kif(start, line, variations, self.is_utf8))?;
        self.sink.finish()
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
