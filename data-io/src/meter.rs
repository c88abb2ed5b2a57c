//! How much of some files has been read.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, bail};

use crate::members::STDIN;

#[derive(Clone, Default)]
pub(crate) struct Meter {
    read: Arc<AtomicU64>,
    total: u64,
}

/// A stream whose bytes a [`Meter`] counts.
pub(crate) struct Metered<R>(R, Meter);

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

    pub(crate) fn count<R>(&self, input: R) -> Metered<R> {
        Metered(input, self.clone())
    }

    pub(crate) fn share(&self) -> f64 {
        (self.read.load(Relaxed) as f64 / self.total.max(1) as f64).min(1.0)
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.read.fetch_add(read as u64, Relaxed);
        Ok(read)
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
