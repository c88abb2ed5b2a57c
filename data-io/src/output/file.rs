//! A file of games or positions, while it is written.

use std::path::Path;

use anyhow::{Context, anyhow};
use cozy_chess::Move;
use pawl_games::chess::{Chess, LonePosition};
use pawl_games::files::{
    BinpackWriter, CSV_HEADER, PgnHeader, TrainingEntry, read_marlin, write_bullet, write_csv_row,
    write_epd, write_gib, write_marlin, write_pgn, write_plain, write_position, write_viri,
};
use pawl_games::{Entry, Game, MoveCode, Record, Rng};
use pawl_numbers::{counted, thousands};

use super::format::{Content, DataFormat};
use super::selection::Selection;
use super::shuffle::{PAYLOAD_BYTES, Shuffler};
use crate::sink::Sink;

/// A file of games or positions. If it is dropped before it is finished, no file is left.
pub struct DataFile {
    encoder: Encoder,
    selection: Selection,
    shuffler: Option<Shuffler>,
    /// How many positions the shuffler has been given.
    shuffled: u64,
}

/// What has gone into a file.
#[derive(Clone, Copy)]
pub struct Written {
    /// What is counted.
    pub content: Content,
    /// Those that are in the file.
    pub written: u64,
    /// Those that the format has no way to hold.
    pub left_out: u64,
    /// The positions that the filters have turned away.
    pub filtered: u64,
    /// The positions that repeated another.
    pub duplicates: u64,
    format: DataFormat,
}

struct Encoder {
    sink: Sink,
    binpack: BinpackWriter,
    counts: Written,
}

impl DataFile {
    /// Begins the file at `path`. The `selection` applies to positions.
    pub fn create(
        path: &Path,
        format: DataFormat,
        content: Content,
        selection: Selection,
    ) -> anyhow::Result<Self> {
        let mut sink = Sink::create(path)?;
        if format == DataFormat::Csv {
            sink.write(CSV_HEADER)?;
        }
        let shuffles = content == Content::Positions && (selection.shuffle || selection.unique);
        let shuffler = shuffles.then(|| Shuffler::new(&sink.scratch_folder(), selection.unique));
        let counts =
            Written { content, written: 0, left_out: 0, filtered: 0, duplicates: 0, format };
        let encoder = Encoder { sink, binpack: BinpackWriter::default(), counts };
        Ok(Self { encoder, selection, shuffler, shuffled: 0 })
    }

    /// How many games or positions it has taken so far.
    pub(crate) fn taken(&self) -> u64 {
        self.encoder.counts.written + self.shuffled
    }

    /// Adds a game, or the quiet positions of `entry`. A file of games has no room for a lone position.
    pub fn add(&mut self, entry: &Entry, header: impl FnOnce() -> PgnHeader) -> anyhow::Result<()> {
        match (entry, self.encoder.counts.content) {
            _ if !self.selection.has_entry(entry) => Ok(()),
            (Entry::Game(game), Content::Games) => self.encoder.game(game, &header()),
            (Entry::Position(_), Content::Games) => Ok(()),
            (Entry::Game(game), Content::Positions) => {
                let mut positions = Vec::new();
                game.replay(|now: &Chess, mv, ply| {
                    let position = || LonePosition {
                        board: now.board().clone(),
                        mover_score: ply.mover_score,
                        outcome: game.label(),
                    };
                    positions.extend(game.is_trainable(ply).then(|| (position(), mv)));
                })?;
                positions.iter().try_for_each(|(position, mv)| self.position(position, Some(*mv)))
            }
            (Entry::Position(_), Content::Positions) if entry.quiet_positions() == 0 => Ok(()),
            (Entry::Position(position), Content::Positions) => self.position(position, None),
        }
    }

    /// Gives the file its name. While it is shuffled, `on_progress` hears which share is done, and an
    /// error from that stops it.
    pub fn finish(
        mut self,
        mut on_progress: impl FnMut(f64) -> anyhow::Result<()>,
    ) -> anyhow::Result<Written> {
        const REPORT_EVERY: u64 = 1 << 14;
        let mut given = 0_u64;
        if let Some(shuffler) = self.shuffler {
            shuffler.finish(&mut |payload| {
                given += 1;
                if given.is_multiple_of(REPORT_EVERY) {
                    on_progress(given as f64 / self.shuffled as f64)?;
                }
                let (position, mv) = unpack(payload)?;
                self.encoder.position(&position, mv)
            })?;
        }
        let Encoder { mut sink, mut binpack, counts } = self.encoder;
        sink.write(binpack.finish())?;
        sink.finish()?;
        Ok(Written { duplicates: self.shuffled - given, ..counts })
    }

