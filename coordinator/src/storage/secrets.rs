//! The certificate and the tokens. They last as long as the folder, and so do its join strings.

use std::{fs, io};

use pawl_proto::{Certificate, FolderError, Role, random_hex};
use serde::{Deserialize, Serialize};

use super::Files;
use crate::Error;

#[derive(Serialize, Deserialize)]
pub(crate) struct Secrets {
    pub(crate) certificate: Certificate,
    worker_token: String,
    trainer_token: String,
    admin_token: String,
}

impl Secrets {
    pub(crate) fn load_or_make(files: &Files) -> Result<Self, Error> {
        let path = files.folder.path().join("secrets.json");
        match fs::read(&path) {
            Ok(json) => serde_json::from_slice(&json).map_err(|error| {
                Error::damaged(&path, format!("{error}; delete it to get new join strings"))
            }),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                let secrets = Self {
                    certificate: Certificate::generate()?,
                    worker_token: random_hex::<16>(),
                    trainer_token: random_hex::<16>(),
                    admin_token: random_hex::<16>(),
                };
                let json = serde_json::to_vec_pretty(&secrets).expect("it holds only strings");
                files.write_secret(&path, &json)?;
                Ok(secrets)
            }
            Err(cause) => Err(FolderError::Unreadable { path, cause }.into()),
        }
    }

    pub(crate) fn token(&self, role: Role) -> &str {
        match role {
            Role::Worker => &self.worker_token,
            Role::Trainer => &self.trainer_token,
            Role::Admin => &self.admin_token,
        }
    }
}
