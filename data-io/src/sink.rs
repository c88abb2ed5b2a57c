//! The file that a command writes. It takes its name only once it is whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzWriter};
use tempfile::TempPath;

use crate::names::extension;

const STDOUT: &str = "-";
/// This many random letters end the name of a file that is not whole yet.
const RANDOM_LETTERS: usize = 6;

type Plain = BufWriter<Box<dyn Write>>;

pub(crate) struct Sink {
    path: PathBuf,
    /// There is none when it writes to a pipe or a device.
    temporary: Option<(TempPath, File)>,
    writer: Writer,
}

enum Writer {
    Plain(Plain),
    Gzip(GzEncoder<Plain>),
    Zstd(zstd::Encoder<'static, Plain>),
    Bzip2(BzEncoder<Plain>),
    Xz(Box<XzWriter<Plain>>),
}

impl Sink {
    /// A name that ends in `.gz`, `.zst`, `.bz2` or `.xz` gets that compression.
    pub(crate) fn create(path: &Path) -> anyhow::Result<Self> {
        Self::open(path).with_context(|| format!("cannot write to {}", path.display()))
    }

    fn open(given: &Path) -> io::Result<Self> {
        // A symbolic link is kept, and its target is replaced.
        let path = given.canonicalize().unwrap_or(given.to_owned());
        let mut temporary = None;
        let output: Box<dyn Write> = if given.as_os_str() == STDOUT {
            Box::new(io::stdout())
        } else if given.metadata().is_ok_and(|existing| !existing.is_file()) {
            Box::new(File::create(given)?)
        } else {
            let folder =
                path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
            folder.metadata()?;
            let prefix =
                format!("{:.100}.partial-", path.file_name().unwrap_or_default().to_string_lossy());
            remove_abandoned(folder, &prefix);
            let made = tempfile::Builder::new()
                .prefix(&prefix)
                .rand_bytes(RANDOM_LETTERS)
                .make_in(folder, |path| File::create_new(path))?;
            let (file, name) = made.into_parts();
            // The lock tells the next command that this file is not abandoned.
            file.try_lock().ok();
            temporary = Some((name, file.try_clone()?));
            Box::new(file)
        };
        let plain = BufWriter::with_capacity(1 << 16, output);
        let writer = match extension(given).as_str() {
            "gz" => Writer::Gzip(GzEncoder::new(plain, flate2::Compression::fast())),
            "zst" => Writer::Zstd(zstd::Encoder::new(plain, 0)?),
            "bz2" => Writer::Bzip2(BzEncoder::new(plain, bzip2::Compression::default())),
            "xz" => Writer::Xz(XzWriter::new(plain, XzOptions::with_preset(1))?.into()),
            _ => Writer::Plain(plain),
        };
        Ok(Self { path, temporary, writer })
    }

    /// Where large temporary files go: beside this one, since the system's folder may be in memory.
    pub(crate) fn scratch_folder(&self) -> PathBuf {
        let beside = self.temporary.as_ref().and_then(|(name, _)| name.parent());
        beside.map_or_else(std::env::temp_dir, Path::to_owned)
    }

    pub(crate) fn write(&mut self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let writer: &mut dyn Write = match &mut self.writer {
            Writer::Plain(writer) => writer,
            Writer::Gzip(writer) => writer,
            Writer::Zstd(writer) => writer,
            Writer::Bzip2(writer) => writer,
            Writer::Xz(writer) => writer,
        };
        writer
            .write_all(bytes.as_ref())
            .with_context(|| format!("cannot write to {}", self.path.display()))
    }

    pub(crate) fn finish(self) -> anyhow::Result<()> {
        let Self { path, temporary, writer } = self;
        let finish = || {
            let mut plain = match writer {
                Writer::Plain(plain) => plain,
                Writer::Gzip(writer) => writer.finish()?,
                Writer::Zstd(writer) => writer.finish()?,
                Writer::Bzip2(writer) => writer.finish()?,
                Writer::Xz(writer) => writer.finish()?,
            };
            plain.flush()?;
            drop(plain);
            temporary.map_or(io::Result::Ok(()), |(name, file)| {
                file.sync_all()?;
                drop(file);
                Ok(name.persist(&path)?)
            })
        };
        finish().with_context(|| format!("cannot write to {}", path.display()))
    }
}

/// Deletes the unfinished files that killed commands have left in `folder`.
fn remove_abandoned(folder: &Path, prefix: &str) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let suffix = name.to_str().and_then(|name| name.strip_prefix(prefix));
        if suffix.is_some_and(|suffix| suffix.len() == RANDOM_LETTERS)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            std::fs::remove_file(entry.path()).ok();
        }
    }
}

/// Whether `path` names the standard output.
pub fn is_stdout(path: &Path) -> bool {
    [STDOUT, "/dev/stdout"].iter().any(|stdout| path.as_os_str() == *stdout)
}
