//! Reading the user's files: how far that has come, and what was passed over.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, bail};
use pawl_games::files::{Reader, Skipped};
use pawl_games::{Entry, GameKind};
use pawl_numbers::thousands;
use serde::Serialize;

pub(crate) const STDIN: &str = "-";
/// Skipped entries beyond this many are only counted.
const MAX_LISTED: usize = 10_000;
const MAX_SHOWN: usize = 20;

/// How much of some files has been read.
#[derive(Clone, Default)]
pub(crate) struct Meter {
    read: Arc<AtomicU64>,
    total: u64,
}

impl Meter {
    /// Fails if one of `paths` is missing, before any is read.
    pub(crate) fn of(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut total = 0;
        for path in paths.iter().filter(|path| path.as_os_str() != STDIN) {
            let file =
                path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
            if file.is_dir() {
                bail!(
                    "{0} is a folder; name the files in it, as in {1}",
                    path.display(),
                    path.join("*.pgn").display()
                );
            }
            total += file.len();
        }
        Ok(Self { total, ..Self::default() })
    }

    pub(crate) fn share(&self) -> f64 {
        self.read.load(Relaxed) as f64 / self.total.max(1) as f64
    }
}

struct Metered(Box<dyn Read + Send>, Meter);

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.read.fetch_add(read as u64, Relaxed);
        Ok(read)
    }
}

/// One open file.
pub(crate) struct Source {
    pub(crate) name: String,
    reader: Reader<'static>,
    has_given: bool,
    first_skipped: Option<Skipped>,
}

impl Source {
    /// Opens a file, which must be of `game` if that is given.
    pub(crate) fn open(path: &Path, meter: &Meter, game: Option<GameKind>) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let open = || {
            let input: Box<dyn Read + Send> =
                if name == STDIN { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            let input = Metered(input, meter.clone());
            match game {
                Some(game) => Reader::of_game(input, game),
                None => Reader::new(input),
            }
        };
        let reader = open().with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, reader, has_given: false, first_skipped: None })
    }

    pub(crate) fn game(&self) -> GameKind {
        self.reader.format().game()
    }

    /// The next game or position. It is an error for the file to end without one.
    pub(crate) fn next(&mut self, skips: &mut Skips) -> anyhow::Result<Option<Entry>> {
        for found in self.reader.by_ref() {
            match found {
                Ok(entry) => {
                    self.has_given = true;
                    return Ok(Some(entry));
                }
                Err(skipped) => {
                    skips.add(&self.name, &skipped);
                    self.first_skipped.get_or_insert(skipped);
                }
            }
        }
        match &self.first_skipped {
            _ if self.has_given => Ok(None),
            Some(first) => {
                bail!("nothing in {} can be read as {}; {first}", self.name, self.reader.format())
            }
            None => bail!(
                "{} holds no game or position, in PGN, EPD, text, bulletformat, viriformat or .gib",
                self.name
            ),
        }
    }
}

/// The games and positions that could not be read.
#[derive(Default, Serialize)]
pub struct Skips {
    skipped: Vec<Skip>,
    skipped_count: u64,
}

#[derive(Serialize)]
struct Skip {
    file: String,
    line: u64,
    reason: String,
}

impl Skips {
    fn add(&mut self, file: &str, skipped: &Skipped) {
        self.skipped_count += 1;
        if self.skipped.len() < MAX_LISTED {
            self.skipped.push(Skip {
                file: file.to_owned(),
                line: skipped.line,
                reason: skipped.reason.clone(),
            });
        }
    }

    /// Lists them for people, if there are any.
    pub fn list(&self) -> Option<String> {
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
}
