//! Why a coordinator cannot start or go on.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use pawl_proto::{CertificateError, FolderError, is_out_of_descriptors};

const ACCEPTING_A_LOSS: &str = "or delete status.json there to go on from what is left; the nets and \
                                games that it no longer names are then moved to unclaimed/";

/// A failure that ends the coordinator. All that it had acknowledged is still on disk.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("cannot write to {path}: {cause}; {}", remedy(cause))]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("another Pawl is running on {0}; stop it, or name another folder with --data")]
    Busy(PathBuf),
    #[error("{0} holds other files and is not a data folder; name a new or empty one with --data")]
    Foreign(PathBuf),
    #[error(
        "{0} is neither empty nor an untouched, older backup of this folder; name a new folder"
    )]
    Occupied(PathBuf),
    #[error("{0} is a backup that was cut short; run `pawl backup` again to finish it")]
    UnfinishedBackup(PathBuf),
    #[error("the database in {path} failed: {reason}; if that lasts, go on from a backup")]
    Database { path: PathBuf, reason: String },
    #[error(
        "the database in {path} is damaged: it has {kept} of its run's {had} games. Go on from a backup, \
         {ACCEPTING_A_LOSS}"
    )]
    Rewound { path: PathBuf, kept: u64, had: u64 },
    #[error(
        "the database in {path} is damaged: it has {kept} of the {had} changes that it acknowledged. \
         Go on from a backup, {ACCEPTING_A_LOSS}"
    )]
    LostWrites { path: PathBuf, kept: u64, had: u64 },
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("generation 0 is unusable: {0}")]
    Start(String),
    #[error(
        "the run's book is unusable: {0}; give it again with --book, or go on with --book none"
    )]
    Book(String),
    #[error(transparent)]
    Certificate(#[from] CertificateError),
    #[error("cannot listen on {address}: {cause}; name another address with --listen")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("the gRPC server failed: {0}")]
    Server(String),
}

impl Error {
    pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Unwritable { path: path.to_owned(), cause }
    }

    /// Whether a file could not be written only for want of room or of descriptors.
    pub(crate) fn is_shortage(&self) -> bool {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        let Self::Unwritable { cause, .. } = self else { return false };
        matches!(cause.kind(), StorageFull | QuotaExceeded) || is_out_of_descriptors(cause)
    }
}

fn remedy(cause: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match cause.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => {
            "make room and start again; all that was acknowledged is kept"
        }
        _ if is_out_of_descriptors(cause) => "raise the limit on open files (`ulimit -n`)",
        _ => "make it writable, or name another folder",
    }
}
