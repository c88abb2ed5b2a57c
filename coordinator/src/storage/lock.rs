//! The lock that admits one process to a data folder.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use pawl_proto::DataFolder;

use crate::error::Error;

/// A killed coordinator takes a moment to let go of the lock, and `pawl status` tries it too.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Lock {
    _file: File,
}

impl Lock {
    pub(super) fn take(folder: &DataFolder) -> Result<Self, Error> {
        let file = File::options().create(true).read(true).append(true).open(folder.lock_path());
        // A read-only disk can still be backed up.
        let file = file.or_else(|error| File::open(folder.lock_path()).map_err(|_| error));
        let file = file.map_err(Error::unwritable(folder.path()))?;
        let began = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::Error(cause)) => {
                    return Err(Error::unwritable(folder.path())(cause));
                }
                Err(TryLockError::WouldBlock) if began.elapsed() > LOCK_TIMEOUT => {
                    return Err(Error::Busy(folder.path().to_owned()));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_TIMEOUT / 40),
            }
        }
    }
}
