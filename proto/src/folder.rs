//! The part of a data folder that any process may read, whether or not a coordinator holds it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind::NotADirectory, ErrorKind::NotFound};
use std::path::{Path, PathBuf};

use crate::file_id::FileId;
use crate::role::Role;
use crate::v1::Status;

/// The paths in a data folder. `docs/formats.md` describes what they hold.
#[derive(Debug, Clone)]
pub struct DataFolder(PathBuf);

/// Why something in a data folder cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum FolderError {
    #[error("there is no run in {0}; start one with `pawl run`, or name its folder with --data")]
    NoRun(PathBuf),
    #[error(
        "{path} was written by a newer Pawl: its format is {format}, and this one reads up to {}. \
         Nothing in it was changed; upgrade Pawl, or name another folder with --data",
        DataFolder::FORMAT
    )]
    Newer { path: PathBuf, format: u32 },
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{path} is damaged: {reason}")]
    Damaged { path: PathBuf, reason: String },
}

impl DataFolder {
    /// The version of the folder's layout, its records, and the files that have none of their own.
    pub const FORMAT: u32 = 2;

    /// The folder at `path`, which need not exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The file that holds the format's version.
    pub fn format_path(&self) -> PathBuf {
        self.0.join("format")
    }

    /// The file that a running coordinator keeps locked.
    pub fn lock_path(&self) -> PathBuf {
        self.0.join("lock")
    }

    /// The status, as JSON.
    pub fn status_path(&self) -> PathBuf {
        self.0.join("status.json")
    }

    /// A copy of the champion's net.
    pub fn champion_path(&self) -> PathBuf {
        self.0.join("champion.net")
    }

    /// The join string for `role`.
    pub fn join_path(&self, role: Role) -> PathBuf {
        self.0.join("join").join(role.to_string())
    }

    /// The certificate and the tokens.
    pub fn secrets_path(&self) -> PathBuf {
        self.0.join("secrets.json")
    }

    /// The `HOST:PORT` under which this machine reaches the coordinator. Join strings name the one
    /// for other machines.
    pub fn address_path(&self) -> PathBuf {
        self.0.join("address")
    }

    /// People's games, which belong to no run.
    pub fn club_path(&self) -> PathBuf {
        self.0.join("club")
    }

    /// An immutable file.
    pub fn file_path(&self, id: FileId) -> PathBuf {
        let name = id.to_string();
        self.0.join("files").join(&name[..2]).join(name)
    }

    /// Whether a coordinator holds the folder.
    pub fn is_live(&self) -> bool {
        File::open(self.lock_path())
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// The file that marks the coordinator of a command that works on a stopped run.
    #[doc(hidden)]
    pub fn borrowed_path(&self) -> PathBuf {
        self.0.join("tmp").join("borrowed")
    }

    /// Whether such a command holds the folder.
    #[doc(hidden)]
    pub fn is_borrowed(&self) -> bool {
        self.borrowed_path().exists() && self.is_live()
    }

    /// Whether the folder is held by a coordinator that others can reach.
    #[doc(hidden)]
    pub fn is_running(&self) -> bool {
        !self.borrowed_path().exists() && self.is_live()
    }

    /// Refuses a folder that a newer Pawl wrote. Whoever reads or writes in one asks this first.
    pub fn check_format(&self) -> Result<(), FolderError> {
        let text = fs::read_to_string(self.format_path()).unwrap_or_default();
        match text.trim().parse() {
            Ok(format) if format > Self::FORMAT => {
                Err(FolderError::Newer { path: self.0.clone(), format })
            }
            _ => Ok(()),
        }
    }

    /// The status that the coordinator last published.
    pub fn read_status(&self) -> Result<Status, FolderError> {
        self.check_format()?;
        let path = self.status_path();
        match fs::read(&path) {
            Ok(json) => serde_json::from_slice(&json).map_err(|error| {
                let reason = format!("{error}; resuming the run writes it again");
                FolderError::Damaged { path, reason }
            }),
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => {
                Err(FolderError::NoRun(self.0.clone()))
            }
            Err(cause) => Err(FolderError::Unreadable { path, cause }),
        }
    }

    /// The immutable file named `id`, checked against its hash.
    pub fn read_file(&self, id: &str) -> Result<Vec<u8>, FolderError> {
        let id: FileId = id.parse().map_err(|_| FolderError::Damaged {
            path: self.0.clone(),
            reason: format!("it names a file {id:?}, which is not a hash"),
        })?;
        let path = self.file_path(id);
        match fs::read(&path) {
            Ok(bytes) if FileId::of(&bytes) == id => Ok(bytes),
            Ok(_) => Err(FolderError::Damaged { path, reason: "its hash is not its name".into() }),
            Err(cause) => Err(FolderError::Unreadable { path, cause }),
        }
    }
}
