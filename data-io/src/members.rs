//! The files that a user's path stands for: itself, or those in its zip or tar archive.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};

use pawl_games::files::{Archive, decompress};

use crate::meter::Meter;

pub(crate) const STDIN: &str = "-";
const CHUNK_BYTES: u64 = 64 << 10;
const CHUNKS_AHEAD: usize = 4;
/// A zip archive with one of these in it is a document of an office program.
const OFFICE_MEMBERS: [&str; 2] = ["[Content_Types].xml", "META-INF/manifest.xml"];

pub(crate) type Input = Box<dyn Read + Send>;

/// One of those files.
pub(crate) struct Member {
    /// Its path in the archive, if it is in one.
    pub(crate) name: Option<String>,
    pub(crate) input: Input,
}

/// Each member must be dropped before the next is asked for.
pub(crate) type Members = Box<dyn Iterator<Item = io::Result<Member>> + Send>;

type Outbox = SyncSender<io::Result<Member>>;

pub(crate) fn members(path: &Path, meter: &Meter) -> io::Result<Members> {
    let input: Input = if path.as_os_str() == STDIN {
        Box::new(meter.count(io::stdin()))
    } else {
        let mut file = File::open(path)?;
        if path.is_file() && is_zip(&mut file)? {
            let file = meter.count(file);
            return Ok(unpacked_by(move |outbox| unzip(file, outbox)));
        }
        Box::new(meter.count(file))
    };
    Ok(match decompress(input)? {
        (input, None) => Box::new(std::iter::once(Ok(Member { name: None, input }))),
        (input, Some(Archive::Tar)) => unpacked_by(move |outbox| untar(input, outbox)),
        // A zip archive has its directory at its end, so one from a pipe is copied to a file first.
        (mut input, Some(Archive::Zip)) => unpacked_by(move |outbox| {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut input, &mut copy)?;
            unzip(copy, outbox)
        }),
    })
}

fn is_zip(file: &mut File) -> io::Result<bool> {
    let mut head = Vec::new();
    file.take(4).read_to_end(&mut head)?;
    file.rewind()?;
    Ok(Archive::of(&head) == Some(Archive::Zip))
}

/// A member borrows its archive, so the archive is read on a thread of its own.
fn unpacked_by(unpack: impl FnOnce(&Outbox) -> io::Result<()> + Send + 'static) -> Members {
    let (outbox, members) = mpsc::sync_channel(0);
    std::thread::spawn(move || unpack(&outbox).map_err(|error| outbox.send(Err(error)).ok()));
    Box::new(members.into_iter())
}

fn unzip(file: impl Read + Seek, outbox: &Outbox) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(BufReader::new(file))?;
    if OFFICE_MEMBERS.into_iter().any(|name| archive.index_for_name(name).is_some()) {
        return Err(io::Error::other(
            "it is a spreadsheet or a document; save it as CSV or plain text",
        ));
    }
    for index in 0..archive.len() {
        let member = archive.by_index(index)?;
        if member.is_file() {
            pass_on(member.name()?.into_owned(), member, outbox)?;
        }
    }
    Ok(())
}

fn untar(input: Input, outbox: &Outbox) -> io::Result<()> {
    for member in tar::Archive::new(input).entries()? {
        let member = member?;
        if member.header().entry_type().is_file() {
            let name = member.path()?.display().to_string();
            pass_on(name, member, outbox)?;
        }
    }
    Ok(())
}

/// It leaves out the hidden files that systems add to archives.
fn pass_on(name: String, mut member: impl Read, outbox: &Outbox) -> io::Result<()> {
    let is_hidden = |part: &str| part == "__MACOSX" || part.starts_with('.') && part.len() > 2;
    if name.split(['/', '\\']).any(is_hidden) {
        return Ok(());
    }
    let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
    let name = format!("{name:.200}").replace(char::is_control, " ");
    let input = Box::new(Chunks { chunks, current: Cursor::default() });
    outbox.send(Ok(Member { name: Some(name), input })).map_err(|_| io::ErrorKind::BrokenPipe)?;
    loop {
        let mut chunk = Vec::new();
        let read = member.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk);
        let is_wanted = chunk.is_empty() || sender.send(Ok(chunk)).is_ok();
        match read {
            Ok(1..) if is_wanted => {}
            Ok(_) => return Ok(()),
            Err(error) => {
                sender.send(Err(error)).ok();
                return Ok(());
            }
        }
    }
}

struct Chunks {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(self.chunks.recv().unwrap_or(Ok(Vec::new()))?);
        }
        self.current.read(buffer)
    }
}
