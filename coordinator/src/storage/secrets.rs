//! The file that holds the certificate and the tokens.

use std::collections::BTreeMap;
use std::{fs, io};

use pawl_proto::{Certificate, DataFolder, FolderError, Role, random_hex};
use serde::{Deserialize, Serialize};

/// What `secrets.json` holds.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Secrets {
    pub(crate) certificate: Certificate,
    /// Each role's shared token is under the role's name, and each machine's under its own.
    pub(crate) tokens: BTreeMap<String, Grant>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub(crate) role: Role,
    pub(crate) token: String,
}

impl Grant {
    pub(crate) fn new(role: Role) -> Self {
        Self { role, token: random_hex::<16>() }
    }
}

pub(super) fn check_secrets(folder: &DataFolder) -> Result<(), FolderError> {
    read_secrets(folder).map(drop)
}

pub(crate) fn read_secrets(folder: &DataFolder) -> Result<Option<Secrets>, FolderError> {
    let path = folder.secrets_path();
    match fs::read(&path) {
        Ok(json) => serde_json::from_slice(&json).map_err(|error| {
            let reason =
                format!("{error}; without a backup of it, delete it to get new join strings");
            FolderError::Damaged { path, reason }
        }),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(FolderError::Unreadable { path, cause }),
    }
}