    fn position(&mut self, position: &LonePosition, mv: Option<Move>) -> anyhow::Result<()> {
        if !self.selection.has_position(position) {
            self.encoder.counts.filtered += 1;
            return Ok(());
        }
        let Some(shuffler) = &mut self.shuffler else { return self.encoder.position(position, mv) };
        let Some(packed) = write_marlin(position) else { return self.encoder.write(None::<&str>) };
        let identity = match self.selection.unique {
            true => Chess::from(position.board.clone()).key(),
            false => self.shuffled,
        };
        let mut payload = [0; PAYLOAD_BYTES];
        let (board, code) = payload.split_at_mut(packed.len());
        board.copy_from_slice(&packed);
        code.copy_from_slice(&mv.map_or(0, |mv| Chess::encode(mv).0).to_le_bytes());
        self.shuffled += 1;
        let key = Rng::mix([self.selection.seed, identity]);
        shuffler.add(key, &payload).context("cannot write the temporary files for shuffling")
    }
}

/// A shuffled position is in marlinformat, and the code of its move follows it.
fn unpack(payload: &[u8; PAYLOAD_BYTES]) -> anyhow::Result<(LonePosition, Option<Move>)> {
    let (packed, code) = payload.split_first_chunk().expect("it is long enough");
    let position =
        read_marlin(packed).map_err(|why| anyhow!("a temporary file is damaged: {why}"))?;
    let code = MoveCode(u16::from_le_bytes([code[0], code[1]]));
    let mv = Chess::from(position.board.clone()).decode(code);
    Ok((position, mv))
}

impl Encoder {
    fn game(&mut self, game: &Record, header: &PgnHeader) -> anyhow::Result<()> {
        match self.counts.format {
            DataFormat::Gib => self.write(Some(write_gib(game, &header.event)?)),
            DataFormat::Viri => self.write(write_viri(game)?),
            DataFormat::Binpack | DataFormat::Plain => self.chain(TrainingEntry::of_game(game)?),
            _ => self.write(Some(write_pgn(game, header)?)),
        }
    }

    fn position(&mut self, position: &LonePosition, mv: Option<Move>) -> anyhow::Result<()> {
        match self.counts.format {
            DataFormat::Bullet => self.write(write_bullet(position)),
            DataFormat::Marlin => self.write(write_marlin(position)),
            DataFormat::Csv => self.write(write_csv_row(position)),
            DataFormat::Epd => self.write(write_epd(position)),
            DataFormat::Binpack | DataFormat::Plain => {
                let entry =
                    position.mover_score.and(mv).and_then(|mv| TrainingEntry::new(position, mv));
                self.chain(entry.map(|entry| vec![entry]))
            }
            _ => self.write(write_position(position)),
        }
    }

    fn chain(&mut self, chain: Option<Vec<TrainingEntry>>) -> anyhow::Result<()> {
        let bytes = chain.map(|chain| match self.counts.format {
            DataFormat::Binpack => self.binpack.add(&chain).unwrap_or_default(),
            _ => chain.iter().map(write_plain).collect::<String>().into_bytes(),
        });
        self.write(bytes)
    }

    /// Writes one game or position, or counts it as left out.
    fn write(&mut self, encoded: Option<impl AsRef<[u8]>>) -> anyhow::Result<()> {
        let Some(bytes) = encoded else {
            self.counts.left_out += 1;
            return Ok(());
        };
        self.counts.written += 1;
        self.sink.write(bytes)
    }
}

impl Written {
    /// Sentences that say what is in the file at `path`, and what is not.
    pub fn describe(&self, path: &Path) -> String {
        let is_stockfishs = matches!(self.format, DataFormat::Binpack | DataFormat::Plain);
        let (noun, lack) = match (self.content, is_stockfishs) {
            (Content::Games, false) => ("game", "are unfinished or forfeited"),
            (Content::Games, true) => ("game", "are unfinished, forfeited or of Chess960"),
            (Content::Positions, false) => ("position", "lack a score or a result"),
            (Content::Positions, true) => {
                ("position", "lack a score, a result or a move, or are of Chess960")
            }
        };
        let omitted = [
            (self.left_out, lack),
            (self.filtered, "the filters turn away"),
            (self.duplicates, "repeat another"),
        ];
        let omitted = omitted.into_iter().filter(|&(count, _)| count > 0);
        let omitted =
            omitted.map(|(count, why)| format!(" Left out {} that {why}.", thousands(count)));
        let text = format!("Wrote {} to {}.", counted(self.written, noun), path.display());
        text + &omitted.collect::<String>()
    }
}
