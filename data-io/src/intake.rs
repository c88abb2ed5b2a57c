//! Cutting files into the parts that a run takes, and counting what is in them.

use std::collections::VecDeque;
use std::path::PathBuf;

use pawl_games::files::ReadOptions;
use pawl_games::{Entry, GameKind, Outcome};
use pawl_numbers::{counted, thousands};
use pawl_proto::v1::Batch;
use prost::Message;
use serde::Serialize;

use crate::meter::Meter;
use crate::progress::OnProgress;
use crate::remarks::Remarks;
use crate::source::Source;

/// A part ends with the entry that brings it to this many plies and entries. The run knows a part by
/// its hash, so this number may never change.
const PART_SIZE: usize = 8192;
/// gRPC's 4 MiB, less room for a batch's header and for scores that are still to come.
const MAX_PART_BYTES: usize = (4 << 20) - (64 << 10);

/// Counts of games and positions.
#[derive(Default, Clone, Copy, Serialize)]
pub struct Tally {
    games: u64,
    /// The games without a result.
    unfinished: u64,
    plies: u64,
    lone_positions: u64,
    /// The positions that can be learnt from as they are.
    pub positions: u64,
}

/// What an import has read and added.
#[derive(Default, Serialize)]
pub struct ImportSummary {
    /// All that was read.
    #[serde(flatten)]
    pub read: Tally,
    /// The part of that which the run did not have.
    pub added: Tally,
    /// How the files were understood, and what could not be read.
    #[serde(flatten)]
    pub remarks: Remarks,
    /// The error of each file that gave nothing.
    pub errors: Vec<String>,
}

/// Some games or positions that follow each other in one file.
pub struct Part {
    /// The file's name.
    pub source: String,
    /// The games and positions.
    pub batch: Batch,
    /// How many they are.
    pub tally: Tally,
}

/// The files, as they are cut into parts.
pub struct Intake<'p> {
    paths: std::slice::Iter<'p, PathBuf>,
    /// The game that was given, or else that of the first file that could be read.
    pub game: Option<GameKind>,
    options: ReadOptions,
    open: Option<Source>,
    ready: VecDeque<Part>,
    meter: Meter,
    on_progress: OnProgress,
    /// What has been read so far. Whoever sends the parts counts what was added.
    pub summary: ImportSummary,
}

impl<'p> Intake<'p> {
    /// Fails if one of `paths` is missing. They must be of `game`, if that is given.
    pub fn of(
        paths: &'p [PathBuf],
        game: Option<GameKind>,
        options: ReadOptions,
        on_progress: OnProgress,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            paths: paths.iter(),
            game,
            options,
            open: None,
            ready: VecDeque::new(),
            meter: Meter::of(paths)?,
            on_progress,
            summary: ImportSummary::default(),
        })
    }

    /// Gives the summary, and drops the progress callback.
    pub fn finish(self) -> ImportSummary {
        self.summary
    }

    /// Reads on until there is a part. A file that cannot be read is noted in the summary.
    pub fn next_part(&mut self) -> Option<Part> {
        while self.ready.is_empty() {
            let source = match self.open.take() {
                Some(source) => Ok(source),
                None => Source::open(self.paths.next()?, &self.meter, self.game, &self.options),
            };
            if let Err(error) = source.and_then(|source| self.read_part(source)) {
                self.summary.errors.push(format!("{error:#}"));
            }
        }
        self.ready.pop_front()
    }

    fn read_part(&mut self, mut source: Source) -> anyhow::Result<()> {
        let name = source.name.clone();
        let mut entries = Vec::new();
        let mut tally = Tally::default();
        while let Some(entry) = source.next(&mut self.summary.remarks)? {
            self.game = source.game;
            tally.add(Tally::of(&entry));
            entries.push(entry);
            if tally.plies + tally.entries() >= PART_SIZE as u64 {
                self.open = Some(source);
                break;
            }
        }
        self.summary.read.add(tally);
        self.pack(&name, &entries);
        let positions = thousands(self.summary.read.positions);
        (self.on_progress)(self.meter.share(), format!("reading {name}: {positions} positions"));
        Ok(())
    }

    /// Makes one part of `entries`, or more if they would not fit in a message.
    fn pack(&mut self, source: &str, entries: &[Entry]) {
        let mut part =
            Part { source: source.to_owned(), batch: Batch::default(), tally: Tally::default() };
        for entry in entries {
            part.batch.push(entry);
            part.tally.add(Tally::of(entry));
        }
        if entries.len() > 1 && part.batch.encoded_len() > MAX_PART_BYTES {
            entries.chunks(entries.len().div_ceil(2)).for_each(|half| self.pack(source, half));
        } else if !entries.is_empty() {
            self.ready.push_back(part);
        }
    }
}

impl Tally {
    fn of(entry: &Entry) -> Self {
        let positions = entry.quiet_positions() as u64;
        match entry {
            Entry::Position(_) => Self { lone_positions: 1, positions, ..Self::default() },
            Entry::Game(game) => Self {
                games: 1,
                unfinished: (game.conclusion.outcome == Outcome::Unknown).into(),
                plies: (game.opening.moves.len() + game.plies.len()) as u64,
                lone_positions: 0,
                positions,
            },
        }
    }

    /// Counts `more` too.
    pub fn add(&mut self, more: Self) {
        self.games += more.games;
        self.unfinished += more.unfinished;
        self.plies += more.plies;
        self.lone_positions += more.lone_positions;
        self.positions += more.positions;
    }

    /// The games and the lone positions.
    pub fn entries(&self) -> u64 {
        self.games + self.lone_positions
    }

    /// A sentence that says what was read.
    pub fn describe(&self) -> String {
        let mut parts = Vec::new();
        if self.games > 0 {
            let unfinished = if self.unfinished > 0 {
                format!(" ({} unfinished)", thousands(self.unfinished))
            } else {
                String::new()
            };
            parts.push(format!(
                "{}{unfinished} of {} plies",
                counted(self.games, "game"),
                thousands(self.plies)
            ));
        }
        parts.extend(
            (self.lone_positions > 0).then(|| counted(self.lone_positions, "lone position")),
        );
        format!(
            "Read {}, with {} to learn from.",
            parts.join(" and "),
            counted(self.positions, "position")
        )
    }
}
