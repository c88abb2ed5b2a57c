//! `FILE.resume`, which keeps the games of `pawl datagen` until its file is whole. It is a
//! `DatagenHeader` and then a `DatagenGame` for each opening, each after its length.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use pawl_games::Record;
use pawl_proto::v1::{DatagenGame, DatagenHeader, Generated};
use prost::Message;

use crate::sink::is_stdout;
use crate::usage::UsageError;

const MAGIC: &[u8; 8] = b"PAWL-GEN";
const VERSION: u32 = 1;
/// A longer message is the garbage that a crash has left.
const MAX_MESSAGE_BYTES: u32 = 16 << 20;
const SYNC_INTERVAL: Duration = Duration::from_secs(30);

/// The games that have been played for one file.
pub struct Journal {
    /// There is none when the data goes to a pipe, and so cannot be gone on with.
    path: Option<PathBuf>,
    file: File,
    synced: Instant,
    /// What was asked for when it began.
    pub header: DatagenHeader,
    /// What its games hold.
    pub made: Generated,
    /// One past the highest number of an opening that has been played.
    pub(super) next_opening: u64,
}

impl Journal {
    /// Opens the journal of `output`, or begins one with `header`. One that has games or a test must
    /// be for the same request.
    pub fn open(output: &Path, header: DatagenHeader) -> anyhow::Result<Self> {
        let is_a_pipe = is_stdout(output) || output.metadata().is_ok_and(|it| !it.is_file());
        let path = (!is_a_pipe).then(|| output.with_added_extension("resume"));
        let name = path.as_deref().unwrap_or(output).display().to_string();
        let open =
            |path| File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = path.as_deref().map_or_else(tempfile::tempfile, open);
        let file = file.with_context(|| format!("cannot write to {name}"))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another `pawl datagen` is writing {name}");
        }
        let header = DatagenHeader { version: VERSION, ..header };
        let synced = Instant::now();
        let mut journal =
            Self { path, file, synced, header, made: Generated::default(), next_opening: 0 };
        journal.recover(&name).with_context(|| format!("cannot use {name}"))?;
        Ok(journal)
    }

    /// Notes the test of the queue that makes the data.
    pub fn set_test(&mut self, id: u64) -> io::Result<()> {
        self.header.test = id;
        self.begin()
    }

    /// Removes it, once its work is done or lost.
    pub fn delete(mut self) -> io::Result<()> {
        self.path.take().map_or(Ok(()), std::fs::remove_file)
    }

    /// Adds the game of an opening, or notes that the opening was too lopsided to play.
    pub(super) fn add(&mut self, opening: u64, game: Option<&Record>) -> anyhow::Result<()> {
        let appended = self.append(&DatagenGame { opening, game: game.map(Into::into) });
        appended.context("cannot keep a game beside the output")?;
        self.count(opening, game);
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.file.sync_data()?;
            self.synced = Instant::now();
        }
        Ok(())
    }

    pub(super) fn read_games(
        &self,
        mut take: impl FnMut(Record) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut input = BufReader::new(&self.file);
        input.seek(SeekFrom::Start(MAGIC.len() as u64))?;
        read::<DatagenHeader>(&mut input)?;
        while let Some(DatagenGame { game, .. }) = read(&mut input)? {
            game.map_or(Ok(()), |game| take(Record::try_from(&game)?))?;
        }
        Ok(())
    }

    /// Counts the games that are there, and cuts off a last one that is not whole.
    fn recover(&mut self, name: &str) -> anyhow::Result<()> {
        let mut input = BufReader::new(self.file.try_clone()?);
        let mut magic = Vec::new();
        input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
        if !MAGIC.starts_with(&magic) {
            self.path = None;
            bail!("it is not a file of `pawl datagen`; move it away");
        }
        let Some(earlier) = read::<DatagenHeader>(&mut input)? else { return Ok(self.begin()?) };
        let asked = std::mem::replace(&mut self.header, earlier);
        if self.header.version > VERSION {
            self.path = None;
            bail!("it comes from a newer Pawl; upgrade to go on with it");
        }
        let mut end = input.stream_position()?;
        while let Some(DatagenGame { opening, game }) = read(&mut input)?
            && let Ok(game) = game.as_ref().map(Record::try_from).transpose()
        {
            self.count(opening, game.as_ref());
            end = input.stream_position()?;
        }
        if self.is_empty() {
            self.header = asked;
            return Ok(self.begin()?);
        }
        let mut pairs = self.header.request.iter().zip(&asked.request);
        if let Some((then, now)) = pairs.find(|(then, now)| then != now) {
            bail!(UsageError(format!(
                "it was begun with {then}, and not with {now}; give the same flags to go on, or delete {name}"
            )));
        }
        self.file.set_len(end)?;
        self.file.seek(SeekFrom::End(0))?;
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.made.games == 0 && self.header.test == 0
    }

    fn begin(&mut self) -> io::Result<()> {
        self.file.set_len(0)?;
        self.file.rewind()?;
        self.file.write_all(MAGIC)?;
        self.append(&self.header.clone())?;
        self.next_opening = 0;
        self.made = Generated::default();
        self.file.sync_data()
    }

    fn append(&mut self, message: &impl Message) -> io::Result<()> {
        let length = (message.encoded_len() as u32 + 1).to_le_bytes();
        self.file.write_all(&[&length[..], &message.encode_to_vec()].concat())
    }

    fn count(&mut self, opening: u64, game: Option<&Record>) {
        self.next_opening = self.next_opening.max(opening + 1);
        self.made.count(game);
    }
}

/// A journal without any work in it is not left behind.
impl Drop for Journal {
    fn drop(&mut self) {
        if let Some(path) = self.path.as_ref().filter(|_| self.is_empty()) {
            std::fs::remove_file(path).ok();
        }
    }
}

/// The next message, unless the file ends before it does. A length is stored plus one, so that the
/// zeros that a crash may leave are no message.
fn read<M: Message + Default>(input: &mut impl Read) -> io::Result<Option<M>> {
    let mut bytes = Vec::new();
    input.take(4).read_to_end(&mut bytes)?;
    let length = bytes[..].try_into().map(u32::from_le_bytes).ok().and_then(|it| it.checked_sub(1));
    let Some(length) = length.filter(|&length| length <= MAX_MESSAGE_BYTES) else {
        return Ok(None);
    };
    bytes.clear();
    let is_whole = input.take(length.into()).read_to_end(&mut bytes)? == length as usize;
    Ok(M::decode(&*bytes).ok().filter(|_| is_whole))
}
