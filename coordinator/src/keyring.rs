//! The certificate and the tokens. They last as long as the folder, and so do its join strings.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use parking_lot::RwLock;
use pawl_proto::v1::Token;
use pawl_proto::{Certificate, FileId, JoinString, Role};
use tokio::sync::watch;

use crate::error::Error;
use crate::storage::secrets::{Grant, Secrets, read_secrets};
use crate::storage::{Files, write_secret};

/// Whoever has shown a token.
#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) role: Role,
    /// The machine that the token was issued to, unless it is shared.
    pub(crate) machine: Option<String>,
    /// Whether it is in the coordinator's own process.
    pub(crate) is_own: bool,
    /// Tokens are looked up by their hashes, so the time that takes tells nothing about them.
    token_hash: FileId,
}

/// Where join strings lead, and where else they are written.
pub(crate) struct Announcement {
    pub(crate) host: String,
    pub(crate) port: u16,
    /// A folder that gets each role's as `ROLE/join`.
    pub(crate) copies: Option<PathBuf>,
}

/// Why a token is not changed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TokenError {
    #[error("there is no token named {0:.64?}; `pawl admin tokens` lists them")]
    Unknown(String),
    #[error("there is a token named {0:?} already; `pawl admin rotate` replaces one")]
    Taken(String),
    #[error("the {0} token is a whole role's; `pawl admin rotate {0}` shuts out those who have it")]
    Shared(String),
    #[error(transparent)]
    Storage(#[from] Error),
}

pub(crate) struct Keyring {
    files: Files,
    fingerprint: FileId,
    announcement: Announcement,
    /// For the roles in the coordinator's own process, so that no rotation cuts them off.
    own_tokens: [Grant; Role::ALL.len()],
    state: RwLock<State>,
    /// It tells of each change to the tokens.
    changes: watch::Sender<()>,
}

struct State {
    secrets: Secrets,
    callers: HashMap<FileId, Caller>,
}

impl State {
    fn new(secrets: Secrets, own_tokens: &[Grant]) -> Self {
        let named = secrets.tokens.iter().map(|(name, grant)| (Some(name), grant));
        let grants = named.chain(own_tokens.iter().map(|grant| (None, grant)));
        let callers = grants.map(|(name, Grant { role, token })| {
            let machine = name.filter(|name| !is_shared(name)).cloned();
            let token_hash = FileId::of(token.as_bytes());
            (token_hash, Caller { role: *role, machine, is_own: name.is_none(), token_hash })
        });
        Self { callers: callers.collect(), secrets }
    }
}

impl Keyring {
    /// Reads the folder's secrets or makes them, and writes the join files.
    pub(crate) fn open(files: Files, announcement: Announcement) -> Result<Self, Error> {
        let mut secrets = match read_secrets(&files.folder)? {
            Some(secrets) => secrets,
            None => Secrets { certificate: Certificate::generate()?, tokens: BTreeMap::new() },
        };
        for role in Role::ALL {
            secrets.tokens.entry(role.to_string()).or_insert_with(|| Grant::new(role));
        }
        let fingerprint = secrets.certificate.fingerprint()?;
        let own_tokens = Role::ALL.map(Grant::new);
        let state = RwLock::new(State::new(secrets, &own_tokens));
        let keyring = Self {
            files,
            fingerprint,
            announcement,
            own_tokens,
            state,
            changes: watch::Sender::new(()),
        };
        keyring.save(&keyring.state.read().secrets)?;
        Ok(keyring)
    }

    pub(crate) fn certificate(&self) -> Certificate {
        self.state.read().secrets.certificate.clone()
    }

    pub(crate) fn identify(&self, token: &[u8]) -> Option<Caller> {
        self.state.read().callers.get(&FileId::of(token)).cloned()
    }

    pub(crate) fn still_admits(&self, caller: &Caller) -> bool {
        self.state.read().callers.contains_key(&caller.token_hash)
    }

    /// Returns once the token of `caller` is revoked or replaced.
    pub(crate) async fn shuts_out(&self, caller: &Caller) {
        self.changes.subscribe().wait_for(|()| !self.still_admits(caller)).await.ok();
    }

    pub(crate) fn is_machine(&self, name: &str) -> bool {
        !is_shared(name) && self.state.read().secrets.tokens.contains_key(name)
    }

    pub(crate) fn tokens(&self) -> Vec<Token> {
        let token = |(name, grant): (&String, &Grant)| Token {
            name: name.clone(),
            role: grant.role.to_string(),
        };
        self.state.read().secrets.tokens.iter().map(token).collect()
    }

    pub(crate) fn join(&self, name: &str) -> Result<(Role, JoinString), TokenError> {
        let grant = self.state.read().secrets.tokens.get(name).cloned();
        let grant = grant.ok_or_else(|| TokenError::Unknown(name.to_owned()))?;
        Ok((grant.role, self.join_string(&grant)))
    }

    pub(crate) fn own_join(&self, role: Role) -> JoinString {
        self.join_string(&self.own_tokens[role as usize])
    }

    pub(crate) fn issue(&self, name: &str, role: Role) -> Result<(), TokenError> {
        self.change(|tokens| match tokens.insert(name.to_owned(), Grant::new(role)) {
            Some(_) => Err(TokenError::Taken(name.to_owned())),
            None => Ok(()),
        })
    }

    pub(crate) fn rotate(&self, name: &str) -> Result<(), TokenError> {
        self.change(|tokens| {
            let grant = tokens.get_mut(name).ok_or_else(|| TokenError::Unknown(name.to_owned()))?;
            *grant = Grant::new(grant.role);
            Ok(())
        })
    }

    pub(crate) fn revoke(&self, name: &str) -> Result<(), TokenError> {
        self.change(|tokens| match tokens.remove(name) {
            Some(_) if is_shared(name) => Err(TokenError::Shared(name.to_owned())),
            Some(_) => Ok(()),
            None => Err(TokenError::Unknown(name.to_owned())),
        })
    }

    /// The old tokens work until the new join files are there to replace them.
    fn change(
        &self,
        change: impl FnOnce(&mut BTreeMap<String, Grant>) -> Result<(), TokenError>,
    ) -> Result<(), TokenError> {
        let mut state = self.state.write();
        let mut secrets = state.secrets.clone();
        change(&mut secrets.tokens)?;
        self.save(&secrets)?;
        *state = State::new(secrets, &self.own_tokens);
        drop(state);
        self.changes.send_replace(());
        Ok(())
    }

    fn save(&self, secrets: &Secrets) -> Result<(), Error> {
        let json = serde_json::to_vec_pretty(secrets).expect("it holds only strings");
        write_secret(&self.files.folder.secrets_path(), &json)?;
        for role in Role::ALL {
            let name = role.to_string();
            let line = format!("{}\n", self.join_string(&secrets.tokens[&name]));
            let copy = self.announcement.copies.as_ref().map(|to| to.join(name).join("join"));
            for path in copy.into_iter().chain([self.files.folder.join_path(role)]) {
                write_secret(&path, line.as_bytes())?;
            }
        }
        Ok(())
    }

    fn join_string(&self, grant: &Grant) -> JoinString {
        let host = self.announcement.host.clone();
        let port = self.announcement.port;
        JoinString { token: grant.token.clone(), host, port, fingerprint: self.fingerprint }
    }
}

fn is_shared(name: &str) -> bool {
    Role::ALL.iter().any(|role| role.to_string() == name)
}
