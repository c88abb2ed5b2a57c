//! The temporary folder in which an outside engine finds its net.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use pawl_alphabeta::Net;
use pawl_arena::AnyNet;
use pawl_nnue::Shape;
use tempfile::TempDir;

use super::error::EnginesError;
use crate::nets::NetFile;

const PREFIX: &str = "pawl-net-";
const NET: &str = "net.bin";
/// It is locked for as long as the folder is in use.
const LOCK: &str = "in-use";

pub(super) struct NetFolder {
    _lock: File,
    folder: TempDir,
}

impl NetFolder {
    /// A folder with the net, and beside one of Pawl's its shape.
    pub(super) fn with(net: &NetFile) -> Result<Self, EnginesError> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        let made = Self { _lock: lock(folder.path())?, folder };
        fs::write(made.net(), net.for_outside()?)?;
        if let NetFile::Pawl(AnyNet::Chess(Net::Nnue(network))) = net {
            fs::write(Shape::path_beside(&made.net()), network.shape().to_toml())?;
        }
        Ok(made)
    }

    pub(super) fn net(&self) -> PathBuf {
        self.folder.path().join(NET)
    }

    /// Deletes the folders that killed workers have left.
    pub(super) fn remove_abandoned() {
        for entry in std::env::temp_dir().read_dir().into_iter().flatten().flatten() {
            let folder = entry.path();
            if entry.file_name().to_string_lossy().starts_with(PREFIX)
                && folder.join(NET).is_file()
                && File::open(folder.join(LOCK)).is_ok_and(|file| file.try_lock().is_ok())
            {
                fs::remove_dir_all(folder).ok();
            }
        }
    }
}

fn lock(folder: &Path) -> io::Result<File> {
    let file = File::create(folder.join(LOCK))?;
    file.try_lock().ok();
    Ok(file)
}
