//! Where a process finds its join string, at first and after it has lost the coordinator.

use std::path::PathBuf;

use crate::folder::DataFolder;
use crate::join::{JoinError, JoinString, split_address};
use crate::role::Role;

/// Where a process gets its join string.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum JoinSource {
    /// The string was given directly.
    Given(JoinString),
    /// It is read from a file, which may not exist yet, and is read again when the coordinator is lost.
    File(PathBuf),
    /// It is read in the same way from a data folder on this machine, which also says how this machine reaches it.
    Folder(DataFolder, Role),
    /// It comes from another source, but the coordinator is reached at this `HOST:PORT`.
    Rerouted(Box<JoinSource>, String),
}

impl JoinSource {
    /// The same, for a coordinator that is reached at `address`, which is `HOST:PORT`.
    pub fn by_way_of(self, address: &str) -> Result<Self, JoinError> {
        split_address(address.trim()).map(|_| Self::Rerouted(self.into(), address.to_owned()))
    }

    /// The join string as it is now, unless its file is not there yet.
    pub(crate) fn read(&self) -> Result<Option<JoinString>, JoinError> {
        let (join, address) = match self {
            Self::Given(join) => (Some(join.clone()), None),
            Self::File(path) => (JoinString::read(path)?, None),
            Self::Folder(folder, role) => {
                let address = std::fs::read_to_string(folder.address_path()).ok();
                (JoinString::read(&folder.join_path(*role))?, address)
            }
            Self::Rerouted(source, address) => (source.read()?, Some(address.clone())),
        };
        match (join, address.filter(|address| !address.is_empty())) {
            (Some(join), Some(address)) => join.by_way_of(&address).map(Some),
            (join, _) => Ok(join),
        }
    }

    /// The file that it is read from, if any.
    pub fn file(&self) -> Option<PathBuf> {
        match self {
            Self::Given(_) => None,
            Self::File(path) => Some(path.clone()),
            Self::Folder(folder, role) => Some(folder.join_path(*role)),
            Self::Rerouted(source, _) => source.file(),
        }
    }
}
